// The checker finds nothing in a scene that the stock services play, and finds each breach that is planted in
// it.
#include "common/memory.h"
#include "orchestrator/analysis/checker/checker.h"
#include "tests/support/scene.h"

#include <criterion/criterion.h>
#include <stdlib.h>

TestSuite(planted, .timeout = 300);

enum { TICK_RATE = 30, TICKS = 70 * TICK_RATE };

// Each player has a stretch of the road, and some rules, to themselves.
#define SCENE                                                                                                \
    "map:\n"                                                                                                 \
    "  roads: [{points: [[-9000, 0], [9000, 0]]}]\n"                                                         \
    "  buildings: [[[-20, 20], [20, 20], [20, 60], [-20, 60]]]\n"                                            \
    "  garages: [{at: [-4000, -2], radius: 8}]\n"                                                            \
    "  spawns: [[-8500, 8], [8500, 8]]\n"                                                                    \
    "police: {strip_speed: 8, strip_interval: 15, search_time: 10, resist_time: 0, hearing_reach: 0, "       \
    "response_time: 0, "                                                                                     \
    "strip_memory: 0, death_fine: 0, blame_time: 0}\n"                                                       \
    "posts: [{at: [-7000, -6]}, {at: [3000, -6]}, {at: [-3900, -6], heading: 180}, {at: [7000, -6]}]\n"      \
    "players:\n"                                                                                             \
    "- {at: [-6996, -9], script: [{time: 1, do: heat, amount: 10}]}\n"                                       \
    "- {at: [0, 0], script: [{time: 1, do: heat, amount: 700}, {time: 5, do: teleport, to: [0, 140]}]}\n"    \
    "- {at: [2800, -2], car: true, speed: 26, script: [{time: 0, do: go, to: [[3300, -2]], speed: 26}]}\n"   \
    "- {at: [-4050, -2], car: true, script: [{time: 0, do: go, to: [[-4000, -2]], speed: 15}, {time: 1, "    \
    "do: heat, amount: 60}]}\n"                                                                              \
    "- {at: [-2000, 9], script: [{time: 1, do: punch}, {time: 12, do: punch}, {time: 13, do: shoot}]}\n"     \
    "- {at: [-1999, 9]}\n"                                                                                   \
    "- {at: [-5600, -2], car: true, speed: 10, script: [{time: 0, do: go, to: [[-5570, -2]], speed: 10}]}\n" \
    "- {at: [-5580, -2], car: true}\n"                                                                       \
    "- {at: [5000, -2], car: true, speed: 20, script: [{time: 0, do: go, to: [[6000, -2]], speed: 20}, "     \
    "{time: 1, do: heat, amount: 875}]}\n"                                                                   \
    "- {at: [7030, -2], script: [{time: 1, do: heat, amount: 600}]}\n"                                       \
    "- {at: [-8000, 400], join: 2.2, script: [{time: 2.4, do: heat, amount: 60}, {time: 3.5, do: leave}]}\n"

// Changes a copy of a tick's frame before the checker gets it.
typedef void Tamper(Frame *frame);

// Either the checker is told of another rule than the police followed, or the record is tampered with.
typedef struct {
    Rule rule;
    const char *setting;
    double value;
    Tamper *tamper;
} Plant;

static uint32_t find(const Events *events, EventType type) {
    for (uint32_t row = 0; row < events->count; row++) {
        if (events->type[row] == type) {
            return row;
        }
    }
    return NO_ROW;
}

// Defines a Tamper that does `change` to the `row` of the first event of the type in `events`.
#define ON_EVENT(name, table_name, type, change) \
    static void name(Frame *frame) {             \
        Events *events = &frame->table_name;     \
        uint32_t row = find(events, type);       \
        if (row != NO_ROW) {                     \
            change;                              \
        }                                        \
    }

// Defines a Tamper that does `change` to each `row` of `rows`.
#define ON_ROWS(name, member, change)                      \
    static void name(Frame *frame) {                       \
        __typeof__(frame->member) *rows = &frame->member;  \
        for (uint32_t row = 0; row < rows->count; row++) { \
            change;                                        \
        }                                                  \
    }

#define DROP table_remove(&events->table, row)

ON_EVENT(crime_without_punch, sim_events, EVENT_PUNCH, DROP)
ON_EVENT(crime_goes_uncharged, police_events, EVENT_CRIME, DROP)
ON_EVENT(victim_closed_faster, sim_events, EVENT_COLLISION, events->a[row] = events->b[row])
ON_EVENT(respray_fails, police_events, EVENT_RESPRAY, events->a[row] = 0)
ON_EVENT(respray_goes_unnoted, police_events, EVENT_RESPRAY, DROP)
ON_EVENT(crew_of_three, police_events, EVENT_DISPATCH, events->c[row] = 3)
ON_EVENT(car_off_the_road, police_events, EVENT_DISPATCH, events->y[row] = 9)
ON_EVENT(car_too_far, police_events, EVENT_DISPATCH, events->x[row] += 700)
ON_EVENT(car_heads_elsewhere, police_events, EVENT_DISPATCH, events->a[row] += 50)
ON_EVENT(car_never_comes, police_events, EVENT_DISPATCH, DROP)
ON_EVENT(oldest_released_first, police_events, EVENT_RELEASE,
         events->actor[row] = events->player[row] == 1 ? frame->units.id[4] : events->actor[row])
ON_EVENT(shot_is_free, sim_events, EVENT_SHOT, DROP)
ON_EVENT(shot_at_a_bystander, sim_events, EVENT_SHOT, events->player[row] = 7)
ON_EVENT(strip_askew, sim_events, EVENT_STRIP_LAID, events->a[row] += 20)
ON_EVENT(strip_stays, sim_events, EVENT_STRIP_REMOVED, DROP)
ON_EVENT(downed_by_no_one, sim_events, EVENT_DOWN, events->actor[row] = NO_ID)
ON_EVENT(arrest_unreported, sim_events, EVENT_ARREST, DROP)
ON_EVENT(arrest_twice, sim_events, EVENT_ARREST, events_add(events, events_get(events, row)))
ON_EVENT(farther_spawn, sim_events, EVENT_ARREST, events->a[row] = -events->a[row])
ON_ROWS(radio_is_wrong, suspects, rows->known_x[row] += 5)
ON_ROWS(belief_drifts, suspects, rows->known_y[row] += rows->seen[row] ? 0 : (float)rows->unseen_ticks[row])
ON_ROWS(all_shoot, units,
        rows->profile[row] = rows->player[row] == NO_PLAYER ? rows->profile[row] : PROFILE_SHOOT)
ON_ROWS(released_are_recalled, units,
        rows->player[row] = rows->profile[row] == PROFILE_LEAVE ? 1 : rows->player[row])
ON_ROWS(no_tune, bodies, rows->flags[row] &= ~BODY_TUNED)
ON_ROWS(wrecks_stay_on_duty, bodies, rows->flags[row] |= rows->kind[row] == BODY_POLICE_CAR ? BODY_DOWN : 0)
ON_ROWS(dead_witnesses, bodies, rows->flags[row] |= rows->kind[row] == BODY_OFFICER ? BODY_DOWN : 0)
ON_ROWS(tyres_hold, bodies, rows->flags[row] &= ~BODY_PUNCTURED)
ON_ROWS(inside_the_house, bodies, rows->y[row] = rows->y[row] == 140 ? 40 : rows->y[row])
ON_ROWS(fine_unpaid, pockets, rows->money[row] = 1000)

static const Plant PLANTS[] = {
    {RULE_H1, "heat_max", 800, NULL},
    {RULE_H1, "crime_repeat", 12, NULL},
    {RULE_H1, .tamper = crime_without_punch},
    {RULE_H1, .tamper = crime_goes_uncharged},
    {RULE_H2, "crimes.punch", 6, NULL},
    {RULE_H3, "three_stars", 500, NULL},
    {RULE_H3, "sight_reach", 4, NULL},
    {RULE_H4, "crash_speed", 30, NULL},
    {RULE_H4, .tamper = victim_closed_faster},
    {RULE_H4, .tamper = crime_goes_uncharged},
    {RULE_H5, "speeding_margin", 14, NULL},
    {RULE_H5, "sight_reach", 100, NULL},
    {RULE_H5, .tamper = dead_witnesses},
    {RULE_H6, "sight_reach", 120, NULL},
    {RULE_H6, .tamper = respray_fails},
    {RULE_H6, .tamper = respray_goes_unnoted},
    {RULE_H7, "heat_decay", 1.1, NULL},
    {RULE_S1, "sight_reach", 75, NULL},
    {RULE_S1, "sight_reach", 85, NULL},
    {RULE_S1, "sight_cone", 360, NULL},
    {RULE_S1, .tamper = dead_witnesses},
    {RULE_S2, .tamper = radio_is_wrong},
    {RULE_S3, "cool_delay", 10.2, NULL},
    {RULE_S3, "cool_rate", 21, NULL},
    {RULE_S3, "lose_three", 44.9, NULL},
    {RULE_S3, "lose_three", 45.1, NULL},
    {RULE_S4, .tamper = belief_drifts},
    {RULE_U1, "units_three", 3, NULL},
    {RULE_U1, .tamper = crew_of_three},
    {RULE_U2, "dispatch_delay", 2.1, NULL},
    {RULE_U2, "dispatch_interval", 5.1, NULL},
    {RULE_U2, "spawn_min", 245, NULL},
    {RULE_U2, .tamper = car_too_far},
    {RULE_U2, "player_sight", 260, NULL},
    {RULE_U2, .tamper = car_off_the_road},
    {RULE_U2, .tamper = car_heads_elsewhere},
    {RULE_U2, .tamper = car_never_comes},
    {RULE_U3, .tamper = all_shoot},
    {RULE_U3, .tamper = shot_at_a_bystander},
    {RULE_U4, .tamper = no_tune},
    {RULE_U4, .tamper = shot_is_free},
    {RULE_U5, "search_time", 9, NULL},
    {RULE_U6, "leave_distance", 9000, NULL},
    {RULE_U6, "leave_distance", 50, NULL},
    {RULE_U6, .tamper = released_are_recalled},
    {RULE_U6, .tamper = oldest_released_first},
    {RULE_U7, .tamper = wrecks_stay_on_duty},
    {RULE_U8, "recruit_patrols", 0, NULL},
    {RULE_U8, .tamper = dead_witnesses},
    {RULE_N1, "strip_speed", 25, NULL},
    {RULE_N1, "strip_nearest", 120, NULL},
    {RULE_N1, "strip_farthest", 70, NULL},
    {RULE_N1, .tamper = strip_askew},
    {RULE_N2, .tamper = strip_stays},
    {RULE_N3, .tamper = tyres_hold},
    {RULE_A1, "arrest_time", 3.1, NULL},
    {RULE_A1, "arrest_time", 2.7, NULL},
    {RULE_A1, "arrest_reach", 2, NULL},
    {RULE_A2, .tamper = downed_by_no_one},
    {RULE_A3, "fine_one", 99, NULL},
    {RULE_A3, .tamper = farther_spawn},
    {RULE_A3, .tamper = fine_unpaid},
    {RULE_A4, .tamper = arrest_twice},
    {RULE_A4, .tamper = arrest_unreported},
    {RULE_WALLS, .tamper = inside_the_house},
};

// A second scene, for the rules that the first has turned off.
#define CONTACT_SCENE                                                                                      \
    "map:\n"                                                                                               \
    "  roads: [{points: [[-9000, 0], [9000, 0]]}]\n"                                                       \
    "  buildings: [[[3010, 10], [3020, 10], [3020, 60], [3010, 60]]]\n"                                    \
    "  spawns: [[-8500, 8]]\n"                                                                             \
    "police: {blame_time: 5, resist_time: 20, hearing_reach: 60, response_time: 25, haul_time: 2, "        \
    "strip_memory: 10, death_fine: 1, arrest_time: 60, recruit_patrols: false}\n"                          \
    "posts: [{at: [-7000, -6]}, {at: [3000, 30]}]\n"                                                       \
    "players:\n"                                                                                           \
    "- {at: [-6990, -9], script: [{time: 1, do: heat, amount: 60}]}\n"                                     \
    "- {at: [3040, 30], script: [{time: 1, do: heat, amount: 60}, {time: 2.5, do: shoot}]}\n"              \
    "- {at: [-4000, 300], car: true, speed: 20, script: [{time: 0.5, do: exit}]}\n"                        \
    "- {at: [-3970, 300], script: [{time: 0.2, do: heat, amount: 60}]}\n"                                  \
    "- {at: [-2000, -2], car: true, speed: 22, script: [{time: 0, do: go, to: [-1974, -2], speed: 22}]}\n" \
    "- {at: [-1986, -2], car: true}\n"                                                                     \
    "- {at: [-1981, -2]}\n"                                                                                \
    "- {at: [5000, -2], car: true, speed: 20, script: [{time: 0, do: go, to: [[6000, -2]], speed: 20}, "   \
    "{time: 1, do: heat, amount: 875}]}\n"                                                                 \
    "- {at: [0, -2], car: true, speed: 10, script: [{time: 0, do: heat, amount: 60}]}\n"                   \
    "- {at: [1000, 9], script: [{time: 1, do: heat, amount: 60}, {time: 2, do: teleport, to: [1000, "      \
    "210]}]}\n"                                                                                            \
    "- {at: [7500, -2], car: true, script: [{time: 0.4, do: heat, amount: 875}, {do: go, to: [8000, -2], " \
    "speed: 20}]}\n"

ON_EVENT(heard_without_a_shot, sim_events, EVENT_SHOT, DROP)
ON_EVENT(shot_goes_unheard, police_events, EVENT_HEARD, DROP)
ON_EVENT(arrival_from_afar, police_events, EVENT_ARRIVED, events->y[row] += 500)
ON_EVENT(strip_in_view, sim_events, EVENT_STRIP_LAID, events->x[row] -= 100)
ON_EVENT(
    bail_out_goes_uncharged, police_events, EVENT_CRIME, if (events->player[row] == 2) { DROP; })
ON_EVENT(occupant_is_charged, police_events, EVENT_CRIME,
         events->player[row] += events->player[row] == 4 && events->kind[row] == CRIME_RUN_OVER)
ON_EVENT(hauled_while_moving, sim_events, EVENT_SCRIPTED_HEAT,
         events_add(events,
                    (EventsRow){
                        .type = EVENT_ENTERED, .player = 7, .actor = person_id(ROLE_POLICE, 2, 0), .b = 1}))
// The car that runs over a wanted player was not left rolling, but pushed by the police.
ON_EVENT(
    pushed_car_makes_no_arrest, sim_events, EVENT_EXITED, if (events->player[row] == 2) {
        events_set(events, row,
                   (EventsRow){.type = EVENT_COLLISION,
                               .player = NO_PLAYER,
                               .actor = frame->units.car[0],
                               .target = events->target[row],
                               .a = 20});
    })
ON_ROWS(strip_too_short, strips, rows->half_length[row] = 2)
ON_ROWS(clocks_do_not_wait, suspects, rows->unseen_ticks[row] = frame->tick)

static const Plant CONTACT_PLANTS[] = {
    {RULE_H4, "blame_time", 0, NULL},          {RULE_H4, .tamper = bail_out_goes_uncharged},
    {RULE_H4, .tamper = occupant_is_charged},  {RULE_H8, "resist_time", 19.8, NULL},
    {RULE_H8, "resist_time", 20.2, NULL},      {RULE_H8, "two_stars", 170, NULL},
    {RULE_H9, "hearing_reach", 30, NULL},      {RULE_H9, .tamper = heard_without_a_shot},
    {RULE_H9, .tamper = shot_goes_unheard},    {RULE_S5, "response_time", 3, NULL},
    {RULE_S5, .tamper = clocks_do_not_wait},   {RULE_S5, .tamper = arrival_from_afar},
    {RULE_U10, .tamper = hauled_while_moving}, {RULE_N1, .tamper = strip_in_view},
    {RULE_N1, .tamper = strip_too_short},      {RULE_A5, "death_fine", 0.5, NULL},
    {RULE_N1, "strip_memory", 1, NULL},        {RULE_A2, .tamper = pushed_car_makes_no_arrest},
};

// A third, for what lies further up a ladder. Player 0 drives at a roadblock, 1 stands in a garage, and 2
// slips away until their stars go.
#define LADDER_SCENE                                                                                         \
    "map: {roads: [{points: [[-9000, 0], [9000, 0]]}], garages: [{at: [-4000, 50], radius: 8}]}\n"           \
    "police: {resist_time: 0, hearing_reach: 0, response_time: 0, death_fine: 0, blame_time: 0, "            \
    "strip_memory: 10, "                                                                                     \
    "heat_max: 875, roadblock_time: 5, roadblock_interval: 6, helicopter_delay: 5, helicopter_speed: 36, "   \
    "helicopter_turn_rate: 45, "                                                                             \
    "ladder: [{heat: 50, units: 0, roadblocks: 1, helicopters: 1}]}\n"                                       \
    "players:\n"                                                                                             \
    "- {at: [0, -2], car: true, speed: 15, script: [{time: 0, do: go, to: [[2000, -2]], speed: 15}, {time: " \
    "1, do: heat, amount: 60}]}\n"                                                                           \
    "- {at: [-4000, 50], script: [{time: 1, do: heat, amount: 60}]}\n"                                       \
    "- {at: [-7000, 50], script: [{time: 1, do: heat, amount: 60}, {time: 20, do: teleport, to: [-7000, "    \
    "900]}]}\n"

// To where player 2 is.
static void steer_by_the_truth(Frame *frame) {
    uint32_t body = body_row(&frame->bodies, person_id(ROLE_PLAYERS, 2, 0));
    for (uint32_t row = 0; body != NO_ROW && row < frame->air_units.count; row++) {
        if (frame->air_units.player[row] == 2) {
            frame->air_units.goal_x[row] = frame->bodies.x[body] + (frame->tick % 2 ? 0.06F : -0.06F);
            frame->air_units.goal_y[row] = frame->bodies.y[body];
        }
    }
}

ON_EVENT(roadblock_askew, police_events, EVENT_ROADBLOCK, events->a[row] += 20)
ON_EVENT(roadblock_in_view, police_events, EVENT_ROADBLOCK, events->x[row] -= 100)
ON_EVENT(helicopter_in_view, police_events, EVENT_HELICOPTER, events->x[row] = events->y[row] = 100)
ON_ROWS(cars_off_the_line, roadblock_cars, rows->x[row] -= 2)
ON_ROWS(officers_in_front, bodies, rows->x[row] -= rows->kind[row] == BODY_OFFICER ? 7 : 0)
ON_ROWS(roadblock_joins_the_chase, units, rows->task[row] = TASK_PURSUE)
ON_ROWS(a_roadblock_for_each_car, roadblock_cars, rows->roadblock[row] = rows->id[row])
ON_ROWS(all_after_one, air_units, rows->player[row] = 0)
ON_ROWS(sees_into_the_garage, suspects,
        rows->seen[row] |= id_player(rows->id[row]) == 1 && frame->air_units.count > 0)

static void helicopters_vanish(Frame *frame) {
    frame->air_units.count = frame->tick > 18 * TICK_RATE ? 0 : frame->air_units.count;
}

// Player 0 has it in sight by then.
static void roadblock_vanishes(Frame *frame) {
    if (frame->tick > 4 * TICK_RATE) {
        frame->roadblock_cars.count = 0;
        frame->bodies.count = bodies_people_of(&frame->bodies, ROLE_PLAYERS).end;
    }
}

static const Plant LADDER_PLANTS[] = {
    {RULE_R1, "ladder.0.roadblocks", 0, NULL},
    {RULE_R1, "roadblock_time", 4, NULL},
    {RULE_R1, "roadblock_interval", 30, NULL},
    {RULE_R1, "strip_speed", 25, NULL},
    {RULE_R1, .tamper = roadblock_askew},
    {RULE_R1, .tamper = roadblock_in_view},
    {RULE_R1, .tamper = cars_off_the_line},
    {RULE_R1, .tamper = officers_in_front},
    {RULE_R1, .tamper = roadblock_joins_the_chase},
    {RULE_R1, .tamper = a_roadblock_for_each_car},
    {RULE_R1, .tamper = roadblock_vanishes},
    {RULE_R2, "ladder.0.helicopters", 0, NULL},
    {RULE_R2, "helicopter_speed", 35, NULL},
    {RULE_R2, "helicopter_turn_rate", 35, NULL},
    {RULE_R2, "helicopter_delay", 3, NULL},
    {RULE_R2, .tamper = helicopter_in_view},
    {RULE_R2, .tamper = all_after_one},
    {RULE_R2, .tamper = helicopters_vanish},
    {RULE_S1, "helicopter_reach", 50, NULL},
    {RULE_S1, "helicopter_reach", 70, NULL},
    {RULE_S1, .tamper = sees_into_the_garage},
    {RULE_S4, .tamper = steer_by_the_truth},
};

typedef enum { FIRST, CONTACT, LADDER, SCENES } Which;

static void declare(Settings *settings, const char *setting, double value) {
    char *name = memory_format("police.%s", setting);
    if (!settings_find(settings, name)) {
        settings_add(settings, &(SettingSpec){name, "", "", .default_value = value});
    }
    free(name);
}

static Checker *open_for(const Plant *plant, const City *city, Which which) {
    static const Plant ON[] = {{0, "blame_time", 5, NULL},     {0, "resist_time", 20, NULL},
                               {0, "hearing_reach", 60, NULL}, {0, "response_time", 25, NULL},
                               {0, "haul_time", 2, NULL},      {0, "strip_memory", 10, NULL},
                               {0, "death_fine", 1, NULL},     {0, "arrest_time", 60, NULL}};
    static const Plant RUNG[] = {{0, "max_stars", 1, NULL},           {0, "units_one", 0, NULL},
                                 {0, "ladder.0.roadblocks", 1, NULL}, {0, "ladder.0.helicopters", 1, NULL},
                                 {0, "strip_memory", 10, NULL},       {0, "roadblock_time", 5, NULL},
                                 {0, "roadblock_interval", 6, NULL},  {0, "helicopter_delay", 5, NULL},
                                 {0, "helicopter_speed", 36, NULL},   {0, "helicopter_turn_rate", 45, NULL}};
    Settings settings = {0};
    if (plant->setting) {
        declare(&settings, plant->setting, plant->value);
    }
    for (size_t i = 0; which == CONTACT && i < COUNT_OF(ON); i++) {
        declare(&settings, ON[i].setting, ON[i].value);
    }
    for (size_t i = 0; which == LADDER && i < COUNT_OF(RUNG); i++) {
        declare(&settings, RUNG[i].setting, RUNG[i].value);
    }
    Checker *checker = checker_open(city, &settings, TICK_RATE, 0);
    settings_free(&settings);
    return checker;
}

static void give_tick(Checker *checker, const Frame *frame, Tamper *tamper, Frame *copy,
                      uint32_t frame_ticks) {
    if (tamper) {
        for (PublicTable table = 0; table < PUBLIC_COUNT; table++) {
            table_copy(frame_table(copy, table), frame_table(frame, table));
        }
        copy->tick = frame->tick;
        copy->present = frame->present;
        tamper(copy);
        frame = copy;
    }
    checker_take_events(checker, frame);
    if (frame->tick % frame_ticks == 0) {
        checker_take_frame(checker, frame);
    }
}

// Plays the scene once, with a checker for each plant that gets one frame in `frame_ticks`. The caller frees
// the findings.
static Findings *check_with(Which which, const Plant *plants, size_t count, uint32_t frame_ticks) {
    Scene *scene = scene_from("%s", (const char *[]){SCENE, CONTACT_SCENE, LADDER_SCENE}[which]);
    const Frame *frame = scene_frame(scene);
    Frame copy;
    frame_init(&copy, frame->city, frame->setup, 0);
    Checker *checkers[COUNT_OF(PLANTS)];
    Findings *findings = memory_zeroed(count, sizeof *findings);
    for (size_t i = 0; i < count; i++) {
        checkers[i] = open_for(&plants[i], frame->city, which);
    }
    for (uint32_t tick = 0; tick < TICKS; tick++) {
        scene_step(scene);
        for (size_t i = 0; i < count; i++) {
            give_tick(checkers[i], frame, plants[i].tamper, &copy, frame_ticks);
        }
    }
    for (size_t i = 0; i < count; i++) {
        checker_close(checkers[i], TICKS, &findings[i]);
    }
    for (PublicTable table = 0; table < PUBLIC_COUNT; table++) {
        table_free(frame_table(&copy, table));
    }
    scene_free(scene);
    return findings;
}

Test(planted, the_scene_itself_has_no_breach_however_few_its_frames) {
    const uint32_t gaps[] = {1, 3, 7, 30, 200, TICKS};
    for (size_t run = 0; run < SCENES * COUNT_OF(gaps); run++) {
        size_t i = run / SCENES;
        Findings *findings = check_with(run % SCENES, &(Plant){0}, 1, gaps[i]);
        cr_expect_eq(findings->breach_count, 0, "a frame in %u: %s at tick %u: %s", gaps[i],
                     rule_label(findings->kept[0].rule), findings->kept[0].tick, findings->kept[0].text);
        free(findings);
    }
}

static void drop_comings_and_goings(Frame *frame) {
    Events *events = &frame->sim_events;
    for (uint32_t row = events->count; row-- > 0;) {
        if (events->type[row] == EVENT_JOINED || events->type[row] == EVENT_LEFT) {
            DROP;
        }
    }
}

Test(planted, a_sim_that_leaves_out_joined_and_left_puts_no_blame_on_the_police) {
    const Plant plants[] = {{.tamper = drop_comings_and_goings},
                            {RULE_U2, "player_sight", 260, drop_comings_and_goings}};
    Findings *findings = check_with(FIRST, plants, COUNT_OF(plants), 30);
    cr_expect_eq(findings[0].breach_count, 0, "%s at tick %u: %s", rule_label(findings->kept[0].rule),
                 findings->kept[0].tick, findings->kept[0].text);
    cr_expect_gt(findings[1].broken[RULE_U2], 0, "what the police do wrong is still found");
    free(findings);
}

// The police charge a wreck in the tick of a ram, in which the player's bullet hit `shot`.
static uint64_t breaches_of_h4_for_a_wreck(Id wrecked, Id shot) {
    Id player = person_id(ROLE_PLAYERS, 0, 0);
    Checker *checker = open_for(&(Plant){0}, NULL, FIRST);
    checker_take_event(checker, 1, &(EventsRow){.type = EVENT_SHOT, .actor = player, .target = shot});
    checker_take_event(checker, 1, &(EventsRow){.type = EVENT_WRECKED, .actor = player, .target = wrecked});
    checker_take_event(checker, 2, &(EventsRow){.type = EVENT_RAM});
    checker_take_event(
        checker, 2, &(EventsRow){.type = EVENT_CRIME, .kind = CRIME_WRECK_CAR, .target = wrecked, .a = 70});
    Findings findings;
    checker_close(checker, 3, &findings);
    return findings.broken[RULE_H4];
}

Test(planted, a_shot_does_not_make_a_ram_the_players_doing) {
    Id rammer = car_id(ROLE_POLICE, 1, 0);
    cr_expect_eq(breaches_of_h4_for_a_wreck(rammer, NO_ID), 1);
    cr_expect_eq(breaches_of_h4_for_a_wreck(rammer, rammer), 0);
}

static void expect_found(Which which, const Plant *plants, size_t count, bool *has_plant) {
    Findings *findings = check_with(which, plants, count, 3);
    for (size_t i = 0; i < count; i++) {
        cr_expect_gt(findings[i].broken[plants[i].rule], 0, "plant %zu, of %s (%s)", i,
                     rule_label(plants[i].rule), plants[i].setting ? plants[i].setting : "tampered");
        has_plant[plants[i].rule] = true;
    }
    free(findings);
}

Test(planted, each_plant_is_found_under_its_rule_and_each_rule_has_one) {
    bool has_plant[RULE_COUNT] = {0};
    expect_found(FIRST, PLANTS, COUNT_OF(PLANTS), has_plant);
    expect_found(CONTACT, CONTACT_PLANTS, COUNT_OF(CONTACT_PLANTS), has_plant);
    expect_found(LADDER, LADDER_PLANTS, COUNT_OF(LADDER_PLANTS), has_plant);
    for (Rule rule = 0; rule < RULE_COUNT; rule++) {
        cr_expect(has_plant[rule], "%s", rule_label(rule));
    }
}
