// dragnet sweep: runs a grid of settings over many seeds.
#include "common/memory.h"
#include "orchestrator/cli/commands.h"
#include "orchestrator/cli/experiment_command.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static bool add_cell(ExperimentCommand *command, uint32_t cell, Error *error) {
    json_t *label = axes_label(command->question.axes, cell, AXES_ALL);
    Arm *arm = design_add(&command->flags.study.design, memory_text(json_string_value(label)),
                          scenario_copy(command->scenario), &command->flags.cluster);
    json_decref(label);
    return axes_apply(command->question.axes, cell, arm->scenario, error);
}

static bool add_cells(ExperimentCommand *command, const Texts *varied, Error *error) {
    json_t *axes = command->question.axes = json_array();
    bool ok = true;
    for (size_t index = 0; ok && index < varied->count; index++) {
        ok = axis_flag_read(varied->items[index], "--vary", false, axes, error);
    }
    ok = ok && condition_flags_read(&command->conditions, axes, error) &&
         (json_array_size(axes) > 0 ||
          fail(error, EXIT_USAGE, "a sweep needs a --vary, such as --vary police.sight_reach=40,60,80")) &&
         (axes_cells(axes) <= MOST_ARMS ||
          fail(error, EXIT_USAGE, "--vary: the limit is %d cells, with the conditions", MOST_ARMS));
    for (uint32_t cell = 0; ok && cell < axes_cells(axes); cell++) {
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
    const Option options[] = {{"vary", "KEY=V1,V2,...",
                               "One axis of the grid: a setting or a key of the scenario; repeatable",
                               .texts = &varied},
                              {"target", "METRIC=LOW..HIGH",
                               "Name the values that best meet this range under every condition, and exit 1 "
                               "unless new seeds confirm them; repeatable",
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
