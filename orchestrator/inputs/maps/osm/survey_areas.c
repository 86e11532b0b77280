// Turns closed ways and multipolygons into buildings and parks, and finds the garages and spawns.
#include "common/memory.h"
#include "orchestrator/inputs/maps/compile.h"
#include "orchestrator/inputs/maps/osm/multipolygon.h"
#include "orchestrator/inputs/maps/osm/survey.h"

#include <stdlib.h>

// How far beyond the roads' bounds a building, or a part of one, may be.
#define HINTERLAND 1000.0F

typedef struct {
    const Survey *survey;
    Bounds surroundings;
    Shape shape;
    uint16_t *taken;   // by way: the uses that a multipolygon has taken over
    size_t *listed_in; // by way: one more than the last relation that had it
} AreaBuilder;

static bool is_whole(const Survey *survey, const OsmWay *way) {
    for (uint32_t step = 0; way && step < way->node_count; step++) {
        if (survey_node(survey, way, step) == NO_ROW) {
            return false;
        }
    }
    return way && way->node_count >= 2;
}

static Vec2 position_of(const Survey *survey, const OsmWay *way, uint32_t step) {
    return survey->positions[survey_node(survey, way, step)];
}

static Bounds bounds_with_way(const Survey *survey, Bounds bounds, const OsmWay *way) {
    for (uint32_t step = 0; way && step < way->node_count; step++) {
        uint32_t node = survey_node(survey, way, step);
        bounds = node == NO_ROW ? bounds : bounds_with(bounds, survey->positions[node]);
    }
    return bounds;
}

// NULL if the file lacks it.
static const OsmWay *member_of(const Extract *extract, const OsmRelation *relation, uint32_t member) {
    return extract_way(extract, extract->members[relation->first_member + member]);
}

static Bounds relation_bounds(const Survey *survey, const OsmRelation *relation) {
    Bounds bounds = NO_BOUNDS;
    for (uint32_t member = 0; member < relation->member_count; member++) {
        bounds = bounds_with_way(survey, bounds, member_of(survey->extract, relation, member));
    }
    return bounds;
}

// Makes the builder's shape, unless the way lacks nodes or is open.
static bool trace_way(AreaBuilder *builder, const OsmWay *way) {
    const Survey *survey = builder->survey;
    shape_clear(&builder->shape);
    if (!is_whole(survey, way) || vec_distance_squared(position_of(survey, way, 0),
                                                       position_of(survey, way, way->node_count - 1)) > 0) {
        return false;
    }
    for (uint32_t step = 0; step + 1 < way->node_count; step++) {
        Vec2 position = position_of(survey, way, step);
        shape_add_point(&builder->shape, (Point){position.x, position.y});
    }
    shape_close_ring(&builder->shape);
    shape_orient_by_depth(&builder->shape);
    return true;
}

// The same for a multipolygon. A way that it lists twice counts once.
static bool trace_relation(AreaBuilder *builder, const OsmRelation *relation, bool *is_on_outline) {
    const Survey *survey = builder->survey;
    size_t number = (size_t)(relation - survey->extract->relations) + 1, count = 0, room = 0;
    MemberEdge *edges = NULL;
    bool ok = true;
    shape_clear(&builder->shape);
    for (uint32_t member = 0; ok && member < relation->member_count; member++) {
        const OsmWay *way = member_of(survey->extract, relation, member);
        if (way && builder->listed_in[way - survey->extract->ways] == number) {
            continue;
        }
        ok = is_whole(survey, way);
        for (uint32_t step = 1; ok && step < way->node_count; step++) {
            builder->listed_in[way - survey->extract->ways] = number;
            MEMORY_APPEND(
                edges, count, room,
                (MemberEdge){{position_of(survey, way, step - 1), position_of(survey, way, step)}, member});
        }
    }
    ok = ok && count > 0 && multipolygon_join(edges, count, &builder->shape, is_on_outline);
    free(edges);
    return ok;
}

static bool is_near_roads(const AreaBuilder *builder) {
    for (const Point *point = builder->shape.points;
         point < builder->shape.points + builder->shape.point_count; point++) {
        if (!bounds_hold(builder->surroundings, vec((float)point->x, (float)point->y))) {
            return false;
        }
    }
    return true;
}

static void add_building(const AreaBuilder *builder, bool is_closed) {
    Draft *draft = builder->survey->draft;
    if (is_closed && !is_near_roads(builder)) {
        draft->left_out.distant_buildings++;
    } else if (!is_closed || shape_add_buildings(&builder->shape, 0, draft) == 0) {
        draft->left_out.incomplete_buildings++;
    }
}

static void add_area(const AreaBuilder *builder, uint16_t uses, bool is_closed) {
    if (uses & USE_BUILDING) {
        add_building(builder, is_closed);
    } else if (is_closed && is_near_roads(builder)) {
        shape_add_parks(&builder->shape, builder->survey->draft);
    }
}

// Older data has the tags on the outer way, which is the one that reaches as far as the whole.
static uint16_t uses_of_outer_way(const Survey *survey, const OsmRelation *relation) {
    Bounds whole = relation_bounds(survey, relation);
    for (uint32_t member = 0; member < relation->member_count; member++) {
        const OsmWay *way = member_of(survey->extract, relation, member);
        if (way && (way->uses & USE_BUILDING)) {
            Bounds own = bounds_with_way(survey, NO_BOUNDS, way);
            if (bounds_hold(own, whole.low) && bounds_hold(own, whole.high)) {
                return USE_BUILDING;
            }
        }
    }
    return 0;
}

// A way of its outline is no building, or park, of its own.
static void add_multipolygon(AreaBuilder *builder, const OsmRelation *relation) {
    const Survey *survey = builder->survey;
    uint16_t uses = relation->uses == USE_MULTIPOLYGON ? uses_of_outer_way(survey, relation) : relation->uses;
    survey->draft->left_out.open_buildings += (uses & USE_OPEN_BUILDING) != 0;
    if (!(uses & (USE_BUILDING | USE_PARK))) {
        return;
    }
    bool *is_on_outline = memory_zeroed(relation->member_count, sizeof *is_on_outline);
    add_area(builder, uses, trace_relation(builder, relation, is_on_outline));
    for (uint32_t member = 0; member < relation->member_count; member++) {
        if (is_on_outline[member]) {
            builder->taken[member_of(survey->extract, relation, member) - survey->extract->ways] |= uses;
        }
    }
    free(is_on_outline);
}

void survey_buildings(const Survey *survey) {
    const Extract *extract = survey->extract;
    AreaBuilder builder = {.survey = survey,
                           .surroundings = bounds_grown(draft_road_bounds(survey->draft), HINTERLAND),
                           .taken = memory_zeroed(extract->way_count, sizeof(uint16_t)),
                           .listed_in = memory_zeroed(extract->way_count, sizeof(size_t))};
    for (size_t relation = 0; relation < extract->relation_count; relation++) {
        add_multipolygon(&builder, &extract->relations[relation]);
    }
    for (size_t row = 0; row < extract->way_count; row++) {
        uint16_t uses = extract->ways[row].uses & ~builder.taken[row];
        survey->draft->left_out.open_buildings += (uses & USE_OPEN_BUILDING) != 0;
        if (uses & (USE_BUILDING | USE_PARK)) {
            add_area(&builder, uses, trace_way(&builder, &extract->ways[row]));
        }
    }
    free(builder.taken);
    free(builder.listed_in);
    shape_free(&builder.shape);
}

static void add_place(Draft *draft, uint16_t uses, Bounds bounds, Bounds surroundings) {
    Vec2 middle = bounds_middle(bounds);
    if (bounds_are_empty(bounds) || !bounds_hold(surroundings, middle)) {
        draft->left_out.unreachable_places++;
    } else if (uses & USE_GARAGE) {
        garages_add(&draft->garages, (GaragesRow){middle.x, middle.y, 1});
    } else {
        city_points_add(&draft->spawns, (CityPointsRow){middle.x, middle.y});
    }
}

void survey_places(const Survey *survey) {
    const Extract *extract = survey->extract;
    const uint16_t place = USE_GARAGE | USE_SPAWN;
    Bounds surroundings = bounds_grown(draft_road_bounds(survey->draft), HINTERLAND);
    for (size_t node = 0; node < extract->node_count; node++) {
        if (extract->nodes[node].uses & place) {
            add_place(survey->draft, extract->nodes[node].uses,
                      bounds_with(NO_BOUNDS, survey->positions[node]), surroundings);
        }
    }
    for (const OsmWay *way = extract->ways; way < extract->ways + extract->way_count; way++) {
        if (way->uses & place) {
            add_place(survey->draft, way->uses, bounds_with_way(survey, NO_BOUNDS, way), surroundings);
        }
    }
    for (size_t row = 0; row < extract->relation_count; row++) {
        const OsmRelation *relation = &extract->relations[row];
        if (relation->uses & place) {
            add_place(survey->draft, relation->uses, relation_bounds(survey, relation), surroundings);
        }
    }
}
