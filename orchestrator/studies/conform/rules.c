// The tests of a police against the rules: the checker's, and that it does not cheat (S4).
#include "common/memory.h"
#include "orchestrator/analysis/checker/checker.h"
#include "orchestrator/studies/conform/tester.h"

#include <inttypes.h>
#include <stdio.h>

enum { SEED = 1 };

static bool check_scene(Tester *tester, const TestScene *scene, Findings *findings, Error *error) {
    World *world = tester_load_first(tester, scene, SEED, error);
    if (!world) {
        return false;
    }
    Checker *checker =
        checker_open(&scene->city, cluster_settings(tester->cluster), scene->setup.world.tick_rate[0], 0);
    bool ok = true;
    while (ok && world_next_tick(world) < scene->plan.ticks) {
        ok = tester_step(tester, error);
        if (ok) {
            checker_take_events(checker, world_frame(world));
            checker_take_frame(checker, world_frame(world));
        }
    }
    checker_close(checker, ok ? scene->plan.ticks : 0, findings);
    return ok && cluster_unload(tester->cluster, world, error);
}

// The others are the sim's to keep.
static bool is_for_the_police(Rule rule) {
    return rule != RULE_N3 && rule != RULE_WALLS;
}

// Lists the first breach of each rule.
static bool has_no_breach(const Findings *findings, const char *where, Error *error) {
    bool is_listed[RULE_COUNT] = {0}, is_clean = true;
    for (const Breach *breach = findings->kept; breach < findings->kept + findings->kept_count; breach++) {
        if (is_listed[breach->rule] || !is_for_the_police(breach->rule)) {
            continue;
        }
        if (is_clean) {
            error_set(error, EXIT_UNMET, "it breaks the rules in %s:", where);
        }
        is_clean = false;
        is_listed[breach->rule] = true;
        error_append(error, "\n%s at tick %u", rule_label(breach->rule), breach->tick);
        if (breach->player != NO_PLAYER) {
            error_append(error, ", player %d", breach->player);
        }
        error_append(error, ": %s", breach->text);
    }
    return is_clean;
}

bool conform_rules(Tester *tester, Error *error) {
    static const struct {
        TestSceneName name;
        const char *title;
    } PLAYED[] = {{SCENE_SCRIPTED_TOWN, "a scripted scene"}, {SCENE_CITY, "the generated city"}};
    bool passed = tester_start(tester, CHECK_CHAIN, error);
    uint64_t judged = 0;
    for (size_t index = 0; passed && index < COUNT_OF(PLAYED); index++) {
        TestScene scene = {0};
        Findings findings = {0};
        passed = test_scene_open(&scene, PLAYED[index].name, error) &&
                 check_scene(tester, &scene, &findings, error) &&
                 has_no_breach(&findings, PLAYED[index].title, error);
        for (Rule rule = 0; rule < RULE_COUNT; rule++) {
            judged += is_for_the_police(rule) ? findings.judged[rule] : 0;
        }
        test_scene_free(&scene);
    }
    snprintf(tester->detail, sizeof tester->detail, "no breach in %" PRIu64 " judgements", judged);
    return passed;
}

static bool officers_agree(const Frame *a, const Frame *b, Error *error) {
    Rows in_a = bodies_people_of(&a->bodies, ROLE_POLICE), in_b = bodies_people_of(&b->bodies, ROLE_POLICE);
    bool agree = in_a.end - in_a.first == in_b.end - in_b.first;
    for (uint32_t i = 0; agree && i < in_a.end - in_a.first; i++) {
        agree = vec_distance(body_position(&a->bodies, in_a.first + i),
                             body_position(&b->bodies, in_b.first + i)) == 0;
    }
    return agree ||
           fail(error, EXIT_UNMET,
                "S4: from tick %u the officers' paths depend on where an unseen player went", a->tick);
}

// Where a replacement appears, and when a lost unit goes, may depend on where the player really is.
static bool has_released_a_unit(const Frame *frame) {
    for (uint32_t row = 0; row < frame->police_events.count; row++) {
        if (frame->police_events.type[row] == EVENT_RELEASE) {
            return true;
        }
    }
    return false;
}

static bool play_side_by_side(Tester *tester, const TestScene *near, const TestScene *far, Error *error) {
    World *a = tester_load_first(tester, near, SEED, error);
    World *b = a ? tester_load(tester, far, SEED, error) : NULL;
    bool sent_anyone = false;
    for (uint32_t tick = 0; tick < near->plan.ticks; tick++) {
        if (!b || !tester_step(tester, error)) {
            return false;
        }
        if (has_released_a_unit(world_frame(a)) && has_released_a_unit(world_frame(b))) {
            break;
        }
        if (!officers_agree(world_frame(a), world_frame(b), error)) {
            return false;
        }
        Rows officers = bodies_people_of(&world_frame(a)->bodies, ROLE_POLICE);
        sent_anyone |= officers.end > officers.first;
        for (uint32_t row = officers.first; row < officers.end; row++) {
            if (!body_is_aboard(&world_frame(a)->bodies, row)) {
                snprintf(tester->detail, sizeof tester->detail, "by car and on foot");
            }
        }
    }
    if (!cluster_unload(tester->cluster, a, error) || !cluster_unload(tester->cluster, b, error)) {
        return false;
    }
    return sent_anyone || fail(error, EXIT_UNMET,
                               "it sends no unit after a wanted player, so there are no paths to compare");
}

static bool compare_scenes(Tester *tester, TestSceneName one, TestSceneName other, Error *error) {
    TestScene near = {0}, far = {0};
    bool passed = test_scene_open(&near, one, error) && test_scene_open(&far, other, error) &&
                  play_side_by_side(tester, &near, &far, error);
    test_scene_free(&near);
    test_scene_free(&far);
    return passed;
}

bool conform_no_cheating(Tester *tester, Error *error) {
    return tester_start(tester, CHECK_CHAIN, error) &&
           compare_scenes(tester, SCENE_HIDE_NEAR, SCENE_HIDE_FAR, error) &&
           compare_scenes(tester, SCENE_YARD_NEAR, SCENE_YARD_FAR, error);
}
