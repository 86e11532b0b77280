// A response surface: how one metric of one case depends on the settings, fitted to the runs so far.
//
// The metric is scaled to lie from 0 to 1. Its logit, the level, is a sum of a parabola for each setting.
#pragma once

#include "orchestrator/studies/tune/point.h"

#include <stdbool.h>
#include <stddef.h>

enum { MOST_TERMS = 1 + 2 * MOST_VARIED };

typedef struct {
    TunePoint point;
    double value, runs, variance; // as in an Estimate
} Observation;

typedef struct {
    size_t settings;
    TunePoint centre;
    double bottom, top; // the values that are scaled to 0 and 1
    double terms[MOST_TERMS];
    double dispersion;         // the variance of a run, over that of a coin with the same mean
    double error;              // of the level at the centre
    bool matters[MOST_VARIED]; // the setting's effect stands out from the noise
    bool is_flat;              // no two observations differ
} Surface;

// It is truest near the centre.
Surface surface_fit(const Observation *observations, size_t count, bool is_share, size_t settings,
                    TunePoint centre);
double surface_level(const Surface *surface, const TunePoint *point);
double surface_value(const Surface *surface, const TunePoint *point);
double logit(double share);
