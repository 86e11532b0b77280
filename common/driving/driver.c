// The driver's thought, from course to line to speed; getting out of trouble; and the hands and feet.
#include "common/driving/driver.h"

#include "common/city/walls.h"
#include "common/driving/hazards.h"
#include "common/driving/navigation.h"

typedef enum { BACK_STRAIGHT, BACK_NOSE_LEFT, BACK_NOSE_RIGHT, BACK_TO_AIM } Backing;

enum { TRIES_TO_SHOVE = 2, TRIES_TO_DETOUR = 4 };
#define PEDAL_SECONDS 0.15F // in which it means to make up a shortfall of speed
#define TURNING_SPEED 4.5F
#define BACKING_SPEED 6.0F
#define SHOVING_SPEED 2.5F
#define AT_GOAL 1.2F
#define STALL_SPEED 0.6F
#define GOING_SPEED 6.0F
// How long it goes without headway before it backs out: at a wall, when it pushes in vain, and in a queue.
#define WALL_PATIENCE 0.15F
#define PUSH_PATIENCE 0.7F
#define QUEUE_PATIENCE 1.0F
#define LAWFUL_QUEUE_PATIENCE 9.0F
#define ROOM_TO_TURN 5.8F // between walls

static uint32_t think_ticks(const Frame *frame) {
    uint32_t ticks = frame_ticks(frame, THINK_SECONDS);
    return ticks > 0 ? ticks : 1;
}

bool driver_is_due(const Driving *driving, const DriversRow *driver) {
    const Frame *frame = driving->frame;
    return !(driver->flags & DRIVER_HAS_THOUGHT) ||
           (frame->tick + id_slot(driver->id) % 31) % think_ticks(frame) == 0;
}

static Situation size_up(Driving *driving, DriversRow *driver, uint32_t car, const DriveOrder *order) {
    const Frame *frame = driving->frame;
    const Bodies *bodies = &frame->bodies;
    float speed = float_max(car_forward_speed(bodies, car), 0),
          grip = car_grip(&driving->model, bodies->flags[car]);
    float share = 0.35F + 0.55F * float_clamp(order->daring, 0, 1);
    return (Situation){.driving = driving,
                       .city = frame->city,
                       .driver = driver,
                       .order = order,
                       .row = car,
                       .position = body_position(bodies, car),
                       .heading = body_heading(bodies, car),
                       .speed = speed,
                       .layer = bodies->layer[car],
                       .cornering = share * grip,
                       .braking = 0.9F * share * float_min(driving->model.braking, grip),
                       .aim_distance = AIM_METRES + AIM_SECONDS * speed,
                       .elapsed = (float)think_ticks(frame) * frame->step,
                       .beat = frame->tick / think_ticks(frame) + order->group};
}

// The curvature that turns a car toward its aim: full lock for one that is behind it.
static float steering_for(const CarModel *model, Vec2 position, Vec2 facing, Vec2 aim) {
    float curvature = curvature_to(position, facing, aim), full = 1 / model->turn_radius;
    if (vec_dot(facing, vec_sub(aim, position)) < 0) {
        return curvature < 0 ? -full : full;
    }
    return float_clamp(curvature, -full, full);
}

static float room_toward(const Situation *situation, Vec2 direction, float reach) {
    WallHit hit;
    Vec2 end = vec_along(situation->position, direction, reach);
    return situation->layer == 0 && city_first_wall(situation->city, situation->position, end, &hit)
               ? hit.share * reach
               : reach;
}

// A car turns round toward the side that has room, and reverses where neither has.
static void turn_round(const Situation *situation, const Course *course, Line *line) {
    Vec2 left = vec_left(situation->heading);
    float reach = 2 * situation->driving->model.turn_radius + CAR_HALF_LENGTH;
    float on_left = room_toward(situation, left, reach),
          on_right = room_toward(situation, vec_scale(left, -1), reach);
    bool stops_just_behind = course->end_speed == 0 && course->to_goal < reach;
    if (on_left + on_right < ROOM_TO_TURN || stops_just_behind) {
        situation->driver->backing = 3 * situation->elapsed;
        situation->driver->backing_how = BACK_TO_AIM;
    } else if (fabsf(on_left - on_right) > 1 &&
               vec_dot(course_leg(course, 0)->direction, situation->heading) < -0.9F) {
        line->aim = vec_along(vec_along(situation->position, situation->heading, -AIM_METRES), left,
                              on_left > on_right ? 1 : -1);
    }
}

static void start_backing(const Situation *situation, Vec2 aim) {
    DriversRow *driver = situation->driver;
    Vec2 toward = vec_unit(vec_sub(aim, situation->position));
    float side = vec_cross(situation->heading, toward), ahead = vec_dot(situation->heading, toward);
    driver->backing_how = ahead > 0.97F ? BACK_STRAIGHT : side > 0 ? BACK_NOSE_LEFT : BACK_NOSE_RIGHT;
    if (driver->tries >= TRIES_TO_SHOVE && ahead > 0.7F) {
        driver->backing_how = driver->tries % 2 ? BACK_NOSE_LEFT : BACK_NOSE_RIGHT;
    }
    driver->backing = ahead > 0.7F ? 1.2F + 0.2F * (float)driver->tries : 2;
    driver->stalled = 0;
    // The steps of a turn in the road are no failures.
    if (ahead > 0 && ++driver->tries > TRIES_TO_DETOUR) {
        driver->tries = 0;
        navigate_detour(situation);
    }
}

void driver_back_off(DriversRow *driver, float seconds) {
    driver->backing = seconds;
    driver->backing_how = BACK_STRAIGHT;
    driver->stalled = 0;
}

static float backing_curvature(const CarModel *model, const DriversRow *driver, Vec2 position, Vec2 tail) {
    switch (driver->backing_how) {
    case BACK_NOSE_LEFT:
        return 1 / model->turn_radius;
    case BACK_NOSE_RIGHT:
        return -1 / model->turn_radius;
    case BACK_TO_AIM:
        return steering_for(model, position, tail, vec(driver->aim_x, driver->aim_y));
    default:
        return 0;
    }
}

static void go_on_backing(const Situation *situation, const Hazards *hazards, float wanted) {
    DriversRow *driver = situation->driver;
    const Bodies *bodies = &situation->driving->frame->bodies;
    Situation reversed = *situation;
    reversed.speed = float_max(-car_forward_speed(bodies, situation->row), 0);
    Vec2 tail = vec_scale(situation->heading, -1);
    float curvature = backing_curvature(&situation->driving->model, driver, situation->position, tail);
    float room = float_min(hazards_speed_to_wall(&reversed, tail),
                           hazards_speed_on_arc(hazards, &reversed, tail, curvature, CAR_HALF_LENGTH));
    driver->speed = float_min(
        driver->backing_how == BACK_TO_AIM ? float_min(wanted, BACKING_SPEED) : TURNING_SPEED, room);
    driver->stalled = reversed.speed < STALL_SPEED && situation->speed < STALL_SPEED
                          ? driver->stalled + situation->elapsed
                          : 0;
    Vec2 toward = vec_unit(vec_sub(vec(driver->aim_x, driver->aim_y), situation->position));
    bool faces_aim = driver->backing_how != BACK_STRAIGHT && driver->tries < TRIES_TO_SHOVE &&
                     reversed.speed > 2.5F && vec_dot(toward, situation->heading) > 0.95F;
    driver->backing = float_max(driver->backing - situation->elapsed, 0);
    if (driver->backing == 0 || room < STALL_SPEED || driver->stalled > PUSH_PATIENCE || faces_aim) {
        // Reversing to the aim is taken up again only after a try at going forward.
        driver->stalled = driver->backing > 0 && driver->backing_how == BACK_TO_AIM ? -1 : 0;
        driver->backing = 0;
        driver->speed = 0;
    }
}

// Whether a slow car would only circle its goal.
static bool goal_is_inside_turn(const Situation *situation, const Course *course) {
    Vec2 goal = course_point(course, course->to_goal, 0);
    float radius = situation->driving->model.turn_radius;
    Vec2 centre =
        vec_along(situation->position, vec_left(situation->heading),
                  curvature_to(situation->position, situation->heading, goal) < 0 ? -radius : radius);
    return fabsf(course->offset) < 0.1F && vec_distance(goal, centre) < radius - AT_GOAL &&
           situation->speed < GOING_SPEED;
}

static bool may_shove(const Situation *situation, const Hazards *hazards) {
    if (situation->driver->tries < TRIES_TO_SHOVE || (situation->order->flags & ORDER_NO_SHOVING)) {
        return false;
    }
    for (uint32_t i = 0; i < hazards->count; i++) {
        const Hazard *hazard = &hazards->items[i];
        if (hazard->kind >= HAZARD_PERSON && hazard->place.distance > 0 &&
            hazard->place.distance < 3 * CAR_HALF_LENGTH &&
            fabsf(hazard->place.offset) < hazard->half_width + LANE_WIDTH) {
            return false;
        }
    }
    return true;
}

static void watch_headway(const Situation *situation, float wanted, float to_wall, Vec2 aim) {
    DriversRow *driver = situation->driver;
    bool is_stalled = wanted > 2 * STALL_SPEED &&
                      body_speed(&situation->driving->frame->bodies, situation->row) < STALL_SPEED;
    bool is_queueing = driver->speed < 2 * STALL_SPEED && to_wall > STALL_SPEED;
    driver->stalled = is_stalled || driver->stalled < 0 ? driver->stalled + situation->elapsed : 0;
    driver->tries = situation->speed > GOING_SPEED ? 0 : driver->tries;
    driver_flag(driver, DRIVER_HELD_UP, is_stalled && (is_queueing || driver->tries > 0));
    float patience = to_wall <= STALL_SPEED ? WALL_PATIENCE : PUSH_PATIENCE;
    if (is_queueing) {
        patience = situation_is_patient(situation) ? LAWFUL_QUEUE_PATIENCE : QUEUE_PATIENCE;
    }
    if (driver->stalled > patience && !(is_queueing && (situation->order->flags & ORDER_NO_PASSING))) {
        start_backing(situation, aim);
    }
}

static void go_ahead(const Situation *situation, const Course *course, const Hazards *hazards, Line line,
                     float wanted) {
    DriversRow *driver = situation->driver;
    const CarModel *model = &situation->driving->model;
    float curvature = steering_for(model, situation->position, situation->heading, line.aim);
    float for_turn =
        float_max(1.2F * sqrtf(situation->cornering / float_max(fabsf(curvature), 1e-4F)), TURNING_SPEED);
    // While it points away from the course, what lies on the course is not what it will meet.
    bool follows_course = vec_dot(course_leg(course, 0)->direction, situation->heading) > 0.5F;
    float length = float_min(situation->aim_distance, 1.5F / float_max(fabsf(curvature), 1e-4F));
    float for_hazards =
        float_min(follows_course ? line.speed : wanted,
                  hazards_speed_on_arc(hazards, situation, situation->heading, curvature, length));
    if (may_shove(situation, hazards)) {
        for_hazards = float_max(for_hazards, float_min(wanted, SHOVING_SPEED));
    }
    float to_wall = hazards_speed_to_wall(situation, situation->heading);
    driver->speed = float_min(float_min(for_hazards, for_turn), to_wall);
    watch_headway(situation, wanted, to_wall, line.aim);
    if (driver->backing == 0 && wanted > 0 && driver->mode == DRIVE_DIRECT &&
        goal_is_inside_turn(situation, course) && driver->stalled == 0 && situation->speed > STALL_SPEED) {
        start_backing(situation, line.aim);
        driver->tries = 0;
    }
}

void driver_think(Driving *driving, DriversRow *driver, uint32_t car, const DriveOrder *order) {
    Situation situation = size_up(driving, driver, car, order);
    if (order->top_speed <= 0 && body_speed(&driving->frame->bodies, car) < STALL_SPEED) {
        *driver = (DriversRow){.id = driver->id, .flags = DRIVER_HAS_THOUGHT};
        return;
    }
    Course course;
    Hazards hazards;
    navigate(&situation, &course);
    hazards_gather(&hazards, &situation, &course);
    bool has_arrived = course.end_speed == 0 && course.to_goal < AT_GOAL;
    float wanted = has_arrived ? 0 : course_speed(&course, &situation);
    Line line = hazards_choose_line(&hazards, &situation, &course, wanted);
    bool is_behind = vec_dot(vec_unit(vec_sub(line.aim, situation.position)), situation.heading) < -0.7F;
    bool is_backing_out = driver->backing > 0 && driver->backing_how != BACK_TO_AIM;
    if (is_behind && wanted > 0 && !is_backing_out && driver->stalled >= 0) {
        turn_round(&situation, &course, &line);
    }
    driver->aim_x = line.aim.x;
    driver->aim_y = line.aim.y;
    driver_flag(driver, DRIVER_HAS_THOUGHT, true);
    if (driver->backing == 0) {
        go_ahead(&situation, &course, &hazards, line, wanted);
    }
    if (driver->backing > 0) {
        go_on_backing(&situation, &hazards, wanted);
    }
}

ControlsRow driver_steer(const Driving *driving, const DriversRow *driver, uint32_t car) {
    const Bodies *bodies = &driving->frame->bodies;
    const CarModel *model = &driving->model;
    float sense = driver->backing > 0 ? -1 : 1, speed = sense * car_forward_speed(bodies, car);
    if (driver->speed <= 0 && speed < TURNING_SPEED) {
        return (ControlsRow){.id = driver->id, .brake = UINT8_MAX};
    }
    Vec2 position = body_position(bodies, car), facing = vec_scale(body_heading(bodies, car), sense);
    float curvature = driver->backing > 0
                          ? backing_curvature(model, driver, position, facing)
                          : steering_for(model, position, facing, vec(driver->aim_x, driver->aim_y));
    float acceleration = (driver->speed - speed) / float_max(PEDAL_SECONDS, driving->frame->step);
    Pedals pedals = car_pedals_for_acceleration(model, bodies->flags[car], float_max(speed, 0), acceleration);
    // While it still rolls the other way, the opposite lock turns it the right way.
    float stick = car_stick_for_curvature(model, bodies->flags[car], speed, curvature);
    return (ControlsRow){.id = driver->id,
                         .stick_x = sense * (speed < 0 ? -stick : stick),
                         .stick_y = sense * pedals.stick_y,
                         .brake = pedals.brake};
}

ControlsRow driver_drive(Driving *driving, DriversRow *driver, uint32_t car, const DriveOrder *order) {
    if (driver_is_due(driving, driver)) {
        driver_think(driving, driver, car, order);
    }
    return driver_steer(driving, driver, car);
}
