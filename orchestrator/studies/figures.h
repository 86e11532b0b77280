// An answer's numbers, in words.
#pragma once

#include <jansson.h>

typedef struct {
    char text[32];
} Figure;

// With as many decimals as its size is worth, or "-" for NAN. The second always has a sign.
Figure figure(double value);
Figure signed_figure(double value);
Figure percentage(double share);

// A line for each failure that an answer lists. `labels` names the arms.
void print_failures(const json_t *answer, const json_t *labels);
// The same for the runs that break an expectation, under a heading, if there are any.
void print_unmet(const json_t *answer, const json_t *labels);
// The scenario's name, and that of a map that was played in place of its own.
void print_scenario(const json_t *answer);
