// An answer's numbers, into JSON and from it into words.
#pragma once

#include <jansson.h>

// Null for NAN and the infinities.
json_t *finite_json(double value);
// NAN if there is no such number.
double number_in(const json_t *object, const char *key);
// "" if there is no such text.
const char *text_in(const json_t *object, const char *key);

typedef struct {
    char text[32];
} Figure;

// With as many decimals as its size is worth, or "-" for NAN. The second always has a sign.
Figure figure(double value);
Figure signed_figure(double value);
Figure percentage(double share);

// A line for each failure that an answer lists. `labels` names the arms.
void print_failures(const json_t *answer, const json_t *labels);
