// Engines, brakes, tyres and legs. The loops have no branches, so each row gives the same bits in a vector.
#include "services/sim/motion.h"

#include "common/base/vectors.h"
#include "services/sim/corridors.h"

// In seconds: how fast the rate of turn follows the wheel.
#define STEERING_LAG 0.08F
// The most that the tyres change a car's spin, in radians/s2 for each m/s2 of grip: holding, and sliding.
#define HOLDING_TORQUE 0.9F
#define SLIDING_TORQUE 0.3F
// Sideways, in m/s.
#define SLIDING_SPEED 1.0F
// Tyres hold a little more than full lock asks of them, so that steering alone never starts a slide.
#define GRIP_RESERVE 1.15F
// What the handbrake does to the brakes, the grip and the lock.
#define HANDBRAKE_BRAKING 0.5F
#define HANDBRAKE_GRIP 0.6F
#define HANDBRAKE_LOCK 1.6F
// In m/s2.
#define FLAT_TYRE_DRAG 8.0F
#define LEG_ACCELERATION 40.0F
#define GROUND_FRICTION 12.0F

#define OPEN_GROUND (2 * MAX_COORDINATE)
#define KERNEL static inline __attribute__((always_inline))

KERNEL float toward_zero(float value, float amount) {
    return value - float_clamp(value, -amount, amount);
}

KERNEL bool has_handbrake_on(u32 mode) {
    return mode >> MODE_ACTIONS_SHIFT & ACTION_HANDBRAKE;
}

// The speed along the heading after the engine and the brakes have acted.
KERNEL float after_pedals(const CarModel *model, u32 mode, float throttle, float speed, float step) {
    float pressed = fabsf(throttle),
          brake = (float)(int32_t)(mode >> MODE_BRAKE_SHIFT & UINT8_MAX) * (1.0F / 255);
    bool opposed = throttle * speed < 0;
    brake =
        float_max(float_max(brake, opposed ? pressed : 0), has_handbrake_on(mode) ? HANDBRAKE_BRAKING : 0);
    float engine = throttle * (car_pull(model, mode, fabsf(speed)) + CAR_COASTING);
    float next =
        toward_zero(speed + (opposed ? 0 : engine) * step, (CAR_COASTING + brake * model->braking) * step);
    float drag = (mode & BODY_PUNCTURED ? FLAT_TYRE_DRAG : CAR_COASTING) * step;
    return float_clamp(next, float_min(-model->reverse_speed, speed + drag),
                       float_max(car_top_speed(model, mode), speed - drag));
}

KERNEL float after_steering(const CarModel *model, u32 mode, float wheel, Vec2 velocity, float spin,
                            float step) {
    float lock = car_full_curvature(model, mode, velocity.x) * (has_handbrake_on(mode) ? HANDBRAKE_LOCK : 1);
    float torque = fabsf(velocity.y) > SLIDING_SPEED ? SLIDING_TORQUE : HOLDING_TORQUE;
    float most = torque * car_grip(model, mode) * step;
    float next =
        spin + float_clamp((wheel * lock * velocity.x - spin) * (step * (1 / STEERING_LAG)), -most, most);
    // Left to fade for ever, it would end among the subnormal numbers, which are slow.
    return fabsf(next) < 1e-6F ? 0 : float_clamp(next, -FASTEST_SPIN, FASTEST_SPIN);
}

// Velocities are ahead and to the left. The car turns under its velocity, and the tyres drag that after it.
KERNEL Vec2 after_tyres(const CarModel *model, u32 mode, Vec2 velocity, Vec2 turn, float step) {
    Vec2 turned = vec_rotate(velocity, vec(turn.x, -turn.y));
    float grip = car_grip(model, mode) * (has_handbrake_on(mode) ? HANDBRAKE_GRIP : GRIP_RESERVE);
    float slip = toward_zero(turned.y, grip * step);
    return vec(slip == 0 ? velocity.x : turned.x, slip);
}

typedef struct {
    Bodies bodies;
    Steps steps;
    f32 *level_run;
} Columns;

KERNEL Columns columns_of(const SimWorld *world) {
    return (Columns){world->bodies, world->shop->steps, world->hints.level_run};
}

KERNEL void move(const Columns *columns, size_t row, bool is_car, Vec2 heading, Vec2 velocity, float turn,
                 float step) {
    const Bodies *bodies = &columns->bodies;
    const Steps *steps = &columns->steps;
    Vec2 from = vec(bodies->x[row], bodies->y[row]);
    Vec2 to = vec(float_clamp(from.x + velocity.x * step, -OPEN_GROUND, OPEN_GROUND),
                  float_clamp(from.y + velocity.y * step, -OPEN_GROUND, OPEN_GROUND));
    Vec2 moved = vec_sub(to, from);
    Box swept = box_swept(box_of_body(is_car, to, heading), moved, turn);
    steps->from_x[row] = from.x;
    steps->from_y[row] = from.y;
    steps->from_heading_x[row] = bodies->heading_x[row];
    steps->from_heading_y[row] = bodies->heading_y[row];
    steps->swept_x[row] = swept.centre.x;
    steps->swept_y[row] = swept.centre.y;
    steps->half_length[row] = swept.half_length;
    steps->half_width[row] = swept.half_width;
    bodies->x[row] = to.x;
    bodies->y[row] = to.y;
    bodies->heading_x[row] = heading.x;
    bodies->heading_y[row] = heading.y;
    bodies->vx[row] = velocity.x;
    bodies->vy[row] = velocity.y;
    columns->level_run[row] -= fabsf(moved.x) + fabsf(moved.y);
}

// For a body that is held, no time passes.
KERNEL float step_for(u32 mode, float step) {
    return mode & MODE_HELD ? 0 : step;
}

// A row's sums wait for each other, so the processor overlaps rows. It can only in a short loop: hence three.
VECTORISED static void drive(const SimWorld *world, Rows rows) {
    const Columns columns = columns_of(world);
    const Bodies bodies = columns.bodies;
    const Steps steps = columns.steps;
    const CarModel model = world->model;
    const float whole_step = world->shop->step;
    f32 *spins = world->motions.spin, ahead[PIECE_ROWS], aside[PIECE_ROWS];
    INDEPENDENT_ROWS
    for (size_t row = rows.first; row < rows.end; row++) {
        Vec2 velocity = vec_rotate(vec(bodies.vx[row], bodies.vy[row]),
                                   vec(bodies.heading_x[row], -bodies.heading_y[row]));
        ahead[row - rows.first] =
            after_pedals(&model, steps.mode[row], float_clamp(steps.stick_y[row], -1, 1), velocity.x,
                         step_for(steps.mode[row], whole_step));
        aside[row - rows.first] = velocity.y;
    }
    INDEPENDENT_ROWS
    for (size_t row = rows.first; row < rows.end; row++) {
        spins[row] = after_steering(&model, steps.mode[row], float_clamp(steps.stick_x[row], -1, 1),
                                    vec(ahead[row - rows.first], aside[row - rows.first]), spins[row],
                                    step_for(steps.mode[row], whole_step));
    }
    INDEPENDENT_ROWS
    for (size_t row = rows.first; row < rows.end; row++) {
        float step = step_for(steps.mode[row], whole_step), angle = spins[row] * step;
        Vec2 turn = small_turn(angle);
        Vec2 heading = heading_turned(vec(bodies.heading_x[row], bodies.heading_y[row]), turn);
        Vec2 velocity = after_tyres(&model, steps.mode[row],
                                    vec(ahead[row - rows.first], aside[row - rows.first]), turn, step);
        move(&columns, row, true, heading, vec_rotate(velocity, heading), angle, step);
    }
}

VECTORISED static void walk(const SimWorld *world, Rows rows) {
    const Columns columns = columns_of(world);
    const float run_speed = world->model.run_speed, whole_step = world->shop->step;
    INDEPENDENT_ROWS
    for (size_t row = rows.first; row < rows.end; row++) {
        u32 mode = columns.steps.mode[row];
        float step = step_for(mode, whole_step);
        Vec2 stick = vec(columns.steps.stick_x[row], columns.steps.stick_y[row]);
        Vec2 heading = vec(columns.bodies.heading_x[row], columns.bodies.heading_y[row]);
        Vec2 velocity = vec(columns.bodies.vx[row], columns.bodies.vy[row]);
        float length = mode & (BODY_DOWN | MODE_HELD) ? 0 : vec_length(stick);
        bool goes = length > 1e-4F;
        Vec2 direction = vec_scale(stick, 1 / float_max(length, 1e-4F));
        heading = vec(goes ? direction.x : heading.x, goes ? direction.y : heading.y);
        Vec2 wanted = vec_scale(heading, goes ? float_min(length, 1) * run_speed : 0);
        Vec2 excess = vec_sub(velocity, wanted);
        float most = (mode & BODY_DOWN ? GROUND_FRICTION : LEG_ACCELERATION) * step;
        float kept = float_max(1 - most / float_max(vec_length(excess), 1e-6F), 0);
        move(&columns, row, false, heading, vec_along(wanted, excess, kept), 0, step);
    }
}

static Rows common_rows(Rows a, Rows b) {
    return (Rows){a.first > b.first ? a.first : b.first, a.end < b.end ? a.end : b.end};
}

void motion_advance(SimWorld *world, Rows rows, ImpactFindings *findings) {
    for (Role role = ROLE_PLAYERS; role < ROLE_COUNT; role++) {
        drive(world, common_rows(rows, world->shop->cars[role]));
        walk(world, common_rows(rows, world->shop->people[role]));
    }
    corridors_check(world, rows, findings);
    neighbours_check(world, rows, findings);
    layers_check(world, rows, findings);
}
