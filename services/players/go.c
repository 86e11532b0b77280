// A script's `go`: straight lines from point to point, by ordinary controls, heedless of what is in the way.
#include "services/players/go.h"

#define USUAL_DRIVING_SPEED 15.0F
// Shares of the car's limits that are planned for, which leaves some to correct with.
#define BRAKING_USED 0.85F
#define GRIP_USED 0.7F
// By how much a car may cut a corner, and so keep more of its speed.
#define CORNER_CUT 1.5F
// A car steers at the point of its line that is this far ahead.
#define LEAST_LOOK_AHEAD 4.0F
#define LOOK_AHEAD_SECONDS 0.45F
#define ARRIVED 0.05F
// A car that ends further than this from its last point has another try.
#define MISSED 1.5F
// A point that is behind a slow car, and this near, is reversed to.
#define REVERSING_REACH 15.0F
#define ASKEW 0.5F // the sine of the angle beyond which a point counts as to one side
#define REVERSING_SPEED 5.0F
enum { CORNERS_PLANNED = 64 };

// The line that is being followed.
typedef struct {
    Vec2 end, direction;
    float left; // along it, from the player to its end
    bool is_last;
} ScriptLeg;

typedef struct {
    float speed;
    float lead; // how far before the corner the turn starts
} ScriptCorner;

static Vec2 point_at(const Player *player, uint32_t point) {
    const SetupPoints *points = &player->frame->setup->points;
    return vec(points->x[point], points->y[point]);
}

static ScriptLeg current_leg(const Player *player) {
    const RosterRow *roster = &player->roster;
    Vec2 end = point_at(player, roster->point);
    Vec2 direction = vec_unit(vec_sub(end, vec(roster->from_x, roster->from_y)));
    return (ScriptLeg){end, direction, vec_dot(vec_sub(end, player->position), direction),
                       roster->point + 1 == roster->end_point};
}

static void start_line(Player *player, Vec2 from) {
    player->roster.from_x = from.x;
    player->roster.from_y = from.y;
}

void go_begin(Player *player, SetupStepsRow step) {
    player->roster.motion = MOTION_SETTING_OFF;
    player->roster.point = step.first_point;
    player->roster.end_point = step.first_point + step.point_count;
    player->roster.pace = step.amount;
}

void go_end(Player *player) {
    player->roster.motion = MOTION_STILL;
    player->roster.point = player->roster.end_point;
}

static ControlsRow walk_at(const Player *player, Vec2 velocity) {
    Vec2 stick = person_stick_for_velocity(player->model, velocity);
    return (ControlsRow){.id = player->roster.id, .stick_x = stick.x, .stick_y = stick.y};
}

static bool walk_on(Player *player, ControlsRow *controls) {
    RosterRow *roster = &player->roster;
    float pace = roster->pace > 0 ? roster->pace : player->model->run_speed;
    float stride = float_min(pace, player->model->run_speed) * player->frame->step;
    for (; roster->point < roster->end_point; roster->point++) {
        Vec2 end = point_at(player, roster->point), rest = vec_sub(end, player->position);
        float distance = vec_length(rest);
        if (distance > (roster->point + 1 == roster->end_point ? ARRIVED : stride / 2)) {
            *controls =
                walk_at(player, vec_scale(vec_unit(rest), float_min(pace, distance / player->frame->step)));
            return true;
        }
        start_line(player, end);
    }
    return false;
}

// The widest arc between two lines that stays within CORNER_CUT of where they meet.
static ScriptCorner corner_between(const Player *player, Vec2 before, Vec2 after) {
    const CarModel *model = player->model;
    float half_cosine = sqrtf(float_clamp((1 + vec_dot(before, after)) / 2, 0, 0.99999F));
    float half_sine = sqrtf(1 - half_cosine * half_cosine);
    float radius = float_max(CORNER_CUT * half_cosine / (1 - half_cosine), model->turn_radius);
    float speed = car_corner_speed(model, player->bodies->flags[player->car], GRIP_USED * radius);
    // A car that doubles back must reach the point first, where an arc would leave long before it.
    bool doubles_back = half_cosine < 0.5F;
    return (ScriptCorner){speed, doubles_back ? 0 : radius * half_sine / half_cosine};
}

static ScriptCorner corner_at_end(const Player *player, ScriptLeg leg) {
    Vec2 next = point_at(player, player->roster.point + 1);
    return corner_between(player, leg.direction, vec_unit(vec_sub(next, leg.end)));
}

// The most from which the car, one tick from now, can still brake for each corner and for the end.
static float speed_allowed(const Player *player, ScriptLeg leg, float speed, float pace) {
    float braking = 2 * BRAKING_USED * player->model->braking;
    float distance = leg.left - fabsf(speed) * player->frame->step, squared = pace * pace;
    Vec2 end = leg.end, direction = leg.direction;
    uint32_t point = player->roster.point + 1;
    for (int corners = 0; point < player->roster.end_point; corners++, point++) {
        if (corners == CORNERS_PLANNED || distance * braking > 2 * pace * pace) {
            return sqrtf(squared);
        }
        Vec2 next = point_at(player, point);
        float length = vec_distance(end, next);
        if (length > ARRIVED) {
            Vec2 onward = vec_unit(vec_sub(next, end));
            ScriptCorner corner = corner_between(player, direction, onward);
            squared = float_min(squared,
                                corner.speed * corner.speed + braking * float_max(distance - corner.lead, 0));
            distance += length;
            direction = onward;
            end = next;
        }
    }
    return sqrtf(float_min(squared, braking * float_max(distance, 0)));
}

static float look_ahead(float speed) {
    return float_max(LEAST_LOOK_AHEAD, LOOK_AHEAD_SECONDS * fabsf(speed));
}

// `wanted` is less than 0 to reverse.
static ControlsRow drive_at(const Player *player, float wanted, float curvature) {
    uint32_t flags = player->bodies->flags[player->car];
    float speed = car_forward_speed(player->bodies, player->car), sense = wanted < 0 ? -1 : 1;
    Pedals pedals = car_pedals_for_acceleration(player->model, flags, sense * speed,
                                                sense * (wanted - speed) / player->frame->step);
    return (ControlsRow){.id = player->roster.id,
                         .stick_x = car_stick_for_curvature(player->model, flags, speed, curvature),
                         .stick_y = sense * pedals.stick_y,
                         .brake = pedals.brake};
}

// A last point that was missed is steered at, after making room if it lies inside the turn.
static ControlsRow drive_to_end(const Player *player, Vec2 end, float pace) {
    Vec2 heading = body_heading(player->bodies, player->car), rest = vec_sub(end, player->position);
    float distance = vec_length(rest), radius = player->model->turn_radius;
    float side = vec_cross(heading, rest) < 0 ? -1 : 1, sense = vec_dot(heading, rest) < 0 ? -1 : 1;
    float curvature = 2 * vec_cross(heading, rest) / (distance * distance);
    float inside = radius - vec_distance(rest, vec_scale(vec_left(heading), side * radius));
    bool is_making_room = sense > 0 && car_forward_speed(player->bodies, player->car) < 0;
    if (inside > (is_making_room ? 0 : MISSED / 3)) {
        return drive_at(player, -REVERSING_SPEED / 2, -side / radius);
    }
    return drive_at(player, sense * float_min(float_min(pace, REVERSING_SPEED), distance), curvature);
}

static ControlsRow drive_along(const Player *player, ScriptLeg leg, float speed) {
    const CarModel *model = player->model;
    Vec2 heading = body_heading(player->bodies, player->car);
    Vec2 aim = vec_sub(vec_along(leg.end, leg.direction, look_ahead(speed) - leg.left), player->position);
    float pace = player->roster.pace > 0 ? player->roster.pace : USUAL_DRIVING_SPEED;
    float wanted = speed_allowed(player, leg, speed, pace);
    float curvature = 2 * vec_cross(heading, aim) / float_max(vec_dot(aim, aim), ARRIVED);
    bool is_behind = vec_dot(heading, aim) < 0;
    bool is_astern = vec_dot(heading, vec_unit(aim)) < (speed < 0 ? 0 : -ASKEW);
    if (is_astern && leg.left < REVERSING_REACH && speed < REVERSING_SPEED) {
        return drive_at(player, -float_min(wanted, REVERSING_SPEED), curvature);
    }
    if (is_behind) {
        curvature = (vec_cross(heading, aim) < 0 ? -1 : 1) / model->turn_radius;
    }
    // Only a car that is well off its line needs more grip than it has.
    float radius = float_max(model->turn_radius, 1 / float_max(fabsf(curvature), 1e-6F));
    float holds = car_corner_speed(model, player->bodies->flags[player->car], radius);
    return drive_at(player, float_min(wanted, holds), curvature);
}

static bool has_reached_corner(const Player *player, ScriptLeg leg, float speed) {
    bool has_no_length = vec_distance(leg.end, vec(player->roster.from_x, player->roster.from_y)) <= ARRIVED;
    return has_no_length ||
           leg.left <= ARRIVED + float_min(corner_at_end(player, leg).lead, look_ahead(speed));
}

static bool ends_close_beside(const Player *player, ScriptLeg leg, float speed) {
    Vec2 rest = vec_sub(leg.end, player->position);
    return leg.is_last && fabsf(speed) < REVERSING_SPEED && vec_length(rest) > MISSED &&
           vec_length(rest) < 2 * player->model->turn_radius &&
           fabsf(vec_cross(body_heading(player->bodies, player->car), vec_unit(rest))) > ASKEW;
}

static bool drive_on(Player *player, ControlsRow *controls) {
    float speed = car_forward_speed(player->bodies, player->car);
    ScriptLeg leg = current_leg(player);
    if (player->roster.motion == MOTION_MENDING || ends_close_beside(player, leg, speed)) {
        player->roster.motion = MOTION_MENDING;
        float pace = player->roster.pace > 0 ? player->roster.pace : USUAL_DRIVING_SPEED;
        bool is_off = vec_distance(player->position, leg.end) > MISSED / 2;
        *controls = is_off ? drive_to_end(player, leg.end, pace) : player_halt(player, 0);
        return is_off;
    }
    while (!leg.is_last && has_reached_corner(player, leg, speed)) {
        start_line(player, leg.end);
        player->roster.point++;
        leg = current_leg(player);
    }
    if (leg.left > ARRIVED || !leg.is_last) {
        *controls = drive_along(player, leg, speed);
        return true;
    }
    *controls = player_halt(player, 0);
    if (player_speed(player) > ARRIVED) {
        return true;
    }
    player->roster.motion = MOTION_MENDING;
    return vec_distance(player->position, leg.end) > MISSED;
}

bool go_continue(Player *player, ControlsRow *controls) {
    RosterRow *roster = &player->roster;
    // A fork may have put another script in the setup.
    if (roster->point >= roster->end_point || roster->end_point > player->frame->setup->points.count) {
        return false;
    }
    if (player->car != NO_ROW && !player->drives) {
        *controls = player_halt(player, 0);
        return true;
    }
    if (roster->motion == MOTION_SETTING_OFF) {
        roster->motion = MOTION_GOING;
        start_line(player, player->position);
    }
    bool goes_on = player->drives ? drive_on(player, controls) : walk_on(player, controls);
    if (!goes_on) {
        go_end(player);
    }
    return goes_on;
}

ControlsRow go_straight_on(const Player *player, float speed) {
    return player->drives ? drive_at(player, speed, 0)
                          : walk_at(player, vec_scale(body_heading(player->bodies, player->body), speed));
}
