// Gathers obstacles as boxes, and tests a car against them on separating axes.
#include "common/driving/clutter.h"

#include "common/city/barriers.h"
#include "common/city/walls.h"

#define CLEARANCE 0.15F
#define PERSON_CLEARANCE 0.4F
#define GRAZE 0.02F
#define PARAPET_CLEARANCE 0.4F
enum { WALL_ROOM = 28, ROAD_ROOM = 16 };

// Less than 0 where they overlap.
static float gap_between(Pose car, const Obstacle *obstacle, float seconds) {
    Vec2 offset = vec_sub(vec_along(obstacle->pose.position, obstacle->velocity, seconds), car.position);
    Vec2 axis = obstacle->pose.heading;
    float along = fabsf(vec_dot(car.heading, axis)), across = fabsf(vec_cross(car.heading, axis));
    float length = obstacle->half_length, width = obstacle->half_width;
    float ahead = fabsf(vec_dot(car.heading, offset)) - CAR_HALF_LENGTH - along * length - across * width;
    float beside = fabsf(vec_cross(car.heading, offset)) - CAR_HALF_WIDTH - across * length - along * width;
    float off_end = fabsf(vec_dot(axis, offset)) - length - along * CAR_HALF_LENGTH - across * CAR_HALF_WIDTH;
    float off_side =
        fabsf(vec_cross(axis, offset)) - width - across * CAR_HALF_LENGTH - along * CAR_HALF_WIDTH;
    return float_max(float_max(ahead, beside), float_max(off_end, off_side));
}

static void add(Clutter *clutter, const Situation *situation, Obstacle obstacle) {
    if (clutter->count < CLUTTER_ROOM) {
        float gap = gap_between((Pose){situation->position, situation->heading}, &obstacle, 0);
        obstacle.clearance = float_min(obstacle.clearance, gap - GRAZE);
        clutter->items[clutter->count++] = obstacle;
    }
}

static void add_walls(Clutter *clutter, const Situation *situation, int layer, float reach) {
    Wall walls[WALL_ROOM];
    uint32_t count =
        city_obstacles_near(situation->city, situation->position, layer, reach, walls, WALL_ROOM);
    while (count == WALL_ROOM && reach > 2 * CAR_HALF_LENGTH) {
        reach *= 0.7F;
        count = city_obstacles_near(situation->city, situation->position, layer, reach, walls, WALL_ROOM);
    }
    for (uint32_t i = 0; i < count; i++) {
        Vec2 span = vec_sub(walls[i].to, walls[i].from);
        add(clutter, situation,
            (Obstacle){.pose = {vec_along(walls[i].from, span, 0.5F), vec_unit(span)},
                       .half_length = vec_length(span) / 2,
                       .clearance = CLEARANCE});
    }
}

static float beyond_decks(const Clutter *clutter, Vec2 point) {
    float least = clutter->deck_count > 0 ? INFINITY : 0;
    for (uint32_t i = 0; i < clutter->deck_count; i++) {
        const Deck *deck = &clutter->decks[i];
        Vec2 nearest = vec_mix(deck->from, deck->to, segment_nearest_share(deck->from, deck->to, point));
        least = float_min(least, vec_distance(nearest, point) - deck->half_width);
    }
    return least;
}

static void add_deck(Clutter *clutter, const Situation *situation, uint32_t road, float reach) {
    const Roads *roads = &situation->city->roads;
    bool is_own = roads->layer[road] == situation->layer;
    for (uint32_t i = 1; i < roads->point_count[road] && clutter->deck_count < DECK_ROOM; i++) {
        uint32_t point = roads->first_point[road] + i;
        Deck deck = {road_point(situation->city, point - 1), road_point(situation->city, point),
                     roads->half_width[road] +
                         (is_own ? PAVEMENT_WIDTH - PARAPET_CLEARANCE : -CAR_HALF_WIDTH)};
        Vec2 nearest =
            vec_mix(deck.from, deck.to, segment_nearest_share(deck.from, deck.to, situation->position));
        if (vec_distance(nearest, situation->position) < reach) {
            clutter->decks[clutter->deck_count++] = deck;
        }
    }
}

static bool is_on_course(const Course *course, uint32_t road) {
    bool is_on = false;
    for (uint32_t i = 0; course->on_road && i < course->count; i++) {
        is_on |= way_road(course->legs[i].way) == road;
    }
    return is_on;
}

// The roads of its own layer, and those that its course goes on to.
static void add_decks(Clutter *clutter, const Situation *situation, const Course *course, float reach) {
    uint32_t roads[ROAD_ROOM];
    uint32_t count = roads_near(situation->city, situation->position, reach, roads, ROAD_ROOM);
    for (uint32_t i = 0; i < count; i++) {
        if (situation->city->roads.layer[roads[i]] == situation->layer || is_on_course(course, roads[i])) {
            add_deck(clutter, situation, roads[i], reach);
        }
    }
    clutter->overhang = float_max(beyond_decks(clutter, situation->position) + GRAZE, 0);
}

static void add_bodies(Clutter *clutter, const Situation *situation, float reach) {
    const Bodies *bodies = &situation->driving->frame->bodies;
    uint32_t rows[NEIGHBOUR_ROOM];
    uint32_t count = driving_look(situation->driving, situation->position, situation->layer, reach, rows);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t row = rows[i];
        bool is_car = body_is_car(bodies, row);
        if (row != situation->row &&
            (is_car || !(body_is_down(bodies, row) || (situation->order->flags & ORDER_OVER_PEOPLE)))) {
            add(clutter, situation,
                (Obstacle){.pose = {body_position(bodies, row), body_heading(bodies, row)},
                           .velocity = body_velocity(bodies, row),
                           .half_length = is_car ? CAR_HALF_LENGTH : PERSON_RADIUS,
                           .half_width = is_car ? CAR_HALF_WIDTH : PERSON_RADIUS,
                           .clearance = is_car ? CLEARANCE : PERSON_CLEARANCE,
                           .is_target = bodies->id[row] == situation->order->touch});
        }
    }
}

static void add_strips(Clutter *clutter, const Situation *situation, float reach) {
    const Strips *strips = &situation->driving->frame->strips;
    if (situation->order->flags & ORDER_OVER_STRIPS) {
        return;
    }
    for (uint32_t row = 0; (row = driving_next_strip(situation->driving, row, situation->position,
                                                     situation->layer, reach)) != NO_ROW;
         row++) {
        Pose pose = {vec(strips->x[row], strips->y[row]),
                     vec(strips->heading_x[row], strips->heading_y[row])};
        add(clutter, situation,
            (Obstacle){.pose = pose, .half_width = strips->half_length[row], .clearance = CLEARANCE});
    }
}

void clutter_gather(Clutter *clutter, const Situation *situation, const Course *course, float reach) {
    clutter->count = clutter->deck_count = 0;
    clutter->overhang = 0;
    if (situation->layer != 0) {
        add_decks(clutter, situation, course, reach);
    }
    if (situation->layer == 0 ||
        (course->on_road &&
         situation->city->roads.layer[way_road(course_leg(course, CAR_HALF_LENGTH)->way)] == 0)) {
        add_walls(clutter, situation, 0, reach);
    }
    if (situation->layer != 0) {
        add_walls(clutter, situation, situation->layer, reach);
    }
    add_strips(clutter, situation, reach + 2 * LANE_WIDTH);
    add_bodies(clutter, situation, reach + CAR_HALF_LENGTH);
}

bool clutter_admits(const Clutter *clutter, Pose pose, bool hits_target) {
    for (uint32_t i = 0; i < clutter->count; i++) {
        const Obstacle *obstacle = &clutter->items[i];
        if (gap_between(pose, obstacle, 0) < obstacle->clearance && !(hits_target && obstacle->is_target)) {
            return false;
        }
    }
    return beyond_decks(clutter, pose.position) <= clutter->overhang;
}

bool clutter_stops(const Clutter *clutter, Pose pose, float seconds) {
    for (uint32_t i = 0; i < clutter->count; i++) {
        if (gap_between(pose, &clutter->items[i], seconds) < clutter->items[i].clearance - 2 * CLEARANCE) {
            return true;
        }
    }
    return false;
}

bool clutter_is_near(const Clutter *clutter, Pose pose, float distance) {
    for (uint32_t i = 0; i < clutter->count; i++) {
        if (!clutter->items[i].is_target && gap_between(pose, &clutter->items[i], 0) < distance) {
            return true;
        }
    }
    return false;
}
