// Keeping a driver's place and route, and choosing between the road and the open ground.
#include "common/driving/navigation.h"

#include "common/city/barriers.h"
#include "common/driving/ground.h"
#include "common/driving/short_cut.h"

enum {
    PLAN_BEATS = 4,   // a driver asks for a route at most once in so many thoughts, unless it has none
    GROUND_BEATS = 8, // and for a path over open ground
    FEW_TURNS = 7,    // with fewer left, a route that does not arrive is renewed
};
#define FAST_GOAL 20.0F     // the speed at a goal from which a ramp on the way is not avoided
#define ROAD_REACH 400.0F   // further than this from any road, it drives across country
#define LEAST_DIRECT 12.0F  // this near, any driver goes straight for its goal
#define RAISED_DIRECT 22.0F // on a bridge or in a tunnel the road's edges bound it, so it cuts across little
#define GOAL_DRIFT 25.0F    // a goal that has moved this far along its road needs a new route
#define STRAYED 5.0F        // beyond the kerb
#define AT_ROAD_END 7.0F
#define AT_CORNER 2.0F
#define CORNER_SPEED 5.0F
#define SQUARE_TURN_SPEED 11.0F
#define DETOUR_SECONDS 20.0F
// Open ground is taken where the roads need longer than this start and pace over it would.
#define SHORT_CUT_START 8.0F
#define SHORT_CUT_PACE 9.0F
#define LOOK_IS_DUE (-0.01F) // where a rest ends: the next plan looks again, even if its route still serves
#define FAILED_CUT_REST 20.0F
#define SHORT_OF_GAP 4.0F // it leaves a way that is too narrow for it free for those on foot

static uint64_t turns_of(const DriversRow *driver) {
    return (uint64_t)driver->far_turns << 32 | driver->near_turns;
}

static void keep_turns(DriversRow *driver, Way way, uint64_t turns, uint32_t count) {
    driver->way = way;
    driver->near_turns = (uint32_t)turns;
    driver->far_turns = (uint32_t)(turns >> 32);
    driver->turn_count = (uint8_t)count;
}

Route driver_route(const City *city, const DriversRow *driver, float metres) {
    if (!(driver->flags & DRIVER_ROUTED)) {
        return (Route){0};
    }
    Route route = {.ways = {driver->way}, .count = 1};
    metres += driver->travelled;
    for (uint64_t turns = turns_of(driver); route.count <= driver->turn_count && metres > 0;
         turns >>= TURN_BITS) {
        Way way = route.ways[route.count - 1];
        metres -= way_length(city, way);
        route.ways[route.count++] = city->exits[city->first_exit[way_end(city, way)] + (turns & TURN_MASK)];
    }
    route.arrives = (driver->flags & DRIVER_ARRIVES) && route.count > driver->turn_count;
    return route;
}

// Drops the ways before `first` from the driver's own route.
static void pass_ways(DriversRow *driver, const Route *route, uint32_t first) {
    keep_turns(driver, route->ways[first], turns_of(driver) >> TURN_BITS >> (TURN_BITS * (first - 1)),
               driver->turn_count - first);
}

static void keep_route(const City *city, DriversRow *driver, const Route *route) {
    uint64_t turns = 0;
    uint32_t next = 1;
    for (; next < route->count; next++) {
        const Way *exits = &city->exits[city->first_exit[way_start(city, route->ways[next])]];
        uint64_t exit = 0;
        while (exits[exit] != route->ways[next]) {
            exit++;
        }
        if (exit > TURN_MASK) {
            break;
        }
        turns |= exit << (TURN_BITS * (next - 1));
    }
    keep_turns(driver, route->ways[0], turns, next - 1);
    driver_flag(driver, DRIVER_ROUTED, true);
    driver_flag(driver, DRIVER_ARRIVES, route->arrives && next == route->count);
}

static void lose_place(DriversRow *driver) {
    driver_flag(driver, DRIVER_PLACED | DRIVER_ROUTED | DRIVER_ARRIVES, false);
}

static bool find_place(const Situation *situation) {
    DriversRow *driver = situation->driver;
    WayPlace place;
    if (!(driver->flags & DRIVER_PLACED) &&
        way_place_near(situation->city, situation->position, situation->layer, situation->heading, ROAD_REACH,
                       &place)) {
        driver->way = place.way;
        driver->travelled = place.travelled;
        lose_place(driver);
        driver_flag(driver, DRIVER_PLACED, true);
    }
    return driver->flags & DRIVER_PLACED;
}

// If the route leaves the road that the car was to follow by a turn that it is too fast for, it goes
// straight on there instead.
static void overshoot_late_turn(const Situation *situation, const Route *old, Route *route) {
    const City *city = situation->city;
    float distance = way_length(city, route->ways[0]) - situation->driver->travelled;
    for (uint32_t i = 1; i < route->count; i++) {
        if (situation->speed <=
            speed_before(SQUARE_TURN_SPEED, distance, situation->driving->model.braking)) {
            return;
        }
        Way way = route->ways[i - 1], next = route->ways[i];
        bool was_planned = i < old->count && old->ways[i] == next;
        if (!was_planned && vec_dot(way_last_direction(city, way), way_first_direction(city, next)) < 0.6F) {
            route->ways[i] = way_straight_on(city, way);
            route->count = i + 1;
            route->arrives = false;
            return;
        }
        distance += way_length(city, next);
    }
}

static RouteQuestion question_for(const Situation *situation, const RoadSpot *goal) {
    const DriversRow *driver = situation->driver;
    WayPlace place = {driver->way, driver->travelled};
    if (driver->detour > 0) {
        return (RouteQuestion){.mode = situation->order->mode,
                               .from = place,
                               .turn_round_seconds = DETOUR_SECONDS,
                               .goal = *goal,
                               .has_closed_road = true,
                               .closed_road = driver->closed_road};
    }
    float facing =
        vec_dot(way_spot(situation->city, place.way, place.travelled).direction, situation->heading);
    float seconds = 4 + situation->speed / 5 + situation->order->turn_round_seconds;
    return (RouteQuestion){.mode = situation->order->mode,
                           .from = facing < 0 ? way_place_reversed(situation->city, place) : place,
                           .turn_round_seconds = fabsf(facing) * seconds,
                           .goal = *goal};
}

static bool route_still_serves(const DriversRow *driver, const RoadSpot *goal) {
    bool goes_on = driver->flags & DRIVER_ARRIVES ? driver->turn_count > 0 : driver->turn_count >= FEW_TURNS;
    return (driver->flags & DRIVER_ROUTED) && goes_on && driver->short_cut != LOOK_IS_DUE &&
           driver->goal_road == goal->road && fabsf(driver->goal_along - goal->along) < GOAL_DRIFT;
}

static void consider_short_cut(const Situation *situation, const Route *route, Vec2 exit) {
    const DriveOrder *order = situation->order;
    DriversRow *driver = situation->driver;
    float by_road = route->seconds + vec_distance(exit, order->goal) / SHORT_CUT_PACE;
    float distance = vec_distance(situation->position, order->goal),
          seconds = SHORT_CUT_START + distance / SHORT_CUT_PACE;
    driver->short_cut = driver->short_cut == LOOK_IS_DUE ? 0 : driver->short_cut;
    if (order->mode == ROUTE_URGENT && situation->layer == 0 && order->goal_layer == 0 &&
        distance < SHORT_CUT_REACH && by_road > seconds + order->turn_round_seconds &&
        driver->short_cut == 0 && driver->detour == 0) {
        driver->short_cut =
            short_cut_is_open(situation->city, situation->position, order->goal) ? seconds : -SHORT_CUT_REST;
    }
}

static void plan_route(const Situation *situation) {
    const City *city = situation->city;
    DriversRow *driver = situation->driver;
    RoadSpot goal;
    if (!road_spot_near(city, situation->order->goal, situation->order->goal_layer, ROAD_REACH, &goal)) {
        lose_place(driver);
        return;
    }
    goal = router_goal(situation->driving->router, driver->way, goal);
    if (route_still_serves(driver, &goal)) {
        driver->goal_along = driver->flags & DRIVER_ARRIVES ? goal.along : driver->goal_along;
        return;
    }
    RouteQuestion question = question_for(situation, &goal);
    Route old = driver_route(city, driver, course_length(situation)),
          route = router_find(situation->driving->router, &question);
    if (route.count == 0) {
        lose_place(driver);
        return;
    }
    consider_short_cut(situation, &route, goal.position);
    if (route.ways[0] == driver->way) {
        overshoot_late_turn(situation, &old, &route);
    } else {
        driver->travelled = way_length(city, driver->way) - driver->travelled;
    }
    keep_route(city, driver, &route);
    driver->goal_road = goal.road;
    driver->goal_along = goal.along;
}

// Moves the driver's place on to where the car now is on the course.
static void advance(const Situation *situation, const Route *route, const Course *course, const Leg *leg) {
    const City *city = situation->city;
    DriversRow *driver = situation->driver;
    driver->travelled = float_clamp(-leg->way_starts, 0, way_length(city, leg->way));
    uint32_t index = 0;
    while (index < route->count && route->ways[index] != leg->way) {
        index++;
    }
    if (index == route->count) {
        driver->way = leg->way;
        driver_flag(driver, DRIVER_ROUTED | DRIVER_ARRIVES, false);
    } else if (course->to_stop < AT_ROAD_END && index + 1 < route->count &&
               route->ways[index + 1] == way_reversed(leg->way)) {
        driver->travelled = way_length(city, leg->way) - driver->travelled;
        pass_ways(driver, route, index + 1);
    } else if (index > 0) {
        pass_ways(driver, route, index);
    }
}

static float beyond_kerb(const Situation *situation, const Course *course) {
    return fabsf(course->offset) - situation->city->roads.half_width[way_road(course_leg(course, 0)->way)];
}

static bool plan_is_due(const Situation *situation) {
    return situation->beat % PLAN_BEATS == 0 ||
           vec_distance(situation->position, situation->order->goal) < 2 * RAISED_DIRECT;
}

static bool follow_roads(const Situation *situation, Course *course) {
    DriversRow *driver = situation->driver;
    bool is_due = situation->beat % PLAN_BEATS == 0;
    bool was_refused = driver->mode == DRIVE_GROUND && !(driver->flags & DRIVER_ROUTED);
    if ((was_refused && !is_due) || !find_place(situation)) {
        return false;
    }
    if (plan_is_due(situation) || !(driver->flags & DRIVER_ROUTED)) {
        plan_route(situation);
    }
    Route route = driver_route(situation->city, driver, course_length(situation));
    if (route.count == 0) {
        return false;
    }
    course_along_route(course, situation, &route, driver->travelled);
    CoursePlace place = course_place(course, situation->position, situation->aim_distance + STRAYED);
    course_start_at(course, place);
    advance(situation, &route, course, &course->legs[place.leg]);
    bool has_strayed = beyond_kerb(situation, course) > STRAYED || course->legs[0].from > STRAYED;
    if (has_strayed && (situation->beat + 1) % PLAN_BEATS == 0) {
        driver_flag(driver, DRIVER_PLACED, false);
    }
    return true;
}

static bool is_in_the_clear(const Situation *situation, Vec2 point) {
    WallHit hit;
    return situation->layer == 0
               ? ground_is_clear(situation->city, situation->position, point, CAR_CLEARANCE)
               : !city_first_barrier(situation->city, situation->position, point, situation->layer, &hit);
}

// A goal that is passed at speed may lie ahead of a player who is about to take that ramp.
static bool ramp_is_in_the_way(const Situation *situation, Vec2 goal) {
    return situation->layer == 0 && situation->order->goal_layer == 0 &&
           situation->order->arrive_speed < FAST_GOAL &&
           ground_takes_a_ramp(situation->city, situation->position, goal);
}

static void head_for(const Situation *situation, Course *course, Vec2 point, float end_speed) {
    course_straight(course, situation, point, vec_unit(vec_sub(point, situation->position)), end_speed);
}

static bool may_cut_across(const Situation *situation) {
    const DriveOrder *order = situation->order;
    float reach =
        float_max(order->direct_reach, LEAST_DIRECT) * (situation->driver->mode == DRIVE_DIRECT ? 1.2F : 1);
    float distance = vec_distance(situation->position, order->goal);
    return !(order->flags & ORDER_KEEP_TO_ROAD) && order->goal_layer == situation->layer &&
           situation->driver->detour <= 0 &&
           distance < (situation->layer == 0 ? reach : float_min(reach, RAISED_DIRECT)) &&
           is_in_the_clear(situation, order->goal) && !ramp_is_in_the_way(situation, order->goal);
}

static void cut_across(const Situation *situation, Course *course) {
    const DriveOrder *order = situation->order;
    if (vec_dot(order->line, order->line) > 0) {
        course_straight(course, situation, order->goal, order->line, order->arrive_speed);
        // The line cannot bring a car that is to park to a goal beside it or behind it.
        bool misses = (order->flags & ORDER_PARK) && course->to_goal < fabsf(course->offset);
        if (!misses && is_in_the_clear(situation, course_point(course, situation->aim_distance, 0))) {
            return;
        }
    }
    head_for(situation, course, order->goal, order->arrive_speed);
}

// A car that cannot get there does best to stop at a barrier, if the way on foot leads through one.
static Vec2 place_to_stop(const Situation *situation, Vec2 goal, Vec2 nearest) {
    const City *city = situation->city;
    if (city->barriers.count == 0) {
        return nearest;
    }
    Ground ground = {.city = situation->layer == 0 ? city : NULL, .on_foot = true};
    Vec2 corner = ground_path(&ground, situation->position, goal, PERSON_RADIUS).corner;
    WallHit hit;
    return city_first_barrier(city, situation->position, corner, situation->layer, &hit)
               ? vec_mix(situation->position, corner, hit.share)
               : nearest;
}

static void cross_ground(const Situation *situation, Course *course, Vec2 goal, float end_speed) {
    DriversRow *driver = situation->driver;
    if (is_in_the_clear(situation, goal) && !ramp_is_in_the_way(situation, goal)) {
        driver_flag(driver, DRIVER_HAS_CORNER | DRIVER_NO_WAY, false);
        head_for(situation, course, goal, end_speed);
        return;
    }
    bool is_at_corner =
        vec_distance(situation->position, vec(driver->corner_x, driver->corner_y)) < 2 * AT_CORNER;
    if (!(driver->flags & DRIVER_HAS_CORNER) || situation->beat % GROUND_BEATS == 0 ||
        (is_at_corner && !(driver->flags & DRIVER_NO_WAY))) {
        Ground ground = {.city = situation->city,
                         .minds_ramps = situation->layer == 0 && situation->order->goal_layer == 0};
        GroundPath path = ground_path(&ground, situation->position, goal,
                                      driver->short_cut > 0 ? SHORT_CUT_CLEARANCE : CAR_CLEARANCE);
        path.corner = path.arrives ? path.corner : place_to_stop(situation, goal, path.corner);
        driver->corner_x = path.corner.x;
        driver->corner_y = path.corner.y;
        driver_flag(driver, DRIVER_HAS_CORNER, true);
        driver_flag(driver, DRIVER_NO_WAY, !path.arrives);
    }
    head_for(situation, course, vec(driver->corner_x, driver->corner_y),
             driver->flags & DRIVER_NO_WAY ? 0 : CORNER_SPEED);
    course->to_goal -= driver->flags & DRIVER_NO_WAY ? SHORT_OF_GAP : 0;
}

// Whether the roads have brought the car as near as they can to a goal that is off them.
static bool roads_are_done(const Situation *situation, const Course *course) {
    const DriversRow *driver = situation->driver;
    const DriveOrder *order = situation->order;
    // Between two plans, the route may still lead to a goal that the driver has no longer.
    bool is_stale = driver->mode != DRIVE_GROUND && !plan_is_due(situation);
    if (situation->layer != 0 || order->goal_layer != 0 || driver->detour > 0 || is_stale) {
        return false;
    }
    Vec2 exit = road_spot(situation->city, driver->goal_road, driver->goal_along).position;
    float goal_off_road =
        vec_distance(exit, order->goal) - situation->city->roads.half_width[driver->goal_road];
    float car_off_road = float_max(beyond_kerb(situation, course), 0);
    float distance = vec_distance(situation->position, order->goal);
    if (goal_off_road < 1) {
        return distance < 1.5F * car_off_road;
    }
    float leash =
        driver->mode == DRIVE_GROUND ? 2 * goal_off_road + 50 : 1.5F * (goal_off_road + car_off_road);
    return course->to_goal < LEAST_DIRECT ||
           (distance < leash && (driver->mode == DRIVE_GROUND || is_in_the_clear(situation, order->goal)));
}

// Makes for the road if the car is too far from it to follow it, or walled off from it.
static bool rejoin_road(const Situation *situation, Course *course) {
    float off_road = beyond_kerb(situation, course);
    if (off_road < 0 || (off_road < STRAYED &&
                         is_in_the_clear(situation, course_point(course, situation->aim_distance, 0)))) {
        return false;
    }
    Vec2 slanting =
        course_point(course, float_min(fabsf(course->offset), course->legs[course->count - 1].to), 0);
    cross_ground(situation, course,
                 is_in_the_clear(situation, slanting) ? slanting : course_point(course, 0, 0),
                 2 * CORNER_SPEED);
    return true;
}

static bool takes_short_cut(const Situation *situation) {
    DriversRow *driver = situation->driver;
    if (driver->short_cut <= 0) {
        driver->short_cut =
            driver->short_cut < 0 ? float_min(driver->short_cut + situation->elapsed, LOOK_IS_DUE) : 0;
        return false;
    }
    bool has_failed =
        (driver->flags & DRIVER_NO_WAY) || driver->tries > 0 || driver->detour > 0 || situation->layer != 0;
    bool is_there = vec_distance(situation->position, situation->order->goal) < 2 * LEAST_DIRECT;
    driver->short_cut = float_max(driver->short_cut - situation->elapsed, 0);
    if (has_failed || is_there) {
        // One that stopped the car is not tried again until the car is well away from it.
        driver->short_cut =
            has_failed && situation->speed < CORNER_SPEED ? -FAILED_CUT_REST : -SHORT_CUT_REST;
    }
    if (driver->detour == 0) {
        lose_place(driver);
    }
    return !has_failed;
}

static DriveMode choose_course(const Situation *situation, Course *course) {
    if (may_cut_across(situation)) {
        lose_place(situation->driver);
        situation->driver->short_cut = 0;
        cut_across(situation, course);
        return DRIVE_DIRECT;
    }
    if (takes_short_cut(situation) || !follow_roads(situation, course) || roads_are_done(situation, course)) {
        cross_ground(situation, course, situation->order->goal, situation->order->arrive_speed);
        return DRIVE_GROUND;
    }
    if (situation->order->arrive_speed > 0 ||
        vec_distance(situation->position, situation->order->goal) > LEAST_DIRECT) {
        course->end_speed = float_max(course->end_speed, CORNER_SPEED);
    }
    return rejoin_road(situation, course) ? DRIVE_REJOIN : DRIVE_ROAD;
}

void navigate(const Situation *situation, Course *course) {
    DriversRow *driver = situation->driver;
    driver->detour = float_max(driver->detour - situation->elapsed, 0);
    driver->mode = (uint8_t)choose_course(situation, course);
    if (driver->mode == DRIVE_ROAD || driver->mode == DRIVE_DIRECT) {
        driver_flag(driver, DRIVER_HAS_CORNER | DRIVER_NO_WAY, false);
    }
}

void navigate_detour(const Situation *situation) {
    DriversRow *driver = situation->driver;
    lose_place(driver);
    if (find_place(situation)) {
        driver->travelled = way_length(situation->city, driver->way) - driver->travelled;
        driver->way = way_reversed(driver->way);
        driver->detour = DETOUR_SECONDS;
        driver->closed_road = way_road(driver->way);
    }
}
