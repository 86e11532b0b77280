// Telling a regression from noise: on made-up measurements, and with a service that is really slower.
#include "orchestrator/json.h"
#include "orchestrator/studies/load/baseline.h"
#include "orchestrator/studies/load/histogram.h"
#include "tests/support/shell.h"

#include <criterion/criterion.h>

TestSuite(baseline, .timeout = 600);

typedef struct {
    double cpu, work, core_wait, megabytes; // 0 ends a list
} Figures;

static json_t *measurements_of(const Figures *list) {
    json_t *measurements = json_array();
    for (; list->cpu > 0; list++) {
        Histogram cpu = {0};
        histogram_add(&cpu, (uint64_t)(list->cpu * 1e6));
        json_array_append_new(measurements,
                              json_pack("{si sf so so s{sf s{sf} sf sf}}", "players", 1, "wall_seconds", 1.0,
                                        "cpu", histogram_json(&cpu), "wall", histogram_json(&cpu), "means",
                                        "server_ms", list->work, "service_ms", "players", 0.0, "core_wait_ms",
                                        list->core_wait, "rss_mb", list->megabytes));
    }
    return measurements;
}

static void expect_regression(const Figures *before, const Figures *now, const char *figure) {
    Baseline baseline = {.measurements = measurements_of(before), .tolerance = 0.25};
    json_t *later = measurements_of(now), *comparison = baseline_compare(&baseline, later, (Level){{1}});
    cr_expect_eq(json_array_size(comparison), 4);
    cr_expect_str_eq(text_in(baseline_regression(comparison), "figure"), figure);
    json_decref(comparison);
    json_decref(later);
    json_decref(baseline.measurements);
}

static const Figures USUAL[] = {{4, 4, 0, 100}, {.cpu = 0}};

Test(baseline, more_work_more_waiting_and_more_memory_are_regressions) {
    expect_regression(USUAL, (Figures[]){{5.5, 5.5, 0, 100}, {5.4, 5.4, 0, 100}, {.cpu = 0}}, "cpu_ms.mean");
    expect_regression(USUAL, (Figures[]){{4, 9, 1, 100}, {.cpu = 0}}, "work_ms");
    expect_regression(USUAL, (Figures[]){{4, 4, 0, 130}, {.cpu = 0}}, "rss_mb");
}

Test(baseline, a_small_change_a_busy_machine_and_one_bad_repeat_are_none) {
    expect_regression(USUAL, (Figures[]){{4.9, 4.9, 0, 120}, {.cpu = 0}}, "");
    expect_regression(USUAL, (Figures[]){{4, 40, 36, 100}, {.cpu = 0}}, "");
    expect_regression(USUAL, (Figures[]){{9, 9, 0, 100}, {4, 4, 0, 100}, {.cpu = 0}}, "");
    expect_regression((Figures[]){{4, 4, 0, 100}, {6, 6, 0, 100}, {.cpu = 0}},
                      (Figures[]){{7, 7, 0, 100}, {.cpu = 0}}, "");
}

#define SMALL "dragnet load --set city.size=600 --players 0 --cars 5 --pedestrians 5 --warm-up 0 --hold 0.1 "

Test(baseline, a_slower_service_fails_after_it_is_measured_again) {
    shell_ok(SMALL "--out before");
    // The margin keeps this half of the test from depending on the machine.
    shell_ok(SMALL "--baseline before --tolerance 10000 --json | jq -e '.levels[0].baseline | length == 4'");
    Outcome slower = shell(SMALL "--baseline before --service 'police=faulty police slow@1' --json >a.json");
    cr_assert_eq(slower.code, 1, "%s", slower.err);
    cr_assert(contains(slower.err, "a regression at 5 cars"), "%s", slower.err);
    shell_ok("jq -e '.levels[0] | .repeats == 3 and any(.baseline[]; .figure == \"work_ms\" and .regressed)' "
             "a.json");
}

Test(baseline, one_that_cannot_be_compared_with_is_refused_before_any_tick) {
    shell_ok(SMALL "--out before");
    Outcome other = shell("dragnet load --players 7 --baseline before"),
            none = shell(SMALL "--baseline nowhere");
    cr_assert(other.code == 2 && contains(other.err, "none of these levels"), "%s", other.err);
    cr_assert(none.code == 2 && contains(none.err, "nowhere holds no load test"), "%s", none.err);
}
