// The metrics that a scenario or a service declares: whether they make sense, and their counting.
#pragma once

#include "orchestrator/analysis/metrics.h"
#include "orchestrator/analysis/story.h"

// Whether its name is free, and `own` knows the event, fields and words that it names. The error is
// EXIT_USAGE, with the place and the near miss.
bool own_metric_check(const OwnMetric *metric, const OwnRules *own, Error *error);
// The same for each, but those that were read from a stored run.
bool own_metrics_check(const OwnRules *own, Error *error);

MetricNames own_metric_names(const OwnRules *own);
// Of any metric, built in or declared.
Words metric_meaning(const OwnRules *own, Metric metric);

// Forgets any declared metrics that were counted, and starts these from 0.
void own_metrics_start(Metrics *metrics, const OwnRules *own);
void own_metrics_count(Metrics *metrics, const OwnRules *own, const EventsRow *event);
void own_metrics_feed(Metrics *metrics, const Frame *frame);
void own_metrics_tally(const Metrics *metrics, Tally *tally);
