// Walking: corner by corner round buildings and props.
#include "common/driving/walker.h"

#include "common/driving/props.h"
#include "common/random.h"

#define LOOK_SECONDS 0.5F
#define NO_WAY_SECONDS 3.0F // a search that fails is the dearest
#define AT_CORNER 0.3F
#define GOAL_DRIFT 0.15F // of the distance to it, beyond which a corner is chosen afresh
#define DECK_REACH 15.0F // within which it goes straight on a bridge or in a tunnel
#define HELD_UP_SPEED 1.0F
#define HELD_SECONDS 0.7F
#define FORGETTING 0.25F // of the time held, for each second of headway
#define STEP_ASIDE 3.0F
enum { DRAW_ASIDE = DRAWS_CHASER };

static void look_for_way(Driving *driving, WalkersRow *walker, uint32_t person, FootPlace goal) {
    const Frame *frame = driving->frame;
    FootPlace from = {body_position(&frame->bodies, person), frame->bodies.layer[person]}, next = goal;
    bool is_direct = from.layer == goal.layer &&
                     (from.layer == 0 || vec_distance(from.position, goal.position) < DECK_REACH);
    bool takes_roads = !is_direct && footpath_along_roads(frame->city, from, goal, &next);
    bool has_come_down = is_direct && from.layer == 0 && (walker->flags & WALKER_ON_ROADS);
    if (has_come_down && vec_distance(from.position, goal.position) > DECK_REACH) {
        is_direct = !footpath_leave_exit(frame->city, from.position, goal.position, &next.position);
    }
    Props props = {.minds_ramps = is_direct && from.layer == 0};
    props_add_cars(&props, driving, from, next.position);
    uint32_t car_sides = props.count;
    GroundPath path = footpath_find(from.layer == 0 && (next.layer == 0 || !takes_roads) ? frame->city : NULL,
                                    &props, from.position, next.position);
    if (!path.arrives && props.minds_ramps && props.count > car_sides) {
        // The mouth of a ramp is outlined widely, and there may be room beside it.
        props = (Props){0};
        props_add_cars(&props, driving, from, next.position);
        path = footpath_find(frame->city, &props, from.position, next.position);
    }
    bool is_straight = vec_distance_squared(path.corner, goal.position) == 0;
    *walker = (WalkersRow){.id = walker->id,
                           .corner_x = path.corner.x,
                           .corner_y = path.corner.y,
                           .goal_x = goal.position.x,
                           .goal_y = goal.position.y,
                           .held_time = walker->held_time,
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

// On a ramp, what holds a walker up may be on another layer, or a parapet; or it may go to and fro at a mouth
// without gaining the layer. It knows of none of these, and tries another way.
static void step_aside_if_held(const Frame *frame, WalkersRow *walker, uint32_t person) {
    Vec2 onward =
        vec_unit(vec_sub(vec(walker->corner_x, walker->corner_y), body_position(&frame->bodies, person)));
    bool is_held = (walker->flags & WALKER_ON_ROADS) &&
                   vec_dot(body_velocity(&frame->bodies, person), onward) < HELD_UP_SPEED;
    walker->held_time = float_max(walker->held_time + (is_held ? 1 : -FORGETTING) * frame->step, 0);
    if (walker->held_time > HELD_SECONDS) {
        float angle = 2 * (float)PI * random_share(frame->seed, DRAW_ASIDE, walker->id, frame->tick);
        Vec2 aside = vec_along(body_position(&frame->bodies, person), vec_from_angle(angle), STEP_ASIDE);
        walker->corner_x = aside.x;
        walker->corner_y = aside.y;
        walker->held_time = 0;
        walker->flags = WALKER_HAS_LOOKED | WALKER_HAS_CORNER;
    }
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
    step_aside_if_held(frame, walker, person);
    Vec2 place = walker->flags & WALKER_HAS_CORNER ? vec(walker->corner_x, walker->corner_y) : goal.position;
    Vec2 offset = vec_sub(place, body_position(&frame->bodies, person));
    Vec2 velocity =
        vec_scale(vec_unit(offset), float_min(speed, vec_length(offset) / float_max(frame->step, 0.1F)));
    Vec2 stick = person_stick_for_velocity(&driving->model, velocity);
    return (ControlsRow){.id = walker->id, .stick_x = stick.x, .stick_y = stick.y};
}
