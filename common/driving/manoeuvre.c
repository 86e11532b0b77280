// A* over steps of a metre, each forward or back, and left, straight or right.
#include "common/driving/manoeuvre.h"

#include "common/city/walls.h"
#include "common/driving/clutter.h"
#include "common/driving/search.h"

// A step is a number from 1: forward right, straight and left, then the same in reverse.
enum { FORWARD = 2, REVERSE = 5, STEP_KINDS = 6, STEP_BITS = 3, STEP_MASK = 7, MOST_STEPS = 21 };
enum { BUDGET = 250, NODE_ROOM = STEP_KINDS * BUDGET + 1 };
#define STEP 1.0F
#define SHORT_STEP 0.3F
#define REACH 13.0F
#define CELL 0.6F // of a step
// Costs are in steps, and the rest in metres.
#define REVERSE_COST 0.2F
#define GEAR_COST 4.0F
#define WHEEL_COST 0.3F
#define GREED 2.0F
#define WORTH_WHILE 1.0F
#define ONWARD 8.0F
#define CHORD 6.0F
#define ROLL_ON 2.0F
// How far off a heading may be, in radians, and a parked car's place.
#define ONWARD_ANGLE 0.4F
#define RUN_UP_ANGLE 0.2F
#define PARKED_ANGLE 0.5F
#define PARKED_ALONG 0.5F
#define PARKED_ACROSS 0.6F
#define PARKED_SLACK 0.25F
#define TOP_SPEED 5.5F
#define STOPPING 6.0F
#define LAST_CREEP 0.8F
#define STEERING_LAG 0.1F
// A car strays from its steps, so an officer is slow where they pass this close to something.
#define TIGHT_GAP 0.5F
#define TIGHT_SPEED 2.8F
#define GUARD_REACH 9.0F
enum { GUARDED_STEPS = 4 };

static uint64_t steps_of(const DriversRow *driver) {
    return (uint64_t)driver->far_steps << 32 | driver->near_steps;
}

static void keep_steps(DriversRow *driver, uint64_t steps) {
    driver->near_steps = (uint32_t)steps;
    driver->far_steps = (uint32_t)(steps >> 32);
}

static float step_length(const DriversRow *driver) {
    return driver->short_steps ? SHORT_STEP : STEP;
}

static int step_sense(uint32_t step) {
    return step >= REVERSE - 1 ? -1 : 1;
}

// 1 for left lock.
static int step_lock(uint32_t step) {
    return (int)step - (step_sense(step) < 0 ? REVERSE : FORWARD);
}

static Pose take_step(Pose pose, uint32_t step, float length, float radius) {
    float distance = length * (float)step_sense(step),
          half_turn = distance * (float)step_lock(step) / (2 * radius);
    Vec2 turn = vec(sqrtf(1 - half_turn * half_turn), half_turn), chord = vec_rotate(pose.heading, turn);
    return (Pose){vec_along(pose.position, chord, distance), vec_rotate(chord, turn)};
}

static float angle_between(Vec2 a, Vec2 b) {
    float chord = vec_distance(a, b);
    return chord * (1 + chord * chord * (0.03F + 0.028F * chord * chord));
}

static float beyond(float value, float allowed) {
    return float_max(fabsf(value) - allowed, 0);
}

typedef struct {
    Pose pose;
    float left; // a guess at the metres still to go: 0 once it is there
    uint8_t step, depth;
    int8_t turns; // steps of heading from the start's
} ManoeuvreNode;

typedef struct {
    const Situation *situation;
    const Course *course;
    ManoeuvreKind kind;
    float radius, step_length;
    Clutter clutter;
    Search search;
    ManoeuvreNode nodes[NODE_ROOM];
} ManoeuvrePlan;

// Ordinary steering is gentler than full lock, and would take a car that still points at a wall into it.
static bool can_roll_on(const Situation *situation, Pose pose) {
    Vec2 nose = vec_along(pose.position, pose.heading, CAR_HALF_LENGTH);
    return situation->layer != 0 ||
           city_line_clearance(situation->city, nose, vec_along(nose, pose.heading, ROLL_ON),
                               CAR_HALF_WIDTH) >= CAR_HALF_WIDTH;
}

static float left_to_go_onward(const ManoeuvrePlan *plan, Pose pose) {
    const Course *course = plan->course;
    CoursePlace place = course_place(course, pose.position, REACH);
    // The course's own direction jumps at a corner, where the search would stick.
    float along = float_max(place.distance, 0);
    Vec2 direction =
        vec_unit(vec_sub(course_point(course, along + CHORD, 0), course_point(course, along, 0)));
    float angle = beyond(angle_between(pose.heading, direction), ONWARD_ANGLE);
    if (!course->on_road && course->to_goal < ONWARD) {
        Vec2 rest = vec_sub(course_point(course, course->to_goal, 0), pose.position);
        float distance = beyond(vec_length(rest), CAR_HALF_LENGTH);
        return distance > 0 ? distance + plan->radius *
                                             beyond(angle_between(pose.heading, vec_unit(rest)), ONWARD_ANGLE)
                            : 0;
    }
    float left = plan->radius * angle + float_max(ONWARD - place.distance, 0) * 0.7F +
                 beyond(place.offset, 2 * LANE_WIDTH) / 2;
    return left > 0 || can_roll_on(plan->situation, pose) ? left : STEP / 2;
}

static bool has_clear_run(const ManoeuvrePlan *plan, Vec2 from, Vec2 direction, float distance) {
    for (int i = 1; (float)i * CAR_HALF_LENGTH < distance - CAR_HALF_LENGTH; i++) {
        if (!clutter_admits(&plan->clutter,
                            (Pose){vec_along(from, direction, (float)i * CAR_HALF_LENGTH), direction},
                            true)) {
            return false;
        }
    }
    return true;
}

static float left_to_line_up(const ManoeuvrePlan *plan, Pose pose) {
    const DriveOrder *order = plan->situation->order;
    Vec2 rest = vec_sub(order->goal, pose.position), direction = vec_unit(rest);
    float left = plan->radius * beyond(angle_between(pose.heading, direction), RUN_UP_ANGLE) +
                 float_max(order->run_up - vec_length(rest), 0);
    return left > 0 || has_clear_run(plan, pose.position, direction, vec_length(rest)) ? left : STEP;
}

static float left_to_park(const DriveOrder *order, Pose pose, float radius, float slack) {
    Vec2 offset = vec_sub(pose.position, order->goal);
    float angle = float_min(angle_between(pose.heading, order->line),
                            angle_between(pose.heading, vec_scale(order->line, -1)));
    return beyond(vec_dot(order->line, offset), PARKED_ALONG + slack) / 2 +
           3 * beyond(vec_cross(order->line, offset), PARKED_ACROSS + slack) +
           radius * beyond(angle, PARKED_ANGLE + slack) / 2;
}

static float left_to_go(const ManoeuvrePlan *plan, Pose pose) {
    switch (plan->kind) {
    case MANOEUVRE_ONWARD:
        return left_to_go_onward(plan, pose);
    case MANOEUVRE_RUN_UP:
        return left_to_line_up(plan, pose);
    default:
        return left_to_park(plan->situation->order, pose, plan->radius, 0);
    }
}

static uint32_t cell_of(const ManoeuvrePlan *plan, const ManoeuvreNode *node) {
    Vec2 offset =
        vec_scale(vec_sub(node->pose.position, plan->situation->position), 1 / (CELL * plan->step_length));
    return (uint32_t)(offset.x + 128.5F) << 16 | (uint32_t)(offset.y + 128.5F) << 8 | (uint8_t)node->turns;
}

static void try_step(ManoeuvrePlan *plan, uint32_t parent, uint32_t step) {
    const ManoeuvreNode *from = &plan->nodes[parent];
    ManoeuvreNode node = {take_step(from->pose, step, plan->step_length, plan->radius), 0, (uint8_t)step,
                          (uint8_t)(from->depth + 1),
                          (int8_t)(from->turns + step_sense(step) * step_lock(step))};
    uint32_t cell = cell_of(plan, &node);
    if (search_find(&plan->search, cell) != NO_STEP || !clutter_admits(&plan->clutter, node.pose, false)) {
        return;
    }
    float toll = (step_sense(step) < 0 ? REVERSE_COST : 0) +
                 (step_sense(step) != step_sense(from->step) ? GEAR_COST : 0) +
                 (step != from->step ? WHEEL_COST : 0);
    float cost = plan->search.steps[parent].cost + plan->step_length * (1 + toll);
    node.left = left_to_go(plan, node.pose);
    plan->nodes[plan->search.step_count] = node;
    search_offer(&plan->search, cell, cost, cost + GREED * node.left, parent);
}

// The node that gets nearest.
static uint32_t explore(ManoeuvrePlan *plan, Gear gear) {
    uint32_t best = 0;
    for (int round = 0; round < BUDGET && plan->search.heap_count > 0; round++) {
        uint32_t index = search_settle(&plan->search);
        best = plan->nodes[index].left < plan->nodes[best].left ? index : best;
        if (plan->nodes[index].left == 0) {
            break;
        }
        for (uint32_t step = 1; step <= STEP_KINDS && plan->nodes[index].depth < 2 * MOST_STEPS; step++) {
            if (gear == GEAR_ANY || plan->nodes[index].depth > 1 + plan->situation->driver->tries / 2 ||
                (gear == GEAR_REVERSE) == (step_sense(step) < 0)) {
                try_step(plan, index, step);
            }
        }
    }
    return best;
}

static bool plan_steps(const Situation *situation, const Course *course, ManoeuvreKind kind, Gear gear,
                       bool are_short) {
    manoeuvre_end(situation->driver);
    situation->driver->short_steps = are_short;
    ManoeuvrePlan plan;
    plan.step_length = step_length(situation->driver);
    plan.situation = situation;
    plan.course = course;
    plan.kind = kind;
    plan.radius = situation->driving->model.turn_radius;
    clutter_gather(&plan.clutter, situation, course, REACH);
    search_clear(&plan.search);
    ManoeuvreNode *start = plan.nodes;
    *start = (ManoeuvreNode){.pose = {situation->position, situation->heading},
                             .step = gear == GEAR_REVERSE ? REVERSE : FORWARD};
    start->left = left_to_go(&plan, start->pose);
    search_offer(&plan.search, cell_of(&plan, start), 0, 0, NO_STEP);
    uint32_t best = explore(&plan, gear);
    float left = plan.nodes[best].left;
    uint64_t steps = 0;
    for (uint32_t index = best; index != 0; index = plan.search.steps[index].link) {
        steps = (steps << STEP_BITS | plan.nodes[index].step) & (((uint64_t)1 << STEP_BITS * MOST_STEPS) - 1);
    }
    keep_steps(situation->driver, left == 0 || left < start->left - WORTH_WHILE ? steps : 0);
    return left == 0;
}

bool manoeuvre_plan(const Situation *situation, const Course *course, ManoeuvreKind kind, Gear gear) {
    return plan_steps(situation, course, kind, gear, false);
}

void manoeuvre_shuffle(const Situation *situation, const Course *course) {
    plan_steps(situation, course, MANOEUVRE_ONWARD, GEAR_ANY, true);
}

void manoeuvre_back_off(DriversRow *driver) {
    uint64_t step = REVERSE + driver->tries % 3 - 1;
    manoeuvre_end(driver);
    keep_steps(driver, (((uint64_t)REVERSE << STEP_BITS | step) << STEP_BITS | step) << STEP_BITS | REVERSE);
}

bool manoeuvre_is_parked(const Situation *situation) {
    return left_to_park(situation->order, (Pose){situation->position, situation->heading}, 1, PARKED_SLACK) ==
           0;
}

bool manoeuvre_may_end(const Situation *situation) {
    return can_roll_on(situation, (Pose){situation->position, situation->heading});
}

bool manoeuvre_is_reversing(const DriversRow *driver) {
    return step_sense(driver->near_steps & STEP_MASK) < 0;
}

float manoeuvre_curvature(const DriversRow *driver, const CarModel *model, float speed) {
    uint32_t step = driver->near_steps & STEP_MASK, next = driver->near_steps >> STEP_BITS & STEP_MASK;
    bool turns_early = next != 0 && step_sense(next) == step_sense(step) &&
                       driver->stepped + speed * STEERING_LAG > step_length(driver);
    return (float)step_lock(turns_early ? next : step) / model->turn_radius;
}

bool manoeuvre_is_all_forward(const DriversRow *driver) {
    uint64_t steps = steps_of(driver);
    while (steps != 0 && step_sense(steps & STEP_MASK) > 0) {
        steps >>= STEP_BITS;
    }
    return steps == 0;
}

float manoeuvre_speed(const Situation *situation, const Course *course) {
    const DriversRow *driver = situation->driver;
    Clutter clutter;
    clutter_gather(&clutter, situation, course, GUARD_REACH);
    Pose pose = {situation->position, situation->heading};
    uint64_t steps = steps_of(driver);
    int sense = step_sense(steps & STEP_MASK);
    float room = 0, length = step_length(driver) - driver->stepped;
    float speed = body_speed(&situation->driving->frame->bodies, situation->row), lag = speed * THINK_SECONDS;
    float most = TOP_SPEED;
    for (int i = 0; i < GUARDED_STEPS && steps != 0 && step_sense(steps & STEP_MASK) == sense; i++) {
        pose = take_step(pose, steps & STEP_MASK, length, situation->driving->model.turn_radius);
        if (clutter_stops(&clutter, pose, (room + length) / float_max(speed, 2))) {
            return float_min(speed_before(0, room - lag, STOPPING), most);
        }
        if (id_is_officer(driver->id) && most == TOP_SPEED && clutter_is_near(&clutter, pose, TIGHT_GAP)) {
            most = float_min(speed_before(TIGHT_SPEED, room - 2 * lag, STOPPING), most);
        }
        room += length;
        length = step_length(driver);
        steps >>= STEP_BITS;
    }
    bool rolls_on = sense > 0 && steps == 0 && driver->manoeuvre != MANOEUVRE_PARK;
    return rolls_on ? most : float_clamp(speed_before(0, room - 2 * lag, STOPPING), LAST_CREEP, most);
}

void manoeuvre_advance(DriversRow *driver, float distance) {
    driver->stepped += manoeuvre_is_reversing(driver) ? -distance : distance;
    while (driver->stepped >= step_length(driver) && driver_is_manoeuvring(driver)) {
        bool was_reversing = manoeuvre_is_reversing(driver);
        keep_steps(driver, steps_of(driver) >> STEP_BITS);
        driver->stepped = (driver->stepped - step_length(driver)) *
                          (manoeuvre_is_reversing(driver) == was_reversing ? 1.0F : -1.0F);
    }
}
