// Plays out a car's next metres, and finds the first thing that it would touch.
#include "services/npc/traffic/trial.h"

#include "common/city/barriers.h"
#include "services/npc/traffic/cruise.h"

#define STEP 0.5F
#define MARGIN 0.25F
// What it touches already, it may scrape along but not press into.
#define SCRAPE 0.03F
// The speed of the traffic that it looks out for.
#define TRAFFIC_SPEED 14.0F
enum { MOST_WALLS = 32 };

static float extent(const TrialBox *box, Vec2 axis) {
    return box->half_length * fabsf(vec_dot(box->heading, axis)) +
           box->half_width * fabsf(vec_cross(box->heading, axis));
}

static float gap_on_axes_of(const TrialBox *box, const TrialBox *other) {
    Vec2 apart = vec_sub(other->centre, box->centre), left = vec_left(box->heading);
    return float_max(fabsf(vec_dot(apart, box->heading)) - box->half_length - extent(other, box->heading),
                     fabsf(vec_dot(apart, left)) - box->half_width - extent(other, left));
}

// Less than 0 if they overlap.
static float separation(const TrialBox *a, const TrialBox *b) {
    return float_max(gap_on_axes_of(a, b), gap_on_axes_of(b, a));
}

static TrialBox own_box(const Thought *thought) {
    return (TrialBox){thought->position, thought->heading, CAR_HALF_LENGTH, CAR_HALF_WIDTH};
}

static void add_box(Surroundings *around, TrialBox box, float reach) {
    TrialBox own = own_box(around->thought);
    float gap = separation(&own, &box);
    if (gap < reach && around->count < TRIAL_BOXES) {
        around->margins[around->count] = float_min(MARGIN, gap - SCRAPE);
        around->boxes[around->count++] = box;
    }
}

static TrialBox body_box(const Thought *thought, const Bodies *bodies, uint32_t row, float seconds) {
    Vec2 centre = body_position(bodies, row), velocity = body_velocity(bodies, row);
    Vec2 apart = vec_sub(centre, thought->position);
    bool follows = vec_dot(apart, thought->heading) < 0 &&
                   fabsf(vec_cross(velocity, apart)) < LANE_WIDTH / 2 * vec_length(velocity);
    float half_run =
        follows ? 0 : vec_length(velocity) * (body_is_car(bodies, row) ? seconds : float_min(seconds, 2)) / 2;
    Vec2 heading = half_run > 1 ? vec_unit(velocity) : body_heading(bodies, row);
    return (TrialBox){vec_along(centre, vec_unit(velocity), half_run), heading,
                      body_extent(bodies, row, heading) + half_run,
                      body_extent(bodies, row, vec_left(heading))};
}

void surroundings_gather(Surroundings *around, Driving *driving, float reach, float seconds) {
    const Thought *thought = around->thought;
    const Bodies *bodies = &driving->frame->bodies;
    int layer = (int)bodies->layer[thought->body];
    around->count = 0;
    Wall walls[MOST_WALLS];
    uint32_t count = city_obstacles_near(driving->frame->city, thought->position, layer,
                                         reach + CAR_HALF_LENGTH, walls, MOST_WALLS);
    for (const Wall *wall = walls; wall < walls + count; wall++) {
        Vec2 span = vec_sub(wall->to, wall->from);
        add_box(around,
                (TrialBox){vec_mix(wall->from, wall->to, 0.5F), vec_unit(span), vec_length(span) / 2, 0},
                reach);
    }
    uint32_t rows[NEIGHBOUR_ROOM];
    count = driving_look(driving, thought->position, layer,
                         reach + 2 * CAR_HALF_LENGTH + seconds * TRAFFIC_SPEED, rows);
    for (const uint32_t *row = rows; row < rows + count; row++) {
        if (*row != thought->body) {
            add_box(around, body_box(thought, bodies, *row, seconds), reach);
        }
    }
}

static bool touches(const Surroundings *around, const TrialBox *car) {
    for (uint32_t i = 0; i < around->count; i++) {
        if (gap_on_axes_of(&around->boxes[i], car) < around->margins[i] &&
            gap_on_axes_of(car, &around->boxes[i]) < around->margins[i]) {
            return true;
        }
    }
    return false;
}

static void roll(const Surroundings *around, TrialBox *car, float curvature, float distance) {
    float most = 1 / around->thought->street->driving.model.turn_radius;
    Vec2 half_turn = vec_unit(vec(1, float_clamp(curvature, -most, most) * distance / 2));
    Vec2 chord = vec_rotate(car->heading, half_turn);
    car->centre = vec_along(car->centre, chord, distance);
    car->heading = vec_rotate(chord, half_turn);
}

float trial_ahead(const Surroundings *around, Swerve swerve, float distance) {
    TrialBox car = own_box(around->thought);
    float progress = 0;
    for (int step = 0; (float)step * STEP < distance; step++) {
        Vec2 onward = vec_unit(vec_sub(outlook_point(around->outlook, progress + 1, 0),
                                       outlook_point(around->outlook, progress, 0)));
        roll(around, &car,
             cruise_curvature(car.centre, car.heading, swerve_aim(around->outlook, swerve, progress)), STEP);
        if (touches(around, &car)) {
            return (float)step * STEP;
        }
        progress += STEP * vec_dot(car.heading, onward);
    }
    return distance;
}

float trial_back(const Surroundings *around, float curvature, float distance) {
    TrialBox car = own_box(around->thought);
    for (int step = 0; (float)step * STEP < distance; step++) {
        roll(around, &car, curvature, -STEP);
        if (touches(around, &car)) {
            return (float)step * STEP;
        }
    }
    return distance;
}
