// Distance fields over ways, in seconds, with a cost for each turn; and a search for goals beyond them.
//
// A field grows only as far as it is asked about. It always grows in the same order and stops at the same
// size, so an answer is the same whether the field was kept or made afresh.
#include "common/driving/router.h"

#include <stdlib.h>

#include "common/driving/parts.h"
#include "common/driving/search.h"
#include "common/memory.h"

enum {
    FIELD_WAYS = 1024,  // a field's radius, as the count of ways that it settles
    BEYOND_WAYS = 384,  // the same for the search toward a goal beyond it
    LINK_GOAL = 0xFF00, // a link to the goal's road; plus 1 if that is taken backward
};
#define FIELD_REACH 600.0F   // no field is grown for a goal further off than this in a straight line
#define CLOSED_SECONDS 45.0F // the cost of a road that is blocked
#define GOAL_GRAIN 30.0F     // goals on one stretch of this length share a field
#define BEYOND_PACE 0.07F    // seconds a metre, in a straight line: a little high, to keep that search narrow

typedef struct {
    float wrong_way_factor, wrong_way_seconds;
    float square_turn_seconds, turn_round_seconds;
} Manner;

static const Manner MANNERS[ROUTE_MODES] = {
    [ROUTE_LAWFUL] = {20, 60, 2, 25},
    [ROUTE_URGENT] = {1.5F, 0.5F, 2.2F, 7},
};

typedef struct {
    Vec2 first_direction;
    float seconds[ROUTE_MODES];
    uint32_t first_exit, end_exit; // of the junction that it starts from
} WayFacts;

// A row of the city's exits, so that a junction is read from one place.
typedef struct {
    Way way;
    Vec2 direction;
} Exit;

// A step's cost is the time from the end of its way to the goal, and its link is the way to take next.
typedef struct {
    uint64_t key; // 0 if unused
    Search search;
} RouteField;

struct Router {
    const City *city;
    WayFacts *ways;
    Exit *exits;
    RoadParts parts;
    Search beyond;
    uint32_t field_count;
    RouteField fields[];
};

// The bends within a road, counted in square turns.
static float road_bendiness(const City *city, uint32_t road) {
    uint32_t first = city->roads.first_point[road], last = first + city->roads.point_count[road] - 1;
    float turns = 0;
    for (uint32_t point = first + 1; point < last; point++) {
        Vec2 before = vec_unit(vec_sub(road_point(city, point), road_point(city, point - 1)));
        Vec2 after = vec_unit(vec_sub(road_point(city, point + 1), road_point(city, point)));
        turns += float_max(1 - vec_dot(before, after), 0);
    }
    return turns;
}

static float way_seconds(const City *city, Way way, RouteMode mode) {
    uint32_t road = way_road(way);
    bool alley = city->roads.rank[road] == RANK_ALLEY;
    float lawful_speed = float_max(way_limit(city, way), 1) * (alley ? 0.5F : 1);
    float urgent_speed = alley ? 13 : 20 + 2 * (float)city->roads.rank[road];
    const Manner *manner = &MANNERS[mode];
    float seconds = city->roads.length[road] / (mode == ROUTE_LAWFUL ? lawful_speed : urgent_speed) +
                    road_bendiness(city, road) * manner->square_turn_seconds;
    return way_lanes(city, way) > 0 ? seconds
                                    : seconds * manner->wrong_way_factor + manner->wrong_way_seconds;
}

Router *router_open(const City *city, uint32_t fields) {
    Router *router = memory_zeroed(1, sizeof *router + fields * sizeof(RouteField));
    router->field_count = fields;
    router->city = city;
    router->parts = road_parts_open(city);
    router->ways = memory_zeroed(2 * (size_t)city->roads.count + 1, sizeof *router->ways);
    router->exits = memory_zeroed(2 * (size_t)city->roads.count, sizeof *router->exits);
    for (Way way = 0; way < 2 * city->roads.count; way++) {
        router->ways[way] =
            (WayFacts){way_first_direction(city, way),
                       {way_seconds(city, way, ROUTE_LAWFUL), way_seconds(city, way, ROUTE_URGENT)},
                       city->first_exit[way_start(city, way)],
                       city->first_exit[way_start(city, way) + 1]};
        router->exits[way] = (Exit){city->exits[way], way_first_direction(city, city->exits[way])};
    }
    return router;
}

void router_close(Router *router) {
    if (router) {
        road_parts_close(&router->parts);
        free(router->ways);
        free(router->exits);
        free(router);
    }
}

RoadSpot router_goal(const Router *router, Way from, RoadSpot goal) {
    return road_parts_goal(&router->parts, router->city, from, goal);
}

// From the way that arrives against `back`, into `onward`.
static float turn_seconds(RouteMode mode, Exit back, Exit onward) {
    if (onward.way == back.way) {
        return MANNERS[mode].turn_round_seconds;
    }
    float turns = 1 + vec_dot(back.direction, onward.direction);
    return float_max(turns, 0) * float_max(turns, 1) * MANNERS[mode].square_turn_seconds;
}

static float seconds_over(const Router *router, RouteMode mode, Way way, float metres) {
    return router->ways[way].seconds[mode] * metres / float_max(way_length(router->city, way), 1e-3F);
}

// Offers each way that leads into `way`, from whose start the goal is `seconds` off.
static void offer_ways_into(const Router *router, RouteField *field, RouteMode mode, Way way, float seconds,
                            uint32_t link) {
    const WayFacts *facts = &router->ways[way];
    for (uint32_t row = facts->first_exit; row < facts->end_exit; row++) {
        Exit back = router->exits[row];
        float cost = seconds + turn_seconds(mode, back, (Exit){way, facts->first_direction});
        __builtin_prefetch(&router->ways[way_reversed(back.way)]);
        search_offer(&field->search, way_reversed(back.way), cost, cost, link);
    }
}

static RouteField *field_for(Router *router, RouteMode mode, const RoadSpot *goal) {
    uint32_t stretch = (uint32_t)float_clamp(goal->along / GOAL_GRAIN, 0, 1e6F);
    uint64_t key = ((uint64_t)goal->road + 1) << 32 | stretch << 1 | mode;
    RouteField *field = &router->fields[(key * 0x9E3779B97F4A7C15U >> 32) * router->field_count >> 32];
    if (field->key != key) {
        field->key = key;
        search_clear(&field->search);
        float start = (float)stretch * GOAL_GRAIN;
        float along = (start + float_min(start + GOAL_GRAIN, router->city->roads.length[goal->road])) / 2;
        for (Way way = 2 * goal->road; way <= 2 * goal->road + 1; way++) {
            float seconds =
                seconds_over(router, mode, way, float_max(way_travelled(router->city, way, along), 0));
            offer_ways_into(router, field, mode, way, seconds, LINK_GOAL + way_is_backward(way));
        }
    }
    return field;
}

// The way's step, if it is within the field and costs at most `bound`; otherwise NO_STEP.
static uint32_t field_step(const Router *router, RouteField *field, RouteMode mode, Way way, float bound) {
    Search *search = &field->search;
    uint32_t step = search_find(search, way);
    while (!search_is_settled(search, step)) {
        if (search->heap_count == 0 || search_settled_count(search) == FIELD_WAYS ||
            search->steps[search->heap[0]].cost > bound) {
            return NO_STEP;
        }
        step = search_settle(search);
        SearchStep settled = search->steps[step];
        offer_ways_into(router, field, mode, settled.way,
                        settled.cost + router->ways[settled.way].seconds[mode], step);
        step = settled.way == way ? step : NO_STEP;
    }
    return search->steps[step].cost <= bound ? step : NO_STEP;
}

static Route route_down_field(const RouteField *field, uint32_t step, uint32_t goal_road, float seconds) {
    Route route = {.seconds = seconds};
    for (; step < LINK_GOAL && route.count < ROUTE_WAYS; step = field->search.steps[step].link) {
        route.ways[route.count++] = field->search.steps[step].way;
    }
    route.arrives = route.count < ROUTE_WAYS;
    if (route.arrives) {
        route.ways[route.count++] = 2 * goal_road + (step - LINK_GOAL);
    }
    return route;
}

// One of the two directions in which a route may set off.
typedef struct {
    WayPlace place;
    float seconds; // before it is under way
} RouteStart;

static float seconds_to_end(const Router *router, RouteMode mode, RouteStart start) {
    float metres = float_max(way_length(router->city, start.place.way) - start.place.travelled, 0);
    return start.seconds + seconds_over(router, mode, start.place.way, metres);
}

static void try_same_road(const Router *router, const RouteQuestion *question, RouteStart start,
                          Route *best) {
    Way way = start.place.way;
    float metres = way_travelled(router->city, way, question->goal.along) - start.place.travelled;
    float seconds = start.seconds + seconds_over(router, question->mode, way, metres);
    if (way_road(way) == question->goal.road && metres >= 0 && seconds < best->seconds) {
        *best = (Route){.ways = {way}, .count = 1, .arrives = true, .seconds = seconds};
    }
}

static void try_field(Router *router, const RouteQuestion *question, RouteStart start, Route *best) {
    float lead_in = seconds_to_end(router, question->mode, start);
    if (lead_in >= best->seconds) {
        return;
    }
    RouteField *field = field_for(router, question->mode, &question->goal);
    uint32_t step = field_step(router, field, question->mode, start.place.way, best->seconds - lead_in);
    if (step != NO_STEP) {
        *best = route_down_field(field, step, question->goal.road, lead_in + field->search.steps[step].cost);
    }
}

static void offer_onward(Router *router, const RouteQuestion *question, Way way, float seconds,
                         uint32_t link) {
    Vec2 end = junction_position(router->city, way_end(router->city, way));
    float guess = vec_distance(end, question->goal.position) * BEYOND_PACE;
    search_offer(&router->beyond, way, seconds, seconds + guess, link);
}

// The route from the start of the search to the end of `last`.
static Route route_up_search(const Search *search, uint32_t last) {
    uint32_t length = 0;
    for (uint32_t step = last; step != NO_STEP; step = search->steps[step].link) {
        length++;
    }
    Route route = {.count = length < ROUTE_WAYS ? length : ROUTE_WAYS,
                   .seconds = search->steps[last].priority};
    for (uint32_t step = last; step != NO_STEP; step = search->steps[step].link) {
        if (--length < ROUTE_WAYS) {
            route.ways[length] = search->steps[step].way;
        }
    }
    return route;
}

// Searches from the car toward the goal, and makes for the most hopeful way that it has not got beyond.
static Route route_beyond_field(Router *router, const RouteQuestion *question, const RouteStart starts[2]) {
    const City *city = router->city;
    Search *search = &router->beyond;
    search_clear(search);
    for (int i = 0; i < 2; i++) {
        offer_onward(router, question, starts[i].place.way, seconds_to_end(router, question->mode, starts[i]),
                     NO_STEP);
    }
    while (search->heap_count > 0) {
        uint32_t step = search_settle(search);
        if (search_settled_count(search) == BEYOND_WAYS) {
            return route_up_search(search, step);
        }
        SearchStep settled = search->steps[step];
        uint32_t junction = way_end(city, settled.way);
        Exit back = {way_reversed(settled.way), router->ways[way_reversed(settled.way)].first_direction};
        for (uint32_t exit = city->first_exit[junction]; exit < city->first_exit[junction + 1]; exit++) {
            Way next = city->exits[exit];
            if (way_road(next) == question->goal.road &&
                (question->mode == ROUTE_URGENT || way_lanes(city, next) > 0)) {
                Route route = route_up_search(search, step);
                route.arrives = route.count < ROUTE_WAYS;
                if (route.arrives) {
                    route.ways[route.count++] = next;
                }
                return route;
            }
            float seconds = turn_seconds(question->mode, back, router->exits[exit]) +
                            router->ways[next].seconds[question->mode];
            seconds +=
                question->has_closed_road && way_road(next) == question->closed_road ? CLOSED_SECONDS : 0;
            offer_onward(router, question, next, settled.cost + seconds, step);
        }
    }
    return (Route){0};
}

Route router_find(Router *router, const RouteQuestion *question) {
    const City *city = router->city;
    const RouteStart starts[2] = {{question->from, 0},
                                  {way_place_reversed(city, question->from), question->turn_round_seconds}};
    Route best = {.seconds = INFINITY};
    if (question->has_closed_road) {
        bool is_on_it = way_road(question->from.way) == question->closed_road;
        const RouteStart away[2] = {starts[0],
                                    {starts[1].place, is_on_it ? CLOSED_SECONDS : starts[1].seconds}};
        try_same_road(router, question, starts[0], &best);
        return best.count > 0 ? best : route_beyond_field(router, question, away);
    }
    try_same_road(router, question, starts[0], &best);
    try_same_road(router, question, starts[1], &best);
    Vec2 from = way_spot(city, question->from.way, question->from.travelled).position;
    if (vec_distance(from, question->goal.position) <= FIELD_REACH) {
        try_field(router, question, starts[0], &best);
        try_field(router, question, starts[1], &best);
    }
    return best.count > 0 ? best : route_beyond_field(router, question, starts);
}
