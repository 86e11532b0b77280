// Building a course, and measuring along it.
#include "common/driving/course.h"

#define LOOK_BACK 5.0F
#define LEAST_LOOK 25.0F
#define SHORTEST_LEG 2.0F
#define CORNER_SPAN 3.0F    // an offset swings round a corner over this much road on each side
#define CRAWL 3.5F          // no bend needs less
#define KERB_CLEARANCE 1.2F // from a car's centre
#define PAVEMENT_ROOM 1.0F
#define OFF_ROAD_REACH 2.7F
#define OPEN_REACH 5.5F
// In steering at a point d ahead, a car takes a corner of a radians with a curvature of BEND_PEAK * a / d,
// feels it from BEND_SPREAD * d before to as far after, and cuts it by BEND_CUT * a * d.
#define BEND_PEAK 0.72F
#define BEND_SPREAD 1.4F
#define BEND_CUT 0.21F

void course_straight(Course *course, const Situation *situation, Vec2 goal, Vec2 direction, float end_speed) {
    Vec2 offset = vec_sub(situation->position, goal);
    course->count = 1;
    course->on_road = false;
    course->offset = vec_cross(direction, offset);
    course->to_goal = -vec_dot(direction, offset);
    course->end_speed = end_speed;
    course->to_stop = INFINITY;
    course->legs[0] =
        (Leg){.start = vec_along(goal, direction, -course->to_goal), .direction = direction, .to = 1000};
}

// A course as it is being laid.
typedef struct {
    Course *course;
    Vec2 end;
    float distance; // of `end`
    float length;   // that is wanted
} Laying;

static bool is_laid(const Laying *laying) {
    return laying->distance >= laying->length || laying->course->count == COURSE_ROOM;
}

static void lay_to(Laying *laying, Vec2 point, Way way, float way_starts, float distance) {
    if (distance - laying->distance >= SHORTEST_LEG) {
        laying->course->legs[laying->course->count++] = (Leg){
            laying->end, vec_unit(vec_sub(point, laying->end)), laying->distance, distance, way, way_starts};
        laying->end = point;
        laying->distance = distance;
    }
}

static void lay_way(Laying *laying, const City *city, Way way, float way_starts) {
    uint32_t first = city->roads.first_point[way_road(way)], count = city->roads.point_count[way_road(way)];
    for (uint32_t i = 1; i < count && !is_laid(laying); i++) {
        uint32_t point = first + (way_is_backward(way) ? count - 1 - i : i);
        lay_to(laying, road_point(city, point), way, way_starts,
               way_starts + way_travelled(city, way, city->points.along[point]));
    }
}

float course_length(const Situation *situation) {
    return LEAST_LOOK + situation->speed * (1 + situation->speed / (2 * situation->braking));
}

void course_along_route(Course *course, const Situation *situation, const Route *route, float travelled) {
    const City *city = situation->city;
    float back = float_min(travelled, LOOK_BACK);
    Way way = route->ways[0];
    RoadSpot start = way_spot(city, way, travelled - back);
    Laying laying = {course, start.position, -back, course_length(situation)};
    course->count = 0;
    course->on_road = true;
    course->to_goal = course->to_stop = INFINITY;
    course->end_speed = situation->order->arrive_speed;
    float way_starts = -travelled;
    for (uint32_t i = 0; i < COURSE_ROOM && !is_laid(&laying); i++) {
        lay_way(&laying, city, way, way_starts);
        if (route->arrives && i + 1 == route->count) {
            course->to_goal = way_starts + way_travelled(city, way, situation->driver->goal_along);
        }
        way_starts += way_length(city, way);
        if (is_laid(&laying)) {
            break;
        }
        Way next = i + 1 < route->count ? route->ways[i + 1] : way_straight_on(city, way);
        if (next == way_reversed(way)) {
            uint32_t barrier = junction_barrier(city, way_end(city, way));
            course->to_stop = way_starts - (barrier == NO_ROW ? 0 : city->barriers.setback[barrier]);
            break;
        }
        way = next;
    }
    if (course->count == 0) {
        course->legs[course->count++] =
            (Leg){start.position, start.direction, -back, 0, route->ways[0], -travelled};
    }
}

void course_start_at(Course *course, CoursePlace place) {
    for (uint32_t i = 0; i < course->count; i++) {
        course->legs[i].from -= place.distance;
        course->legs[i].to -= place.distance;
        course->legs[i].way_starts -= place.distance;
    }
    course->to_goal -= place.distance;
    course->to_stop -= place.distance;
    course->offset = place.offset;
}

CoursePlace course_place(const Course *course, Vec2 point, float reach) {
    CoursePlace best = {0};
    float nearest = INFINITY;
    for (uint32_t i = 0; i < course->count && (i == 0 || course->legs[i].from < reach); i++) {
        const Leg *leg = &course->legs[i];
        Vec2 offset = vec_sub(point, leg->start);
        float along = vec_dot(leg->direction, offset), across = vec_cross(leg->direction, offset);
        float kept = float_clamp(along, i == 0 ? -INFINITY : 0,
                                 i + 1 == course->count ? INFINITY : leg->to - leg->from);
        float squared = across * across + (along - kept) * (along - kept);
        if (squared < nearest) {
            nearest = squared;
            best = (CoursePlace){leg->from + kept, across, i};
        }
    }
    best.offset = best.offset < 0 ? -sqrtf(nearest) : sqrtf(nearest);
    return best;
}

const Leg *course_leg(const Course *course, float distance) {
    const Leg *leg = course->legs;
    while (leg->to < distance && leg < &course->legs[course->count - 1]) {
        leg++;
    }
    return leg;
}

static Vec2 centre_point(const Course *course, float distance) {
    const Leg *leg = course_leg(course, distance);
    return vec_along(leg->start, leg->direction, distance - leg->from);
}

Vec2 course_point(const Course *course, float distance, float offset) {
    Vec2 span =
        vec_sub(centre_point(course, distance + CORNER_SPAN), centre_point(course, distance - CORNER_SPAN));
    return vec_along(centre_point(course, distance), vec_left(vec_unit(span)), offset);
}

// From the centre line to where a wall may stand.
static float road_room(const City *city, Way way) {
    uint32_t road = way_road(way);
    return city->roads.half_width[road] + (city->roads.flags[road] & ROAD_PAVEMENT ? PAVEMENT_ROOM : 0);
}

// The angle of the bend at the start of leg `at`, with that of its neighbours as a car feels them.
static float felt_angle(const Course *course, const float *angles, uint32_t at, float aim_distance) {
    float spread = BEND_SPREAD * aim_distance, here = course->legs[at].from, sum = angles[at];
    for (uint32_t i = at + 1; i < course->count && course->legs[i].from - here < spread; i++) {
        sum += angles[i] * (1 - (course->legs[i].from - here) / spread);
    }
    for (uint32_t i = at - 1; i > 0 && here - course->legs[i].from < spread; i--) {
        sum += angles[i] * (1 - (here - course->legs[i].from) / spread);
    }
    return float_max(fabsf(sum), 1e-3F);
}

// A faster car aims further ahead and so takes a wider arc: the speed is found in a few rounds.
static float bend_speed(const Course *course, const Situation *situation, const float *angles, uint32_t at) {
    const City *city = situation->city;
    float aim_distance = AIM_METRES + situation->least_aim,
          angle = felt_angle(course, angles, at, aim_distance);
    float room = (road_room(city, course->legs[at - 1].way) + road_room(city, course->legs[at].way)) / 2;
    float longest_aim = (float_max(room, 2.2F) * (1 + 0.3F * angle) - KERB_CLEARANCE) / (BEND_CUT * angle);
    float speed = sqrtf(situation->cornering * aim_distance / (BEND_PEAK * angle));
    for (int round = 0; round < 2 && speed < situation->order->top_speed; round++) {
        aim_distance = situation->least_aim + AIM_SECONDS * speed;
        speed = sqrtf(situation->cornering * aim_distance /
                      (BEND_PEAK * felt_angle(course, angles, at, aim_distance)));
    }
    return float_max(float_min(speed, (longest_aim - situation->least_aim) / AIM_SECONDS), CRAWL);
}

static float speed_for_bends(const Course *course, const Situation *situation, float speed) {
    float angles[COURSE_ROOM] = {0};
    for (uint32_t i = 1; i < course->count; i++) {
        Vec2 before = course->legs[i - 1].direction, after = course->legs[i].direction;
        float chord = vec_distance(before, after), angle = chord * (1 + 0.06F * chord * chord);
        angles[i] = vec_cross(before, after) < 0 ? -angle : angle;
    }
    for (uint32_t i = 1; i < course->count; i++) {
        if (fabsf(angles[i]) > 0.03F && course->legs[i].from > -CORNER_SPAN) {
            float there = bend_speed(course, situation, angles, i);
            float turn_in = course->legs[i].from - 0.7F * (situation->least_aim + AIM_SECONDS * there);
            speed = float_min(speed, speed_before(there, turn_in, situation->braking));
        }
    }
    return speed;
}

static float speed_for_limits(const Course *course, const Situation *situation, float speed) {
    for (const Leg *leg = course_leg(course, 0); leg < &course->legs[course->count]; leg++) {
        float limit = way_limit(situation->city, leg->way);
        speed = float_min(speed, speed_before(limit, leg->from, situation->braking));
    }
    return speed;
}

float course_speed(const Course *course, const Situation *situation) {
    // It acts on this for a while, so it is reckoned from a little further on.
    float lag = situation->speed * 2 * THINK_SECONDS, braking = situation->braking;
    float speed = float_min(situation->order->top_speed,
                            speed_before(course->end_speed, course->to_goal - lag, braking));
    speed = float_min(speed, speed_before(CRAWL, course->to_stop - lag - 2 * CAR_HALF_LENGTH, braking));
    if (course->on_road && situation->order->mode == ROUTE_LAWFUL) {
        speed = speed_for_limits(course, situation, speed);
    }
    return course->on_road ? speed_for_bends(course, situation, speed) : speed;
}

static float usual_offset(const Situation *situation, Way way) {
    uint32_t lanes = way_lanes(situation->city, way);
    return lanes == 0 ? 0
                      : way_lane_offset(situation->city, way,
                                        situation->order->mode == ROUTE_LAWFUL ? 0 : lanes - 1);
}

Band course_band(const Course *course, const Situation *situation) {
    if (!course->on_road) {
        return (Band){.reach = situation->layer == 0 ? OPEN_REACH : OPEN_REACH / 2};
    }
    const City *city = situation->city;
    const Leg *here = course_leg(course, 0), *ahead = course_leg(course, situation->aim_distance);
    const Leg *beyond = course_leg(course, 1.7F * situation->aim_distance);
    float half_width = city->roads.half_width[way_road(ahead->way)];
    float side = float_max(half_width - KERB_CLEARANCE, 0);
    // The car will cut the bend ahead, so it keeps away from the inside of it.
    float bend = vec_cross(here->direction, beyond->direction);
    float cut = BEND_CUT * vec_distance(here->direction, beyond->direction) * situation->aim_distance;
    float room = float_min(road_room(city, here->way), road_room(city, beyond->way));
    float inside = cut > 0.2F ? float_clamp(room - KERB_CLEARANCE - cut, -side / 2, side) : side;
    Band band = {.low = bend < 0 ? -inside : -side, .high = bend < 0 ? side : inside};
    band.usual = float_clamp(usual_offset(situation, ahead->way), band.low, band.high);
    band.reach = situation->layer == 0 ? half_width + OFF_ROAD_REACH : half_width - CAR_HALF_WIDTH;
    return band;
}
