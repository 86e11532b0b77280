// The rules that take all four services: drawn scenes, with real cars, drivers and scripts.
#include "common/memory.h"
#include "orchestrator/cluster/cluster.h"
#include "tests/support/scene.h"

#include <criterion/criterion.h>
#include <stdio.h>
#include <stdlib.h>

#define ROAD "map:\n  roads: [{points: [[-3000, 0], [3000, 0]]}]\n  spawns: [[-2500, 8]]\n"
// The stars stay as they are, and the player in their car.
#define STEADY "resist_time: 0, haul_time: 0, cool_rate: 0, lose_one: 999, lose_two: 999, lose_three: 999"
#define NO_UNITS "units_one: 0, units_two: 0, units_three: 0"
#define NO_STRIPS "strip_speed: 999"
#define HEAT(amount) "{time: 0.5, do: heat, amount: " #amount "}"

// Criterion runs each test in a process of its own.
static Scene *scene;

static void end_scene(void) {
    if (scene) {
        scene_free(scene);
        scene = NULL;
    }
}

TestSuite(played, .timeout = 300, .fini = end_scene);

#define PLAY(...) (end_scene(), scene = scene_from(__VA_ARGS__))

static SceneEvent next(EventType type, double seconds) {
    cr_assert(scene_run_until(scene, type, seconds), "no %s by %g s", event_spec(type)->name,
              scene_time(scene));
    return scene_event(scene, type, -1);
}

static size_t count(EventType type) {
    return scene_count(scene, type);
}

static BodiesRow body(Id id) {
    const Bodies *bodies = &scene_frame(scene)->bodies;
    uint32_t row = body_row(bodies, id);
    if (row == NO_ROW) {
        cr_assert_fail("there is no body %u", id);
    }
    return bodies_get(bodies, row);
}

static BodiesRow first_officer(void) {
    return body(scene_frame(scene)->briefs.id[0]);
}

static Vec2 place(BodiesRow row) {
    return vec(row.x, row.y);
}

static float speed(BodiesRow row) {
    return vec_length(vec(row.vx, row.vy));
}

static PocketsRow pockets_of(Id id) {
    const Pockets *pockets = &scene_frame(scene)->pockets;
    return pockets_get(pockets, table_find(&pockets->table, id));
}

// Whatever the police call them.
static size_t hard_hits(void) {
    size_t hits = 0;
    for (size_t nth = 0; nth < count(EVENT_COLLISION); nth++) {
        EventsRow collision = scene_event(scene, EVENT_COLLISION, (int)nth).row;
        hits += collision.player != NO_PLAYER && collision.a + collision.b > 3;
    }
    return hits;
}

static CrimeKind crime(int nth) {
    return scene_event(scene, EVENT_CRIME, nth).row.kind;
}

Test(played, h2_a_scripts_acts_are_crimes) {
    PLAY(ROAD "players:\n- {at: [0, 20], script: [{time: 1, do: punch}, {time: 2, do: shoot}, {time: 3, do: "
              "enter}]}\n"
              "- {at: [1, 20]}\n- {at: [-1, 17], heading: 180, car: true, script: [{time: 0.2, do: exit}]}");
    scene_run(scene, 6);
    cr_assert(count(EVENT_CRIME) == 3 && crime(0) == CRIME_PUNCH && crime(1) == CRIME_SHOOT &&
              crime(2) == CRIME_STEAL_CAR);
}

Test(played, h2_to_run_someone_down_and_kill_them_is_two_crimes) {
    PLAY(ROAD "players: [{at: [0, -2], car: true, speed: 22, script: [{time: 0, do: go, to: [[200, -2]], "
              "speed: 22}]}, {at: [50, -2]}]");
    scene_run(scene, 4);
    cr_assert(count(EVENT_CRIME) == 2 && crime(0) == CRIME_RUN_OVER && crime(1) == CRIME_KILL);
    cr_assert(count(EVENT_ARREST) == 0 && scene_player(scene, 1).x == -2500);
}

Test(played, h4_only_the_driver_who_runs_into_the_other_is_charged) {
    PLAY(ROAD "players: [{at: [0, -2], car: true, speed: 12, script: [{time: 0, do: go, to: [[200, -2]], "
              "speed: 12}]}, {at: [30, -2], car: true}]");
    scene_run(scene, 8);
    cr_assert(count(EVENT_CRIME) == 1 && crime(0) == CRIME_HIT_CAR && scene_suspect(scene, 1).heat == 0);
    PLAY(ROAD "posts: [{at: [30, -2]}]\nplayers: [{at: [0, -2], car: true, speed: 12, script: [{time: 0, do: "
              "go, to: [[200, -2]], speed: 12}]}]");
    scene_run(scene, 3);
    cr_assert(count(EVENT_CRIME) == 1 && crime(0) == CRIME_RAM_POLICE && scene_suspect(scene, 0).heat == 50);
}

Test(played, h4_a_player_who_is_rammed_again_and_again_gains_no_heat) {
    for (int pace = 0; pace <= 21; pace += 7) {
        PLAY(ROAD "police: {" STEADY "}\nplayers: [{at: [0, -2], car: true, script: [" HEAT(
                 200) ", {time: 1, do: go, to: [[%d, -2]], speed: %d}]}]",
             pace * 100, pace + 1);
        scene_run(scene, 60);
        cr_assert_gt(count(EVENT_RAM), 0, "at %d m/s", pace);
        for (size_t nth = 1; nth < count(EVENT_CRIME); nth++) {
            SceneEvent charge = scene_event(scene, EVENT_CRIME, (int)nth);
            cr_assert_gt(pace, 0, "a parked player has done nothing");
            for (size_t ram = 0; ram < count(EVENT_RAM); ram++) {
                double since = charge.time - scene_event(scene, EVENT_RAM, (int)ram).time;
                cr_assert(since < 0 || since > 1, "at %d m/s, only a collision of the player's own", pace);
            }
        }
    }
}

Test(played, h5_a_post_notices_a_speeder_who_comes_from_behind) {
    PLAY(ROAD "posts: [{at: [0, -6]}]\nplayers: [{at: [-200, -2], car: true, speed: 26, script: [{time: 0, "
              "do: go, to: [[900, -2]], speed: 26}]}]");
    EventsRow charge = next(EVENT_CRIME, 10).row;
    cr_assert(charge.kind == CRIME_SPEEDING && charge.x > -81 && charge.x < -78 && charge.b == 50);
}

static bool respray_clears(const char *posts) {
    PLAY(ROAD "  garages: [{at: [300, 20], radius: 8}]\nposts: %s\npolice: {" NO_UNITS "}\n"
              "players: [{at: [200, -2], car: true, script: [" HEAT(
                  200) ", {time: 0.5, do: go, to: [[250, -2], [300, 20]], speed: 20}]}]",
         posts);
    bool cleared = next(EVENT_RESPRAY, 20).row.a != 0;
    cr_assert_eq(scene_suspect(scene, 0).heat == 0, cleared);
    scene_run(scene, 10);
    cr_assert_eq(count(EVENT_RESPRAY), 1, "one respray a visit");
    return cleared;
}

Test(played, h6_a_garage_works_unless_an_officer_watches) {
    cr_assert(respray_clears("[]"));
    cr_assert(respray_clears("[{at: [340, -6], heading: 0}]"), "it has its back turned");
    cr_assert_not(respray_clears("[{at: [340, -6], heading: 180}]"));
}

static Scene *hide_at(const char *car, const char *spot) {
    return scene_from(
        "map:\n  roads: [{points: [[-900, 0], [0, 0], [900, 0]]}, {points: [[0, 0], [0, 900]]}]\n"
        "  buildings: [{outline: [[5, 5], [60, 5], [60, 60], [5, 60]], holes: [[[6, 6], [59, 6], [59, 59], "
        "[6, 59]]]}]\n"
        "police: {" STEADY
        "}\nplayers: [{at: [0, -2], car: %s, script: [" HEAT(200) ", {time: 8, do: teleport, to: %s}]}]",
        car, spot);
}

Test(played, s4_searchers_head_for_the_true_position) {
    const char *const cars[] = {"false", "true"};
    for (size_t i = 0; i < COUNT_OF(cars); i++) {
        end_scene();
        scene = hide_at(cars[i], "[9, 8]");
        Scene *other = hide_at(cars[i], "[-700, -500]");
        uint32_t differences = 0;
        for (int tick = 0; tick < 60 * 30; tick++) {
            scene_step(scene);
            scene_step(other);
            for (uint32_t row = 0; row < scene_frame(scene)->briefs.count; row++) {
                const Bodies *bodies = &scene_frame(other)->bodies;
                Id officer = scene_frame(scene)->briefs.id[row];
                differences +=
                    vec_distance(place(body(officer)), body_position(bodies, body_row(bodies, officer))) != 0;
            }
        }
        scene_free(other);
        cr_assert(count(EVENT_SEEN) == 0 && count(EVENT_SEARCH) >= 2);
        cr_assert_eq(differences, 0, "with a car: %s", cars[i]);
    }
}

Test(played, u3_tail_pulls_up_beside_a_player_on_foot_and_arrests_them) {
    const char *const spots[] = {"[0, -2]", "[0, 6]", "[0, 40]"};
    for (size_t i = 0; i < COUNT_OF(spots); i++) {
        PLAY(ROAD "police: {" STEADY "}\nplayers: [{at: %s, script: [" HEAT(60) "]}]", spots[i]);
        cr_assert_eq(next(EVENT_ARREST, 45).row.kind, ARREST_STANDING, "at %s", spots[i]);
        cr_assert_eq(count(EVENT_COLLISION) + count(EVENT_SHOT), 0);
    }
}

Test(played, u3_tail_follows_a_car_and_never_rams_it) {
    for (int pace = 2; pace <= 22; pace += 5) {
        PLAY(ROAD "posts: [{at: [-30, -6]}]\npolice: {" STEADY "}\n"
                  "players: [{at: [0, -2], car: true, script: [" HEAT(
                      60) ", {time: 1, do: go, to: [[2500, -2]], speed: %d}, {time: 45, do: stop}]}]",
             pace);
        scene_run(scene, 44);
        cr_assert_lt(vec_distance(place(first_officer()), place(scene_player(scene, 0))), 50, "at %d m/s",
                     pace);
        scene_run(scene, 25);
        cr_assert_eq(hard_hits() + count(EVENT_SHOT) + count(EVENT_ARREST), 0, "at %d m/s", pace);
    }
}

Test(played, u3_a_profile_is_a_row_of_data) {
    PLAY(ROAD "npc: {profiles: {tail: {rams: true}}}\nplayers: [{at: [0, -2], car: true, script: [" HEAT(
        60) "]}]");
    next(EVENT_RAM, 40);
}

Test(played, u3_tail_boxes_in_a_car_that_has_stopped) {
    for (int seed = 1; seed <= 4; seed++) {
        PLAY(ROAD "seed: %d\npolice: {units_one: 4, " STEADY
                  "}\nplayers: [{at: [0, -2], car: true, script: [" HEAT(60) "]}]",
             seed);
        scene_run(scene, 60);
        uint32_t sides = 0;
        for (uint32_t unit = 0; unit < 4; unit++) {
            BodiesRow car = body(scene_frame(scene)->units.car[unit]);
            Vec2 offset = vec_sub(place(car), place(scene_player(scene, 0)));
            cr_assert(vec_length(offset) < 12 && speed(car) < 1, "seed %d: a unit at [%g, %g]", seed,
                      offset.x, offset.y);
            sides |= fabsf(offset.x) > fabsf(offset.y) * 2 ? 1U << (offset.x > 0) : 4U << (offset.y > 0);
        }
        cr_assert((sides & 2) && __builtin_popcount(sides) >= 3 && hard_hits() == 0,
                  "seed %d: sides %u, %zu rams", seed, sides, hard_hits());
    }
}

Test(played, u3_ram_runs_down_a_player_on_foot_and_wrecks_a_car_but_never_shoots) {
    const char *const cars[] = {"false", "true"};
    for (size_t i = 0; i < COUNT_OF(cars); i++) {
        PLAY(ROAD "police: {" STEADY "}\nplayers: [{at: [0, -2], car: %s, script: [" HEAT(200) "]}]",
             cars[i]);
        EventsRow arrest = next(EVENT_ARREST, 180).row;
        cr_assert(arrest.kind == ARREST_CAR && arrest.d == 200 && count(EVENT_SHOT) == 0);
        cr_assert_eq(count(EVENT_RAM) > 0, i == 1);
    }
}

Test(played, u3_shoot_gets_out_to_shoot_and_gets_back_in_when_the_player_drives_off) {
    PLAY(ROAD "posts: [{at: [-25, -6]}]\nsim: {pistol_damage: 0, pistol_car_damage: 0}\npolice: "
              "{units_three: 1, " NO_STRIPS ", " STEADY "}\n"
              "players: [{at: [0, -2], car: true, script: [" HEAT(
                  600) ", {time: 20, do: go, to: [[2500, -2]], speed: 15}]}]");
    EventsRow shot = next(EVENT_SHOT, 19).row;
    cr_assert(shot.c == 1 && shot.player == 0 && first_officer().link == NO_ID);
    scene_run(scene, 40 - scene_time(scene));
    cr_assert(first_officer().link != NO_ID && first_officer().x > 50);
}

static float top_speed_after(int heat) {
    PLAY("map: {roads: [{points: [[-100, 0], [9000, 0]]}]}\nposts: [{at: [-20, -2]}]\n"
         "police: {resist_time: 0, sight_reach: 5000, units_two: 1, units_three: 1, " NO_STRIPS "}\n"
         "players: [{at: [4500, 0], script: [{time: 0.5, do: heat, amount: %d}]}]",
         heat);
    float fastest = 0;
    for (int second = 0; second < 80; second++) {
        scene_run(scene, 1);
        fastest = float_max(fastest, speed(first_officer()));
    }
    return fastest;
}

Test(played, u4_the_pursuit_tune_is_faster) {
    cr_assert_float_eq(top_speed_after(200), 39.5, 0.55);
    cr_assert_float_eq(top_speed_after(600), 47.5, 0.55);
}

Test(played, u4_each_shot_spends_a_round_until_none_is_left) {
    PLAY(ROAD "posts: [{at: [-25, -6]}]\nsim: {pistol_damage: 0, pistol_car_damage: 0, crash_damage: "
              "0}\npolice: {units_three: 1, " STEADY "}\n"
              "players: [{at: [0, -2], car: true, script: [" HEAT(600) "]}]");
    scene_run(scene, 0.2);
    Id officer = first_officer().id;
    cr_assert(pockets_of(officer).loaded == 17 && pockets_of(officer).spare == 34);
    scene_run(scene, 120);
    size_t shots = 0;
    for (size_t nth = 0; nth < count(EVENT_SHOT); nth++) {
        shots += scene_event(scene, EVENT_SHOT, (int)nth).row.actor == officer;
    }
    cr_assert_eq(shots, 51);
    cr_assert_geq(scene_event(scene, EVENT_SHOT, 17).time - scene_event(scene, EVENT_SHOT, 16).time,
                  2 - 1e-6);
}

Test(played, u5_an_officer_drives_to_where_the_player_was_and_comes_back) {
    PLAY(ROAD "police: {" STEADY
              "}\nplayers: [{at: [0, -2], script: [" HEAT(60) ", {time: 3, do: teleport, to: [0, 900]}]}]");
    for (int round = 0; round < 3; round++) {
        EventsRow search = next(EVENT_SEARCH, 60).row;
        cr_assert_lt(vec_length(vec(search.x, search.y)), 20);
    }
    cr_assert_eq(count(EVENT_DISPATCH), 1);
}

Test(played, u6_units_keep_coming_or_ramming_after_an_escape) {
    PLAY(ROAD "police: {response_time: 0, lose_three: 12, cool_rate: 0}\n"
              "players: [{at: [0, -2], script: [" HEAT(
                  600) ", {time: 1, do: teleport, to: [0, 150]}, {time: 13, do: teleport, to: [0, 9]}]}]");
    scene_run(scene, 13);
    cr_assert_eq(scene_event(scene, EVENT_STARS, -1).row.kind, STARS_ESCAPE);
    size_t sent = count(EVENT_DISPATCH);
    scene_run(scene, 60);
    cr_assert(sent > 0 && count(EVENT_DISPATCH) == sent && count(EVENT_UNIT_REMOVED) == sent);
    cr_assert_eq(count(EVENT_RAM) + count(EVENT_SHOT) + count(EVENT_DOWN) + count(EVENT_ARREST), 0);
    cr_assert_eq(scene_frame(scene)->bodies.count, 1);
}

Test(played, u7_a_player_can_take_a_police_car_and_keep_it) {
    PLAY(ROAD "posts: [{at: [0, -6]}]\npolice: {" NO_UNITS
              "}\nplayers: [{at: [0, -3.5], script: [{time: 1, do: enter}]}]");
    cr_assert_eq(next(EVENT_CRIME, 5).row.kind, CRIME_STEAL_POLICE_CAR);
    scene_run(scene, 100);
    cr_assert_eq(body(scene_player(scene, 0).link).kind, BODY_POLICE_CAR);
}

Test(played, u7_a_police_car_sits_nose_to_a_wall_for_ever) {
    PLAY(ROAD
         "  buildings: [[[-30, 10], [30, 10], [30, 40], [-30, 40]]]\nposts: [{at: [0, 7.7], heading: 90}]\n"
         "police: {sight_cone: 360, " STEADY "}\nplayers: [{at: [70, -2], script: [" HEAT(60) "]}]");
    next(EVENT_RECRUIT, 3);
    scene_run(scene, 2);
    cr_assert_lt(first_officer().y, 7);
    scene_run(scene, 8);
    cr_assert_gt(first_officer().x, 15);
}

Test(played, n3_a_fast_car_jumps_a_strip_between_two_ticks) {
    for (int pace = 5; pace <= 60; pace++) {
        PLAY(ROAD
             "tick_rate: %d\nsim: {top_speed: 70}\npolice: {strip_memory: 0, strip_speed: 1, strip_interval: "
             "999, " NO_UNITS ", " STEADY "}\n"
             "players: [{at: [0, -2], car: true, speed: %d, script: [{time: 0, do: go, to: [[2900, -2]], "
             "speed: %d}, " HEAT(600) "]}]",
             pace % 2 ? 10 : 30, pace, pace);
        next(EVENT_STRIP_REMOVED, 20);
        cr_assert_eq(count(EVENT_PUNCTURE), 1, "at %d m/s", pace);
    }
}

Test(played, n3_a_punctured_car_has_half_its_top_speed) {
    PLAY(ROAD "police: {strip_memory: 0, " NO_UNITS ", " STEADY "}\n"
              "players: [{at: [0, -2], car: true, speed: 35, script: [{time: 0, do: go, to: [[2900, -2]], "
              "speed: 40}, " HEAT(600) "]}]");
    scene_run(scene, 50);
    cr_assert_float_eq(speed(scene_player(scene, 0)), 19.5, 0.55);
    cr_assert(count(EVENT_STRIP_LAID) > 1 && count(EVENT_PUNCTURE) == 1);
}

Test(played, n3_officers_steer_round_their_own_strips) {
    for (int seed = 1; seed <= 6; seed++) {
        PLAY(ROAD "seed: %d\nsim: {crash_damage: 0}\npolice: {" STEADY "}\n"
                  "players: [{at: [0, -2], car: true, speed: 15, script: [{time: 0, do: go, to: [[2900, "
                  "-2]], speed: 15}, " HEAT(600) "]}]",
             seed);
        scene_run(scene, 70);
        cr_assert_gt(count(EVENT_STRIP_LAID), 0);
        for (size_t nth = 0; nth < count(EVENT_PUNCTURE); nth++) {
            SceneEvent puncture = scene_event(scene, EVENT_PUNCTURE, (int)nth);
            cr_assert_eq(puncture.row.player, 0, "seed %d: a police car at %.1f s", seed, puncture.time);
        }
    }
}

Test(played, a2_at_three_stars_a_player_who_stands_is_shot_or_run_down) {
    const char *const cars[] = {"false", "true"};
    for (size_t i = 0; i < COUNT_OF(cars); i++) {
        PLAY(ROAD "police: {" STEADY "}\nplayers: [{at: [0, -2], car: %s, script: [" HEAT(600) "]}]",
             cars[i]);
        EventsRow arrest = next(EVENT_ARREST, 90).row;
        cr_assert(arrest.kind != ARREST_STANDING && arrest.d == 400);
        scene_run(scene, 5);
        BodiesRow player = scene_player(scene, 0);
        cr_assert(player.x == -2500 && player.link == NO_ID && player.health == 100 &&
                  count(EVENT_ARREST) == 1);
    }
}

Test(played, a3_money_starts_at_a_thousand_and_stops_at_nothing) {
    PLAY("map: {roads: [{points: [[-900, 0], [900, 0]]}], spawns: [[3, -9]]}\nposts: [{at: [0, "
         "-6]}]\npolice: {fine_one: 600, " NO_UNITS "}\n"
         "players: [{at: [3, -9], script: [" HEAT(60) ", {time: 5, do: heat, amount: 60}]}]");
    next(EVENT_ARREST, 4);
    cr_assert_eq(pockets_of(scene_player(scene, 0).id).money, 400);
    next(EVENT_ARREST, 5);
    cr_assert_eq(pockets_of(scene_player(scene, 0).id).money, 0);
}

static uint64_t ai_hash_with(int heat) {
    PLAY(ROAD "players: [{at: [0, 9], script: [{time: 0, do: heat, amount: %d}]}]", heat);
    scene_run(scene, 1);
    return tick_hashes_ai(&(TickHashes){
        .state = {[ROLE_POLICE] = scene_hash(scene, ROLE_POLICE), [ROLE_NPC] = scene_hash(scene, ROLE_NPC)}});
}

Test(played, d1_the_book_is_hashed_with_the_npcs) {
    uint64_t first = ai_hash_with(10), npcs = scene_hash(scene, ROLE_NPC);
    cr_assert_eq(ai_hash_with(10), first);
    cr_assert(ai_hash_with(11) != first && scene_hash(scene, ROLE_NPC) == npcs);
    cr_assert_neq(tick_hashes_ai(&(TickHashes){.state[ROLE_NPC] = 1}), tick_hashes_ai(&(TickHashes){0}));
}

static uint32_t rows_in_all_services(void) {
    const Service *const services[] = {&SIM_SERVICE, &POLICE_SERVICE, &NPC_SERVICE};
    uint32_t rows = 0;
    for (size_t i = 0; i < COUNT_OF(services); i++) {
        for (size_t table = 0; table < services[i]->table_count; table++) {
            rows += table_at(scene_world(scene, services[i]->role), &services[i]->tables[table])->count;
        }
    }
    return rows;
}

Test(played, u6_long_chases_leak_cars_until_a_pool_is_full) {
    enum { CYCLES = 1000, CYCLE_SECONDS = 3 };
    char *script = NULL;
    size_t size = 0;
    FILE *out = open_memstream(&script, &size);
    for (int cycle = 1; cycle <= CYCLES; cycle++) {
        fprintf(out, "{time: %d, do: heat, amount: 600}, ", cycle * CYCLE_SECONDS);
    }
    fclose(out);
    PLAY(ROAD "tick_rate: 10\nduration: 4000\npolice: {response_time: 0, dispatch_delay: 0, "
              "dispatch_interval: 0, lose_three: "
              "1, leave_time: 0.5, leave_time_max: 1, spawn_max: 300}\n"
              "players: [{at: [0, 9], script: [%s]}]",
         script);
    free(script);
    scene_run(scene, 2);
    uint32_t rows = rows_in_all_services();
    scene_run(scene, (CYCLES + 3) * CYCLE_SECONDS);
    cr_assert(count(EVENT_DISPATCH) == (size_t)4 * CYCLES && count(EVENT_UNIT_REMOVED) == (size_t)4 * CYCLES);
    cr_assert_eq(rows_in_all_services(), rows);
}
