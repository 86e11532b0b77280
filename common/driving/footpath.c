// Picks the next place to make for from a search over corners, or over roads.
#include "common/driving/footpath.h"

#include "common/driving/corners.h"
#include "common/driving/ways.h"
#include "common/public/bodies.h"

#define FAR_ROUND 3.0F // times the straight line
#define ROAD_REACH 400.0F
#define STRIDE 8.0F
#define AT_RAMP 2.0F
#define CLEAR_OF_EXIT 12.0F
#define LONGEST_EXIT 60.0F
#define WORTH_CROSSING 20.0F // the metres that open ground must save

// The furthest corner of the path to `step` that is in the clear from its start, or else its first but for
// one that the person is already at.
static Vec2 first_corner(const Paths *paths, uint32_t step) {
    const SearchStep *steps = paths->search.steps;
    while (step != FIRST_STEP && steps[steps[step].link].cost > PERSON_RADIUS &&
           !corners_line_is_free(paths, paths->places[FIRST_STEP], paths->places[step])) {
        step = steps[step].link;
    }
    return paths->places[step];
}

// The same of a path that was sought from its end: `step` is the walker's.
static Vec2 last_corner(const Paths *back, const Paths *ahead, uint32_t step) {
    const SearchStep *steps = back->search.steps;
    uint32_t corner = steps[step].link;
    for (uint32_t next = corner; next != FIRST_STEP;) {
        next = steps[next].link;
        if (steps[step].cost - steps[corner].cost <= PERSON_RADIUS ||
            corners_line_is_free(ahead, back->goal, back->places[next])) {
            corner = next;
        }
    }
    return back->places[corner];
}

GroundPath footpath_find(const City *city, Props *props, Vec2 from, Vec2 to) {
    Paths ahead, back;
    corners_begin(&ahead, city, props, to);
    corners_look_for_ramps(&ahead, from);
    if (vec_distance_squared(from, to) == 0 || corners_line_is_free(&ahead, from, to)) {
        return (GroundPath){to, true, vec_distance(from, to)};
    }
    uint32_t step = corners_search(&ahead, from);
    float length = corners_length(&ahead, step);
    // A narrow way into a yard may show only from inside.
    if (length > FAR_ROUND * vec_distance(from, to) + STRIDE) {
        corners_begin(&back, city, props, from);
        back.end = to;
        uint32_t last = corners_search(&back, to);
        if (CORNER_GREED * corners_length(&back, last) < length) {
            return (GroundPath){last_corner(&back, &ahead, last), true, corners_length(&back, last)};
        }
    }
    return (GroundPath){first_corner(&ahead, step), length < INFINITY, length};
}

float footpath_length(const City *city, Vec2 from, Vec2 to) {
    Paths paths;
    corners_begin(&paths, city, &(Props){0}, to);
    return corners_length(&paths, corners_search(&paths, from));
}

// Along the roads the search runs back from the goal. A step is a way to walk, and its cost counts from the
// way's end.
static void offer_ways_into(const City *city, Search *search, uint32_t junction, float cost, Vec2 walker,
                            uint32_t link) {
    float priority = cost + vec_distance(junction_position(city, junction), walker);
    for (uint32_t exit = city->first_exit[junction]; exit < city->first_exit[junction + 1]; exit++) {
        search_offer(search, way_reversed(city->exits[exit]), cost, priority, link);
    }
}

static void offer_ways_before(const City *city, Search *search, Way way, float cost, Vec2 walker,
                              uint32_t link) {
    uint32_t junction = way_start(city, way);
    if (junction_barrier(city, junction) == NO_ROW) {
        offer_ways_into(city, search, junction, cost, walker, link);
        return;
    }
    for (uint32_t row = 0; row < city->barriers.count; row++) {
        uint32_t end = city->barriers.junction[row];
        if (vec_distance_squared(junction_position(city, end), junction_position(city, junction)) == 0) {
            offer_ways_into(city, search, end, cost, walker, link);
        }
    }
}

static FootPlace place_on(const City *city, Way way, float travelled) {
    return (FootPlace){way_spot(city, way, travelled).position, city->roads.layer[way_road(way)]};
}

// It goes right up to a ramp before it turns onto it: to cut the corner would be to pass underneath.
static FootPlace stride_on(const City *city, const Search *search, uint32_t step, float travelled,
                           FootPlace from) {
    float ahead = travelled + STRIDE;
    Way way = search->steps[step].way;
    while (ahead > way_length(city, way) && search->steps[step].link != step) {
        step = search->steps[step].link;
        Way next = search->steps[step].way;
        Vec2 beyond = vec_sub(from.position, junction_position(city, way_end(city, way)));
        bool is_short = vec_length(beyond) > AT_RAMP &&
                        (vec_length(beyond) > STRIDE ||
                         vec_dot(beyond, way_first_direction(city, next)) < vec_length(beyond) - AT_RAMP / 2);
        if (city->roads.layer[way_road(next)] != from.layer && is_short) {
            break;
        }
        ahead -= way_length(city, way);
        way = next;
    }
    return place_on(city, way, ahead);
}

// The straight walk over open ground to just short of a ramp, and the length of the whole walk that way.
typedef struct {
    Vec2 place;
    float length;
} Crossing;

static void offer_crossing(const City *city, const Search *search, SearchStep step, FootPlace from,
                           Crossing *best) {
    if (from.layer != 0 || city->roads.layer[way_road(step.way)] != 0 ||
        city->roads.layer[way_road(search->steps[step.link].way)] == 0) {
        return;
    }
    float run_up = float_min(STRIDE, way_length(city, step.way) / 2);
    Vec2 place = way_spot(city, step.way, way_length(city, step.way) - run_up).position;
    float length = vec_distance(from.position, place) + run_up + step.cost;
    if (length < best->length &&
        city_line_clearance(city, from.position, place, PERSON_RADIUS / 2) >= PERSON_RADIUS / 2) {
        *best = (Crossing){place, length};
    }
}

bool footpath_along_roads(const City *city, FootPlace from, FootPlace to, FootPlace *next) {
    RoadSpot start, goal;
    if (!road_spot_near(city, from.position, from.layer, ROAD_REACH, &start) ||
        !road_spot_near(city, to.position, to.layer, ROAD_REACH, &goal)) {
        return false;
    }
    if (start.road == goal.road) {
        *next = place_on(city, 2 * goal.road,
                         float_clamp(goal.along, start.along - STRIDE, start.along + STRIDE));
        return true;
    }
    Search search;
    search_clear(&search);
    for (uint32_t side = 0; side < 2; side++) {
        Way way = 2 * goal.road + side;
        search_offer(&search, way, way_travelled(city, way, goal.along) - way_length(city, way), 0, side);
    }
    uint32_t best = NO_STEP;
    float least = INFINITY;
    Crossing crossing = {.length = INFINITY};
    while (search.heap_count > 0) {
        uint32_t step = search_settle(&search);
        SearchStep found = search.steps[step];
        if (found.priority >= least) {
            break;
        }
        offer_crossing(city, &search, found, from, &crossing);
        float whole = found.cost + way_length(city, found.way);
        if (way_road(found.way) != start.road) {
            offer_ways_before(city, &search, found.way, whole, start.position, step);
        } else if (whole - way_travelled(city, found.way, start.along) < least) {
            least = whole - way_travelled(city, found.way, start.along);
            best = step;
        }
    }
    if (crossing.length + WORTH_CROSSING < least) {
        *next = (FootPlace){crossing.place, 0};
        return true;
    }
    if (best != NO_STEP) {
        *next =
            stride_on(city, &search, best, way_travelled(city, search.steps[best].way, start.along), from);
    }
    return best != NO_STEP;
}

static bool is_on_a_deck(const City *city, Vec2 place, int layer) {
    RoadSpot spot;
    return road_nearest(city, place, layer, MAX_LANES * LANE_WIDTH, &spot) &&
           spot.distance < city->roads.half_width[spot.road] + PAVEMENT_WIDTH + AT_RAMP;
}

static Vec2 first_place_clear(const City *city, Way way, int layer) {
    float travelled = CLEAR_OF_EXIT;
    while (travelled < LONGEST_EXIT && is_on_a_deck(city, way_spot(city, way, travelled).position, layer)) {
        travelled += AT_RAMP;
    }
    return way_spot(city, way, travelled).position;
}

bool footpath_leave_exit(const City *city, Vec2 from, Vec2 goal, Vec2 *place) {
    Way ramp;
    if (!way_off_layer(city, from, 0, vec(0, 0), AT_A_RAMP, &ramp)) {
        return false;
    }
    uint32_t junction = way_start(city, ramp);
    Vec2 upward = way_first_direction(city, ramp);
    bool is_behind_mouth = vec_dot(vec_sub(from, junction_position(city, junction)), upward) < AT_RAMP / 2;
    if (is_behind_mouth && !way_layer_goes_on(city, ramp)) {
        return false;
    }
    float least = INFINITY;
    for (uint32_t exit = city->first_exit[junction]; exit < city->first_exit[junction + 1]; exit++) {
        if (city->roads.layer[way_road(city->exits[exit])] == 0) {
            Vec2 clear = first_place_clear(city, city->exits[exit], city->roads.layer[way_road(ramp)]);
            float length = vec_distance(from, clear) + vec_distance(clear, goal);
            *place = length < least ? clear : *place;
            least = float_min(least, length);
        }
    }
    return true;
}
