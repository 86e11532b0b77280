// Helicopters: R2. They go by the radio alone, as units do (S4).
#include "services/police/helicopters.h"

#include "common/city/roads.h"
#include "common/city/sky.h"
#include "services/police/scratch.h"
#include "services/police/units.h"

#define ACCELERATION 6.0F
// It aims this far ahead of a player in sight, and of one whom it has just lost.
#define LEAD_TIME 1.0F
#define GUESS_TIME 2.0F
// It has been to a goal when it is within this share of its reach, or the least.
#define AT_GOAL_SHARE 0.4F
#define AT_GOAL_LEAST 10.0F
// So near its goal it hovers, and does not turn.
#define HOVER_REACH 5.0F
// Each leg of a search lies this far round from the last, so that the legs cover the whole circle.
#define LEG_TURN (137.5F * RADIANS_PER_DEGREE)
// It appears and vanishes this far beyond what any player sees.
#define SIGHT_MARGIN 30.0F
enum { BEARINGS = 8 };

static Vec2 position_of(const AirUnitsRow *unit) {
    return vec(unit->x, unit->y);
}

Id helicopters_look(Book *book, const Frame *frame, uint32_t body) {
    AirUnits *air = &book->air_units;
    Vec2 place = body_position(&frame->bodies, body);
    float reach = book->settings.helicopter_reach;
    Id first = NO_ID;
    for (uint32_t row = 0; reach > 0 && row < air->count; row++) {
        if (air->task[row] == TASK_LEAVE || vec_distance(vec(air->x[row], air->y[row]), place) > reach) {
            continue;
        }
        if (first == NO_ID && sky_cover(frame->city, place, frame->bodies.layer[body]) != SKY_OPEN) {
            break;
        }
        air->sees[row] = true;
        first = first == NO_ID ? air->id[row] : first;
    }
    return first;
}

// No building hides what is in the air.
static bool is_out_of_sight(const Book *book, const Frame *frame, Vec2 point) {
    for (uint32_t suspect = 0; suspect < book->suspects.count; suspect++) {
        if (vec_distance(suspect_true_position(book, frame, suspect), point) <=
            book->sight.player_sight + SIGHT_MARGIN) {
            return false;
        }
    }
    return true;
}

// On the nearest ring round the last known position that has a place out of sight.
static Vec2 place_to_start(const Book *book, const Frame *frame, uint32_t suspect) {
    float ring = book->sight.player_sight + 2 * SIGHT_MARGIN;
    float first = random_share(frame->seed, DRAW_HELICOPTER, book->suspects.id[suspect], frame->tick);
    for (uint32_t attempt = 0;; attempt++) {
        uint32_t rings = 1 + attempt / BEARINGS;
        float degrees = 360 * (first + (float)(attempt % BEARINGS) / BEARINGS);
        Vec2 place = vec_along(suspect_known_position(book, suspect),
                               vec_from_angle(degrees * RADIANS_PER_DEGREE), ring * (float)rings);
        if (is_out_of_sight(book, frame, place)) {
            return place;
        }
    }
}

static void send(Book *book, const Frame *frame, uint32_t suspect) {
    Vec2 start = place_to_start(book, frame, suspect), known = suspect_known_position(book, suspect);
    Vec2 heading = vec_unit(vec_sub(known, start));
    Id id = units_spare_officer(book, frame);
    air_units_insert(&book->air_units, table_lower_bound(&book->air_units.table, id),
                     (AirUnitsRow){.id = id,
                                   .player = id_player(book->suspects.id[suspect]),
                                   .x = start.x,
                                   .y = start.y,
                                   .heading_x = heading.x,
                                   .heading_y = heading.y,
                                   .speed = book->settings.helicopter_speed,
                                   .goal_x = known.x,
                                   .goal_y = known.y,
                                   .task_tick = frame->tick,
                                   .task = TASK_RESPOND});
    book_report(book, book->suspects.id[suspect], start, (EventsRow){.type = EVENT_HELICOPTER, .actor = id});
}

static void order(AirUnitsRow *unit, const Frame *frame, Task task, Vec2 goal) {
    unit->task_tick = unit->task == task ? unit->task_tick : frame->tick;
    unit->task = task;
    unit->goal_x = goal.x;
    unit->goal_y = goal.y;
}

// Legs lie on the roads, first the way that the player went, and ever farther out. Each helicopter of a
// player's takes other legs: `rank` is its place among them.
static Vec2 next_leg(const Book *book, const Frame *frame, uint32_t suspect, uint32_t leg, uint32_t rank) {
    float reach = book->settings.helicopter_reach;
    Vec2 course = suspect_known_velocity(book, suspect);
    course = vec_length(course) > 0 ? vec_unit(course) : vec(1, 0);
    Vec2 bearing = vec_rotate(course, vec_from_angle(LEG_TURN * (float)(leg + rank)));
    float out = float_min(reach * (2 + (float)leg / 2), book->goals.search_reach);
    Vec2 goal = vec_along(suspect_known_position(book, suspect), bearing, out);
    RoadSpot spot;
    return road_nearest(frame->city, goal, ANY_LAYER, reach, &spot) ? spot.position : goal;
}

static void choose_goal(const Book *book, const Frame *frame, AirUnitsRow *unit, uint32_t suspect,
                        uint32_t rank) {
    Vec2 known = suspect_known_position(book, suspect), velocity = suspect_known_velocity(book, suspect);
    bool is_there = vec_distance(position_of(unit), vec(unit->goal_x, unit->goal_y)) <
                    float_max(AT_GOAL_SHARE * book->settings.helicopter_reach, AT_GOAL_LEAST);
    bool has_news = book->files.clock_tick[suspect] == frame->tick;
    unit->legs = has_news ? 0 : unit->legs;
    if (book->suspects.seen[suspect]) {
        // A second one keeps to one side, where it widens the view.
        Vec2 aside = vec_scale(vec_from_angle(LEG_TURN * (float)rank),
                               rank > 0 ? book->settings.helicopter_reach / 2 : 0);
        order(unit, frame, TASK_PURSUE, vec_add(vec_along(known, velocity, LEAD_TIME), aside));
    } else if (has_news || unit->task == TASK_PURSUE) {
        order(unit, frame, TASK_RESPOND, vec_along(known, velocity, GUESS_TIME));
    } else if (unit->task == TASK_SEARCH &&
               frame->tick - unit->task_tick >= frame_ticks(frame, book->goals.search_time)) {
        order(unit, frame, TASK_RESPOND, known);
    } else if (is_there) {
        order(unit, frame, TASK_SEARCH, next_leg(book, frame, suspect, unit->legs++, rank));
    }
}

static void turn_toward(const Book *book, const Frame *frame, AirUnitsRow *unit, Vec2 wanted) {
    Vec2 heading = vec(unit->heading_x, unit->heading_y);
    float most = book->settings.helicopter_turn_rate * RADIANS_PER_DEGREE * frame->step;
    float angle = vec_angle(vec(vec_dot(heading, wanted), vec_cross(heading, wanted)));
    heading = vec_unit(vec_rotate(heading, vec_from_angle(float_clamp(angle, -most, most))));
    unit->heading_x = heading.x;
    unit->heading_y = heading.y;
}

// It slows for a goal that is near or off to the side, so that it never circles one. A released one flies on.
static void fly(const Book *book, const Frame *frame, AirUnitsRow *unit, Vec2 goal_velocity) {
    Vec2 offset = vec_sub(vec(unit->goal_x, unit->goal_y), position_of(unit));
    float distance = vec_length(offset), wanted = book->settings.helicopter_speed;
    if (unit->task != TASK_LEAVE) {
        Vec2 toward = vec_unit(offset);
        if (distance > HOVER_REACH) {
            turn_toward(book, frame, unit, toward);
        }
        float pace = float_max(vec_dot(goal_velocity, toward), 0);
        float closing = sqrtf(ACCELERATION * float_max(distance - HOVER_REACH - pace * LEAD_TIME, 0));
        wanted = float_min(wanted, pace + closing) *
                 float_max(vec_dot(vec(unit->heading_x, unit->heading_y), toward), 0);
    }
    unit->speed += float_clamp(wanted - unit->speed, -ACCELERATION * frame->step, ACCELERATION * frame->step);
    unit->speed = float_min(unit->speed, book->settings.helicopter_speed);
    unit->x += unit->heading_x * unit->speed * frame->step;
    unit->y += unit->heading_y * unit->speed * frame->step;
}

// Whether it is still in the world. `counts` has, for each suspect, how many of theirs came before it.
static bool take_turn(Book *book, const Frame *frame, AirUnitsRow *unit, uint32_t *counts) {
    uint32_t suspect = unit->task == TASK_LEAVE ? NO_ROW : suspect_numbered(book, unit->player);
    if (suspect != NO_ROW && counts[suspect] < suspect_ladder_row(book, suspect)->helicopters) {
        choose_goal(book, frame, unit, suspect, counts[suspect]++);
        fly(book, frame, unit,
            book->suspects.seen[suspect] ? suspect_known_velocity(book, suspect) : vec(0, 0));
        return true;
    }
    unit->player = NO_PLAYER;
    order(unit, frame, TASK_LEAVE, vec(unit->goal_x, unit->goal_y));
    fly(book, frame, unit, vec(0, 0));
    // It outlasts the tick of its release, in which it may have seen.
    return frame->tick == unit->task_tick ||
           (frame->tick - unit->task_tick < frame_ticks(frame, book->settings.leave_time_max) &&
            !is_out_of_sight(book, frame, position_of(unit)));
}

static void send_if_due(Book *book, const Frame *frame, uint32_t suspect, uint32_t count) {
    uint32_t *waited = &book->files.helicopter_ticks[suspect];
    uint32_t delay = frame_ticks(frame, book->settings.helicopter_delay);
    if (count >= suspect_ladder_row(book, suspect)->helicopters) {
        *waited = 0;
    } else if (*waited >= delay) {
        *waited = 0;
        send(book, frame, suspect);
    } else {
        book_explain(book, suspect, REASON_HELICOPTER_DELAY, NO_ID,
                     ticks_in_seconds(frame, delay - (*waited)++), 0);
    }
}

void helicopters_run(Book *book, const Frame *frame) {
    AirUnits *air = &book->air_units;
    uint32_t *counts = police_scratch_counts(book->scratch, book->suspects.count), kept = 0;
    for (uint32_t row = 0; row < air->count; row++) {
        AirUnitsRow unit = air_units_get(air, row);
        if (take_turn(book, frame, &unit, counts)) {
            air_units_set(air, kept++, unit);
        }
    }
    air->count = kept;
    for (uint32_t suspect = 0; suspect < book->suspects.count; suspect++) {
        send_if_due(book, frame, suspect, counts[suspect]);
    }
}
