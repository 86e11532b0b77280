// Finds a check's metric, gathers its samples, and holds its interval against its bound.
#include "orchestrator/studies/gate/check.h"

#include "common/memory.h"
#include "orchestrator/analysis/own_metrics.h"
#include "orchestrator/studies/chase_lengths.h"

#include <stdlib.h>

bool check_read(SuiteCheck *check, const Design *design, const char *text, bool is_for_each_run,
                Error *error) {
    Expectation expectation;
    if (!expectation_parse(&design->metrics, text, &expectation, error)) {
        return false;
    }
    MetricSpec spec = metric_spec(&design->metrics, expectation.metric);
    *check = (SuiteCheck){.text = text, .metric = spec.name, .is_for_each_run = is_for_each_run};
    if (is_for_each_run) {
        check->of_each_run = expectation;
        check->wanted = (Expectation){.if_equal = true};
        check->meaning = words_of("Share of runs that break the scenario's own expectation");
        check->is_share = true;
        return true;
    }
    check->wanted = expectation;
    check->meaning = metric_meaning(design->own, expectation.metric);
    check->is_share = metric_method(expectation.metric, false).is_share;
    check->quantile = metric_quantile(expectation.metric);
    return !check->is_share || (expectation.bound >= 0 && expectation.bound <= 1) ||
           fail(error, EXIT_USAGE, "'%s': %s is a share, from 0 to 1; write 40%% as 0.4", text, spec.name);
}

typedef struct {
    SuiteCheck *check;
    uint32_t first;
    Sample *samples;
} Gathered;

static bool take_run(void *context, RunId id, const RunResult *run) {
    Gathered *gathered = context;
    SuiteCheck *check = gathered->check;
    Sample sample = {0, run->tally.sums[SUM_CHASES]};
    if (check->is_for_each_run) {
        sample = (Sample){!expectation_holds(&check->of_each_run, &run->tally), 1};
    } else if (check->quantile == 0) {
        sample = metric_sample(&run->tally, check->wanted.metric);
    }
    gathered->samples[id.number - gathered->first] = sample;
    check->is_unpublished = check->is_unpublished || isnan(sample.over + sample.under);
    return true;
}

void check_judge(SuiteCheck *check, ResultsDb *results, Span span, Look look) {
    Gathered gathered = {check, span.first, .samples = memory_zeroed(look.seeds, sizeof(Sample))};
    check->is_unpublished = false;
    results_db_visit_runs(results, span, take_run, &gathered);
    if (check->quantile > 0 && !check->is_unpublished) {
        check->estimate = chase_lengths_quantile(results, span, check->quantile, look.risk);
    } else {
        check->estimate = estimate_ratio(gathered.samples, look.seeds, check->is_share, look);
    }
    check->verdict = check_verdict(&check->wanted, &check->estimate, look);
    free(gathered.samples);
}

CheckVerdict check_verdict(const Expectation *wanted, const Estimate *estimate, Look look) {
    double low = estimate->low, high = estimate->high, bound = wanted->bound;
    // No interval shrinks to a point, so "never" and "always" are claims about all of the case's seeds.
    if (look.is_last && estimate->is_constant && estimate->value == bound) {
        low = high = bound;
    }
    bool below = low < bound, equal = low <= bound && bound <= high, above = high > bound;
    bool may_hold = (below && wanted->if_below) || (equal && wanted->if_equal) || (above && wanted->if_above);
    bool may_break =
        (below && !wanted->if_below) || (equal && !wanted->if_equal) || (above && !wanted->if_above);
    return may_hold == may_break ? CHECK_UNDECIDED : may_hold ? CHECK_PASS : CHECK_FAIL;
}

const char *check_verdict_name(CheckVerdict verdict) {
    return (const char *const[]){"undecided", "pass", "fail"}[verdict];
}
