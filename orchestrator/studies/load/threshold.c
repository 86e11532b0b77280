// Reads a figure's name, a comparison, and a number with its unit.
#include "orchestrator/studies/load/threshold.h"

#include "common/memory.h"
#include "orchestrator/json.h"
#include "orchestrator/studies/figures.h"
#include "orchestrator/suggest.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef enum { TIME, SHARE, MEMORY, COUNT } Quantity;

static const struct {
    const char *name, *group, *field;
    Quantity quantity;
} FIGURES[] = {
    {"mean", "tick_ms", "mean", TIME},
    {"p50", "tick_ms", "p50", TIME},
    {"p99", "tick_ms", "p99", TIME},
    {"max", "tick_ms", "max", TIME},
    {"cpu_p50", "cpu_ms", "p50", TIME},
    {"cpu_p99", "cpu_ms", "p99", TIME},
    {"server_ms", NULL, "server_ms", TIME},
    {"late_share", NULL, "late_share", SHARE},
    {"rss_mb", NULL, "rss_mb", MEMORY},
    {"ticks_per_second", NULL, "ticks_per_second", COUNT},
    {"bodies", NULL, "bodies", COUNT},
    {"wanted", NULL, "wanted", COUNT},
    {"input_p50", "input_to_frame_ms", "p50", TIME},
    {"input_p99", "input_to_frame_ms", "p99", TIME},
    {"units", NULL, "units", COUNT},
};

static const struct {
    const char *name;
    Quantity quantity;
    double factor;
} UNITS[] = {{"ms", TIME, 1},    {"us", TIME, 1e-3}, {"µs", TIME, 1e-3}, {"s", TIME, 1e3},
             {"%", SHARE, 1e-2}, {"MB", MEMORY, 1},  {"GB", MEMORY, 1e3}};

static bool read_figure(const char *name, Threshold *threshold, Quantity *quantity, Error *error) {
    Suggestion near = {.word = name};
    for (size_t figure = 0; figure < COUNT_OF(FIGURES); figure++) {
        if (strcasecmp(name, FIGURES[figure].name) == 0) {
            threshold->group = FIGURES[figure].group;
            threshold->field = FIGURES[figure].field;
            *quantity = FIGURES[figure].quantity;
            return true;
        }
        suggestion_offer(&near, FIGURES[figure].name);
    }
    error_set(error, EXIT_USAGE, "--threshold %s: there is no figure '%s' (there are", threshold->text, name);
    for (size_t figure = 0; figure < COUNT_OF(FIGURES); figure++) {
        error_append(error, "%s %s", figure ? "," : "", FIGURES[figure].name);
    }
    error_append(error, ")%s", suggestion_text(&near));
    return false;
}

static bool apply_unit(const char *unit, Quantity quantity, Threshold *threshold, Error *error) {
    static const char *const CHOICES[] = {"us, ms or s", "%, or none", "MB or GB", "none"};
    for (size_t known = 0; known < COUNT_OF(UNITS); known++) {
        if (UNITS[known].quantity == quantity && strcasecmp(unit, UNITS[known].name) == 0) {
            threshold->bound *= UNITS[known].factor;
            return true;
        }
    }
    return !*unit || fail(error, EXIT_USAGE, "--threshold %s: '%s' is not this figure's unit, which is %s",
                          threshold->text, unit, CHOICES[quantity]);
}

bool threshold_read(const char *text, Threshold *threshold, Error *error) {
    char name[32], sign[3], unit[16] = "", extra;
    int number_at = 0;
    char *end = NULL;
    *threshold = (Threshold){.text = text};
    if (sscanf(text, " %31[^<>= ] %2[<>=] %n", name, sign, &number_at) == 2) {
        threshold->bound = strtod(text + number_at, &end);
    }
    if (!end || end == text + number_at || !isfinite(threshold->bound) || threshold->bound < 0 ||
        sign[0] == '=' || (sign[1] && sign[1] != '=') || sscanf(end, "%15s %c", unit, &extra) == 2) {
        return fail(
            error, EXIT_USAGE,
            "--threshold %s: expected a figure, one of < <= > >=, and a number, such as 'p99<33ms' (in "
            "quotes, or the shell takes the sign)",
            text);
    }
    threshold->is_ceiling = sign[0] == '<';
    threshold->takes_equal = sign[1] == '=';
    Quantity quantity = COUNT;
    return read_figure(name, threshold, &quantity, error) && apply_unit(unit, quantity, threshold, error);
}

double threshold_figure(const Threshold *threshold, const json_t *level) {
    return number_in(threshold->group ? json_object_get(level, threshold->group) : level, threshold->field);
}

bool threshold_holds(const Threshold *threshold, const json_t *level) {
    double figure = threshold_figure(threshold, level);
    return (threshold->is_ceiling ? figure < threshold->bound : figure > threshold->bound) ||
           (threshold->takes_equal && figure == threshold->bound);
}
