// The least of a cheap function in a region, by GSL's simplex method from several starts.
#pragma once

#include "orchestrator/studies/tune/point.h"

#include <stddef.h>

typedef struct {
    double (*cost)(const void *context, const TunePoint *point);
    const void *context;
    size_t settings;
    Region region;
} Landscape;

// Of points that cost the same it keeps to `start`, which is first moved into the region.
TunePoint minimum_of(const Landscape *landscape, TunePoint start);
