// Reads a drawn map: roads, barriers, buildings, parks, garages and spawns.
#include "common/memory.h"
#include "orchestrator/inputs/maps/barriers.h"
#include "orchestrator/inputs/scenario/parts.h"

#include <stdlib.h>

#define DEFAULT_GARAGE_RADIUS 8.0F
#define MIN_ROAD_LIMIT 0.1
#define MIN_GARAGE_RADIUS 0.1
#define MAX_GARAGE_RADIUS 1000

typedef struct {
    Draft *draft;
    Vec2 *points; // of the line that was read last
    size_t capacity;
    Error *error;
} Drawing;

typedef bool ItemReader(Drawing *drawing, const Node *item);
typedef bool OutlineAdder(Draft *draft, const Vec2 *outline, size_t count);

static bool read_each(Drawing *drawing, const Node *list, const char *key, ItemReader *reader) {
    bool ok = expect_list(list, key, drawing->error);
    for (uint32_t i = 0; ok && i < node_count(list); i++) {
        ok = reader(drawing, &list->items[i]);
    }
    return ok;
}

static bool read_line(Drawing *drawing, const Node *list, const char *key) {
    bool ok = expect_list(list, key, drawing->error);
    drawing->points = memory_reserve(drawing->points, &drawing->capacity, list->count + 1, sizeof(Vec2));
    for (uint32_t i = 0; ok && i < list->count; i++) {
        drawing->points[i] = vec(0, 0);
        ok = read_point(&list->items[i], key, &drawing->points[i], drawing->error);
    }
    return ok;
}

static bool read_road(Drawing *drawing, const Node *road) {
    const Node *points = NULL, *limit = NULL, *oneway = NULL, *lanes = NULL, *layer = NULL;
    const Node *rank = NULL, *limit_backward = NULL, *lanes_backward = NULL, *police_only = NULL;
    const Field fields[] = {{"points", &points},
                            {"limit", &limit},
                            {"oneway", &oneway},
                            {"lanes", &lanes},
                            {"layer", &layer},
                            {"rank", &rank},
                            {"limit_backward", &limit_backward},
                            {"lanes_backward", &lanes_backward},
                            {"police_only", &police_only},
                            {0}};
    Error *error = drawing->error;
    RoadStyle style = DEFAULT_ROAD_STYLE;
    int32_t lane_count = style.lanes, backward_count = 0, level = 0, rank_number = style.rank;
    if (!read_fields(road, "a road", fields, error) ||
        !expect_given(points, road, "a road", "points", error) || !read_line(drawing, points, "points") ||
        !read_float(limit, "limit", MIN_ROAD_LIMIT, MAX_SPEED, &style.limit, error) ||
        !read_flag(oneway, "oneway", &style.oneway, error) ||
        !read_integer(lanes, "lanes", 1, MAX_LANES, &lane_count, error) ||
        !read_integer(layer, "layer", INT8_MIN, INT8_MAX, &level, error) ||
        !read_word(rank, "rank", RANK_NAMES, &rank_number, error) ||
        !read_float(limit_backward, "limit_backward", MIN_ROAD_LIMIT, MAX_SPEED, &style.limit_backward,
                    error) ||
        !read_integer(lanes_backward, "lanes_backward", 1, MAX_LANES, &backward_count, error) ||
        !read_flag(police_only, "police_only", &style.police_only, error)) {
        return false;
    }
    if (style.oneway && (style.limit_backward > 0 || backward_count > 0)) {
        return node_fail(oneway, "oneway", error, "a one-way road has no limit_backward or lanes_backward");
    }
    style.lanes_backward = (uint8_t)backward_count;
    style.lanes = (uint8_t)lane_count;
    style.layer = (int8_t)level;
    style.rank = (uint8_t)rank_number;
    return draft_add_road(drawing->draft, drawing->points, points->count, style) ||
           node_fail(points, "points", error, "a road needs two points or more, in different places");
}

static bool read_outline(Drawing *drawing, const Node *outline, const char *key, OutlineAdder *add) {
    return read_line(drawing, outline, key) &&
           (add(drawing->draft, drawing->points, outline->count) ||
            node_fail(outline, key, drawing->error,
                      "an outline needs three corners or more, around some area"));
}

static bool read_hole(Drawing *drawing, const Node *hole) {
    return read_outline(drawing, hole, "holes", draft_add_hole);
}

static bool read_park(Drawing *drawing, const Node *park) {
    return read_outline(drawing, park, "parks", draft_add_park);
}

static bool read_building(Drawing *drawing, const Node *building) {
    if (building->kind != NODE_MAPPING) {
        return read_outline(drawing, building, "buildings", draft_add_building);
    }
    const Node *outline = NULL, *holes = NULL;
    const Field fields[] = {{"outline", &outline}, {"holes", &holes}, {0}};
    return read_fields(building, "a building", fields, drawing->error) &&
           expect_given(outline, building, "a building", "outline", drawing->error) &&
           read_outline(drawing, outline, "outline", draft_add_building) &&
           read_each(drawing, holes, "holes", read_hole);
}

static bool read_garage(Drawing *drawing, const Node *garage) {
    const Node *at = NULL, *radius = NULL;
    const Field fields[] = {{"at", &at}, {"radius", &radius}, {0}};
    Vec2 middle = {0};
    float reach = DEFAULT_GARAGE_RADIUS;
    if (!read_fields(garage, "a garage", fields, drawing->error) ||
        !expect_given(at, garage, "a garage", "at", drawing->error) ||
        !read_point(at, "at", &middle, drawing->error) ||
        !read_float(radius, "radius", MIN_GARAGE_RADIUS, MAX_GARAGE_RADIUS, &reach, drawing->error)) {
        return false;
    }
    garages_add(&drawing->draft->garages, (GaragesRow){middle.x, middle.y, reach});
    return true;
}

static bool read_spawn(Drawing *drawing, const Node *spawn) {
    Vec2 point = {0};
    if (!read_point(spawn, "spawns", &point, drawing->error)) {
        return false;
    }
    city_points_add(&drawing->draft->spawns, (CityPointsRow){point.x, point.y});
    return true;
}

static bool read_barrier(Drawing *drawing, const Node *barrier) {
    Vec2 point = {0};
    if (!read_point(barrier, "barriers", &point, drawing->error)) {
        return false;
    }
    city_points_add(&drawing->draft->barriers, (CityPointsRow){point.x, point.y});
    return true;
}

static bool read_barriers(Drawing *drawing, const Node *barriers) {
    if (!read_each(drawing, barriers, "barriers", read_barrier)) {
        return false;
    }
    uint32_t stray = node_count(barriers) > 0 ? barriers_fit_to_roads(drawing->draft) : NO_ROW;
    return stray == NO_ROW ||
           node_fail(&barriers->items[stray], "barriers", drawing->error, "a barrier must be on a road");
}

bool read_drawn_map(const Node *map, Draft *draft, Error *error) {
    const Node *roads = NULL, *buildings = NULL, *garages = NULL, *spawns = NULL, *parks = NULL, *osm = NULL;
    const Node *barriers = NULL;
    const Field fields[] = {
        {"roads", &roads},   {"barriers", &barriers}, {"buildings", &buildings}, {"garages", &garages},
        {"spawns", &spawns}, {"parks", &parks},       {"openstreetmap", &osm},   {0}};
    Drawing drawing = {.draft = draft, .error = error};
    bool ok =
        read_fields(map, "a drawn map", fields, error) && read_each(&drawing, roads, "roads", read_road) &&
        read_barriers(&drawing, barriers) && read_each(&drawing, buildings, "buildings", read_building) &&
        read_each(&drawing, garages, "garages", read_garage) &&
        read_each(&drawing, spawns, "spawns", read_spawn) && read_each(&drawing, parks, "parks", read_park) &&
        read_flag(osm, "openstreetmap", &draft->from_osm, error);
    free(drawing.points);
    return ok;
}
