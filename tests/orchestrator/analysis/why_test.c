// dragnet why: each answer, in a scene that leaves only one.
#include "common/memory.h"
#include "orchestrator/analysis/why/why.h"
#include "tests/support/scene.h"
#include "tests/support/shell.h"

#include <criterion/criterion.h>

TestSuite(why, .timeout = 300);

static void run_scene(const char *name, const char *flags) {
    shell_ok("dragnet run \"$DRAGNET_SOURCE/tests/orchestrator/web/scenes/%s.yaml\" --check chain "
             "--no-report --out run %s",
             name, flags);
}

static void expect_answer(int player, double at, const char *words) {
    const char *answer = shell_ok("dragnet why run --player %d --at %g", player, at);
    cr_expect(contains(answer, words), "no '%s' in:\n%s", words, answer);
}

Test(why, says_who_sees_a_player_or_what_is_in_the_way) {
    run_scene("lookout", "");
    expect_answer(0, 5, "sees the player from 50 m.  [police.sight_reach = 80 m]");
    expect_answer(1, 5,
                  "faces 180 degrees from the player, who is outside its cone.  [police.sight_cone = 180");
    expect_answer(2, 5, "is out of range, 202.2 m away.  [police.sight_reach = 80 m]");
    expect_answer(2, 5, "The police think that the player is at (200, 0), which is 30 m out.");
    expect_answer(3, 5, "67.9 m away, has building 1 in the way.");
    expect_answer(0, 0.5, "has the player in view and would see a crime.");
}

Test(why, reads_the_stars_and_both_clocks) {
    run_scene("lookout", "");
    expect_answer(0, 0.5, "No stars, because Heat is 0.");
    expect_answer(1, 5, "Two stars, because Heat is 200.  [police.two_stars = 180 Heat");
    expect_answer(1, 5, "+200 Heat for a scripted crime, at 1 s.");
    expect_answer(1, 5, "Heat starts to fall in 6 s, if unseen.  [police.cool_delay = 10 s");
    expect_answer(1, 5,
                  "Escape in 33.5 s: unseen for 4 of the 37.5 s that it takes.  [police.lose_two = 37.5 s]");
    expect_answer(0, 15, "Being seen holds both clocks at 0.");
    expect_answer(1, 15, "Heat is falling, after 14 s unseen.  [police.cool_rate = 20");
    expect_answer(1, 15, "The stars went from 2 to 1 at 12");
    expect_answer(
        1, 20,
        "150 of that has worn off, or was over the cap.  [police.heat_decay = 1 Heat/s, police.cool_rate");
    expect_answer(1, 20, "cooling never takes the last star");
}

Test(why, gives_the_settings_of_the_run_and_not_the_defaults) {
    run_scene("lookout", "--duration 6 --set police.sight_reach=40");
    expect_answer(0, 5, "is out of range, 50 m away.  [police.sight_reach = 40 m]");
}

Test(why, says_why_dispatch_waits) {
    run_scene("lookout",
              "--duration 8 --set police.units_two=2 --set police.spawn_min=900 --set police.spawn_max=950");
    expect_answer(0, 2, "Dispatch waits 1 s more before the first car.  [police.dispatch_delay = 2 s");
    expect_answer(0, 7, "no road lies far enough away.  [police.spawn_min = 900 m]");
    expect_answer(0, 7, "Seen for 6 of the 20 s that earn the next star, for resisting.");
}

Test(why, says_why_a_respray_failed) {
    run_scene("garage", "");
    shell_ok("dragnet why run --player 0 | grep 'The respray at .* failed, because officer .* saw the car go "
             "in.'");
    expect_answer(0, 25, "saw the car go in: only the paint will change.");
    expect_answer(1, 25, "cleared the Heat: the car went in unseen.");
}

Test(why, at_an_arrest_explains_the_arrest_and_not_the_player_at_the_spawn) {
    const char *const frame_rates[] = {"--frame-rate 30", "--frame-rate 1", "--frame-rate 0"};
    for (size_t index = 0; index < COUNT_OF(frame_rates); index++) {
        shell_ok("rm -rf run");
        run_scene("arrest", frame_rates[index]);
        const char *answer =
            shell_ok("dragnet why run --at $(dragnet events run | jq 'select(.type == \"arrest\").time')");
        cr_expect(contains(answer, "Stars at the arrest: 1.") && contains(answer, "+60 Heat for") &&
                      contains(answer, "had stood still by an officer") &&
                      contains(answer, "That was at (15, -6). The player starts again at (-500, 8)."),
                  "%s", answer);
        cr_expect_not(contains(answer, "sees the player") || contains(answer, "m away"), "%s", answer);
    }
}

Test(why, at_a_respawn_says_where_the_player_went_down) {
    run_scene("fall", "");
    const char *answer =
        shell_ok("dragnet why run --at $(dragnet events run | jq 'select(.type == \"respawned\").time')");
    cr_expect(contains(answer, "The player went down at") && contains(answer, "starts again at (-500, 8)"),
              "%s", answer);
}

Test(why, measures_no_sighting_to_where_a_player_was_just_teleported) {
    shell_ok("sed 's/amount: 60}/&, {time: 2, do: teleport, to: [400, 8]}/' "
             "\"$DRAGNET_SOURCE/tests/orchestrator/web/scenes/arrest.yaml\" >moved.yaml");
    shell_ok("dragnet run moved.yaml --duration 3 --frame-rate 30 --check chain --no-report --out run");
    const char *answer =
        shell_ok("dragnet why run --at $(dragnet events run | jq 'select(.type == \"teleported\").time')");
    cr_expect(contains(answer, "was teleported in this tick") && !contains(answer, "sees the player"), "%s",
              answer);
}

Test(why, answers_in_json) {
    run_scene("lookout", "--duration 6");
    cr_assert_str_eq(
        shell_ok("dragnet why run --player 3 --at 5 --json | "
                 "jq -c '[.tick, (.lines[] | select(.code == \"covered\") | .values.building)]'"),
        "[150,1]\n");
}

Test(why, without_frames_says_what_is_unavailable_and_what_the_events_tell) {
    run_scene("lookout", "--duration 6 --frame-rate 0");
    expect_answer(0, 5, "unavailable: no frame is stored.");
    expect_answer(0, 5, "+200 Heat for a scripted crime");
}

Test(why, refuses_a_player_or_a_moment_that_the_run_does_not_have) {
    run_scene("lookout", "--duration 2");
    Outcome player = shell("dragnet why run --player 4"), moment = shell("dragnet why run --at 3");
    cr_expect(player.code == 2 && contains(player.err, "are 0 to 3"), "%s", player.err);
    cr_expect(moment.code == 2 && contains(moment.err, "ends at 2 s"), "%s", moment.err);
    cr_expect_eq(shell("dragnet why nowhere").code, 2);
}

Test(why, what_a_police_does_not_publish_is_unavailable_and_never_zero) {
    Scene *scene = scene_from(
        "map: {roads: [{points: [[0, 0], [99, 0]]}]}\nposts: [{at: [0, 0]}]\nplayers: [{at: [50, 0]}]");
    scene_run(scene, 1);
    Frame frame = *scene_frame(scene);
    frame.present &= ~(TABLE_BIT(SUSPECTS) | TABLE_BIT(SIGHTINGS) | TABLE_BIT(UNITS) | TABLE_BIT(REASONS));
    frame.suspects.count = frame.sightings.count = frame.units.count = frame.reasons.count = 0;
    Why *why = why_new(frame.city, frame.setup, &(Settings){0});
    WhyLines lines;
    table_init(&lines.table, why_lines_schema());
    why_explain(why, &frame, 0, &lines);
    const uint8_t expected[] = {WHY_stars_unavailable, WHY_sight_unavailable, WHY_sight_rules_unavailable,
                                WHY_reasons_unavailable, WHY_units_unavailable};
    cr_assert_eq(lines.count, COUNT_OF(expected));
    cr_expect_arr_eq(lines.code, expected, sizeof expected);
    table_free(&lines.table);
    why_free(why);
    scene_free(scene);
}
