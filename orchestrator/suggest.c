// Near misses, by edit distance.
#include "orchestrator/suggest.h"

#include <ctype.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

enum { LONGEST = 96 };

static bool alike(char a, char b) {
    return tolower((unsigned char)a) == tolower((unsigned char)b);
}

static size_t smaller(size_t a, size_t b) {
    return a < b ? a : b;
}

// Two swapped neighbours count as one edit, and letter case as none.
static size_t edit_distance(const char *a, size_t a_length, const char *b, size_t b_length) {
    unsigned char edits[LONGEST + 1][LONGEST + 1];
    for (size_t i = 0; i <= a_length; i++) {
        for (size_t j = 0; j <= b_length; j++) {
            size_t best = i + j;
            if (i && j) {
                best = smaller(smaller(edits[i - 1][j], edits[i][j - 1]) + 1,
                               edits[i - 1][j - 1] + !alike(a[i - 1], b[j - 1]));
            }
            if (i > 1 && j > 1 && alike(a[i - 1], b[j - 2]) && alike(a[i - 2], b[j - 1])) {
                best = smaller(best, edits[i - 2][j - 2] + 1);
            }
            edits[i][j] = (unsigned char)best;
        }
    }
    return edits[a_length][b_length];
}

// Whether `word` is the last part of a dotted name, as "sight_reach" is of "police.sight_reach".
static bool is_last_part(const char *word, size_t length, const char *name, size_t name_length) {
    return name_length > length && name[name_length - length - 1] == '.' &&
           strcmp(name + name_length - length, word) == 0;
}

void suggestion_offer(Suggestion *suggestion, const char *candidate) {
    size_t length = strlen(suggestion->word), candidate_length = strlen(candidate);
    if (length > LONGEST || candidate_length > LONGEST) {
        return;
    }
    size_t distance = is_last_part(suggestion->word, length, candidate, candidate_length)
                          ? 1
                          : edit_distance(suggestion->word, length, candidate, candidate_length);
    if (distance <= smaller(1 + length / 4, 4) && (!suggestion->best || distance < suggestion->distance)) {
        suggestion->best = candidate;
        suggestion->distance = distance;
    }
}

const char *suggestion_text(Suggestion *suggestion) {
    suggestion->text[0] = '\0';
    if (suggestion->best) {
        snprintf(suggestion->text, sizeof suggestion->text, "; did you mean '%s'?", suggestion->best);
    }
    return suggestion->text;
}
