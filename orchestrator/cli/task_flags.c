// Declares and checks the flags for Slurm.
#include "orchestrator/cli/task_flags.h"

#include "orchestrator/studies/slurm/slurm.h"

#include <stdlib.h>
#include <string.h>

TaskOptions task_flags_options(TaskFlags *flags) {
    return (TaskOptions){{
        {"on", "local|slurm", "Where to run (default: local)", .text = &flags->on},
        {"partition", "NAME", "Slurm's partition", .text = &flags->partition},
        {"account", "NAME", "Slurm's account", .text = &flags->account},
        {"time", "LIMIT", "Slurm's time limit for a task", .text = &flags->time},
        {"sbatch", "OPTION", "Any other option of sbatch, such as --sbatch=--qos=low; repeatable",
         .texts = &flags->sbatch},
        {"task", "FILE", "Carry out one order of a job array (set by the job script)", .text = &flags->task},
    }};
}

void task_flags_free(TaskFlags *flags) {
    free((void *)flags->sbatch.items);
}

bool task_flags_check(const TaskFlags *flags, bool *on_slurm, Error *error) {
    *on_slurm = flags->on && strcmp(flags->on, "slurm") == 0;
    if (flags->on && !*on_slurm && strcmp(flags->on, "local") != 0) {
        return fail(error, EXIT_USAGE, "--on: '%s' is neither local nor slurm", flags->on);
    }
    if (!*on_slurm && (flags->partition || flags->account || flags->time || flags->sbatch.count)) {
        return fail(error, EXIT_USAGE, "--partition, --account, --time and --sbatch need --on slurm");
    }
    for (size_t index = 0; index < flags->sbatch.count; index++) {
        if (flags->sbatch.items[index][0] != '-') {
            return fail(error, EXIT_USAGE,
                        "--sbatch: '%s' is not an option; give each as one word, such as --sbatch=--qos=low",
                        flags->sbatch.items[index]);
        }
    }
    *on_slurm = *on_slurm && !flags->task;
    uint32_t limit = 0;
    return !*on_slurm || slurm_array_limit(&limit, error);
}
