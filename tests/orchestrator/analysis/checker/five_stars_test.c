// Chases of `five-stars` keep the rules. SEEDS and MAP in the environment make it a survey
// (docs/checking.md).
#include "common/memory.h"
#include "orchestrator/analysis/checker/checker.h"
#include "tests/support/scene.h"

#include <criterion/criterion.h>
#include <stdio.h>
#include <stdlib.h>

enum { FRAME_TICKS = 3, LONGEST_SECONDS = 180 };

static Findings check_a_chase(long seed, const char *map) {
    char *sets[] = {memory_format("seed=%ld", seed), map ? memory_format("map=%s", map) : NULL, NULL};
    Scene *scene = scene_named("five-stars", (const char *const *)sets);
    const Frame *frame = scene_frame(scene);
    Checker *checker = NULL;
    uint32_t ticks = 0;
    for (bool is_over = false; !is_over && ticks < LONGEST_SECONDS * frame->tick_rate; ticks++) {
        scene_step(scene);
        checker = checker ? checker : checker_open(frame->city, scene_settings(scene), frame->tick_rate, 0);
        checker_take_events(checker, frame);
        if (frame->tick % FRAME_TICKS == 0) {
            checker_take_frame(checker, frame);
            is_over = scene_count(scene, EVENT_STARS) > 0 && scene_suspect(scene, 0).stars == 0;
        }
    }
    Findings findings;
    checker_close(checker, ticks, &findings);
    scene_free(scene);
    free(sets[0]);
    free(sets[1]);
    return findings;
}

Test(five_stars, no_chase_breaks_a_rule) {
    const char *seeds = getenv("SEEDS");
    uint64_t roadblocks = 0, helicopters = 0;
    for (long seed = 1; seed <= (seeds ? strtol(seeds, NULL, 10) : 2); seed++) {
        Findings findings = check_a_chase(seed, getenv("MAP"));
        cr_expect_eq(findings.breach_count, 0, "seed %ld: %s at tick %u: %s", seed,
                     rule_label(findings.kept[0].rule), findings.kept[0].tick, findings.kept[0].text);
        roadblocks += findings.judged[RULE_R1];
        helicopters += findings.judged[RULE_R2];
        if (seeds) {
            fprintf(stderr, "seed %ld: %llu breaches, %zu stalemates\n", seed,
                    (unsigned long long)findings.breach_count, findings.stalemate_count);
        }
    }
    cr_assert(roadblocks > 0 && helicopters > 0);
}
