// dragnet tune: searches settings until a suite passes.
#include "orchestrator/studies/tune/tune.h"
#include "orchestrator/cli/commands.h"
#include "orchestrator/cli/suite_command.h"

#include <stdlib.h>

static bool tune(SuiteCommand *command, const Texts *ranges, uint32_t budget, Error *error) {
    Study *study = &command->flags.study;
    VariedList varied = {0};
    bool ok = ranges->count > 0 ||
              fail(error, EXIT_USAGE, "tuning needs a --vary, such as --vary police.sight_reach=40..120");
    for (size_t index = 0; ok && index < ranges->count; index++) {
        ok = varied_add(&varied, ranges->items[index], &study->design, error);
    }
    json_t *answer = ok && stored_answer_open(study, &TUNE_STUDY, error)
                         ? tune_run(&command->gate, &varied, budget, error)
                         : NULL;
    return answer && stored_answer_finish(study, &TUNE_STUDY, json_pack("{so}", "answer", answer),
                                          command->form, error);
}

bool command_tune(int argc, char **argv, Error *error) {
    Texts ranges = {0};
    uint32_t budget = 0;
    const Option options[] = {
        {"vary", "KEY=LOW..HIGH", "A setting that may move, and its range; repeatable", .texts = &ranges},
        {"budget", "RUNS",
         "The runs of each case for the search (default: twice the seeds, from 256 to 1024)",
         .integer = &budget, .minimum = LEAST_BUDGET, .maximum = MOST_BUDGET},
        {0}};
    const Usage usage = {
        .examples = "dragnet tune suite.yaml --vary police.sight_reach=40..120 --vary police.units_two=1..4",
        .about =
            "Searches for settings with which every check of SUITE passes, as near to the present ones as "
            "it can, and confirms them on fresh seeds. Prints them as YAML. If there are none, it names "
            "the checks that conflict and exits 1."};
    SuiteCommand command;
    Study *study = &command.flags.study;
    bool ok = suite_command_start(&command, usage, options, argc, argv, error) &&
              (study_is_task(study) ? study_run_task(study, error) : tune(&command, &ranges, budget, error));
    suite_command_end(&command);
    free((void *)ranges.items);
    return ok;
}
