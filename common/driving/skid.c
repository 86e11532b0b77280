// The figures are those of the stock sim's tyres: between these speeds a car comes to rest about square to
// its way, no further on than it would have by braking straight.
#include "common/driving/skid.h"

#include "common/city/barriers.h"

#define LEAST_SPEED 7.5F
#define MOST_SPEED 17.0F
#define OVER_SPEED 3.0F
// Below this it eases off the brakes, to keep turning.
#define FULL_BRAKE_SPEED 12.0F
#define OVERRUN 1.0F
// It sweeps a band of this half width, whose middle is so far to the side that it turns to.
#define SWEEP 3.15F
#define DRIFT 1.2F
// It stands across the road for about this long, counted from the start.
#define EXPOSED_SECONDS 3.0F
#define LOOK_REACH 60.0F
enum { MOMENTS = 10 };

typedef struct {
    Vec2 from, to;
    float seconds;
} Slide;

static Vec2 slide_place(Slide slide, float seconds) {
    float left = float_max(1 - seconds / slide.seconds, 0);
    return vec_mix(slide.to, slide.from, left * left);
}

static bool meets(Slide slide, const Bodies *bodies, uint32_t row) {
    float reach = SWEEP + (body_is_car(bodies, row) ? CAR_HALF_LENGTH : 2 * PERSON_RADIUS);
    Vec2 position = body_position(bodies, row), velocity = body_velocity(bodies, row);
    Vec2 last = vec_sub(position, slide.from);
    if (vec_dot(last, vec_sub(slide.to, slide.from)) < 0 && vec_dot(last, velocity) >= 0) {
        return false;
    }
    for (int i = 1; i <= MOMENTS; i++) {
        float seconds = EXPOSED_SECONDS * (float)i / MOMENTS;
        Vec2 next = vec_sub(vec_along(position, velocity, seconds), slide_place(slide, seconds));
        if (vec_length(vec_mix(last, next, segment_nearest_share(last, next, vec(0, 0)))) < reach) {
            return true;
        }
        last = next;
    }
    return false;
}

static bool has_room(const Situation *situation, Slide slide) {
    const City *city = situation->city;
    float length = vec_distance(slide.from, slide.to);
    if ((situation->layer == 0 && city_line_clearance(city, slide.from, slide.to, SWEEP) < SWEEP) ||
        city_barrier_clearance(city, slide.to, situation->layer, length) < length ||
        driving_next_strip(situation->driving, 0, slide.to, situation->layer, length + LANE_WIDTH) !=
            NO_ROW) {
        return false;
    }
    const Bodies *bodies = &situation->driving->frame->bodies;
    uint32_t rows[NEIGHBOUR_ROOM];
    uint32_t count = driving_look(situation->driving, slide.to, situation->layer, LOOK_REACH, rows);
    for (uint32_t i = 0; i < count; i++) {
        if (rows[i] != situation->row && bodies->id[rows[i]] != situation->order->touch &&
            meets(slide, bodies, rows[i])) {
            return false;
        }
    }
    return true;
}

bool skid_start(const Situation *situation, Vec2 aim) {
    const CarModel *model = &situation->driving->model;
    if (situation->speed < LEAST_SPEED || situation->speed > MOST_SPEED ||
        (situation->driving->frame->bodies.flags[situation->row] & BODY_PUNCTURED)) {
        return false;
    }
    int8_t side = vec_cross(situation->heading, vec_sub(aim, situation->position)) < 0 ? -1 : 1;
    Vec2 from = vec_along(situation->position, vec_left(situation->heading), DRIFT * (float)side);
    float length = car_stopping_distance(model, situation->speed) + OVERRUN;
    if (has_room(situation,
                 (Slide){from, vec_along(from, situation->heading, length), 2 * length / situation->speed})) {
        situation->driver->skid = side;
    }
    return situation->driver->skid != 0;
}

bool skid_is_over(const Situation *situation) {
    return body_speed(&situation->driving->frame->bodies, situation->row) < OVER_SPEED;
}

ControlsRow skid_controls(const Bodies *bodies, const DriversRow *driver, uint32_t car) {
    // Once it slides tail first, the opposite lock keeps it turning.
    float lock = car_forward_speed(bodies, car) < 0 ? -1 : 1;
    float brake = float_min(body_speed(bodies, car) / FULL_BRAKE_SPEED, 1);
    return (ControlsRow){.id = driver->id,
                         .stick_x = lock * (float)driver->skid,
                         .brake = (uint8_t)(brake * UINT8_MAX),
                         .actions = ACTION_HANDBRAKE};
}
