// Walking: corner by corner round buildings and the cars that stand near.
#include "common/driving/walker.h"

#define LOOK_SECONDS 0.5F
#define NO_WAY_SECONDS 3.0F // a search that fails is the dearest
#define AT_CORNER 0.3F
#define GOAL_DRIFT 0.15F // of the distance to it, beyond which a corner is chosen afresh
#define DECK_REACH 15.0F // within which it goes straight on a bridge or in a tunnel
#define HELD_UP_SPEED 1.0F
#define CAR_REACH 10.0F
#define PLUG_REACH 50.0F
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

typedef struct {
    Wall sides[PROP_ROOM];
    uint32_t count;
} Props;

static void add_standing_car(Props *props, const Bodies *bodies, uint32_t row, Vec2 goal) {
    if (props->count < PROP_ROOM && body_is_car(bodies, row) && body_speed(bodies, row) < STANDING_SPEED &&
        !holds_point(bodies, row, goal)) {
        outline_car(bodies, row, &props->sides[props->count]);
        props->count += CAR_SIDES;
    }
}

static void outline_cars(Driving *driving, FootPlace from, Vec2 goal, Props *props) {
    const Bodies *bodies = &driving->frame->bodies;
    uint32_t rows[NEIGHBOUR_ROOM];
    uint32_t count = driving_look(driving, from.position, from.layer, CAR_REACH, rows);
    for (uint32_t i = 0; i < count; i++) {
        add_standing_car(props, bodies, rows[i], goal);
    }
    if (city_line_is_clear(driving->frame->city, from.position, goal)) {
        return;
    }
    // A car that stands near the goal may plug a gap. To forget it on the way round would be to turn back
    // to it.
    count = driving_look(driving, goal, from.layer, PLUG_REACH, rows);
    for (uint32_t i = 0; i < count; i++) {
        if (!(bodies->flags[rows[i]] & BODY_CIVILIAN) &&
            vec_distance(body_position(bodies, rows[i]), from.position) > CAR_REACH) {
            add_standing_car(props, bodies, rows[i], goal);
        }
    }
}

static void look_for_way(Driving *driving, WalkersRow *walker, uint32_t person, FootPlace goal) {
    const Frame *frame = driving->frame;
    FootPlace from = {body_position(&frame->bodies, person), frame->bodies.layer[person]}, next = goal;
    bool is_direct = from.layer == goal.layer &&
                     (from.layer == 0 || vec_distance(from.position, goal.position) < DECK_REACH);
    bool takes_roads = !is_direct && footpath_along_roads(frame->city, from, goal, &next);
    Props props = {0};
    outline_cars(driving, from, next.position, &props);
    GroundPath path = footpath_find(from.layer == 0 && (next.layer == 0 || !takes_roads) ? frame->city : NULL,
                                    props.sides, props.count, from.position, next.position);
    bool is_straight = vec_distance_squared(path.corner, goal.position) == 0;
    *walker = (WalkersRow){.id = walker->id,
                           .corner_x = path.corner.x,
                           .corner_y = path.corner.y,
                           .goal_x = goal.position.x,
                           .goal_y = goal.position.y,
                           .flags = WALKER_HAS_LOOKED | (is_straight ? 0 : WALKER_HAS_CORNER) |
                                    (path.arrives ? 0 : WALKER_NO_WAY) | (takes_roads ? WALKER_ON_ROADS : 0)};
}

static bool is_every(const Frame *frame, const WalkersRow *walker, float seconds) {
    return (frame->tick + id_slot(walker->id)) % (frame_ticks(frame, seconds) + 1) == 0;
}

// It keeps to a corner that it has chosen, so that it does not waver between two ways round.
static bool should_look(const Frame *frame, const WalkersRow *walker, uint32_t person, Vec2 goal) {
    Vec2 position = body_position(&frame->bodies, person);
    float to_corner = vec_distance(position, vec(walker->corner_x, walker->corner_y));
    bool has_drifted =
        vec_distance(goal, vec(walker->goal_x, walker->goal_y)) > GOAL_DRIFT * vec_distance(position, goal);
    if (!(walker->flags & WALKER_HAS_LOOKED)) {
        return true;
    }
    if (walker->flags & WALKER_NO_WAY) {
        return is_every(frame, walker, has_drifted ? LOOK_SECONDS : NO_WAY_SECONDS);
    }
    if (!(walker->flags & WALKER_HAS_CORNER)) {
        return is_every(frame, walker, LOOK_SECONDS);
    }
    return to_corner < AT_CORNER ||
           (is_every(frame, walker, LOOK_SECONDS) && (has_drifted || (walker->flags & WALKER_ON_ROADS) ||
                                                      body_speed(&frame->bodies, person) < HELD_UP_SPEED));
}

ControlsRow walker_walk(Driving *driving, WalkersRow *walker, uint32_t person, Vec2 goal, float speed) {
    return walker_walk_to(driving, walker, person, (FootPlace){goal, driving->frame->bodies.layer[person]},
                          speed);
}

ControlsRow walker_walk_to(Driving *driving, WalkersRow *walker, uint32_t person, FootPlace goal,
                           float speed) {
    const Frame *frame = driving->frame;
    if (should_look(frame, walker, person, goal.position)) {
        look_for_way(driving, walker, person, goal);
    }
    Vec2 place = walker->flags & WALKER_HAS_CORNER ? vec(walker->corner_x, walker->corner_y) : goal.position;
    Vec2 offset = vec_sub(place, body_position(&frame->bodies, person));
    Vec2 velocity =
        vec_scale(vec_unit(offset), float_min(speed, vec_length(offset) / float_max(frame->step, 0.1F)));
    Vec2 stick = person_stick_for_velocity(&driving->model, velocity);
    return (ControlsRow){.id = walker->id, .stick_x = stick.x, .stick_y = stick.y};
}
