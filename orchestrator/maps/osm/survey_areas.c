// Turns closed ways and multipolygons into buildings and parks, and finds the garages and spawns.
#include "common/memory.h"
#include "orchestrator/maps/compile.h"
#include "orchestrator/maps/osm/survey.h"
#include "orchestrator/maps/shape.h"

#include <stdlib.h>

// How far beyond the roads' bounds a building, or a part of one, may be.
#define HINTERLAND 1000.0F
// Joining members takes time by the square of their number. The largest real buildings have a few hundred.
enum { MOST_MEMBERS = 2000 };

typedef struct {
    const Survey *survey;
    Bounds surroundings;
    Shape shape;
} Builder;

// A way of an outline, until it is joined into a ring.
typedef struct {
    const OsmWay *way;
    bool is_inner;
} Piece;

static bool is_whole(const Survey *survey, const OsmWay *way) {
    for (uint32_t step = 0; way && step < way->node_count; step++) {
        if (survey_node(survey, way, step) == NO_ROW) {
            return false;
        }
    }
    return way && way->node_count >= 2;
}

static Vec2 position_of(const Survey *survey, const OsmWay *way, uint32_t step, bool backward) {
    return survey->positions[survey_node(survey, way, backward ? way->node_count - 1 - step : step)];
}

// Adds all of the piece's points but the last, which it returns, and uses the piece up.
static Vec2 follow(Builder *builder, Piece *piece, bool backward) {
    const OsmWay *way = piece->way;
    for (uint32_t step = 0; step + 1 < way->node_count; step++) {
        Vec2 position = position_of(builder->survey, way, step, backward);
        shape_add_point(&builder->shape, (Point){position.x, position.y});
    }
    piece->way = NULL;
    return position_of(builder->survey, way, 0, !backward);
}

static Piece *piece_from(const Survey *survey, Vec2 end, bool is_inner, Piece *pieces, size_t count,
                         bool *backward) {
    for (Piece *piece = pieces; piece < pieces + count; piece++) {
        for (int side = 0; piece->way && piece->is_inner == is_inner && side < 2; side++) {
            if (vec_distance_squared(position_of(survey, piece->way, 0, side), end) == 0) {
                *backward = side;
                return piece;
            }
        }
    }
    return NULL;
}

// Joins pieces, from the first on, until they close.
static bool join_ring(Builder *builder, Piece *pieces, size_t count) {
    Vec2 start = position_of(builder->survey, pieces->way, 0, false);
    size_t rings_before = builder->shape.ring_count;
    for (Vec2 end = follow(builder, pieces, false); vec_distance_squared(end, start) > 0;) {
        bool backward;
        Piece *next = piece_from(builder->survey, end, pieces->is_inner, pieces, count, &backward);
        if (!next) {
            return false;
        }
        end = follow(builder, next, backward);
    }
    shape_close_ring(&builder->shape);
    if (builder->shape.ring_count > rings_before) {
        shape_orient_last_ring(&builder->shape, pieces->is_inner);
    }
    return true;
}

static bool join_rings(Builder *builder, Piece *pieces, size_t count) {
    bool ok = count <= MOST_MEMBERS;
    shape_clear(&builder->shape);
    for (size_t piece = 0; ok && piece < count; piece++) {
        ok = is_whole(builder->survey, pieces[piece].way);
    }
    for (size_t piece = 0; ok && piece < count; piece++) {
        ok = !pieces[piece].way || join_ring(builder, pieces + piece, count - piece);
    }
    return ok;
}

static bool is_near_roads(const Builder *builder) {
    for (const Point *point = builder->shape.points;
         point < builder->shape.points + builder->shape.point_count; point++) {
        if (!bounds_hold(builder->surroundings, vec((float)point->x, (float)point->y))) {
            return false;
        }
    }
    return true;
}

static void add_building(Builder *builder, Piece *pieces, size_t count) {
    Draft *draft = builder->survey->draft;
    bool is_closed = join_rings(builder, pieces, count);
    if (is_closed && !is_near_roads(builder)) {
        draft->left_out.distant_buildings++;
    } else if (!is_closed || shape_add_buildings(&builder->shape, 0, draft) == 0) {
        draft->left_out.incomplete_buildings++;
    }
}

static void add_park(Builder *builder, const OsmWay *way) {
    if (!join_rings(builder, &(Piece){way, false}, 1) || !is_near_roads(builder)) {
        return;
    }
    Vec2 *outline = memory_zeroed(way->node_count, sizeof *outline);
    for (uint32_t step = 0; step < way->node_count; step++) {
        outline[step] = position_of(builder->survey, way, step, false);
    }
    draft_add_park(builder->survey->draft, outline, way->node_count);
    free(outline);
}

// Older data has the tags on the outer way instead. Either way, that way is no building of its own.
static void add_multipolygon(Builder *builder, const OsmRelation *relation, bool *is_taken) {
    const Extract *extract = builder->survey->extract;
    Piece *pieces = memory_zeroed(relation->member_count, sizeof *pieces);
    uint16_t uses = relation->uses;
    size_t outer_count = 0;
    uint16_t outer_uses = 0;
    for (uint32_t row = 0; row < relation->member_count; row++) {
        OsmMember member = extract->members[relation->first_member + row];
        pieces[row] = (Piece){extract_way(extract, member.way), member.is_inner};
        outer_count += !member.is_inner;
        outer_uses |= pieces[row].way && !member.is_inner ? pieces[row].way->uses : 0;
    }
    uses |= uses == USE_MULTIPOLYGON && outer_count == 1 ? outer_uses & USE_BUILDING : 0;
    for (uint32_t row = 0; (uses & USE_BUILDING) && row < relation->member_count; row++) {
        if (pieces[row].way && !pieces[row].is_inner) {
            is_taken[pieces[row].way - extract->ways] = true;
        }
    }
    if (uses & USE_BUILDING) {
        add_building(builder, pieces, relation->member_count);
    }
    builder->survey->draft->left_out.open_buildings += (uses & USE_OPEN_BUILDING) != 0;
    free(pieces);
}

void survey_buildings(const Survey *survey) {
    const Extract *extract = survey->extract;
    Builder builder = {survey, bounds_grown(draft_road_bounds(survey->draft), HINTERLAND), {0}};
    bool *is_taken = memory_zeroed(extract->way_count, sizeof *is_taken);
    for (size_t relation = 0; relation < extract->relation_count; relation++) {
        add_multipolygon(&builder, &extract->relations[relation], is_taken);
    }
    for (size_t row = 0; row < extract->way_count; row++) {
        const OsmWay *way = &extract->ways[row];
        survey->draft->left_out.open_buildings += (way->uses & USE_OPEN_BUILDING) != 0;
        if ((way->uses & USE_BUILDING) && !is_taken[row]) {
            add_building(&builder, &(Piece){way, false}, 1);
        } else if (way->uses & USE_PARK) {
            add_park(&builder, way);
        }
    }
    free(is_taken);
    shape_free(&builder.shape);
}

static Bounds bounds_with_way(const Survey *survey, Bounds bounds, const OsmWay *way) {
    for (uint32_t step = 0; way && step < way->node_count; step++) {
        uint32_t node = survey_node(survey, way, step);
        bounds = node == NO_ROW ? bounds : bounds_with(bounds, survey->positions[node]);
    }
    return bounds;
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
        OsmRelation relation = extract->relations[row];
        Bounds bounds = NO_BOUNDS;
        for (uint32_t member = 0; (relation.uses & place) && member < relation.member_count; member++) {
            bounds = bounds_with_way(
                survey, bounds, extract_way(extract, extract->members[relation.first_member + member].way));
        }
        if (relation.uses & place) {
            add_place(survey->draft, relation.uses, bounds, surroundings);
        }
    }
}
