// The chaser's tick: a turn for each briefed officer, at the wheel, as a passenger or on foot.
#include "services/npc/chaser/chaser.h"

#include "common/base/table_guess.h"
#include "common/city/walls.h"
#include "common/driving/fetch.h"
#include "common/memory.h"
#include "common/model/profiles.h"
#include "services/npc/chaser/errands.h"
#include "services/npc/chaser/getting_out.h"
#include "services/npc/chaser/laps.h"
#include "services/npc/chaser/on_foot.h"
#include "services/npc/chaser/pursuit.h"
#include "services/npc/chaser/routes.h"
#include "services/npc/chaser/runners.h"
#include "services/npc/chaser/shooting.h"
#include "services/npc/chaser/trail.h"
#include "services/npc/chaser/walking_in.h"

#include <stdlib.h>

// A unit that holds a junction goes for a target that comes this near.
#define AMBUSH_REACH 25.0F
#define AMBUSH_SECONDS 2.0F
#define BACKING_SPEED 2.8F // too slow to knock anyone down
#define RESTING_SPEED 0.5F
#define TOUCHING (2 * CAR_HALF_LENGTH + 1.5F)
// With fewer officers each, threads cost more to wake than they save.
enum { OFFICERS_A_THREAD = 128 };
// Old units have other work than new ones, so each thread takes some of both.
enum { SHARES_A_THREAD = 4 };
// In rows: how far ahead memory is asked for, and what a cache line holds.
enum { FETCH_AHEAD = 16, ROWS_A_LINE = 16 };

void chaser_read_profiles(Chase *chase, const Settings *settings) {
    for (uint32_t profile = PROFILE_SHOOT + 1; profile < PROFILES; profile++) {
        SettingName name = profile_name(settings, profile), prefix = profile_prefix(settings, profile);
        chase->profiles[profile] = chase->profiles[PROFILE_TAIL];
        if (profile >= FIRST_ADDED_PROFILE && *name.text) {
            settings_fill(settings, &(SettingGroup){prefix.text, tail_profile_specs, 0},
                          &chase->profiles[profile]);
        }
    }
}

void chaser_open(Chase *chase, Router *router) {
    chase->driving.router = router;
    chase->driving.blind_to_the_unseen = true;
}

void chaser_close(Chase *chase) {
    driving_free(&chase->driving);
    free(chase->turns);
    free(chase->marks);
    for (size_t thread = 0; thread < MOST_CHASE_THREADS; thread++) {
        router_close(chase->thread_routers[thread]);
    }
}

static void drop_those_with_no_turn(Chase *chase, const Briefs *briefs, uint32_t count) {
    const Chasers *chasers = &chase->chasers;
    chase->marks = memory_reserve(chase->marks, &chase->mark_capacity, chasers->count, sizeof(bool));
    bool any = false;
    for (uint32_t row = 0, turn = 0; row < chasers->count; row++) {
        while (turn < count && briefs->id[chase->turns[turn].brief] < chasers->id[row]) {
            turn++;
        }
        any |= chase->marks[row] = turn == count || briefs->id[chase->turns[turn].brief] != chasers->id[row];
    }
    if (any) {
        table_drop(&chase->chasers.table, chase->marks);
        table_drop(&chase->drivers.table, chase->marks);
        table_drop(&chase->walkers.table, chase->marks);
    }
}

// Gives the tables one row for each of the `count` turns.
static void enrol(Chase *chase, const Briefs *briefs, uint32_t count) {
    drop_those_with_no_turn(chase, briefs, count);
    if (chase->chasers.count == count) {
        return;
    }
    bool *is_new = chase->marks = memory_reserve(chase->marks, &chase->mark_capacity, count, sizeof(bool));
    for (uint32_t row = 0, old = 0; row < count; row++) {
        is_new[row] =
            old == chase->chasers.count || chase->chasers.id[old] != briefs->id[chase->turns[row].brief];
        old += !is_new[row];
    }
    table_spread(&chase->chasers.table, is_new, count);
    table_spread(&chase->drivers.table, is_new, count);
    table_spread(&chase->walkers.table, is_new, count);
    for (uint32_t row = 0; row < count; row++) {
        if (is_new[row]) {
            Id id = briefs->id[chase->turns[row].brief];
            chasers_set(&chase->chasers, row, (ChasersRow){.id = id});
            drivers_set(&chase->drivers, row, (DriversRow){.id = id});
            walkers_set(&chase->walkers, row, (WalkersRow){.id = id});
        }
    }
}

static Officer officer_of(Chase *chase, const Frame *frame, uint32_t row, uint32_t car) {
    uint32_t brief_row = chase->turns[row].brief, body = chase->turns[row].body;
    BriefsRow brief = briefs_get(&frame->briefs, brief_row);
    Vec2 position = body_position(&frame->bodies, body), target = vec(brief.target_x, brief.target_y);
    return (Officer){.chase = chase,
                     .frame = frame,
                     .bodies = &frame->bodies,
                     .profile = &chase->profiles[brief.profile],
                     .brief = brief,
                     .mind = chasers_get(&chase->chasers, row),
                     .driver = drivers_get(&chase->drivers, row),
                     .row = row,
                     .brief_row = brief_row,
                     .body = body,
                     .car = car,
                     .position = position,
                     .target = target,
                     .target_velocity = vec(brief.target_vx, brief.target_vy),
                     .distance = vec_distance(position, target)};
}

static void run_clocks(Officer *officer) {
    ChasersRow *mind = &officer->mind;
    float step = (float)(mind->idle_ticks + 1) * officer->frame->step;
    mind->idle_ticks = 0;
    bool target_stands = officer_has_contact(officer) && vec_length(officer->target_velocity) < HALTED_SPEED;
    bool car_stands = body_is_aboard(officer->bodies, officer->body) &&
                      body_speed(officer->bodies, officer->body) < HALTED_SPEED;
    mind->timer += step;
    mind->still_time = target_stands ? mind->still_time + step : 0;
    mind->slow_time =
        officer_has_contact(officer) && vec_length(officer->target_velocity) < officer->profile->box_speed
            ? mind->slow_time + step
            : 0;
    mind->push_time = mind->move == MOVE_RAM && officer->distance < TOUCHING ? mind->push_time + step : 0;
    mind->halt_time = car_stands ? mind->halt_time + step : 0;
    bool target_is_parked = target_stands && !officer_target_is_on_foot(officer) &&
                            vec_length(officer->target_velocity) < RESTING_SPEED;
    mind->parked_time = target_is_parked ? mind->parked_time + step : 0;
    getting_out_watch(officer, step);
    runners_watch(officer, step);
    laps_watch(officer, step);
}

static bool goes_for_target(const Officer *officer) {
    if (officer->brief.task != TASK_INTERCEPT) {
        return officer_has_contact(officer);
    }
    float reach = AMBUSH_REACH + AMBUSH_SECONDS * float_max(-officer_target_pace(officer), 0);
    return (officer->brief.flags & BRIEF_SEES) && officer->distance < reach;
}

static DriveOrder choose_order(Officer *officer) {
    bool gets_out = getting_out_is_called_for(officer);
    if (gets_out || on_foot_crew_is_coming(officer)) {
        officer_begin(officer, gets_out ? MOVE_PULL_UP : MOVE_RETURN);
        DriveOrder halt = officer_order(officer);
        halt.top_speed = 0;
        return halt;
    }
    if (walking_in_has_entrance(officer)) {
        officer_begin(officer, MOVE_DRIVE);
        DriveOrder order = officer_order(officer);
        order.goal = vec(officer->mind.entrance_x, officer->mind.entrance_y);
        order.goal_layer = 0;
        return order;
    }
    return goes_for_target(officer) ? pursuit_order(officer) : errands_order(officer);
}

static ControlsRow get_out(Officer *officer) {
    officer->driver = (DriversRow){.id = officer->brief.id};
    walkers_set(&officer->chase->walkers, officer->row, (WalkersRow){.id = officer->brief.id});
    return (ControlsRow){.id = officer->brief.id, .brake = UINT8_MAX, .actions = ACTION_EXIT};
}

static ControlsRow steer(const Driving *driving, DriversRow *driver, uint32_t car, Task task) {
    ControlsRow controls = driver_steer(driving, driver, car);
    controls.actions |= task == TASK_LEAVE ? 0 : ACTION_SIREN;
    return controls;
}

// It reverses straight, and then pulls up to walk in again.
static ControlsRow back_out(Officer *officer) {
    officer_begin(officer, MOVE_PULL_UP);
    officer->mind.walks_in = true;
    officer->mind.backing_time = float_max(officer->mind.backing_time - officer->frame->step, 0);
    bool is_slow = body_speed(officer->bodies, officer->body) < BACKING_SPEED;
    return (ControlsRow){.id = officer->brief.id, .stick_y = is_slow ? -1 : 0, .actions = ACTION_SIREN};
}

static ControlsRow drive(Officer *officer) {
    if (officer->mind.backing_time > 0) {
        return back_out(officer);
    }
    Driving *driving = &officer->chase->driving;
    if (driver_is_due(driving, &officer->driver)) {
        trail_watch(officer);
        DriveOrder order = choose_order(officer);
        driver_think(driving, &officer->driver, officer->car, &order);
    }
    if (officer->mind.move == MOVE_PULL_UP && officer->mind.halt_time > 0 && getting_out_is_safe(officer)) {
        return walking_in_backs_out_first(officer) ? back_out(officer) : get_out(officer);
    }
    return steer(driving, &officer->driver, officer->car, officer->brief.task);
}

// A passenger gets out once the driver has, and to take the wheel from one who is dead. An officer who has
// hauled a player out (U10) leaves that car at once.
static ControlsRow ride(Officer *officer) {
    bool has_no_driver = officer->car == NO_ROW || !id_is_officer(officer->bodies->link[officer->car]);
    bool takes_over =
        (officer->brief.flags & BRIEF_DRIVER) || officer->bodies->link[officer->body] != officer->brief.car;
    if (officer->mind.halt_time > 0 &&
        (takes_over || (has_no_driver && getting_out_follows_driver(officer)))) {
        return get_out(officer);
    }
    return (ControlsRow){.id = officer->brief.id};
}

// R1: an officer at a roadblock stands its ground, and fires if its profile does and it has a line.
static ControlsRow stand_guard(Officer *officer) {
    bool fires = !body_is_aboard(officer->bodies, officer->body) && shooting_line_is_clear(officer, false);
    return (ControlsRow){.id = officer->brief.id,
                         .target = fires ? officer->brief.target : NO_ID,
                         .brake = UINT8_MAX,
                         .actions = fires ? ACTION_SHOOT : 0};
}

static bool is_at_the_wheel(const Officer *officer) {
    return officer->car != NO_ROW && officer->bodies->link[officer->car] == officer->brief.id;
}

static ControlsRow take_turn(Officer *officer) {
    run_clocks(officer);
    if (officer->brief.task == TASK_PARK) {
        return stand_guard(officer);
    }
    if (is_at_the_wheel(officer)) {
        officer->chase->turns[officer->row].drove = true;
        return drive(officer);
    }
    return body_is_aboard(officer->bodies, officer->body) ? ride(officer) : on_foot_act(officer);
}

// Most turns are those of a driver between two thoughts, who needs neither its brief nor its mind.
static bool only_steers(const Chase *chase, const Frame *frame, uint32_t row, uint32_t car) {
    Id id = chase->chasers.id[row];
    return car != NO_ROW && frame->bodies.link[car] == id && chase->chasers.move[row] != MOVE_PULL_UP &&
           frame->briefs.task[chase->turns[row].brief] != TASK_PARK &&
           !driver_is_due(&chase->driving, &(DriversRow){.id = id, .flags = chase->drivers.flags[row]});
}

static ControlsRow steer_on(Chase *chase, const Frame *frame, uint32_t row, uint32_t car) {
    DriversRow driver = drivers_get(&chase->drivers, row);
    bool changes = driver_is_manoeuvring(&driver);
    ControlsRow controls = steer(&chase->driving, &driver, car, frame->briefs.task[chase->turns[row].brief]);
    if (changes) {
        drivers_set(&chase->drivers, row, driver);
    }
    chase->chasers.idle_ticks[row]++;
    chase->turns[row].drove = true;
    return controls;
}

static void fetch_turn(DriverFetch *fetch, const Chase *chase, const Frame *frame, uint32_t row) {
    const Turn *turn = &chase->turns[row];
    if (row % ROWS_A_LINE == 0) {
        table_fetch_row(&chase->chasers.table, row);
        table_fetch_row(&chase->drivers.table, row + ROWS_A_LINE);
    }
    if (row % (ROWS_A_LINE / 2) == 0) { // the briefs have the passengers too
        table_fetch_row(&frame->briefs.table, turn->brief + ROWS_A_LINE);
    }
    const Briefs *briefs = &frame->briefs;
    if (driver_fetch(fetch, &chase->driving, &chase->drivers, row, turn->body) &&
        (briefs->flags[turn->brief] & BRIEF_RADIO)) {
        Vec2 target = vec(briefs->target_x[turn->brief], briefs->target_y[turn->brief]);
        city_fetch_line(frame->city, target,
                        vec_add(target, vec(briefs->target_vx[turn->brief], briefs->target_vy[turn->brief])));
    }
}

static void take_turns(Chase *chase, const Frame *frame, Rows rows, Controls *controls) {
    bool is_crowd = chase->chasers.count >= DRIVERS_WORTH_FETCHING;
    uint32_t next_car = NO_ROW;
    DriverFetch fetch = {0};
    for (uint32_t row = rows.first; row < rows.end; row++) {
        if (is_crowd && row + FETCH_AHEAD < rows.end) {
            fetch_turn(&fetch, chase, frame, row + FETCH_AHEAD);
        }
        uint32_t car = table_find_next(&frame->bodies.table, frame->bodies.id,
                                       frame->briefs.car[chase->turns[row].brief], &next_car);
        if (is_crowd && only_steers(chase, frame, row, car)) {
            controls_set(controls, chase->turns[row].control, steer_on(chase, frame, row, car));
            continue;
        }
        Officer officer = officer_of(chase, frame, row, car);
        controls_set(controls, chase->turns[row].control, take_turn(&officer));
        chasers_set(&chase->chasers, row, officer.mind);
        drivers_set(&chase->drivers, row, officer.driver);
    }
}

// An officer reads the rows of no one but its crew, so a crew stays on one thread.
static uint32_t start_of_share(const Chase *chase, const Briefs *briefs, uint32_t share, uint32_t shares) {
    uint32_t count = chase->chasers.count, row = (uint32_t)((uint64_t)count * share / shares);
    while (row > 0 && row < count &&
           briefs->car[chase->turns[row].brief] == briefs->car[chase->turns[row - 1].brief]) {
        row++;
    }
    return row;
}

static void take_turns_side_by_side(Chase *chase, const Frame *frame, Controls *controls) {
    uint32_t threads = chase->chasers.count / OFFICERS_A_THREAD;
    threads = threads < frame->threads ? threads : frame->threads;
    threads = threads < MOST_CHASE_THREADS ? threads : MOST_CHASE_THREADS;
    if (threads < 2 || !driving_prepare_for_threads(&chase->driving)) {
        take_turns(chase, frame, (Rows){0, chase->chasers.count}, controls);
        return;
    }
    for (uint32_t thread = 1; thread < threads; thread++) {
        if (!chase->thread_routers[thread]) {
            chase->thread_routers[thread] = router_open(frame->city, FIELDS_FOR_DRIVERS);
        }
    }
#pragma omp parallel for num_threads(threads) schedule(static, 1)
    for (uint32_t thread = 0; thread < threads; thread++) {
        // The copy has the same tables, none of which grows meanwhile.
        Chase own = *chase;
        if (thread > 0) {
            own.driving.router = chase->thread_routers[thread];
        }
        uint32_t shares = threads * SHARES_A_THREAD;
        for (uint32_t share = thread; share < shares; share += threads) {
            take_turns(&own, frame,
                       (Rows){start_of_share(chase, &frame->briefs, share, shares),
                              start_of_share(chase, &frame->briefs, share + 1, shares)},
                       controls);
        }
    }
}

// Such a passenger has no turn, and so no rows: it forgets all.
static bool is_only_riding(const Frame *frame, uint32_t brief, uint32_t body) {
    return !(frame->briefs.flags[brief] & BRIEF_DRIVER) &&
           frame->bodies.link[body] == frame->briefs.car[brief] &&
           body_speed(&frame->bodies, body) >= HALTED_SPEED;
}

// Lists the turns, with room in the controls for each. Returns how many.
static uint32_t list_turns(Chase *chase, const Frame *frame, Controls *controls) {
    const Briefs *briefs = &frame->briefs;
    const Bodies *bodies = &frame->bodies;
    chase->turns = memory_reserve(chase->turns, &chase->turn_capacity, briefs->count, sizeof(Turn));
    uint32_t count = 0, control = controls->count, body = chase->officers.first;
    for (uint32_t brief = 0; brief < briefs->count; brief++) {
        while (body < bodies->count && bodies->id[body] < briefs->id[brief]) {
            body++;
        }
        bool is_up =
            body < bodies->count && bodies->id[body] == briefs->id[brief] && !body_is_down(bodies, body);
        if (is_up && !is_only_riding(frame, brief, body) && briefs->task[brief] != TASK_PATROL &&
            (briefs->task[brief] != TASK_PARK || briefs->target[brief] != NO_ID)) {
            chase->turns[count++] = (Turn){brief, body, control++, false};
        }
    }
    table_resize(&controls->table, control);
    return count;
}

void chaser_tick(Chase *chase, const Frame *frame, Controls *controls) {
    driving_begin(&chase->driving, frame, chase->chasers.count);
    chase->players = bodies_people_of(&frame->bodies, ROLE_PLAYERS);
    chase->officers = bodies_people_of(&frame->bodies, ROLE_POLICE);
    enrol(chase, &frame->briefs, list_turns(chase, frame, controls));
    take_turns_side_by_side(chase, frame, controls);
    routes_renew(chase, frame);
}
