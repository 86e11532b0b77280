// Draws a city as SVG: one unit is a metre, with a key and a scale below the map.
#include "common/city/roads.h"
#include "common/model/capacity.h"
#include "orchestrator/inputs/maps/describe.h"

// In pixels of the picture at its natural size.
#define MAP_PIXELS 1400.0F
#define NARROWEST 900.0F
#define MARGIN 24.0F
#define FOOTER 64.0F
#define THINNEST_ROAD 0.7F
#define MARKER_RADIUS 5.0F
#define SMALLEST_ARROW 1.5F
#define SMALLEST_SPAN 100.0F // metres

#define GARAGE_COLOUR "#e8890c"
#define BARRIER_COLOUR "#e0119d"
#define SPAWN_COLOUR "#1f6fe0"

typedef enum { INK_ROAD, INK_AVENUE, INK_BRIDGE, INK_TUNNEL, INK_NO_TRAFFIC, INK_COUNT } Ink;

static const struct {
    const char *colour, *meaning;
} INKS[] = {{"#5b6068", "road"},
            {"#23272e", "main road"},
            {"#8a4fbf", "bridge"},
            {"#63b8c4", "tunnel"},
            {"#d9534f", "no traffic"}};

typedef struct {
    const City *city;
    FILE *out;
    float pixel; // in metres
} Canvas;

static void trace(const Canvas *canvas, const float *x, const float *y, uint32_t first, uint32_t count) {
    for (uint32_t row = first; row < first + count; row++) {
        fprintf(canvas->out, "%c%.1f %.1f", row == first ? 'M' : 'L', x[row], -y[row]);
    }
}

static void draw_outlines(const Canvas *canvas, const Rings *rings, const char *fill, const char *stroke) {
    const CityPoints *corners = &canvas->city->corners;
    fprintf(canvas->out, "<g fill=\"%s\" stroke=\"%s\" stroke-width=\"%g\" fill-rule=\"evenodd\">\n", fill,
            stroke, float_min(canvas->pixel / 2, 1));
    for (uint32_t ring = 0; ring < rings->count;) {
        fputs("<path d=\"", canvas->out);
        for (uint32_t end = rings_end(rings, ring); ring < end; ring++) {
            trace(canvas, corners->x, corners->y, rings->first_corner[ring], rings->corner_count[ring]);
            fputc('Z', canvas->out);
        }
        fputs("\"/>\n", canvas->out);
    }
    fputs("</g>\n", canvas->out);
}

static Ink ink_of(const City *city, uint32_t number) {
    RoadsRow road = roads_get(&city->roads, number);
    if (!road_carries_traffic(city, number)) {
        return INK_NO_TRAFFIC;
    }
    if (road.layer != 0) {
        return road.layer > 0 ? INK_BRIDGE : INK_TUNNEL;
    }
    return road.rank >= RANK_AVENUE ? INK_AVENUE : INK_ROAD;
}

static void draw_arrow(const Canvas *canvas, uint32_t road) {
    RoadSpot middle = road_spot(canvas->city, road, canvas->city->roads.length[road] / 2);
    float size = 0.6F * canvas->city->roads.half_width[road];
    Vec2 tip = vec_along(middle.position, middle.direction, 2 * size);
    Vec2 left = vec_along(middle.position, vec_left(middle.direction), size);
    Vec2 right = vec_along(middle.position, vec_left(middle.direction), -size);
    if (size > SMALLEST_ARROW * canvas->pixel) {
        fprintf(canvas->out, "<path fill=\"#fff\" d=\"M%.1f %.1fL%.1f %.1fL%.1f %.1fZ\"/>\n", left.x, -left.y,
                tip.x, -tip.y, right.x, -right.y);
    }
}

// `level` is the sign of the layers to draw.
static void draw_roads(const Canvas *canvas, int level) {
    const City *city = canvas->city;
    fputs("<g fill=\"none\" stroke-linecap=\"round\" stroke-linejoin=\"round\">\n", canvas->out);
    for (uint32_t row = 0; row < city->roads.count; row++) {
        RoadsRow road = roads_get(&city->roads, row);
        if ((road.layer > 0) - (road.layer < 0) == level) {
            fprintf(canvas->out, "<path stroke=\"%s\" stroke-width=\"%.1f\" d=\"",
                    INKS[ink_of(city, row)].colour,
                    float_max(2 * road.half_width, THINNEST_ROAD * canvas->pixel));
            trace(canvas, city->points.x, city->points.y, road.first_point, road.point_count);
            fputs("\"/>\n", canvas->out);
        }
    }
    fputs("</g>\n", canvas->out);
}

static void draw_barriers(const Canvas *canvas) {
    const Barriers *barriers = &canvas->city->barriers;
    for (uint32_t row = 0; row < barriers->count; row++) {
        BarriersRow line = barriers_get(barriers, row);
        fprintf(canvas->out,
                "<path class=\"barrier\" stroke=\"" BARRIER_COLOUR
                "\" stroke-width=\"%.1f\" stroke-linecap=\"round\" "
                "d=\"M%.1f %.1fL%.1f %.1f\"/>\n",
                float_max(1, 3 * canvas->pixel), line.from_x, -line.from_y, line.to_x, -line.to_y);
    }
}

static void draw_marker(const Canvas *canvas, Vec2 position, float radius, const char *colour) {
    fprintf(canvas->out, "<circle cx=\"%.1f\" cy=\"%.1f\" r=\"%.1f\" fill=\"%s\"/>\n", position.x,
            -position.y, radius, colour);
}

static void draw_map(const Canvas *canvas) {
    const City *city = canvas->city;
    // Markers shrink on a wide map, where there are hundreds.
    float marker = float_min(MARKER_RADIUS * canvas->pixel, 20 + canvas->pixel);
    draw_outlines(canvas, &city->parks, "#c3deb0", "none");
    draw_outlines(canvas, &city->rings, "#d3c9ba", "#a89c8a");
    for (int level = -1; level <= 1; level++) {
        draw_roads(canvas, level);
    }
    for (uint32_t road = 0; road < city->roads.count; road++) {
        if (city->roads.lanes_backward[road] == 0) {
            draw_arrow(canvas, road);
        }
    }
    draw_barriers(canvas);
    for (uint32_t row = 0; row < city->garages.count; row++) {
        GaragesRow garage = garages_get(&city->garages, row);
        draw_marker(canvas, vec(garage.x, garage.y), float_max(garage.radius, marker), GARAGE_COLOUR);
    }
    for (uint32_t row = 0; row < city->spawns.count; row++) {
        draw_marker(canvas, city_point(&city->spawns, row), marker, SPAWN_COLOUR);
    }
}

static void draw_key_entry(FILE *out, size_t place, const char *colour, const char *meaning) {
    fprintf(out, "<circle cx=\"%zu\" cy=\"-5\" r=\"6\" fill=\"%s\"/><text x=\"%zu\">%s</text>\n",
            110 * place + 6, colour, 110 * place + 18, meaning);
}

static void draw_footer(const Canvas *canvas, Vec2 picture) {
    FILE *out = canvas->out;
    fprintf(
        out,
        "<g transform=\"translate(%g %g)\" font-family=\"sans-serif\" font-size=\"14\" fill=\"#23272e\">\n",
        MARGIN, picture.y - FOOTER + 14);
    for (size_t ink = 0; ink < INK_COUNT; ink++) {
        draw_key_entry(out, ink, INKS[ink].colour, INKS[ink].meaning);
    }
    draw_key_entry(out, INK_COUNT, GARAGE_COLOUR, "garage");
    draw_key_entry(out, INK_COUNT + 1, SPAWN_COLOUR, "spawn");
    draw_key_entry(out, INK_COUNT + 2, BARRIER_COLOUR, "barrier");
    double bar = pow(10, floor(log10(300.0 * canvas->pixel)));
    fprintf(out, "<rect y=\"21\" width=\"%.1f\" height=\"4\"/><text x=\"%.1f\" y=\"28\">%g m</text>\n",
            bar / canvas->pixel, bar / canvas->pixel + 8, bar);
    if (canvas->city->facts.from_osm[0]) {
        fprintf(out, "<text x=\"%g\" y=\"28\" text-anchor=\"end\">" OSM_CREDIT "</text>\n",
                picture.x - 2 * MARGIN);
    }
    fputs("</g>\n", out);
}

static Bounds drawn_bounds(const City *city) {
    Bounds bounds = city_bounds(city);
    for (uint32_t row = 0; row < city->garages.count; row++) {
        bounds = bounds_with(bounds, vec(city->garages.x[row], city->garages.y[row]));
    }
    for (uint32_t row = 0; row < city->spawns.count; row++) {
        bounds = bounds_with(bounds, city_point(&city->spawns, row));
    }
    return bounds_grown(bounds, 3 * LANE_WIDTH);
}

void map_write_svg(const City *city, FILE *out) {
    Bounds bounds = drawn_bounds(city);
    Vec2 size = bounds_size(bounds);
    Canvas canvas = {city, out, float_max(float_max(size.x, size.y), SMALLEST_SPAN) / MAP_PIXELS};
    Vec2 picture = vec(ceilf(float_max(size.x / canvas.pixel, NARROWEST) + 2 * MARGIN),
                       ceilf(size.y / canvas.pixel + 2 * MARGIN + FOOTER));
    fprintf(out,
            "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%g\" height=\"%g\" viewBox=\"0 0 %g %g\">\n"
            "<rect width=\"100%%\" height=\"100%%\" fill=\"#f6f3ec\"/>\n"
            "<g transform=\"translate(%g %g) scale(%g) translate(%.1f %.1f)\">\n",
            picture.x, picture.y, picture.x, picture.y, picture.x / 2, MARGIN, 1 / canvas.pixel,
            -bounds_middle(bounds).x, bounds.high.y);
    draw_map(&canvas);
    fputs("</g>\n", out);
    draw_footer(&canvas, picture);
    fputs("</svg>\n", out);
}
