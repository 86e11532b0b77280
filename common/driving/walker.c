// Walking: corner by corner round buildings, and round the nearest car that is in the way.
#include "common/driving/walker.h"

#include "common/driving/ground.h"

#define LOOK_SECONDS 0.5F
#define AT_CORNER 0.3F
#define CAR_REACH 6.0F
// Cars are avoided as boxes this much larger, by way of corners that are further out still.
#define CAR_BERTH (PERSON_RADIUS + 0.05F)
#define CORNER_BERTH (PERSON_RADIUS + 0.4F)

static void look_for_way(const Driving *driving, WalkersRow *walker, uint32_t person, Vec2 goal) {
    const Frame *frame = driving->frame;
    Vec2 position = body_position(&frame->bodies, person);
    GroundPath path = frame->bodies.layer[person] == 0
                          ? ground_path(frame->city, position, goal, PERSON_RADIUS)
                          : (GroundPath){goal, true};
    bool is_straight = vec_distance_squared(path.corner, goal) == 0;
    walker->corner_x = path.corner.x;
    walker->corner_y = path.corner.y;
    walker->flags =
        WALKER_HAS_LOOKED | (is_straight ? 0 : WALKER_HAS_CORNER) | (path.arrives ? 0 : WALKER_NO_WAY);
}

static Vec2 next_place(const Driving *driving, WalkersRow *walker, uint32_t person, Vec2 goal) {
    const Frame *frame = driving->frame;
    Vec2 position = body_position(&frame->bodies, person);
    bool is_at_corner = (walker->flags & (WALKER_HAS_CORNER | WALKER_NO_WAY)) == WALKER_HAS_CORNER &&
                        vec_distance(position, vec(walker->corner_x, walker->corner_y)) < AT_CORNER;
    bool is_due = (frame->tick + id_slot(walker->id)) % (frame_ticks(frame, LOOK_SECONDS) + 1) == 0;
    if (is_due || is_at_corner || !(walker->flags & WALKER_HAS_LOOKED)) {
        look_for_way(driving, walker, person, goal);
    }
    return walker->flags & WALKER_HAS_CORNER ? vec(walker->corner_x, walker->corner_y) : goal;
}

static Vec2 as_seen_from_car(const Bodies *bodies, uint32_t car, Vec2 point) {
    Vec2 offset = vec_sub(point, body_position(bodies, car)), heading = body_heading(bodies, car);
    return vec(vec_dot(heading, offset), vec_cross(heading, offset));
}

// Whether a line, in the car's frame, passes through its box. One that only leads out of it does not.
static bool crosses_car(Vec2 from, Vec2 to) {
    Vec2 half = vec(CAR_HALF_LENGTH + CAR_BERTH, CAR_HALF_WIDTH + CAR_BERTH), span = vec_sub(to, from);
    Vec2 inner = vec(half.x - 0.15F, half.y - 0.15F);
    return float_min(from.x, to.x) < inner.x && float_max(from.x, to.x) > -inner.x &&
           float_min(from.y, to.y) < inner.y && float_max(from.y, to.y) > -inner.y &&
           fabsf(vec_cross(span, from)) < half.x * fabsf(span.y) + half.y * fabsf(span.x);
}

static Vec2 best_corner_of_car(const Frame *frame, uint32_t car, Vec2 position, Vec2 goal) {
    const Bodies *bodies = &frame->bodies;
    Vec2 from = as_seen_from_car(bodies, car, position), to = as_seen_from_car(bodies, car, goal);
    Vec2 best = goal;
    float shortest = INFINITY;
    for (int i = 0; i < 4; i++) {
        Vec2 corner = vec((i & 1 ? 1.0F : -1.0F) * (CAR_HALF_LENGTH + CORNER_BERTH),
                          (i & 2 ? 1.0F : -1.0F) * (CAR_HALF_WIDTH + CORNER_BERTH));
        Vec2 place = vec_add(body_position(bodies, car), vec_rotate(corner, body_heading(bodies, car)));
        float length = vec_distance(from, corner) + vec_distance(corner, to) +
                       (crosses_car(corner, to) ? CAR_HALF_LENGTH : 0);
        if (length < shortest && vec_distance(from, corner) > AT_CORNER && !crosses_car(from, corner) &&
            (bodies->layer[car] != 0 || city_line_is_clear(frame->city, position, place))) {
            shortest = length;
            best = place;
        }
    }
    return best;
}

static Vec2 round_cars(Driving *driving, uint32_t person, Vec2 goal) {
    const Bodies *bodies = &driving->frame->bodies;
    Vec2 position = body_position(bodies, person);
    uint32_t rows[NEIGHBOUR_ROOM], nearest = NO_ROW;
    uint32_t count = driving_look(driving, position, bodies->layer[person], CAR_REACH, rows);
    float least = INFINITY;
    for (uint32_t i = 0; i < count; i++) {
        Vec2 from = as_seen_from_car(bodies, rows[i], position), to = as_seen_from_car(bodies, rows[i], goal);
        bool holds_goal = fabsf(to.x) < CAR_HALF_LENGTH && fabsf(to.y) < CAR_HALF_WIDTH;
        if (body_is_car(bodies, rows[i]) && !holds_goal && vec_length(from) < least &&
            crosses_car(from, to)) {
            least = vec_length(from);
            nearest = rows[i];
        }
    }
    return nearest == NO_ROW ? goal : best_corner_of_car(driving->frame, nearest, position, goal);
}

ControlsRow walker_walk(Driving *driving, WalkersRow *walker, uint32_t person, Vec2 goal, float speed) {
    const Frame *frame = driving->frame;
    Vec2 place = round_cars(driving, person, next_place(driving, walker, person, goal));
    Vec2 offset = vec_sub(place, body_position(&frame->bodies, person));
    Vec2 velocity =
        vec_scale(vec_unit(offset), float_min(speed, vec_length(offset) / float_max(frame->step, 0.1F)));
    Vec2 stick = person_stick_for_velocity(&driving->model, velocity);
    return (ControlsRow){.id = walker->id, .stick_x = stick.x, .stick_y = stick.y};
}
