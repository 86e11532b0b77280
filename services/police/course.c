// Follows roads ahead of a car.
#include "services/police/course.h"

#include "common/city/roads.h"
#include "services/police/scratch.h"

// A car this far beyond the kerb is still on the road.
#define VERGE 4.0F
#define ROUNDING_SLACK 0.5F
// In the choice of a road, a metre off the carriageway counts as much as this loss of alignment.
#define COST_OFF_ROAD 0.15F
// The same for the wrong way down a one-way street, in the choice at a junction.
#define COST_WRONG_WAY 0.6F
// A way's direction at a junction is taken this far along it, which looks past the kink of a slip road.
#define BEARING_LENGTH 8.0F
#define ON_CENTRE_LINE 0.5F
// Bounds a walk round a loop of very short roads.
enum { MOST_JUNCTIONS = 256 };

typedef struct {
    Vec2 position, direction;
    float best_fit;
    RoadPlace place;
} RoadMatch;

static Vec2 point_at(const City *city, uint32_t point) {
    return vec(city->points.x[point], city->points.y[point]);
}

static void match_road(const City *city, uint32_t road, RoadMatch *match) {
    float half_width = city->roads.half_width[road];
    uint32_t last = city->roads.first_point[road] + city->roads.point_count[road] - 1;
    for (uint32_t point = city->roads.first_point[road]; point < last; point++) {
        Vec2 from = point_at(city, point);
        Vec2 to = point_at(city, point + 1);
        float share = segment_nearest_share(from, to, match->position);
        float distance = vec_distance(vec_mix(from, to, share), match->position);
        if (distance > half_width + VERGE) {
            continue;
        }
        float alignment = vec_dot(vec_unit(vec_sub(to, from)), match->direction);
        // The last term prefers the segment that the car is beside to the one that it has just left.
        float fit = fabsf(alignment) - COST_OFF_ROAD * (float_max(distance - half_width, 0) + distance / 100);
        if (fit > match->best_fit) {
            float along = city->points.along[point] + share * vec_distance(from, to);
            bool backward = alignment < 0;
            match->best_fit = fit;
            match->place =
                (RoadPlace){2 * road + backward, backward ? city->roads.length[road] - along : along};
        }
    }
}

bool course_find(PoliceScratch *scratch, const Frame *frame, uint32_t body, RoadPlace *place) {
    const City *city = frame->city;
    RoadMatch match = {.position = body_position(&frame->bodies, body),
                       .direction = vec_unit(body_velocity(&frame->bodies, body)),
                       .best_fit = -INFINITY};
    uint32_t *roads = scratch->near_roads.at;
    float reach = scratch->widest_half_road + VERGE + ROUNDING_SLACK;
    uint32_t count = roads_near(city, match.position, reach, roads, city->roads.count);
    for (uint32_t i = 0; i < count; i++) {
        if (city->roads.layer[roads[i]] == frame->bodies.layer[body]) {
            match_road(city, roads[i], &match);
        }
    }
    *place = match.place;
    return match.best_fit > -INFINITY;
}

static Vec2 bearing_out(const City *city, Way way) {
    Vec2 start = junction_position(city, way_start(city, way));
    return vec_unit(vec_sub(way_spot(city, way, BEARING_LENGTH).position, start));
}

// NO_ROW at a dead end.
static Way find_straight_on(const City *city, Way way) {
    Way back = way_reversed(way), best = NO_ROW;
    Vec2 bearing = vec_scale(bearing_out(city, back), -1);
    uint32_t junction = way_end(city, way);
    float best_fit = -INFINITY;
    for (uint32_t i = city->first_exit[junction]; i < city->first_exit[junction + 1]; i++) {
        Way next = city->exits[i];
        float fit =
            vec_dot(bearing_out(city, next), bearing) - (way_lanes(city, next) == 0 ? COST_WRONG_WAY : 0);
        if (next != back && fit > best_fit) {
            best_fit = fit;
            best = next;
        }
    }
    return best;
}

Way *course_list_straight_on(const City *city) {
    Way *ways = memory_zeroed(2 * (size_t)city->roads.count, sizeof *ways);
    for (Way way = 0; way < 2 * city->roads.count; way++) {
        ways[way] = find_straight_on(city, way);
    }
    return ways;
}

// False at a dead end.
static bool go_straight_on(const PoliceScratch *scratch, Way *way) {
    Way next = scratch->straight_on[*way];
    *way = next == NO_ROW ? *way : next;
    return next != NO_ROW;
}

bool course_advance(const PoliceScratch *scratch, const City *city, RoadPlace *place, float distance) {
    place->travelled += distance;
    for (int junctions = 0; junctions < MOST_JUNCTIONS; junctions++) {
        float length = city->roads.length[way_road(place->way)];
        if (place->travelled <= length) {
            return true;
        }
        place->travelled -= length;
        if (!go_straight_on(scratch, &place->way)) {
            return false;
        }
    }
    return false;
}

bool course_leads_to(const PoliceScratch *scratch, const City *city, RoadPlace place, float distance,
                     Vec2 point) {
    RoadSpot target;
    if (!road_nearest(city, point, ANY_LAYER, ON_CENTRE_LINE, &target)) {
        return false;
    }
    for (int junctions = 0; junctions < MOST_JUNCTIONS && distance > 0; junctions++) {
        float length = city->roads.length[way_road(place.way)];
        float target_travelled = way_is_backward(place.way) ? length - target.along : target.along;
        float gap = target_travelled - place.travelled;
        if ((way_road(place.way) == target.road && gap >= 0 && gap <= distance) ||
            vec_distance(junction_position(city, way_end(city, place.way)), point) <= ON_CENTRE_LINE) {
            return true;
        }
        distance -= length - place.travelled;
        place.travelled = 0;
        if (!go_straight_on(scratch, &place.way)) {
            return false;
        }
    }
    return false;
}
