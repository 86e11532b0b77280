// Sets garages and spawns beside roads, and spreads more over the parts that lack them.
#include "orchestrator/inputs/maps/places.h"

#include "common/city/roads.h"
#include "common/city/walls.h"
#include "common/memory.h"

#include <stdlib.h>

#define FARTHEST_FROM_ROAD 250.0F
#define COVER_CELL 50.0F
#define SAME_PLACE 15.0F
enum { MOST_ROADS_NEAR = 2048 };

typedef struct {
    bool is_garage;
    float radius;  // of the ground that it needs
    float deepest; // how far behind the kerb it may stay
    float spacing; // none is added within this of another
} PlaceRules;

static const PlaceRules GARAGE = {.is_garage = true, .radius = 6, .deepest = 30, .spacing = 450};
static const PlaceRules SPAWN = {.radius = 1, .deepest = 1.5F, .spacing = 600};

typedef struct {
    const City *city;
    const PlaceRules *kind;
    Draft *draft;
    Clearings *clearings;
    bool needs_traffic; // false only on a map that has no such road
    uint32_t columns, rows;
    bool *covered; // by cell: near enough to a place
} Settler;

// A place, and the point of the road from which it is entered.
typedef struct {
    Vec2 position, entrance;
} Site;

static bool has_frontage(const City *city, uint32_t road) {
    return (city->roads.flags[road] & ROAD_CONNECTED) && city->roads.layer[road] == 0 &&
           city->roads.rank[road] != RANK_HIGHWAY;
}

static bool may_serve(const Settler *settler, uint32_t road) {
    return !settler->needs_traffic || has_frontage(settler->city, road);
}

static Vec2 cell_of(const Settler *settler, Vec2 position) {
    Vec2 cell = vec_scale(vec_sub(position, city_bounds(settler->city).low), 1 / COVER_CELL);
    return vec(float_clamp(cell.x, 0, (float)settler->columns - 1),
               float_clamp(cell.y, 0, (float)settler->rows - 1));
}

static void cover_around(Settler *settler, Vec2 position) {
    float spacing = settler->kind->spacing;
    Vec2 middle = cell_of(settler, position);
    Vec2 low = cell_of(settler, vec_sub(position, vec(spacing, spacing)));
    Vec2 high = cell_of(settler, vec_add(position, vec(spacing, spacing)));
    for (uint32_t row = (uint32_t)low.y; row <= (uint32_t)high.y; row++) {
        for (uint32_t column = (uint32_t)low.x; column <= (uint32_t)high.x; column++) {
            settler->covered[row * settler->columns + column] |=
                vec_distance(vec((float)column + 0.5F, (float)row + 0.5F), middle) * COVER_CELL <= spacing;
        }
    }
}

// A station is often mapped twice, as a node and as its building.
static bool is_taken(const Settler *settler, Vec2 position) {
    const Draft *draft = settler->draft;
    bool is_garage = settler->kind->is_garage;
    for (uint32_t row = is_garage ? draft->garages.count : draft->spawns.count; row-- > 0;) {
        Vec2 other =
            is_garage ? vec(draft->garages.x[row], draft->garages.y[row]) : city_point(&draft->spawns, row);
        if (vec_distance_squared(other, position) < SAME_PLACE * SAME_PLACE) {
            return true;
        }
    }
    return false;
}

static void add_site(Settler *settler, Site site) {
    Vec2 at = site.position;
    if (settler->kind->is_garage) {
        garages_add(&settler->draft->garages, (GaragesRow){at.x, at.y, settler->kind->radius});
    } else {
        city_points_add(&settler->draft->spawns, (CityPointsRow){at.x, at.y});
    }
    clearings_add(settler->clearings, (Clearing){site.entrance, at, settler->kind->radius});
    cover_around(settler, at);
}

// `offset` is to the left of the road, and is kept between the kerb and the deepest that the kind allows.
static Site site_beside(const Settler *settler, RoadSpot spot, float offset) {
    float kerb = settler->city->roads.half_width[spot.road];
    float depth = float_clamp(fabsf(offset), kerb + settler->kind->radius, kerb + settler->kind->deepest);
    Vec2 position = vec_along(spot.position, vec_left(spot.direction), offset < 0 ? -depth : depth);
    return (Site){to_centimetres(position.x, position.y), spot.position};
}

static bool is_off_the_road(const Settler *settler, Site site) {
    RoadSpot spot;
    return !road_nearest(settler->city, site.position, 0, MAX_LANES * LANE_WIDTH, &spot) ||
           spot.distance > settler->city->roads.half_width[spot.road] + 0.9F * settler->kind->radius;
}

static bool is_open(const Settler *settler, Site site) {
    float radius = settler->kind->radius;
    return city_line_clearance(settler->city, site.entrance, site.position, radius) >= radius &&
           city_building_at(settler->city, site.position) == NO_ROW;
}

static bool nearest_frontage(const Settler *settler, Vec2 position, RoadSpot *spot) {
    const City *city = settler->city;
    uint32_t roads[MOST_ROADS_NEAR];
    float nearest = FARTHEST_FROM_ROAD;
    for (uint32_t row = roads_near(city, position, nearest, roads, MOST_ROADS_NEAR); row-- > 0;) {
        RoadsRow road = roads_get(&city->roads, roads[row]);
        uint32_t last = road.first_point + road.point_count - 1;
        for (uint32_t point = road.first_point; may_serve(settler, roads[row]) && point < last; point++) {
            Vec2 from = road_point_position(&city->points, point),
                 to = road_point_position(&city->points, point + 1);
            Vec2 foot = vec_mix(from, to, segment_nearest_share(from, to, position));
            if (vec_distance(foot, position) < nearest) {
                nearest = vec_distance(foot, position);
                *spot = road_spot(city, roads[row], city->points.along[point] + vec_distance(from, foot));
            }
        }
    }
    return nearest < FARTHEST_FROM_ROAD;
}

// Slides along the road, and then tries its other side, to keep passing cars out of the place.
static Site site_near(const Settler *settler, RoadSpot spot, float offset) {
    static const float SLIDES[] = {0, 10, -10, 20, -20, 35, -35};
    for (size_t attempt = 0; attempt < 2 * COUNT_OF(SLIDES); attempt++) {
        RoadSpot slid = road_spot(settler->city, spot.road, spot.along + SLIDES[attempt % COUNT_OF(SLIDES)]);
        Site site = site_beside(settler, slid, attempt < COUNT_OF(SLIDES) ? offset : -offset);
        if (is_off_the_road(settler, site)) {
            return site;
        }
    }
    return site_beside(settler, spot, offset);
}

static void settle_mapped(Settler *settler, Vec2 position) {
    RoadSpot spot = {0};
    if (!nearest_frontage(settler, position, &spot)) {
        settler->draft->left_out.unreachable_places++;
        return;
    }
    Site site = site_near(settler, spot, vec_cross(spot.direction, vec_sub(position, spot.position)));
    if (!is_taken(settler, site.position)) {
        add_site(settler, site);
    }
}

typedef enum { ON_OPEN_GROUND, OFF_THE_ROAD, ANYWHERE } Standard;

static void fill_gap(Settler *settler, RoadSpot spot, Standard standard) {
    Vec2 cell = cell_of(settler, spot.position);
    const bool *covered = &settler->covered[(uint32_t)cell.y * settler->columns + (uint32_t)cell.x];
    for (int side = -1; side <= 1 && !*covered; side += 2) {
        Site site = site_beside(settler, spot, (float)side);
        if (standard == ANYWHERE ||
            (is_off_the_road(settler, site) && (standard == OFF_THE_ROAD || is_open(settler, site)))) {
            add_site(settler, site);
        }
    }
}

static void fill_gaps(Settler *settler, Standard standard) {
    const Roads *roads = &settler->city->roads;
    for (uint32_t road = 0; road < roads->count; road++) {
        uint32_t spots =
            may_serve(settler, road) ? 1 + (uint32_t)(roads->length[road] / settler->kind->spacing) : 0;
        for (uint32_t spot = 0; spot < spots; spot++) {
            float along = roads->length[road] * ((float)spot + 0.5F) / (float)spots;
            fill_gap(settler, road_spot(settler->city, road, along), standard);
        }
    }
}

static void settle_kind(Settler settler, const PlaceRules *kind, const float *x, const float *y,
                        uint32_t count) {
    settler.kind = kind;
    settler.covered = memory_zeroed((size_t)settler.columns * settler.rows, sizeof *settler.covered);
    for (uint32_t place = 0; place < count; place++) {
        settle_mapped(&settler, vec(x[place], y[place]));
    }
    fill_gaps(&settler, ON_OPEN_GROUND);
    fill_gaps(&settler, OFF_THE_ROAD);
    if ((kind->is_garage ? settler.draft->garages.count : settler.draft->spawns.count) == 0) {
        fill_gaps(&settler, ANYWHERE);
    }
    free(settler.covered);
}

void places_settle(const City *city, Draft *draft, Clearings *clearings) {
    Vec2 size = bounds_size(city_bounds(city));
    Settler settler = {.city = city, .draft = draft, .clearings = clearings};
    settler.columns = 1 + (uint32_t)(size.x / COVER_CELL);
    settler.rows = 1 + (uint32_t)(size.y / COVER_CELL);
    for (uint32_t road = 0; road < city->roads.count && !settler.needs_traffic; road++) {
        settler.needs_traffic = has_frontage(city, road);
    }
    settle_kind(settler, &GARAGE, city->garages.x, city->garages.y, city->garages.count);
    settle_kind(settler, &SPAWN, city->spawns.x, city->spawns.y, city->spawns.count);
}
