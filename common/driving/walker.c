// Walking: corner by corner round buildings and the cars that stand near.
#include "common/driving/walker.h"

#include "common/driving/ground.h"

#define LOOK_SECONDS 0.5F
#define AT_CORNER 0.3F
#define CAR_REACH 10.0F
#define STANDING_SPEED 2.0F
enum { CAR_SIDES = 4, PROP_ROOM = 8 * CAR_SIDES };

static bool holds_point(const Bodies *bodies, uint32_t car, Vec2 point) {
    Vec2 offset = vec_sub(point, body_position(bodies, car)), heading = body_heading(bodies, car);
    return fabsf(vec_dot(heading, offset)) < CAR_HALF_LENGTH &&
           fabsf(vec_cross(heading, offset)) < CAR_HALF_WIDTH;
}

static void outline_car(const Bodies *bodies, uint32_t car, Wall sides[CAR_SIDES]) {
    static const Vec2 corners[CAR_SIDES] = {{CAR_HALF_LENGTH, CAR_HALF_WIDTH},
                                            {-CAR_HALF_LENGTH, CAR_HALF_WIDTH},
                                            {-CAR_HALF_LENGTH, -CAR_HALF_WIDTH},
                                            {CAR_HALF_LENGTH, -CAR_HALF_WIDTH}};
    for (int i = 0; i < CAR_SIDES; i++) {
        Vec2 corner = vec_add(body_position(bodies, car), vec_rotate(corners[i], body_heading(bodies, car)));
        sides[i].from = corner;
        sides[(i + CAR_SIDES - 1) % CAR_SIDES].to = corner;
    }
}

static uint32_t outline_cars_near(Driving *driving, uint32_t person, Vec2 goal, Wall props[PROP_ROOM]) {
    const Bodies *bodies = &driving->frame->bodies;
    uint32_t rows[NEIGHBOUR_ROOM], prop_count = 0;
    uint32_t count =
        driving_look(driving, body_position(bodies, person), bodies->layer[person], CAR_REACH, rows);
    for (uint32_t i = 0; i < count && prop_count < PROP_ROOM; i++) {
        if (body_is_car(bodies, rows[i]) && body_speed(bodies, rows[i]) < STANDING_SPEED &&
            !holds_point(bodies, rows[i], goal)) {
            outline_car(bodies, rows[i], &props[prop_count]);
            prop_count += CAR_SIDES;
        }
    }
    return prop_count;
}

static void look_for_way(Driving *driving, WalkersRow *walker, uint32_t person, Vec2 goal) {
    const Frame *frame = driving->frame;
    Wall props[PROP_ROOM] = {0};
    Ground ground = {frame->bodies.layer[person] == 0 ? frame->city : NULL, props,
                     outline_cars_near(driving, person, goal, props), true};
    GroundPath path = ground_path(&ground, body_position(&frame->bodies, person), goal, PERSON_RADIUS);
    bool is_straight = vec_distance_squared(path.corner, goal) == 0;
    walker->corner_x = path.corner.x;
    walker->corner_y = path.corner.y;
    walker->flags =
        WALKER_HAS_LOOKED | (is_straight ? 0 : WALKER_HAS_CORNER) | (path.arrives ? 0 : WALKER_NO_WAY);
}

static Vec2 next_place(Driving *driving, WalkersRow *walker, uint32_t person, Vec2 goal) {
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

ControlsRow walker_walk(Driving *driving, WalkersRow *walker, uint32_t person, Vec2 goal, float speed) {
    const Frame *frame = driving->frame;
    Vec2 place = next_place(driving, walker, person, goal);
    Vec2 offset = vec_sub(place, body_position(&frame->bodies, person));
    Vec2 velocity =
        vec_scale(vec_unit(offset), float_min(speed, vec_length(offset) / float_max(frame->step, 0.1F)));
    Vec2 stick = person_stick_for_velocity(&driving->model, velocity);
    return (ControlsRow){.id = walker->id, .stick_x = stick.x, .stick_y = stick.y};
}
