// Reads lists of values, and sets them in a scenario.
#include "orchestrator/cli/axis_flags.h"

#include "common/memory.h"
#include "orchestrator/json.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

#define STARS_KEY "players.0.stars"

// A comma inside brackets belongs to its value.
static size_t value_length(const char *text) {
    size_t length = 0;
    for (int depth = 0; text[length] && (depth || text[length] != ','); length++) {
        depth += (strchr("[{", text[length]) != NULL) - (strchr("]}", text[length]) != NULL);
    }
    return length;
}

static bool has_no_repeats(const json_t *axis, const char *flag, Error *error) {
    const json_t *values = json_object_get(axis, "values");
    for (size_t index = 1; index < json_array_size(values); index++) {
        for (size_t earlier = 0; earlier < index; earlier++) {
            if (json_equal(json_array_get(values, index), json_array_get(values, earlier))) {
                return fail(error, EXIT_USAGE, "%s: %s is given twice", flag,
                            json_string_value(json_array_get(values, index)));
            }
        }
    }
    return true;
}

// Takes the axis.
static bool add_axis(json_t *axes, json_t *axis, const char *flag, bool is_condition, Error *error) {
    const char *key = text_in(axis, "key");
    bool ok = !is_condition || has_no_repeats(axis, flag, error);
    for (size_t index = 0; ok && index < json_array_size(axes); index++) {
        ok = strcasecmp(text_in(json_array_get(axes, index), "key"), key) != 0 ||
             fail(error, EXIT_USAGE, "%s gives %s twice, or another flag gives it too", flag, key);
    }
    if (is_condition || strcasecmp(key, "map") == 0 || strcasecmp(key, "city.seed") == 0) {
        json_object_set_new(axis, "condition", json_true());
    }
    json_object_set_new(axis, "flag", json_string(flag));
    json_array_append_new(axes, axis);
    return ok;
}

bool axis_flag_read(const char *text, const char *flag, bool is_condition, json_t *axes, Error *error) {
    const char *equals = strchr(text, '=');
    json_t *values = json_array();
    json_t *axis = json_pack("{ss# so}", "key", text, equals ? (int)(equals - text) : 0, "values", values);
    bool ok = axis && equals && equals > text;
    for (const char *mark = equals; ok && *mark; mark += 1 + value_length(mark + 1)) {
        ok = value_length(mark + 1) > 0 &&
             json_array_append_new(values, json_stringn(mark + 1, value_length(mark + 1))) == 0;
    }
    if (!ok) {
        json_decref(axis);
        return fail(error, EXIT_USAGE, "%s %s: expected KEY=V1,V2,..., such as %s", flag, text,
                    is_condition ? STARS_KEY "=1,2,3" : "police.sight_reach=40,60,80");
    }
    return add_axis(axes, axis, flag, is_condition, error);
}

static bool read_maps(const Texts *maps, json_t *axes, Error *error) {
    json_t *values = json_array();
    for (size_t index = 0; index < maps->count; index++) {
        if (json_array_append_new(values, json_string(maps->items[index])) != 0) {
            json_decref(values);
            return fail(error, EXIT_USAGE, "--map %s: the name of one of several maps must be UTF-8",
                        maps->items[index]);
        }
    }
    return add_axis(axes, json_pack("{ss so}", "key", "map", "values", values), "--map", true, error);
}

bool condition_flags_read(const ConditionFlags *flags, json_t *axes, Error *error) {
    bool ok = flags->maps.count < 2 || read_maps(&flags->maps, axes, error);
    if (ok && flags->stars) {
        char *text = memory_format(STARS_KEY "=%s", flags->stars);
        ok = axis_flag_read(text, "--stars", true, axes, error);
        free(text);
    }
    for (size_t index = 0; ok && index < flags->others.count; index++) {
        ok = axis_flag_read(flags->others.items[index], "--under", true, axes, error);
    }
    return ok;
}

bool conditions_leave(const json_t *conditions, const char *change, const char *flag, Error *error) {
    for (size_t index = 0; index < json_array_size(conditions); index++) {
        const json_t *axis = json_array_get(conditions, index);
        size_t length = strlen(text_in(axis, "key"));
        if (strncasecmp(change, text_in(axis, "key"), length) == 0 && strchr("=.", change[length])) {
            return fail(error, EXIT_USAGE, "%s %s: %s sets %s already, as a condition for both arms", flag,
                        change, text_in(axis, "flag"), text_in(axis, "key"));
        }
    }
    return true;
}

bool axes_apply(const json_t *axes, uint32_t cell, Scenario *scenario, Error *error) {
    bool ok = true;
    for (size_t index = 0; ok && index < json_array_size(axes); index++) {
        const json_t *axis = json_array_get(axes, index);
        char *change =
            memory_format("%s=%s", text_in(axis, "key"), json_string_value(axes_value(axes, cell, index)));
        ok = scenario_override(scenario, change, text_in(axis, "flag"), error);
        free(change);
    }
    return ok;
}
