// dragnet sweep: runs a grid of settings over many seeds.
#include "common/memory.h"
#include "orchestrator/cli/commands.h"
#include "orchestrator/cli/experiment_command.h"
#include "orchestrator/json.h"
#include "orchestrator/studies/experiments/grid.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

// A comma inside brackets belongs to its value.
static size_t value_length(const char *text) {
    size_t length = 0;
    for (int depth = 0; text[length] && (depth || text[length] != ','); length++) {
        depth += (strchr("[{", text[length]) != NULL) - (strchr("]}", text[length]) != NULL);
    }
    return length;
}

static bool read_axis(const char *text, json_t *axes, Error *error) {
    const char *equals = strchr(text, '=');
    json_t *values = json_array();
    json_t *axis = json_pack("{ss# so}", "key", text, equals ? (int)(equals - text) : 0, "values", values);
    bool ok = axis && equals && equals > text;
    for (const char *mark = equals; ok && *mark; mark += 1 + value_length(mark + 1)) {
        ok = value_length(mark + 1) > 0 &&
             json_array_append_new(values, json_stringn(mark + 1, value_length(mark + 1))) == 0;
    }
    ok = ok || fail(error, EXIT_USAGE,
                    "--vary %s: expected KEY=V1,V2,..., such as police.sight_reach=40,60,80", text);
    for (size_t index = 0; ok && index < json_array_size(axes); index++) {
        ok = strcmp(text_in(json_array_get(axes, index), "key"), text_in(axis, "key")) != 0 ||
             fail(error, EXIT_USAGE, "--vary gives %s twice", text_in(axis, "key"));
    }
    json_array_append_new(axes, axis);
    return ok;
}

static bool add_cell(ExperimentCommand *command, uint32_t cell, Error *error) {
    const json_t *axes = command->question.axes;
    Arm *arm = design_add(&command->flags.study.design, NULL, scenario_copy(command->scenario),
                          &command->flags.cluster);
    bool ok = true;
    for (size_t axis = 0; ok && axis < json_array_size(axes); axis++) {
        char *change = memory_format("%s=%s", text_in(json_array_get(axes, axis), "key"),
                                     json_string_value(grid_value(axes, cell, axis)));
        char *label = memory_format("%s%s%s", axis ? arm->label : "", axis ? ", " : "", change);
        ok = scenario_override(arm->scenario, change, "--vary", error);
        free(arm->label);
        arm->label = label;
        free(change);
    }
    return ok;
}

static bool add_cells(ExperimentCommand *command, const Texts *varied, Error *error) {
    json_t *axes = command->question.axes = json_array();
    size_t cells = 1;
    bool ok = varied->count > 0 ||
              fail(error, EXIT_USAGE, "a sweep needs a --vary, such as --vary police.sight_reach=40,60,80");
    for (size_t index = 0; ok && index < varied->count; index++) {
        ok = read_axis(varied->items[index], axes, error);
        cells *= json_array_size(json_object_get(json_array_get(axes, index), "values"));
        ok =
            ok && (cells <= MOST_ARMS || fail(error, EXIT_USAGE, "--vary: the limit is %d cells", MOST_ARMS));
    }
    for (uint32_t cell = 0; ok && cell < cells; cell++) {
        ok = add_cell(command, cell, error);
    }
    return ok;
}

static bool read_bound(const char *text, double *bound) {
    char *end = NULL;
    *bound = strtod(text, &end);
    return end != text && !*end && isfinite(*bound);
}

static bool read_target(const char *text, Target *target, Error *error) {
    char *name = memory_text(text), *equals = strchr(name, '='), *dots = equals ? strstr(equals, "..") : NULL;
    if (dots) {
        *equals = *dots = '\0';
    }
    bool is_range = dots && read_bound(equals + 1, &target->low) && read_bound(dots + 2, &target->high) &&
                    target->low < target->high;
    snprintf(target->name, sizeof target->name, "%s", name);
    bool ok =
        is_range || fail(error, EXIT_USAGE,
                         "--target %s: expected METRIC=LOW..HIGH, such as arrest_rate=0.35..0.45", text);
    free(name);
    return ok;
}

static bool read_targets(ExperimentCommand *command, const Texts *texts, Error *error) {
    Question *question = &command->question;
    bool ok =
        texts->count <= MOST_TARGETS || fail(error, EXIT_USAGE, "--target: the limit is %d", MOST_TARGETS);
    for (size_t index = 0; ok && index < texts->count; index++) {
        ok = read_target(texts->items[index], &question->targets[question->target_count++], error);
    }
    return ok;
}

bool command_sweep(int argc, char **argv, Error *error) {
    ExperimentCommand command;
    Texts varied = {0}, targets = {0};
    const Option options[] = {
        {"vary", "KEY=V1,V2,...", "One axis of the grid: a setting or a key of the scenario; repeatable",
         .texts = &varied},
        {"target", "METRIC=LOW..HIGH",
         "Name the cell that best meets this range, and exit 1 unless new seeds confirm it; repeatable",
         .texts = &targets},
        {0}};
    const Usage usage = {
        .examples = "dragnet sweep --vary police.sight_reach=40,60,80 --vary players.0.skill=0.2,0.5,0.8\n"
                    "dragnet sweep --vary police.sight_reach=30,50,70,90 --target 'arrest_rate=0.35..0.45'",
        .about = "Plays the same seeds in every cell of a grid. SCENARIO is a YAML file or a built-in name "
                 "(default: chase)."};
    json_t *answer = NULL;
    bool ok = experiment_command_parse(&command, usage, options, argc, argv, error) &&
              add_cells(&command, &varied, error) && read_targets(&command, &targets, error) &&
              experiment_command_run(&command, &answer, error);
    json_decref(answer);
    experiment_command_end(&command);
    free((void *)varied.items);
    free((void *)targets.items);
    return ok;
}
