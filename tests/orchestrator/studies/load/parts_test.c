// Histograms, thresholds and the search, on their own.
#include "common/memory.h"
#include "common/random.h"
#include "orchestrator/studies/load/histogram.h"
#include "orchestrator/studies/load/search.h"
#include "orchestrator/studies/load/service_time.h"
#include "orchestrator/studies/load/threshold.h"

#include <criterion/criterion.h>
#include <gsl/gsl_sort_double.h>
#include <math.h>

TestSuite(parts, .timeout = 600);

Test(parts, quantiles_of_merged_histograms_are_within_half_a_percent) {
    enum { COUNT = 2000 };
    static Histogram halves[2], whole;
    double exact[COUNT];
    for (uint32_t row = 0; row < COUNT; row++) {
        exact[row] = floor(exp(28 * (double)random_share(1, 0, row, 0)));
        histogram_add(&halves[row % 2], (uint64_t)exact[row]);
    }
    for (size_t half = 0; half < 2; half++) {
        json_t *json = histogram_json(&halves[half]);
        cr_assert(histogram_merge(&whole, json));
        json_decref(json);
    }
    gsl_sort(exact, 1, COUNT);
    for (uint32_t rank = 1; rank <= COUNT; rank++) {
        cr_assert_float_eq(histogram_quantile(&whole, (rank - 0.5) / COUNT), exact[rank - 1],
                           0.005 * exact[rank - 1]);
    }
    cr_assert_eq(histogram_quantile(&whole, 1), exact[COUNT - 1]);
}

Test(parts, thresholds_compare_in_their_own_units) {
    static const struct {
        const char *text;
        bool holds;
    } CASES[] = {{"p99<33ms", true},       {" P99 < 20 ms ", false},    {"p99<=20", true},
                 {"p99<0.019s", false},    {"p99<20001us", true},       {"p99>19", true},
                 {"late_share<2%", true},  {"late_share<0.005", false}, {"rss_mb<0.4GB", true},
                 {"rss_mb>=301MB", false}, {"units>=0", false}};
    json_t *level =
        json_pack("{s{sf} sf sf sn}", "tick_ms", "p99", 20.0, "late_share", 0.01, "rss_mb", 300.0, "units");
    for (size_t row = 0; row < COUNT_OF(CASES); row++) {
        Threshold threshold;
        Error error;
        cr_assert(threshold_read(CASES[row].text, &threshold, &error), "%s", error.message);
        cr_expect_eq(threshold_holds(&threshold, level), CASES[row].holds, "%s", CASES[row].text);
    }
    json_decref(level);
}

Test(parts, a_malformed_threshold_is_refused) {
    static const char *const TEXTS[] = {"",        "p99",     "p99<",   "p99=3",     "p99<>3",    "p98<3",
                                        "p99<3MB", "p99<nan", "p99<-1", "p99<3ms 4", "p99<3,5ms", "<3"};
    for (size_t row = 0; row < COUNT_OF(TEXTS); row++) {
        Threshold threshold;
        Error error;
        cr_expect_not(threshold_read(TEXTS[row], &threshold, &error), "%s", TEXTS[row]);
    }
}

Test(parts, the_search_brackets_any_capacity_in_a_few_steps) {
    for (uint32_t capacity = 0; capacity <= 4200; capacity++) {
        CapacitySearch search = {.next = 25, .ceiling = 4096};
        uint32_t steps = 0;
        for (; search.next; steps++) {
            search_advance(&search, search.next <= capacity);
        }
        cr_assert(steps <= 13 && search.passed <= capacity, "%u", capacity);
        cr_assert(capacity >= 4096 ? search.passed == 4096 && !search.failed
                                   : search.failed > capacity && search.failed <= search.passed * 1.1 + 1,
                  "%u", capacity);
    }
}

// On one core: the police are held up by the players, and each one's clock takes in the other's turn.
Test(parts, a_service_is_not_charged_for_its_partners_turn) {
    StepTiming timing = {0};
    TickClocks clocks = {.timing = &timing, .is_swapped[ROLE_PLAYERS] = true};
    timing.services[ROLE_POLICE].received = timing.services[ROLE_PLAYERS].received = 12000000;
    timing.services[ROLE_POLICE].total = 12000000;
    clocks.cpu = (CpuTimes){.services = {[ROLE_POLICE] = 2000000, [ROLE_PLAYERS] = 10000000}};
    cr_assert_eq(service_time(&clocks, ROLE_POLICE), 2e6);
    cr_assert_eq(service_time(&clocks, ROLE_PLAYERS), 10e6);
    clocks.cpu = (CpuTimes){.services = {[ROLE_POLICE] = 10000000, [ROLE_PLAYERS] = 2000000}};
    cr_assert_eq(service_time(&clocks, ROLE_PLAYERS), 2e6, "players that report no time");
}
