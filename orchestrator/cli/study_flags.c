// Parses the flags that studies share.
#include "orchestrator/cli/study_flags.h"

#include "orchestrator/cli/task_flags.h"

enum { MOST_JOBS = 512, MOST_TASK_SEEDS = 1000000000, MOST_OWN_LISTS = 2 };

static void take_several_maps(ScenarioFlags *flags, Texts *maps) {
    Option *option = &flags->options[0];
    INVARIANT(option->text == &flags->map);
    option->help = "`city`, an OpenStreetMap file or a drawn map; repeatable, to hold under each";
    option->text = NULL;
    option->texts = maps;
}

bool study_flags_parse(StudyFlags *flags, Usage usage, Texts *maps, int argc, char **argv, Error *error) {
    *flags = (StudyFlags){.study = {.argc = argc, .argv = argv}};
    Study *study = &flags->study;
    scenario_flags_init(&flags->scenario_flags);
    if (maps) {
        take_several_maps(&flags->scenario_flags, maps);
    }
    cluster_flags_init(&flags->cluster_flags);
    const TaskOptions task_options = task_flags_options(&study->task_flags);
    const Option options[] = {
        {"jobs", "N", "Workers at once (default: one a core); on Slurm, tasks at once (default: no limit)",
         .integer = &study->jobs, .minimum = 1, .maximum = MOST_JOBS},
        {"task-seeds", "N", "On Slurm, the seeds in one task", .integer = &study->task_seeds, .minimum = 1,
         .maximum = MOST_TASK_SEEDS},
        {"out", "DIR",
         "Where results go (default: a new folder under runs/); the same experiment there is resumed",
         .text = &study->out},
        {"json", NULL, "Print the answer as one JSON object", .flag = &flags->json},
        {0}};
    const Option *lists[] = {[MOST_OWN_LISTS] = options,
                             flags->scenario_flags.options,
                             flags->cluster_flags.options,
                             task_options.list,
                             NULL};
    size_t own = 0;
    while (usage.options[own]) {
        own++;
    }
    INVARIANT(own <= MOST_OWN_LISTS);
    const Option **first = lists + MOST_OWN_LISTS - own;
    for (size_t index = 0; index < own; index++) {
        first[index] = usage.options[index];
    }
    usage.options = first;
    return arguments_parse(&usage, argc, argv, error) &&
           cluster_flags_options(&flags->cluster_flags, CHECK_CHAIN, &flags->cluster, error);
}

bool study_flags_prepare(StudyFlags *flags, Error *error) {
    return task_flags_check(&flags->study.task_flags, &flags->study.on_slurm, error) &&
           study_prepare(&flags->study, error);
}

void study_flags_free(StudyFlags *flags) {
    study_close(&flags->study);
    scenario_flags_free(&flags->scenario_flags);
    cluster_flags_free(&flags->cluster_flags);
    task_flags_free(&flags->study.task_flags);
}
