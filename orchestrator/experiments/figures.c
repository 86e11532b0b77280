// Formats numbers for the tables of `ab` and `sweep`.
#include "orchestrator/experiments/figures.h"

#include "orchestrator/analysis/summary.h"

#include <math.h>
#include <string.h>

enum { FAILURES_PRINTED = 5 };

json_t *finite_json(double value) {
    return isfinite(value) ? summary_number(value) : json_null();
}

double number_in(const json_t *object, const char *key) {
    const json_t *value = json_object_get(object, key);
    return json_is_number(value) ? json_number_value(value) : NAN;
}

const char *text_in(const json_t *object, const char *key) {
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : "";
}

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
