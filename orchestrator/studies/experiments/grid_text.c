// A sweep's answer in words.
#include "common/memory.h"
#include "orchestrator/json.h"
#include "orchestrator/studies/experiments/grid.h"
#include "orchestrator/studies/experiments/lengths_text.h"
#include "orchestrator/studies/figures.h"

#include <string.h>

static int column_width_of(const json_t *axis) {
    const json_t *values = json_object_get(axis, "values");
    size_t width = strlen(text_in(axis, "key"));
    for (size_t index = 0; index < json_array_size(values); index++) {
        size_t length = json_string_length(json_array_get(values, index));
        width = length > width ? length : width;
    }
    return (int)width;
}

// With no settings, the heading.
static void print_settings(const json_t *axes, const json_t *settings) {
    for (size_t index = 0; index < json_array_size(axes); index++) {
        const json_t *axis = json_array_get(axes, index);
        printf("%-*s  ", column_width_of(axis),
               settings ? text_in(settings, text_in(axis, "key")) : text_in(axis, "key"));
    }
}

static void print_cells(const json_t *answer) {
    const json_t *axes = json_object_get(answer, "axes"), *cells = json_object_get(answer, "cells");
    const char *metric = text_in(answer, "metric");
    print_settings(axes, NULL);
    printf("%12s  %-20s %10s\n", metric, "95% interval", "unfinished");
    for (size_t index = 0; index < json_array_size(cells); index++) {
        const json_t *cell = json_array_get(cells, index),
                     *level = json_object_get(json_object_get(cell, "metrics"), metric);
        char interval[80];
        snprintf(interval, sizeof interval, "%s to %s", figure(number_in(level, "low")).text,
                 figure(number_in(level, "high")).text);
        print_settings(axes, json_object_get(cell, "settings"));
        printf("%*s  %-20s %10s\n", strlen(metric) > 12 ? (int)strlen(metric) : 12,
               figure(number_in(level, "value")).text, interval,
               percentage(number_in(cell, "unfinished_share")).text);
    }
}

static void print_chases(const json_t *answer) {
    static const char *const names[] = {"chase_seconds_p50", "chase_seconds_p90", "stalemates",
                                        "respray_rate"};
    const json_t *axes = json_object_get(answer, "axes"), *cells = json_object_get(answer, "cells");
    putchar('\n');
    print_settings(axes, NULL);
    for (size_t column = 0; column < COUNT_OF(names); column++) {
        printf("%s%s", names[column], column + 1 < COUNT_OF(names) ? "  " : "\n");
    }
    for (size_t index = 0; index < json_array_size(cells); index++) {
        const json_t *cell = json_array_get(cells, index), *metrics = json_object_get(cell, "metrics");
        print_settings(axes, json_object_get(cell, "settings"));
        for (size_t column = 0; column < COUNT_OF(names); column++) {
            printf("%*s%s", (int)strlen(names[column]),
                   figure(number_in(json_object_get(metrics, names[column]), "value")).text,
                   column + 1 < COUNT_OF(names) ? "  " : "\n");
        }
    }
}

static void print_lengths(const json_t *answer) {
    const json_t *axes = json_object_get(answer, "axes"), *cells = json_object_get(answer, "cells");
    puts("\nChases that lasted up to:");
    print_settings(axes, NULL);
    print_length_bins(json_object_get(json_array_get(cells, 0), "chase_lengths"));
    for (size_t index = 0; index < json_array_size(cells); index++) {
        print_settings(axes, json_object_get(json_array_get(cells, index), "settings"));
        print_length_counts(json_object_get(json_array_get(cells, index), "chase_lengths"));
    }
}

static void print_fresh(const json_t *target, const json_t *result) {
    const json_t *fresh = json_object_get(result, "fresh");
    bool confirmed = flag_in(result, "confirmed");
    bool is_sure = number_in(fresh, "low") >= number_in(target, "low") &&
                   number_in(fresh, "high") <= number_in(target, "high");
    printf("it gave %s (%s to %s): %s%s.\n", figure(number_in(fresh, "value")).text,
           figure(number_in(fresh, "low")).text, figure(number_in(fresh, "high")).text,
           confirmed ? "confirmed" : "not confirmed",
           confirmed && !is_sure ? ", though the interval reaches past the range" : "");
}

static void print_target(const json_t *target) {
    const json_t *conditions = json_object_get(target, "conditions");
    const char *choice = text_in(target, "choice");
    printf("\nTarget: %s from %g to %g. ", text_in(target, "metric"), number_in(target, "low"),
           number_in(target, "high"));
    if (!json_object_get(target, "fresh")) {
        puts("No cell can be named.");
    } else if (json_array_size(conditions) == 0) {
        printf("The best cell is %s.\nOn %.0f seeds not yet used ", choice, number_in(target, "seeds"));
        print_fresh(target, target);
    } else {
        printf("The best choice is %s.\nOn %.0f seeds not yet used:\n",
               choice[0] ? choice : "the scenario as it is", number_in(target, "seeds"));
    }
    for (size_t index = 0; index < json_array_size(conditions); index++) {
        printf("  under %s ", text_in(json_array_get(conditions, index), "label"));
        print_fresh(target, json_array_get(conditions, index));
    }
}

void grid_print(const json_t *answer) {
    const json_t *cells = json_object_get(answer, "cells"), *targets = json_object_get(answer, "targets");
    json_t *labels = json_array();
    for (size_t index = 0; index < json_array_size(cells); index++) {
        json_array_append(labels, json_object_get(json_array_get(cells, index), "label"));
    }
    printf("%zu cells on ", json_array_size(cells));
    print_scenario(answer);
    printf(", each with %.0f seeds from seed %lld.\n\n", number_in(answer, "seeds"),
           integer_in(answer, "seed"));
    print_cells(answer);
    print_chases(answer);
    print_lengths(answer);
    for (size_t index = 0; index < json_array_size(targets); index++) {
        print_target(json_array_get(targets, index));
    }
    if (number_in(answer, "failed") > 0) {
        printf("Seeds with a failed run, which is left out of its cell: %.0f.\n",
               number_in(answer, "failed"));
        print_failures(answer, labels);
    }
    print_unmet(answer, labels);
    json_decref(labels);
}
