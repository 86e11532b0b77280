// The driver's thought, from course to line to speed; getting out of trouble; and the hands and feet.
#include "common/driving/driver.h"

#include "common/driving/hazards.h"
#include "common/driving/manoeuvre.h"
#include "common/driving/navigation.h"
#include "common/driving/skid.h"

enum { TRIES_TO_SHOVE = 2, TRIES_TO_DETOUR = 4 };
enum { PLAIN_ROAD_POINTS = 4 }; // a road with more winds too much for wide arcs
#define PEDAL_SECONDS 0.15F     // in which it means to make up a shortfall of speed
#define TURNING_SPEED 4.5F
#define SHOVING_SPEED 2.5F
#define AT_GOAL 1.2F
#define STALL_SPEED 0.6F
#define GOING_SPEED 6.5F
// How long it goes without headway before it manoeuvres: at a wall, when it pushes in vain, and in a queue.
#define WALL_PATIENCE 0.15F
#define PUSH_PATIENCE 0.55F
#define QUEUE_PATIENCE 0.25F
#define LAWFUL_QUEUE_PATIENCE 9.0F
#define MANOEUVRE_PATIENCE 0.8F
#define GIVING_WAY_PATIENCE 3.0F
// An officer in a hurry aims further ahead, and so takes wider arcs, by this much for each metre of spare
// road.
#define WIDE_AIM 3.0F
#define NARROW_HALF_WIDTH 2.5F
#define MOST_WIDE_AIM 3.0F
#define MOST_DARING 3.0F
#define REST_SECONDS 2.5F
#define PARKING_REACH 10.0F
#define RUN_UP_SHARE 0.5F // a run that is this much of the one asked for will do
#define ONWARD_LOOK 10.0F
#define NO_DETOUR_WITHIN 25.0F
#define GOAL_MOVED 3.0F
#define STRAIGHT_CURVATURE 0.02F
// Cosines of the angle from the heading to the aim.
#define BEHIND 0.05F
#define ASLANT 0.6F
#define FACING 0.85F
#define ALIGNED 0.99F

float driver_think_seconds(const Frame *frame) {
    return (float)driving_think_ticks(frame) * frame->step;
}

static bool is_responding(const DriversRow *driver, const DriveOrder *order) {
    return id_is_officer(driver->id) && order->mode == ROUTE_URGENT;
}

static float least_aim(const City *city, const DriversRow *driver, const DriveOrder *order) {
    if (!is_responding(driver, order) || driver->mode != DRIVE_ROAD || !(driver->flags & DRIVER_PLACED) ||
        driver->swerve != 0 || driver->tries > 0) {
        return AIM_METRES;
    }
    uint32_t road = way_road(driver->way);
    bool is_plain = (city->roads.flags[road] & ROAD_PAVEMENT) && city->roads.layer[road] == 0 &&
                    city->roads.point_count[road] <= PLAIN_ROAD_POINTS;
    float spare = is_plain ? city->roads.half_width[road] - NARROW_HALF_WIDTH : 0;
    return AIM_METRES + float_clamp(WIDE_AIM * spare, 0, MOST_WIDE_AIM);
}

static Situation size_up(Driving *driving, DriversRow *driver, uint32_t car, const DriveOrder *order) {
    const Frame *frame = driving->frame;
    const Bodies *bodies = &frame->bodies;
    float speed = float_max(car_forward_speed(bodies, car), 0),
          grip = car_grip(&driving->model, bodies->flags[car]);
    float share = 0.35F + 0.55F * float_clamp(order->daring, 0, MOST_DARING);
    float aim = least_aim(frame->city, driver, order);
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
                       .least_aim = aim,
                       .aim_distance = aim + AIM_SECONDS * speed,
                       .elapsed = driver_think_seconds(frame),
                       .beat = frame->tick / driving_think_ticks(frame) + order->group};
}

// The curvature that turns a car toward its aim: full lock for one that is behind it.
static float steering_for(const CarModel *model, Vec2 position, Vec2 facing, Vec2 aim) {
    float curvature = curvature_to(position, facing, aim), full = 1 / model->turn_radius;
    if (vec_dot(facing, vec_sub(aim, position)) < 0) {
        return curvature < 0 ? -full : full;
    }
    return float_clamp(curvature, -full, full);
}

static float facing_of(const Situation *situation, Vec2 point) {
    return vec_dot(vec_unit(vec_sub(point, situation->position)), situation->heading);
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

// Whether steering alone is unlikely to bring a slow car to its aim.
static bool is_off_line(const Situation *situation, const Course *course, Line line) {
    return (situation->speed < SHOVING_SPEED && facing_of(situation, line.aim) < ASLANT) ||
           (situation->driver->mode == DRIVE_DIRECT && goal_is_inside_turn(situation, course));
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

static bool start_manoeuvre(const Situation *situation, const Course *course, ManoeuvreKind kind, Gear gear) {
    DriversRow *driver = situation->driver;
    driver->manoeuvre = kind;
    driver->stalled = 0;
    driver->rest = REST_SECONDS;
    bool succeeds = manoeuvre_plan(situation, course, kind, gear);
    if (!driver_is_manoeuvring(driver) && kind == MANOEUVRE_ONWARD && driver->tries > 0) {
        manoeuvre_shuffle(situation, course);
    }
    if (driver_is_manoeuvring(driver)) {
        Vec2 purpose =
            kind == MANOEUVRE_ONWARD ? course_point(course, ONWARD_LOOK, 0) : situation->order->goal;
        driver->aim_x = purpose.x;
        driver->aim_y = purpose.y;
    }
    return succeeds;
}

static void get_free(const Situation *situation, const Course *course, Gear gear) {
    DriversRow *driver = situation->driver;
    bool gets_free = start_manoeuvre(situation, course, MANOEUVRE_ONWARD, gear);
    bool is_walled_in = !driver_is_manoeuvring(driver);
    driver->tries += gets_free || !is_walled_in ? 1 : 2;
    if (driver->tries > TRIES_TO_DETOUR) {
        driver->tries = 0;
        manoeuvre_back_off(driver);
        if (course->to_goal > NO_DETOUR_WITHIN) {
            navigate_detour(situation);
        }
    } else if (is_walled_in && gear == GEAR_REVERSE) {
        manoeuvre_back_off(driver);
    }
}

static void watch_headway(const Situation *situation, const Course *course, float wanted, float to_wall) {
    DriversRow *driver = situation->driver;
    bool is_stalled = wanted > 2 * STALL_SPEED &&
                      body_speed(&situation->driving->frame->bodies, situation->row) < STALL_SPEED;
    bool is_queueing = driver->speed < 2 * STALL_SPEED && to_wall > 2 * STALL_SPEED;
    driver->stalled = is_stalled ? driver->stalled + situation->elapsed : 0;
    driver->tries = situation->speed > GOING_SPEED ? 0 : driver->tries;
    driver_flag(driver, DRIVER_HELD_UP, is_stalled && (is_queueing || driver->tries > 0));
    float patience = to_wall <= TURNING_SPEED ? WALL_PATIENCE : PUSH_PATIENCE;
    if (is_queueing) {
        patience = situation_is_patient(situation) ? LAWFUL_QUEUE_PATIENCE : QUEUE_PATIENCE;
    }
    if (driver->stalled > patience && !(is_queueing && (situation->order->flags & ORDER_NO_PASSING))) {
        get_free(situation, course, is_queueing ? GEAR_ANY : GEAR_REVERSE);
    }
}

static float speed_for_hazards(const Situation *situation, const Course *course, const Hazards *hazards,
                               Line line, float wanted) {
    float curvature =
        steering_for(&situation->driving->model, situation->position, situation->heading, line.aim);
    float for_turn =
        float_max(1.2F * sqrtf(situation->cornering / float_max(fabsf(curvature), 1e-4F)), TURNING_SPEED);
    // While it points away from the course, what lies on the course is not what it will meet.
    bool follows_course = vec_dot(course_leg(course, 0)->direction, situation->heading) > 0.5F;
    float length = float_min(situation->aim_distance, 1.5F / float_max(fabsf(curvature), 1e-4F));
    float speed = float_min(follows_course ? line.speed : wanted,
                            hazards_speed_on_arc(hazards, situation, situation->heading, curvature, length));
    if (follows_course && id_is_officer(situation->driver->id)) {
        speed = float_min(speed, hazards_speed_among_racers(hazards, situation, course));
        speed = float_min(speed, hazards_speed_near_strips(hazards, situation, course));
    }
    return float_min(
        may_shove(situation, hazards) ? float_max(speed, float_min(wanted, SHOVING_SPEED)) : speed, for_turn);
}

// Only a slow car that is turning, or lies aslant of its course, can put a corner into a wall unawares.
static float speed_for_corners(const Situation *situation, const Course *course, Line line) {
    float curvature =
        steering_for(&situation->driving->model, situation->position, situation->heading, line.aim);
    bool is_straight = fabsf(curvature) < STRAIGHT_CURVATURE &&
                       vec_dot(course_leg(course, 0)->direction, situation->heading) > ALIGNED;
    return is_straight || situation->speed > 2 * GOING_SPEED || !id_is_officer(situation->driver->id)
               ? INFINITY
               : hazards_speed_for_corners(situation, curvature);
}

static bool needs_run_up(const Situation *situation) {
    const DriveOrder *order = situation->order;
    float distance = vec_distance(situation->position, order->goal);
    float pull =
        car_pull(&situation->driving->model, situation->driving->frame->bodies.flags[situation->row], 0);
    float run = distance + situation->speed * situation->speed / (2 * pull);
    return distance < order->run_up && (run < order->run_up * RUN_UP_SHARE + CAR_HALF_LENGTH ||
                                        facing_of(situation, order->goal) < FACING);
}

// Starts whichever manoeuvre a slow car needs, short of being stuck.
static void consider_manoeuvre(const Situation *situation, const Course *course, bool must_turn) {
    bool is_rested = situation->driver->rest == 0;
    if (situation->speed > GOING_SPEED) {
        return;
    }
    Gear gear = situation->speed > TURNING_SPEED / 2 ? GEAR_FORWARD : GEAR_ANY;
    if (is_rested && needs_run_up(situation)) {
        start_manoeuvre(situation, course, MANOEUVRE_RUN_UP, gear);
    } else if (must_turn && !(situation->driver->flags & DRIVER_CANNOT_TURN)) {
        start_manoeuvre(situation, course, MANOEUVRE_ONWARD, gear);
        driver_flag(situation->driver, DRIVER_CANNOT_TURN, !driver_is_manoeuvring(situation->driver));
    } else if (is_rested) {
        driver_flag(situation->driver, DRIVER_CANNOT_TURN, false);
    }
}

// Whether it has taken the parking in hand.
static bool park(const Situation *situation, const Course *course) {
    DriversRow *driver = situation->driver;
    if (!(situation->order->flags & ORDER_PARK) || situation->speed > GOING_SPEED ||
        vec_distance(situation->position, situation->order->goal) > PARKING_REACH) {
        return false;
    }
    driver->speed = 0;
    if (!manoeuvre_is_parked(situation) && (driver->rest == 0 || driver->manoeuvre != MANOEUVRE_PARK)) {
        start_manoeuvre(situation, course, MANOEUVRE_PARK,
                        situation->speed > TURNING_SPEED / 2 ? GEAR_FORWARD : GEAR_ANY);
    }
    return true;
}

// Whether an officer is waiting for another to turn round. Two that manoeuvre at once wedge each other.
static bool gives_way(const Situation *situation, const Course *course, const Hazards *hazards) {
    DriversRow *driver = situation->driver;
    float speed = id_is_officer(driver->id) ? hazards_speed_giving_way(hazards, situation, course) : INFINITY;
    if (speed == INFINITY) {
        driver->waited = 0;
    } else if (driver->waited < GIVING_WAY_PATIENCE) {
        driver->speed = float_min(driver->speed, speed);
        driver->waited += speed < STALL_SPEED ? situation->elapsed : 0;
        return speed < STALL_SPEED;
    }
    return false;
}

static void go_ahead(const Situation *situation, const Course *course) {
    DriversRow *driver = situation->driver;
    Hazards hazards;
    hazards_gather(&hazards, situation, course);
    bool has_arrived = course->end_speed == 0 && course->to_goal < AT_GOAL;
    float wanted = has_arrived ? 0 : course_speed(course, situation);
    Line line = hazards_choose_line(&hazards, situation, course, wanted);
    bool is_behind = facing_of(situation, line.aim) < BEHIND;
    if (is_behind && wanted > 0 && is_responding(driver, situation->order) &&
        skid_start(situation, line.aim)) {
        return;
    }
    if (is_behind && situation->speed > GOING_SPEED) {
        // It slows before it turns round.
        line = (Line){vec_along(situation->position, hazards_way_to_stop(situation), situation->aim_distance),
                      0};
        wanted = float_min(wanted, TURNING_SPEED);
    }
    driver->aim_x = line.aim.x;
    driver->aim_y = line.aim.y;
    float to_wall = hazards_speed_to_wall(situation, situation->heading);
    float for_corners = speed_for_corners(situation, course, line);
    driver->speed = float_min(speed_for_hazards(situation, course, &hazards, line, wanted),
                              float_min(to_wall, for_corners));
    if (gives_way(situation, course, &hazards)) {
        return;
    }
    if (wanted > 0) {
        consider_manoeuvre(situation, course,
                           is_behind || for_corners < TURNING_SPEED || is_off_line(situation, course, line));
    }
    if (!driver_is_manoeuvring(driver)) {
        watch_headway(situation, course, wanted, to_wall);
    }
}

static bool manoeuvre_still_serves(const Situation *situation, const Course *course) {
    const DriversRow *driver = situation->driver;
    const DriveOrder *order = situation->order;
    Vec2 purpose = vec(driver->aim_x, driver->aim_y);
    if (driver->manoeuvre == MANOEUVRE_ONWARD) {
        CoursePlace place = course_place(course, purpose, 3 * ONWARD_LOOK);
        bool is_stale = fabsf(place.offset) > ONWARD_LOOK / 2 + GOAL_MOVED || place.distance < -GOAL_MOVED;
        bool is_round = driver->tries == 0 && manoeuvre_is_all_forward(driver) &&
                        facing_of(situation, course_point(course, ONWARD_LOOK, 0)) > FACING &&
                        manoeuvre_may_end(situation);
        return order->top_speed > 0 && !is_round && (!is_stale || driver->detour > 0);
    }
    bool is_asked_for = driver->manoeuvre == MANOEUVRE_PARK ? order->flags & ORDER_PARK : order->run_up > 0;
    return is_asked_for && vec_distance(order->goal, purpose) < GOAL_MOVED;
}

static void go_on_manoeuvring(const Situation *situation, const Course *course) {
    DriversRow *driver = situation->driver;
    driver->speed =
        float_min(manoeuvre_speed(situation, course),
                  situation_is_patient(situation) ? SHOVING_SPEED
                                                  : float_max(situation->order->top_speed, SHOVING_SPEED));
    driver->rest = REST_SECONDS;
    bool is_stalled = body_speed(&situation->driving->frame->bodies, situation->row) < STALL_SPEED;
    driver->stalled = is_stalled ? driver->stalled + situation->elapsed : 0;
    if (driver->stalled > MANOEUVRE_PATIENCE) {
        // What holds a car that pushes is something that the plan did not know of.
        Gear gear = driver->speed == 0               ? GEAR_ANY
                    : manoeuvre_is_reversing(driver) ? GEAR_FORWARD
                                                     : GEAR_REVERSE;
        manoeuvre_end(driver);
        driver->speed = 0;
        driver->stalled = 0;
        if (driver->manoeuvre == MANOEUVRE_ONWARD) {
            get_free(situation, course, gear);
        }
    }
}

static bool is_skidding(const Situation *situation) {
    if (situation->driver->skid) {
        return !skid_is_over(situation);
    }
    return (situation->order->flags & ORDER_ACROSS) && skid_start(situation, situation->order->goal);
}

void driver_think(Driving *driving, DriversRow *driver, uint32_t car, const DriveOrder *order) {
    Situation situation = size_up(driving, driver, car, order);
    if (order->top_speed <= 0 && body_speed(&driving->frame->bodies, car) < STALL_SPEED) {
        *driver = (DriversRow){.id = driver->id, .flags = DRIVER_HAS_THOUGHT};
        return;
    }
    if (is_skidding(&situation)) {
        return;
    }
    Course course;
    navigate(&situation, &course);
    if (driver->skid) {
        driver->skid = 0;
        start_manoeuvre(&situation, &course, MANOEUVRE_ONWARD, GEAR_ANY);
    }
    driver_flag(driver, DRIVER_HAS_THOUGHT, true);
    driver->rest = float_max(driver->rest - situation.elapsed, 0);
    if (driver_is_manoeuvring(driver) && !manoeuvre_still_serves(&situation, &course)) {
        manoeuvre_end(driver);
    }
    if (!driver_is_manoeuvring(driver) && !park(&situation, &course)) {
        go_ahead(&situation, &course);
    }
    if (driver_is_manoeuvring(driver)) {
        go_on_manoeuvring(&situation, &course);
    }
}

ControlsRow driver_steer(const Driving *driving, DriversRow *driver, uint32_t car) {
    const Bodies *bodies = &driving->frame->bodies;
    const CarModel *model = &driving->model;
    if (driver->skid) {
        return skid_controls(bodies, driver, car);
    }
    float forward_speed = car_forward_speed(bodies, car);
    if (driver_is_manoeuvring(driver)) {
        manoeuvre_advance(driver, forward_speed * driving->frame->step);
        // It thinks again as soon as the last step is done.
        driver_flag(driver, DRIVER_HAS_THOUGHT, driver_is_manoeuvring(driver));
        if (!driver_is_manoeuvring(driver)) {
            return (ControlsRow){.id = driver->id};
        }
    }
    float sense = manoeuvre_is_reversing(driver) ? -1 : 1, speed = sense * forward_speed;
    if (driver->speed <= 0 && speed < TURNING_SPEED) {
        return (ControlsRow){.id = driver->id, .brake = UINT8_MAX};
    }
    float curvature = driver_is_manoeuvring(driver)
                          ? manoeuvre_curvature(driver, model, speed)
                          : steering_for(model, body_position(bodies, car), body_heading(bodies, car),
                                         vec(driver->aim_x, driver->aim_y));
    float acceleration = (driver->speed - speed) / float_max(PEDAL_SECONDS, driving->frame->step);
    Pedals pedals = car_pedals_for_acceleration(model, bodies->flags[car], float_max(speed, 0), acceleration);
    float stick = car_stick_for_curvature(model, bodies->flags[car], speed, curvature);
    // While it still rolls backward, the opposite lock turns it toward its aim.
    return (ControlsRow){.id = driver->id,
                         .stick_x = speed < 0 && !driver_is_manoeuvring(driver) ? -stick : stick,
                         .stick_y = sense * pedals.stick_y,
                         .brake = pedals.brake};
}

ControlsRow driver_drive(Driving *driving, DriversRow *driver, uint32_t car, const DriveOrder *order) {
    if (driver_is_due(driving, driver)) {
        driver_think(driving, driver, car, order);
    }
    return driver_steer(driving, driver, car);
}
