// Parses and judges expectations.
#include "orchestrator/analysis/expectation.h"

#include "common/memory.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static bool parse_comparison(const char *sign, Expectation *expectation) {
    static const char *const signs[] = {"<", "<=", "=", "==", "!=", ">=", ">"};
    bool differs = sign[0] == '!';
    expectation->if_below = differs || sign[0] == '<';
    expectation->if_above = differs || sign[0] == '>';
    expectation->if_equal = !differs && strchr(sign, '=');
    for (size_t index = 0; index < COUNT_OF(signs); index++) {
        if (strcmp(sign, signs[index]) == 0) {
            return true;
        }
    }
    return false;
}

static bool parse_bound(const char *text, double *bound) {
    char *end;
    *bound = strtod(text, &end);
    return end != text && end[strspn(end, " \t\r\n")] == '\0' && isfinite(*bound);
}

bool expectation_parse(const MetricNames *own, const char *text, Expectation *expectation, Error *error) {
    char name[64], sign[4];
    int used = 0;
    if (sscanf(text, " %63[^<>=! \t] %3[<>=!]%n", name, sign, &used) != 2 ||
        !parse_comparison(sign, expectation) || !parse_bound(text + used, &expectation->bound)) {
        return fail(error, EXIT_USAGE,
                    "'%s' is not a metric, a comparison (<, <=, ==, !=, >= or >) and a number, such as "
                    "'arrests >= 1'",
                    text);
    }
    return metric_named(own, name, &expectation->metric, error);
}

bool expectations_check(const MetricNames *own, const char *const *texts, const char *const *places,
                        size_t count, Error *error) {
    for (size_t index = 0; index < count; index++) {
        Expectation expectation;
        if (!expectation_parse(own, texts[index], &expectation, error)) {
            error_prefix(error, "%s: expect: ", places[index]);
            return false;
        }
    }
    return true;
}

bool expectation_holds(const Expectation *expectation, const Tally *tally) {
    double value = metric_value(tally, expectation->metric);
    return (expectation->if_below && value < expectation->bound) ||
           (expectation->if_equal && value == expectation->bound) ||
           (expectation->if_above && value > expectation->bound);
}

bool expectations_judge(const char *const *texts, size_t count, const Tally *tally, Error *error) {
    Error unmet = {.code = EXIT_DONE};
    for (size_t index = 0; index < count; index++) {
        Expectation expectation;
        if (!expectation_parse(&tally->own, texts[index], &expectation, error)) {
            return false;
        }
        if (expectation_holds(&expectation, tally)) {
            continue;
        }
        error_append(&unmet, "%sexpected %s, but %s ", unmet.code ? "\n" : "", texts[index],
                     metric_spec(&tally->own, expectation.metric).name);
        double value = metric_value(tally, expectation.metric);
        if (isnan(value)) {
            error_append(&unmet, "has no value");
        } else {
            error_append(&unmet, "is %.10g", value);
        }
        unmet.code = EXIT_UNMET;
    }
    return unmet.code == EXIT_DONE || fail(error, EXIT_UNMET, "%s", unmet.message);
}
