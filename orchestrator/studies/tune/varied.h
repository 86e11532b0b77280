// The settings that `tune` may move, each within a range.
#pragma once

#include "orchestrator/studies/batches/design.h"
#include "orchestrator/studies/figures.h"
#include "orchestrator/studies/tune/point.h"

typedef struct {
    const char *name; // the design's
    double low, high, present;
    double step; // that values are rounded to
    bool is_flag;
} Varied;

typedef struct {
    Varied items[MOST_VARIED];
    size_t count;
} VariedList;

// Adds KEY=LOW..HIGH, which must be a setting with the same present value in every arm.
bool varied_add(VariedList *list, const char *text, const Design *design, Error *error);

// The nearest round value, or the present one, or an end of the range.
double varied_value(const Varied *varied, double place);
// A value outside the range is at its end.
double varied_place(const Varied *varied, double value);
// As a scenario would have it.
Figure varied_text(const Varied *varied, double value);
