// Prints the columns of a histogram.
#include "orchestrator/studies/experiments/lengths_text.h"

#include "orchestrator/json.h"

void print_length_bins(const json_t *histogram) {
    for (int bin = 1; bin <= number_in(histogram, "bins"); bin++) {
        printf(" %4.0f s", bin * number_in(histogram, "step"));
    }
    putchar('\n');
}

void print_length_counts(const json_t *histogram) {
    for (int bin = 0; bin < number_in(histogram, "bins"); bin++) {
        json_int_t chases = 0;
        const char *outcome;
        json_t *counts;
        json_object_foreach(json_object_get(histogram, "outcomes"), outcome, counts) {
            chases += json_integer_value(json_array_get(counts, (size_t)bin));
        }
        printf(" %6lld", chases);
    }
    putchar('\n');
}
