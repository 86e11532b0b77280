// The bots: the citizen obeys the law, the outlaw has answers to the police, and rampage holds a load.
#include "tests/services/players/watch.h"

#include <criterion/criterion.h>

TestSuite(bots, .timeout = 300);

Test(bots, citizens_get_about_and_commit_no_crime) {
    Scene *scene = scene_from("city: {size: 800}\ntraffic: {cars: 60, pedestrians: 60, patrols: 4}\n"
                              "players: [{bot: citizen, car: true, count: 6}, {bot: citizen, count: 2}]");
    scene_step(scene);
    cr_assert_gt(distance_covered(scene, 0, 60), 200);
    cr_assert_gt(distance_covered(scene, 7, 60), 60);
    cr_assert_eq(scene_count(scene, EVENT_CRIME), 0);
    scene_free(scene);
}

Test(bots, an_outlaw_earns_its_stars_by_real_crimes_and_starts_again) {
    for (int stars = 1; stars <= 3; stars++) {
        Scene *scene = scene_from(
            "city: {size: 800}\ntraffic: {cars: 60, pedestrians: 100}\n"
            "police: {units_one: 0, units_two: 0, units_three: 0}\nplayers: [{bot: outlaw, stars: %d}]",
            stars);
        int times = 0;
        while (times < 2 && scene_run_until(scene, EVENT_STARS, 120)) {
            EventsRow change = scene_event(scene, EVENT_STARS, -1).row;
            times += change.a < (float)stars && change.b >= (float)stars;
        }
        cr_assert_eq(times, 2, "%d stars", stars);
        cr_assert_eq(scene_count(scene, EVENT_SCRIPTED_HEAT), 0);
        scene_free(scene);
    }
}

Test(bots, a_wanted_player_starts_with_their_stars_whatever_heat_those_take) {
    for (int stars = 1; stars <= 3; stars++) {
        for (int scale = 1; scale <= 5; scale += 4) {
            Scene *scene = scene_from(
                OPEN_ROAD "police: {one_star: %d, two_stars: %d, three_stars: %d, heat_max: 9000}\n"
                          "players: [{stars: %d, wanted: true, join: 1}]",
                50 * scale, 180 * scale, 550 * scale, stars);
            scene_run(scene, 5);
            cr_assert_eq(scene_suspect(scene, 0).stars, stars);
            cr_assert_eq(scene_count(scene, EVENT_CRIME), 1, "the stars must not swell the count of crimes");
            scene_free(scene);
        }
    }
}

Test(bots, a_wanted_player_gets_no_star_too_many_where_the_rows_are_close) {
    Scene *scene = scene_from(OPEN_ROAD "police: {one_star: 50, two_stars: 51, three_stars: 52}\n"
                                        "players: [{stars: 2, wanted: true}]");
    scene_run(scene, 1);
    cr_assert_eq(scene_suspect(scene, 0).stars, 2);
    cr_assert_eq(scene_count(scene, EVENT_STARS), 1);
    scene_free(scene);
}

Test(bots, stars_that_the_police_never_give_are_not_asked_for_for_ever) {
    Scene *scene = scene_from(OPEN_ROAD "police: {heat_max: 200}\nplayers: [{stars: 3, wanted: true}]");
    scene_run(scene, 2);
    size_t asked = scene_count(scene, EVENT_SCRIPTED_HEAT);
    scene_run(scene, 2);
    cr_assert_eq(scene_suspect(scene, 0).stars, 2);
    cr_assert_eq(scene_count(scene, EVENT_SCRIPTED_HEAT), asked);
    scene_free(scene);
}

Test(bots, an_outlaw_who_is_not_seen_takes_a_respray) {
    Scene *scene = scene_from(
        "map: {roads: [{points: [[-1000, 0], [1000, 0]]}], garages: [{at: [120, 14], radius: 6}]}\n"
        "police: {units_two: 0}\nplayers: [{bot: outlaw, stars: 2, skill: 1, at: [0, -2], car: true,"
        "script: [{time: 0, do: heat, amount: 300}]}]");
    cr_assert(scene_run_until(scene, EVENT_RESPRAY, 20));
    cr_assert_eq(scene_suspect(scene, 0).stars, 0);
    scene_free(scene);
}

static size_t punctures_at(float skill) {
    size_t punctures = 0;
    for (int seed = 1; seed <= 8; seed++) {
        Scene *scene = scene_from(
            "seed: %d\n" OPEN_ROAD
            "police: {units_one: 0, units_two: 0, units_three: 0, cool_delay: 99, strip_memory: 0}\n"
            "players: [{bot: outlaw, stars: 3, wanted: true, skill: %g, car: true, at: [-900, -2]}]",
            seed, skill);
        scene_run(scene, 30);
        cr_assert_gt(scene_count(scene, EVENT_STRIP_LAID), 0);
        punctures += scene_count(scene, EVENT_PUNCTURE);
        scene_free(scene);
    }
    return punctures;
}

Test(bots, a_skilled_outlaw_dodges_the_strips_that_a_poor_one_hits) {
    cr_assert_eq(punctures_at(1), 0);
    cr_assert_geq(punctures_at(0), 5);
}

Test(bots, rampage_keeps_three_stars_and_its_units_out) {
    enum { PLAYERS = 8, SECONDS = 60 };
    Scene *scene = scene_from(
        "city: {size: 1500}\ntraffic: {cars: 100}\nplayers: [{bot: rampage, count: %d, car: true}]", PLAYERS);
    scene_run(scene, 25);
    uint32_t at_three = 0, units = 0;
    for (int second = 0; second < SECONDS; second++) {
        scene_run(scene, 1);
        const Frame *frame = scene_frame(scene);
        for (int player = 0; player < PLAYERS; player++) {
            at_three += scene_suspect(scene, player).stars == 3;
        }
        for (uint32_t unit = 0; unit < frame->units.count; unit++) {
            units += frame->units.player[unit] != NO_PLAYER;
        }
    }
    cr_assert_gt(at_three, 0.95 * PLAYERS * SECONDS);
    cr_assert_gt(units, 3 * PLAYERS * SECONDS);
    scene_free(scene);
}
