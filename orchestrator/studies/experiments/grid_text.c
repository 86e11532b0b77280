// A sweep's answer in words.
#include "orchestrator/json.h"
#include "orchestrator/studies/experiments/grid.h"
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

static void print_target(const json_t *target, const json_t *labels) {
    const json_t *fresh = json_object_get(target, "fresh");
    printf("\nTarget: %s from %g to %g. ", text_in(target, "metric"), number_in(target, "low"),
           number_in(target, "high"));
    if (!fresh) {
        puts("No cell can be named.");
        return;
    }
    bool confirmed = json_is_true(json_object_get(target, "confirmed"));
    bool is_sure = number_in(fresh, "low") >= number_in(target, "low") &&
                   number_in(fresh, "high") <= number_in(target, "high");
    printf("The best cell is %s.\nOn %.0f seeds not yet used it gave %s (%s to %s): %s%s.\n",
           json_string_value(json_array_get(labels, (size_t)number_in(target, "cell"))),
           number_in(target, "seeds"), figure(number_in(fresh, "value")).text,
           figure(number_in(fresh, "low")).text, figure(number_in(fresh, "high")).text,
           confirmed ? "confirmed" : "not confirmed",
           confirmed && !is_sure ? ", though the interval reaches past the range" : "");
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
           json_integer_value(json_object_get(answer, "seed")));
    print_cells(answer);
    for (size_t index = 0; index < json_array_size(targets); index++) {
        print_target(json_array_get(targets, index), labels);
    }
    if (number_in(answer, "failed") > 0) {
        printf("Seeds with a failed run, which is left out of its cell: %.0f.\n",
               number_in(answer, "failed"));
        print_failures(answer, labels);
    }
    print_unmet(answer, labels);
    json_decref(labels);
}
