// The metrics that are quantiles of the chases' lengths, over many runs. They are no ratios of sums, so they
// come from the stored chases. An unfinished chase counts with its length so far.
#pragma once

#include "orchestrator/analysis/interval.h"
#include "orchestrator/studies/batches/results_db.h"

// Of the span's one arm, without its failed runs.
Estimate chase_lengths_quantile(ResultsDb *results, Span span, double share, double risk);
// Of the span's two arms, without the seeds of which a run failed: samples whose ratios are the arms'
// quantiles, and whose spread is that of those quantiles, so that they compare as any metric's do. `kept`,
// if given, gets the two of each seed.
Pairs chase_lengths_pairs(ResultsDb *results, Span span, double share, Sample *kept);

// A new, empty histogram that has room for the span's longest chase: `bins`, each `step` seconds wide, and
// `outcomes`, which gets a list of counts for each outcome that occurs. A bin includes its upper end.
json_t *chase_lengths_histogram(ResultsDb *results, Span span);
// Adds the chases of one of the span's arms, without the seeds of which a run in the span failed.
void chase_lengths_count(json_t *histogram, ResultsDb *results, Span span, uint32_t arm);
