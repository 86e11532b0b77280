// Has every arm of a study count the metrics that any of them declares, in one order.
#include "orchestrator/analysis/own_metrics.h"
#include "orchestrator/studies/batches/design.h"

// It may name an event or a crime that only another arm has, and is then 0 in this one.
static bool check_in_some_arm(const Design *design, const Arm *arm, const OwnMetric *metric, Error *error) {
    Error unused;
    for (const Arm *other = design->arms; other < design->arms + design->arm_count; other++) {
        if (own_metric_check(metric, other->setup.own, &unused)) {
            return true;
        }
    }
    return own_metric_check(metric, arm->setup.own, error);
}

static bool gather(Design *design, const Arm *arm, Error *error) {
    for (uint32_t index = 0; index < own_metric_count(arm->setup.own); index++) {
        const OwnMetric *metric = &arm->setup.own->metrics[index];
        if (!check_in_some_arm(design, arm, metric, error)) {
            return false;
        }
        OwnRules *all = own_rules_made(&design->own);
        if (own_metric(all, metric->name)) {
            continue;
        }
        if (all->metric_count == MOST_OWN) {
            return fail(error, EXIT_USAGE, "%s: a study has at most %d declared metrics", metric->places.name,
                        MOST_OWN);
        }
        all->metrics[all->metric_count++] = *metric;
    }
    return true;
}

void design_share_metrics(const Design *design, Arm *arm) {
    if (!design->own) {
        return;
    }
    OwnRules *own = own_rules_made(&arm->setup.own), before = *own;
    own->metric_count = design->own->metric_count;
    for (uint32_t index = 0; index < own->metric_count; index++) {
        const OwnMetric *first = &design->own->metrics[index], *its_own = own_metric(&before, first->name);
        own->metrics[index] = its_own ? *its_own : *first;
        // So that the arm's own service still has the say, if it declares this name.
        own->metrics[index].is_scenarios = its_own && its_own->is_scenarios;
    }
}

bool design_gather_metrics(Design *design, Error *error) {
    bool ok = true;
    for (size_t index = 0; ok && index < design->arm_count; index++) {
        ok = gather(design, &design->arms[index], error);
    }
    for (size_t index = 0; ok && index < design->arm_count; index++) {
        design_share_metrics(design, &design->arms[index]);
    }
    design->metrics = own_metric_names(design->own);
    return ok;
}
