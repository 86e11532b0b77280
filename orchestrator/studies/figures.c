// Formats numbers for the tables of `ab` and `sweep`.
#include "orchestrator/studies/figures.h"

#include "orchestrator/json.h"

#include <math.h>
#include <string.h>

enum { FAILURES_PRINTED = 5, UNMET_PRINTED = 20 };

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

static void print_runs(const json_t *failures, size_t most, const json_t *labels) {
    for (size_t index = 0; index < json_array_size(failures) && index < most; index++) {
        const json_t *failure = json_array_get(failures, index);
        const char *message = text_in(failure, "message");
        printf("  seed %lld, %s: %.*s\n", integer_in(failure, "seed"),
               json_string_value(json_array_get(labels, (size_t)number_in(failure, "arm"))),
               (int)strcspn(message, "\n"), message);
    }
}

void print_failures(const json_t *answer, const json_t *labels) {
    print_runs(json_object_get(answer, "failures"), FAILURES_PRINTED, labels);
}

void print_unmet(const json_t *answer, const json_t *labels) {
    const json_t *runs = json_object_get(answer, "unmet_runs");
    if (json_array_size(runs)) {
        printf("Seeds that break an expectation: %.0f.\n", number_in(answer, "unmet"));
        print_runs(runs, UNMET_PRINTED, labels);
    }
    if (json_array_size(runs) > UNMET_PRINTED) {
        puts("  The rest are in the `unmet` column of runs.csv.");
    }
}

void print_scenario(const json_t *answer) {
    const char *map = text_in(answer, "map");
    printf("%s%s%s", text_in(answer, "scenario"), map[0] ? " with the map " : "", map);
}
