// Choosing among lines that run beside the course, each as fast as the first hazard on it allows.
#include "common/driving/hazards.h"

#include "common/city/barriers.h"
#include "common/driving/ground.h"

enum { SWERVE_STEPS = 12, LINES = 2 * SWERVE_STEPS + 1, WALL_TRIES = 4 };
#define SWERVE_STEP 0.6F
#define CLOSE 9.0F // hazards this near count wherever the course goes
#define BESIDE_COURSE 13.0F
#define LONGEST_LOOK 100.0F
#define LONGEST_FORESIGHT 2.5F // seconds for which a hazard is taken to go on crossing
#define STANDING_GAP 2.2F      // room to steer out from behind it
#define LEAST_GAP 0.5F
#define RACER_PASSING 2.5F // how much faster it passes a racing car with no room to spare
#define RACER_KEEPS 0.65F  // the share of its speed that one in front is trusted to keep
#define MOST_PASSING 16.0F
#define RAMMER_KEEPS 0.35F
#define AT_THE_GOAL 15.0F
#define ONCOMING_SPEED 3.0F
#define TURNING_ROOM 4.0F // that it leaves to a racing car which is working its way round
#define STRIP_PASSING 6.0F
#define TURNING_PACE 4.0F
#define STEERING_LAG 0.15F
#define PERSON_CLEARANCE 0.3F
#define PAVEMENT_SPEED 18.0F
#define KERB_SLACK 1.2F
#define STILL_AT_WALL 0.8F // the share of its approach to a wall that is left in its aim
#define WALL_DODGING_SPEED 4.0F
#define BRUSHING_SPEED 1.5F
#define MOST_HALF_TURN 0.7F
#define LAWFUL_PATIENCE 6.0F
// A line is judged by the speed that would need only this much braking, so a swerve comes before the brakes.
#define EASY_BRAKING 2.0F
// What counts against a line, in m/s: each metre from the usual one and from the last one, and leaving the
// band.
#define SWERVE_COST 0.45F
#define CHANGE_COST 0.3F
#define OFF_BAND_COST 2.0F

static float look_distance(const Situation *situation) {
    return float_min(18 + 3 * situation->speed, LONGEST_LOOK);
}

static void add_if_near(Hazards *hazards, const Situation *situation, const Course *course, Hazard hazard) {
    bool is_close = vec_distance_squared(hazard.position, situation->position) < CLOSE * CLOSE;
    hazard.place = course_place(course, hazard.position, look_distance(situation));
    float beside = fabsf(hazard.place.offset) - hazard.half_width - vec_length(hazard.velocity);
    if (hazards->count < HAZARD_ROOM && (is_close || (hazard.place.distance > 0 && beside < BESIDE_COURSE))) {
        hazards->items[hazards->count++] = hazard;
    }
}

static Hazard hazard_of_body(const Bodies *bodies, uint32_t row) {
    Hazard hazard = {.position = body_position(bodies, row),
                     .heading = body_heading(bodies, row),
                     .velocity = body_velocity(bodies, row),
                     .half_length = PERSON_RADIUS,
                     .half_width = PERSON_RADIUS,
                     .kind = HAZARD_PERSON,
                     .row = row,
                     .is_racing = (bodies->flags[row] & BODY_SIREN) || bodies->kind[row] == BODY_OFFICER};
    if (body_is_car(bodies, row)) {
        bool is_driven = bodies->link[row] != NO_ID || (bodies->flags[row] & BODY_CIVILIAN);
        hazard.half_length = CAR_HALF_LENGTH;
        hazard.half_width = CAR_HALF_WIDTH;
        hazard.kind = is_driven && !body_is_down(bodies, row) ? HAZARD_CAR : HAZARD_PARKED;
    }
    return hazard;
}

static void gather_strips(Hazards *hazards, const Situation *situation, const Course *course, Vec2 centre,
                          float reach) {
    const Strips *strips = &situation->driving->frame->strips;
    for (uint32_t row = 0;
         (row = driving_next_strip(situation->driving, row, centre, situation->layer, reach)) != NO_ROW;
         row++) {
        add_if_near(hazards, situation, course,
                    (Hazard){.position = vec(strips->x[row], strips->y[row]),
                             .heading = vec(strips->heading_x[row], strips->heading_y[row]),
                             .half_length = 0.3F,
                             .half_width = strips->half_length[row],
                             .kind = HAZARD_STRIP});
    }
}

static void gather_bodies(Hazards *hazards, const Situation *situation, const Course *course, Vec2 centre,
                          float reach, int layer) {
    const Bodies *bodies = &situation->driving->frame->bodies;
    const DriveOrder *order = situation->order;
    uint32_t rows[NEIGHBOUR_ROOM];
    uint32_t count = driving_look(situation->driving, centre, layer, reach, rows);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t row = rows[i];
        bool counts =
            body_is_car(bodies, row) || !(body_is_down(bodies, row) || (order->flags & ORDER_OVER_PEOPLE));
        if (counts && row != situation->row && bodies->id[row] != order->touch) {
            add_if_near(hazards, situation, course, hazard_of_body(bodies, row));
        }
    }
}

void hazards_gather(Hazards *hazards, const Situation *situation, const Course *course) {
    const DriveOrder *order = situation->order;
    Vec2 far = course_point(course, look_distance(situation), 0),
         centre = vec_mix(situation->position, far, 0.5F);
    float reach = look_distance(situation) / 2 + CLOSE;
    hazards->count = 0;
    if (!(order->flags & ORDER_OVER_STRIPS)) {
        gather_strips(hazards, situation, course, centre, reach);
    }
    gather_bodies(hazards, situation, course, centre, reach, situation->layer);
    // What is on the bridge or in the tunnel ahead must be braked for before the car gets there.
    for (uint32_t i = 1;
         course->on_road && i < course->count && course->legs[i].from < look_distance(situation); i++) {
        const Leg *leg = &course->legs[i];
        int layer = situation->city->roads.layer[way_road(leg->way)];
        if (leg->from > 0 && layer != situation->layer) {
            float half = (look_distance(situation) - leg->from) / 2;
            gather_bodies(hazards, situation, course, course_point(course, leg->from + half, 0),
                          half + CAR_HALF_LENGTH, layer);
            break;
        }
    }
}

// Half the hazard's size, along `direction` and across it.
static Vec2 hazard_extent(const Hazard *hazard, Vec2 direction) {
    float along = fabsf(vec_dot(direction, hazard->heading)),
          across = fabsf(vec_cross(direction, hazard->heading));
    return vec(along * hazard->half_length + across * hazard->half_width,
               across * hazard->half_length + along * hazard->half_width);
}

// The fastest that a car may go with `gap` to spare behind something that goes its way at `pace`, or comes
// toward it if that is below 0.
static float speed_behind(float own_speed, float pace, float gap, float braking) {
    if (pace < 0) {
        return speed_before(0, gap * (own_speed + 2) / (own_speed + 2 - pace), braking);
    }
    return gap > 0 ? pace + float_min(speed_before(0, gap, braking), 2 * gap) : float_max(pace + gap, 0);
}

// The lines that a car may take, a step apart, with the usual one in the middle.
typedef struct {
    float offsets[LINES];
    float speeds[LINES]; // that are safe
    float merits[LINES]; // the speeds that are easy
    bool is_walled[LINES];
    float slope; // of the car's heading across the course
    float pace;  // at which the car is taken to go
    bool usual_is_parked_on;
} Lines;

static void limit_lines(Lines *lines, float low, float high, float speed, float merit) {
    for (int i = 0; i < LINES; i++) {
        bool is_blocked = lines->offsets[i] > low && lines->offsets[i] < high;
        lines->speeds[i] = float_min(lines->speeds[i], is_blocked ? speed : INFINITY);
        lines->merits[i] = float_min(lines->merits[i], is_blocked ? merit : INFINITY);
    }
}

// The line to take in order to be at `offset` after `distance`: a car gets to a new line only by degrees.
static float line_to_reach(const Lines *lines, const Situation *situation, const Course *course, float offset,
                           float distance) {
    float run = float_max(distance + CAR_HALF_LENGTH - STEERING_LAG * situation->speed, 0),
          aims = run / situation->aim_distance;
    float share = float_clamp(1.2F * aims * aims / (1.4F + aims * aims), 0.1F, 1);
    float drift = lines->slope * (distance + CAR_HALF_LENGTH) * (1 - share) * (1 - share);
    return course->offset + (offset - course->offset - drift) / share;
}

static void weigh_hazard(Lines *lines, const Situation *situation, const Course *course,
                         const Hazard *hazard) {
    Vec2 direction = course->legs[hazard->place.leg].direction, extent = hazard_extent(hazard, direction);
    float pace = vec_dot(direction, hazard->velocity), drift = vec_cross(direction, hazard->velocity);
    float length = extent.x + CAR_HALF_LENGTH, gap = hazard->place.distance - length;
    float closing = float_max(lines->pace - pace, 0.5F), offset = hazard->place.offset;
    float clearance = (hazard->kind == HAZARD_PERSON ? 0.45F : 0.2F) + 0.02F * float_min(closing, 30);
    float width = extent.y + CAR_HALF_WIDTH + clearance;
    // What lies beyond a car that it rams is that car's trouble, but for strips and what comes the other way.
    bool drives_on = course->end_speed > 0 && (course->on_road || situation->order->touch == NO_ID ||
                                               hazard->kind == HAZARD_STRIP || pace < -ONCOMING_SPEED);
    if (hazard->place.distance < -length || gap > course->to_goal + (drives_on ? LONGEST_LOOK : -LEAST_GAP)) {
        return;
    }
    if (gap < 0 && fabsf(offset - course->offset) > CAR_HALF_WIDTH) {
        // Alongside: the car may keep its distance, but not close in.
        float near = float_min(width, fabsf(offset - course->offset) - SWERVE_STEP / 2);
        bool is_left = offset > course->offset;
        limit_lines(lines, is_left ? offset - near : -INFINITY, is_left ? INFINITY : offset + near,
                    float_max(pace - 2, 0), -5);
        return;
    }
    float meeting = float_max(gap, 0) / closing, parts_at = meeting + 2 * length / closing;
    if (hazard->place.distance < 0 || (meeting > LONGEST_FORESIGHT && fabsf(drift) > 2)) {
        return;
    }
    float first = offset + drift * float_min(meeting, LONGEST_FORESIGHT / 2 + fabsf(drift) / 4);
    float last = first + drift * float_min(parts_at - meeting, 0.6F);
    float low = float_min(first, last) - width, high = float_max(first, last) + width,
          distance = lines->pace * meeting;
    low = float_min(low, line_to_reach(lines, situation, course, low, distance));
    high = float_max(high, line_to_reach(lines, situation, course, high, distance));
    float headway = situation->order->mode == ROUTE_LAWFUL ? 1 : 0.15F;
    float spare = gap - STANDING_GAP - headway * float_max(pace, 0) -
                  THINK_SECONDS * float_max(situation->speed - pace, 0);
    limit_lines(lines, low, high, speed_behind(situation->speed, pace, spare, situation->braking),
                speed_behind(situation->speed, pace, spare, EASY_BRAKING) + float_min(pace, 0) / 4);
    float usual = lines->offsets[SWERVE_STEPS];
    lines->usual_is_parked_on |=
        hazard->kind != HAZARD_CAR && hazard->kind != HAZARD_PERSON && usual > low && usual < high;
}

static bool may_swerve(const Situation *situation, const Lines *lines) {
    const DriversRow *driver = situation->driver;
    if (situation->order->flags & ORDER_NO_PASSING) {
        return lines->usual_is_parked_on;
    }
    bool is_held_up = (situation->order->flags & ORDER_IMPATIENT) && driver->stalled > 0;
    return situation->order->mode != ROUTE_LAWFUL || is_held_up || lines->usual_is_parked_on ||
           driver->swerve != 0 || driver->stalled > LAWFUL_PATIENCE || driver->tries > 0;
}

static bool is_in_band(const Band *band, float offset) {
    return offset >= band->low && offset <= band->high;
}

// Whether the car is on that line already, or further out than it.
static bool is_held(const Course *course, const Band *band, float offset) {
    return offset >= float_min(band->usual, course->offset - SWERVE_STEP / 2) &&
           offset <= float_max(band->usual, course->offset + SWERVE_STEP / 2);
}

static void charge_for_swerving(Lines *lines, const Situation *situation, const Course *course,
                                const Band *band) {
    // A slow car has little speed to gain, and must still find it worth while to go round.
    float weight = float_min(0.3F + lines->pace / 20, 1);
    for (int i = 0; i < LINES; i++) {
        float offset = lines->offsets[i], swerve = offset - band->usual;
        float cost = SWERVE_COST * fabsf(swerve) + CHANGE_COST * fabsf(swerve - situation->driver->swerve) +
                     (course->on_road && !is_in_band(band, offset) ? OFF_BAND_COST : 0);
        float too_fast = float_max(situation->speed - lines->speeds[i], 0);
        bool is_allowed = fabsf(offset) <= band->reach || is_held(course, band, offset);
        lines->merits[i] = is_allowed ? lines->merits[i] - cost * weight - too_fast : -INFINITY;
        if (course->on_road && (offset < band->low - KERB_SLACK || offset > band->high + KERB_SLACK)) {
            lines->speeds[i] = float_min(lines->speeds[i], PAVEMENT_SPEED);
        }
    }
}

static int best_line(const Lines *lines) {
    int best = SWERVE_STEPS;
    for (int i = 0; i < LINES; i++) {
        best = lines->merits[i] > lines->merits[best] ? i : best;
    }
    return best;
}

static bool misses_walls(const Situation *situation, const Course *course, float offset) {
    float far = 2 * situation->aim_distance + CAR_HALF_LENGTH;
    Vec2 aim = course_point(course, situation->aim_distance, offset);
    return situation->layer != 0 ||
           (ground_is_clear(situation->city, situation->position, aim, CAR_CLEARANCE) &&
            ground_is_clear(situation->city, aim, course_point(course, far, offset), CAR_CLEARANCE + 0.1F));
}

// The best line that has no wall on it. Lines further out than one that has are given up with it. A line
// that the car is on stays open at a lower speed, as to swing back may be worse.
static int best_open_line(Lines *lines, const Situation *situation, const Course *course, const Band *band) {
    float before_wall = speed_before(0, situation->aim_distance, situation->braking);
    for (int tries = 0;; tries++) {
        int best = best_line(lines), outward = best > SWERVE_STEPS ? 1 : -1;
        float offset = lines->offsets[best];
        if (best == SWERVE_STEPS || is_in_band(band, offset) || lines->is_walled[best] ||
            (tries < WALL_TRIES && misses_walls(situation, course, offset))) {
            return best;
        }
        for (int i = best; i >= 0 && i < LINES; i += outward) {
            bool stays_open =
                is_held(course, band, lines->offsets[i]) && situation->speed > WALL_DODGING_SPEED;
            lines->merits[i] -= !stays_open ? INFINITY
                                : lines->is_walled[i]
                                    ? 0
                                    : float_max(situation->speed - before_wall, 0) + OFF_BAND_COST;
            lines->speeds[i] = float_min(lines->speeds[i], before_wall);
            lines->is_walled[i] = true;
        }
    }
}

Line hazards_choose_line(const Hazards *hazards, const Situation *situation, const Course *course,
                         float speed) {
    Band band = course_band(course, situation);
    Vec2 direction = course_leg(course, 0)->direction;
    Lines lines = {.slope = vec_cross(direction, situation->heading) /
                            float_max(vec_dot(direction, situation->heading), 0.7F),
                   .pace = float_clamp(speed, situation->speed, situation->speed + 4)};
    for (int i = 0; i < LINES; i++) {
        lines.offsets[i] = band.usual + (float)(i - SWERVE_STEPS) * SWERVE_STEP;
        lines.speeds[i] = speed;
        lines.merits[i] = float_min(speed, situation->speed + 10);
    }
    float unhindered = lines.merits[SWERVE_STEPS];
    for (uint32_t i = 0; i < hazards->count; i++) {
        weigh_hazard(&lines, situation, course, &hazards->items[i]);
    }
    int best = SWERVE_STEPS;
    if (lines.merits[best] < unhindered && may_swerve(situation, &lines)) {
        charge_for_swerving(&lines, situation, course, &band);
        best = best_open_line(&lines, situation, course, &band);
    }
    situation->driver->swerve = (float)(best - SWERVE_STEPS) * SWERVE_STEP;
    bool aims_at_goal = !course->on_road && course->offset * course->offset < 0.01F && course->to_goal > 0;
    float distance = aims_at_goal ? float_clamp(course->to_goal, AIM_METRES, situation->aim_distance)
                                  : situation->aim_distance;
    return (Line){course_point(course, distance, lines.offsets[best]), lines.speeds[best]};
}

float hazards_speed_on_arc(const Hazards *hazards, const Situation *situation, Vec2 facing, float curvature,
                           float length) {
    float speed = INFINITY, braking = situation->driving->model.braking;
    for (uint32_t i = 0; i < hazards->count; i++) {
        const Hazard *hazard = &hazards->items[i];
        Vec2 offset = vec_sub(hazard->position, situation->position);
        Vec2 seen = vec(vec_dot(facing, offset), vec_cross(facing, offset));
        float distance = vec_length(seen);
        if (seen.x < 1 || distance > length + 2 * CAR_HALF_LENGTH + hazard->half_width) {
            continue;
        }
        Vec2 inward = vec(1 - curvature * seen.y, curvature * seen.x);
        Vec2 tangent = vec_rotate(vec_unit(inward), facing), extent = hazard_extent(hazard, tangent);
        float across = (2 * seen.y - curvature * distance * distance) / (1 + vec_length(inward));
        float along = sqrtf(float_max(distance * distance - across * across, 0));
        float pace = vec_dot(tangent, hazard->velocity), gap = along - extent.x - CAR_HALF_LENGTH;
        float meeting = float_min(float_max(gap, 0) / float_max(situation->speed - pace, 1), 1);
        across += vec_cross(tangent, hazard->velocity) * meeting;
        if (fabsf(across) <
                extent.y + CAR_HALF_WIDTH + (hazard->kind == HAZARD_PERSON ? PERSON_CLEARANCE : 0) &&
            gap > -CAR_HALF_LENGTH) {
            float spare = gap - LEAST_GAP - THINK_SECONDS * float_max(situation->speed - pace, 0);
            speed = float_min(speed, speed_behind(situation->speed, pace, spare, braking));
        }
    }
    return speed;
}

float hazards_speed_among_racers(const Hazards *hazards, const Situation *situation, const Course *course) {
    float speed = INFINITY;
    for (uint32_t i = 0; i < hazards->count; i++) {
        const Hazard *hazard = &hazards->items[i];
        if (!hazard->is_racing || hazard->place.distance < CAR_HALF_LENGTH) {
            continue;
        }
        Vec2 direction = course->legs[hazard->place.leg].direction;
        float pace = vec_dot(direction, hazard->velocity), aside = hazard->place.offset - course->offset;
        float gap = hazard->place.distance - 2 * CAR_HALF_LENGTH -
                    2 * THINK_SECONDS * float_max(situation->speed - pace, 0);
        float later = aside + vec_cross(direction, hazard->velocity) *
                                  float_clamp(gap / float_max(situation->speed - pace, 1), 0, 1.5F);
        float clearance = aside * later < 0
                              ? 0
                              : float_max(float_min(fabsf(aside), fabsf(later)) - CAR_HALF_WIDTH -
                                              hazard_extent(hazard, direction).y,
                                          0);
        float passing = float_min(RACER_PASSING * (1 + clearance * clearance), MOST_PASSING),
              share = pace < 0 ? situation->speed / (situation->speed - pace + 1) : 1;
        // One that is at the goal may ram it, and be stopped dead.
        bool is_at_goal =
            vec_distance_squared(hazard->position, situation->order->goal) < AT_THE_GOAL * AT_THE_GOAL;
        float kept = (clearance > 1 ? 1 : is_at_goal ? RAMMER_KEEPS : RACER_KEEPS) * float_max(pace, 0);
        speed = float_min(speed, speed_before(kept + passing, gap * share, situation->braking));
    }
    return speed;
}

float hazards_speed_near_strips(const Hazards *hazards, const Situation *situation, const Course *course) {
    float speed = INFINITY;
    // Strips are gathered first.
    for (uint32_t i = 0; i < hazards->count && hazards->items[i].kind == HAZARD_STRIP; i++) {
        const Hazard *strip = &hazards->items[i];
        if (strip->place.distance > 0 &&
            fabsf(strip->place.offset - course->offset) < strip->half_width + LANE_WIDTH) {
            float gap = strip->place.distance - 2 * CAR_HALF_LENGTH - THINK_SECONDS * situation->speed;
            speed = float_min(speed, speed_before(STRIP_PASSING, gap, situation->braking));
        }
    }
    return speed;
}

float hazards_speed_giving_way(const Hazards *hazards, const Situation *situation, const Course *course) {
    float speed = INFINITY;
    for (uint32_t i = 0; i < hazards->count; i++) {
        const Hazard *hazard = &hazards->items[i];
        if (!hazard->is_racing || hazard->place.distance < CAR_HALF_LENGTH ||
            hazard->place.distance > course->to_goal - CLOSE) {
            continue;
        }
        Vec2 direction = course->legs[hazard->place.leg].direction;
        bool is_turning = vec_length(hazard->velocity) < TURNING_PACE &&
                          fabsf(vec_cross(direction, hazard->heading)) > 0.4F;
        // Of two that face each other, only the one with the higher row waits.
        bool faces_it = vec_dot(hazard->heading, vec_sub(situation->position, hazard->position)) > 0;
        if (is_turning && hazard->kind == HAZARD_CAR &&
            fabsf(hazard->place.offset - course->offset) < LANE_WIDTH &&
            (!faces_it || hazard->row < situation->row)) {
            float gap = hazard->place.distance - 2 * CAR_HALF_LENGTH - TURNING_ROOM;
            speed = float_min(speed, speed_before(0, gap, situation->braking));
        }
    }
    return speed;
}

float hazards_speed_to_wall(const Situation *situation, Vec2 facing) {
    const CarModel *model = &situation->driving->model;
    float nose = CAR_HALF_LENGTH + LEAST_GAP + THINK_SECONDS * situation->speed;
    float length = nose + 1 + 1.2F * car_stopping_distance(model, situation->speed);
    WallHit hit;
    if (!city_first_obstacle(situation->city, situation->position,
                             vec_along(situation->position, facing, length), situation->layer, &hit)) {
        return INFINITY;
    }
    Vec2 along = vec_unit(vec_sub(hit.wall.to, hit.wall.from));
    float distance = hit.share * length, sine = fabsf(vec_cross(along, facing)),
          cosine = fabsf(vec_dot(along, facing));
    float radius = (distance * sine - CAR_CLEARANCE - sine) / float_max(1 - cosine, 1e-3F);
    float by_turning = radius > model->turn_radius ? sqrtf(situation->cornering * radius) : 0;
    // A car that steers at a point by the wall is not going to turn aside.
    Vec2 aim = vec(situation->driver->aim_x, situation->driver->aim_y);
    if (situation->driver->mode != DRIVE_ROAD &&
        fabsf(vec_cross(along, vec_unit(vec_sub(aim, situation->position)))) > STILL_AT_WALL * sine) {
        by_turning = 0;
    }
    float by_glancing = sine < 0.6F ? 2 / float_max(sine, 0.05F) : 0;
    return float_max(speed_before(0, distance - nose, 0.9F * model->braking),
                     float_max(by_turning, by_glancing));
}

float hazards_speed_for_corners(const Situation *situation, float curvature) {
    float braking = situation->driving->model.braking, lag = THINK_SECONDS * situation->speed;
    float length = 2 * lag + LEAST_GAP + situation->speed * situation->speed / (2 * braking);
    float half = float_clamp(curvature * length / 2, -MOST_HALF_TURN, MOST_HALF_TURN);
    Vec2 turn = vec(sqrtf(1 - half * half), half), chord = vec_rotate(situation->heading, turn);
    Vec2 end = vec_along(situation->position, chord, length), end_heading = vec_rotate(chord, turn);
    float speed = INFINITY;
    for (int side = -1; side <= 1; side += 2) {
        Vec2 corner = vec(CAR_HALF_LENGTH, CAR_HALF_WIDTH * (float)side);
        WallHit hit;
        if (city_first_obstacle(situation->city,
                                vec_add(situation->position, vec_rotate(corner, situation->heading)),
                                vec_add(end, vec_rotate(corner, end_heading)), situation->layer, &hit)) {
            speed = float_min(speed, speed_before(BRUSHING_SPEED, hit.share * length - 2 * lag, braking));
        }
    }
    return speed;
}

Vec2 hazards_way_to_stop(const Situation *situation) {
    Vec2 heading = situation->heading;
    float length = 2 * CAR_HALF_LENGTH + car_stopping_distance(&situation->driving->model, situation->speed);
    for (int side = -1; side <= 1; side += 2) {
        Vec2 from = vec_along(situation->position, vec_left(heading), CAR_CLEARANCE * (float)side);
        WallHit hit;
        if (city_first_obstacle(situation->city, from, vec_along(from, heading, length), situation->layer,
                                &hit)) {
            Vec2 along = vec_unit(vec_sub(hit.wall.to, hit.wall.from));
            along = vec_scale(along, vec_dot(along, heading) < 0 ? -1 : 1);
            // As far out from the wall as it now points into it.
            return vec_sub(vec_scale(along, 2 * vec_dot(along, heading)), heading);
        }
    }
    return heading;
}
