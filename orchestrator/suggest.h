// Near misses, for "did you mean".
#pragma once

#include <stddef.h>

// Start with `{.word = ...}`, and offer every candidate. `best` is then the nearest, if one is near.
typedef struct {
    const char *word;
    const char *best;
    size_t distance;
    char text[160];
} Suggestion;

void suggestion_offer(Suggestion *suggestion, const char *candidate);
// "; did you mean 'x'?", or "" if nothing was near.
const char *suggestion_text(Suggestion *suggestion);
