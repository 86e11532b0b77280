// The shared part of `ab` and `sweep`.
#include "orchestrator/cli/experiment_command.h"

#include <stdlib.h>

bool experiment_command_parse(ExperimentCommand *command, Usage usage, const Option *own, int argc,
                              char **argv, Error *error) {
    *command = (ExperimentCommand){0};
    const Option options[] = {
        {"seeds", "N", "How many seeds to play, counting up from --seed (default 200)",
         .integer = &command->question.seeds, .minimum = 1, .maximum = MOST_SEEDS},
        {"metric", "NAME", "The primary metric (default arrest_rate)", .text = &command->metric},
        {"stars", "N,...", "Star levels to hold under: short for --under players.0.stars=N,...",
         .text = &command->conditions.stars},
        {"under", "KEY=V1,V2,...",
         "Conditions to hold under: values of a setting or a key of the scenario; repeatable",
         .texts = &command->conditions.others},
        {0}};
    const char *name = "chase";
    usage.options = (const Option *const[]){own, options, NULL};
    usage.operands = "[SCENARIO]";
    usage.operand_values = &name;
    usage.most = 1;
    if (!study_flags_parse(&command->flags, usage, &command->conditions.maps, argc, argv, error)) {
        return false;
    }
    if (command->conditions.maps.count == 1) {
        command->flags.scenario_flags.map = command->conditions.maps.items[0];
    }
    command->scenario = scenario_flags_open(&command->flags.scenario_flags, name, error);
    return command->scenario;
}

bool experiment_command_run(ExperimentCommand *command, json_t **answer, Error *error) {
    Study *study = &command->flags.study;
    return study_flags_prepare(&command->flags, error) &&
           question_find_metrics(&command->question, &study->design, command->metric, error) &&
           (study_is_task(study)
                ? study_run_task(study, error)
                : experiment_run(study, &command->question, command->flags.json, answer, error));
}

void experiment_command_end(ExperimentCommand *command) {
    question_free(&command->question);
    study_flags_free(&command->flags);
    scenario_free(command->scenario);
    free((void *)command->conditions.maps.items);
    free((void *)command->conditions.others.items);
}
