// Formats numbers for the tables of `ab` and `sweep`.
#include "orchestrator/experiments/figures.h"

#include "orchestrator/output/json.h"

#include <math.h>
#include <string.h>

enum { FAILURES_PRINTED = 5 };

static Figure figure_with(const char *sign, double value) {
    Figure result = {"-"};
    int decimals = fabs(value) >= 1000 ? 0 : fabs(value) >= 100 ? 1 : fabs(value) >= 10 ? 2 : 3;
    if (!isnan(value)) {
        snprintf(result.text, sizeof result.text, "%s%.*f", sign, decimals, value);
    }
    return result;
}

Figure figure(double value) {
    return figure_with("", value);
}

Figure signed_figure(double value) {
    return figure_with(value > 0 ? "+" : "", value);
}

Figure percentage(double share) {
    Figure result = {"-"};
    if (!isnan(share)) {
        snprintf(result.text, sizeof result.text, "%.1f%%", 100 * share);
    }
    return result;
}

void print_failures(const json_t *answer, const json_t *labels) {
    const json_t *failures = json_object_get(answer, "failures");
    for (size_t index = 0; index < json_array_size(failures) && index < FAILURES_PRINTED; index++) {
        const json_t *failure = json_array_get(failures, index);
        const char *message = text_in(failure, "message");
        printf("  seed %lld, %s: %.*s\n", json_integer_value(json_object_get(failure, "seed")),
               json_string_value(json_array_get(labels, (size_t)number_in(failure, "arm"))),
               (int)strcspn(message, "\n"), message);
    }
}
