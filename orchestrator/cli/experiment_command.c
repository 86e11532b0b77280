// The shared part of `ab` and `sweep`.
#include "orchestrator/cli/experiment_command.h"

#include "orchestrator/analysis/metrics.h"
#include "orchestrator/interrupt.h"
#include "orchestrator/json.h"
#include "orchestrator/store/results_folder.h"
#include "orchestrator/studies/experiments/answer.h"

enum { MOST_JOBS = 512 };

static void init(ExperimentCommand *command) {
    *command = (ExperimentCommand){
        .question.metric = METRIC_ARREST_RATE,
        .options = {
            {"seeds", "N", "How many seeds to play, counting up from --seed (default 200)",
             .integer = &command->question.seeds, .minimum = 1, .maximum = MOST_SEEDS},
            {"jobs", "N",
             "Workers at once (default: one a core); on Slurm, tasks at once (default: no limit)",
             .integer = &command->experiment.jobs, .minimum = 1, .maximum = MOST_JOBS},
            {"metric", "NAME", "The primary metric (default arrest_rate)", .text = &command->metric},
            {"task-seeds", "N", "On Slurm, the seeds in one task", .integer = &command->experiment.task_seeds,
             .minimum = 1, .maximum = MOST_SEEDS},
            {"out", "DIR",
             "Where results go (default: a new folder under runs/); the same experiment there is resumed",
             .text = &command->out},
            {"json", NULL, "Print the answer as one JSON object", .flag = &command->json},
        }};
    scenario_flags_init(&command->scenario_flags);
    cluster_flags_init(&command->cluster_flags);
    task_flags_init(&command->task_flags);
}

bool experiment_command_parse(ExperimentCommand *command, Usage usage, const Option *own, int argc,
                              char **argv, Error *error) {
    init(command);
    command->experiment = (Experiment){
        .design = &command->design, .task_flags = &command->task_flags, .argc = argc, .argv = argv};
    const char *name = "chase";
    usage.options = (const Option *const[]){own,
                                            command->options,
                                            command->scenario_flags.options,
                                            command->cluster_flags.options,
                                            command->task_flags.options,
                                            NULL};
    usage.operands = "[SCENARIO]";
    usage.operand_values = &name;
    usage.most = 1;
    if (!arguments_parse(&usage, argc, argv, error) ||
        (command->metric && !metric_named(command->metric, &command->question.metric, error)) ||
        !cluster_flags_options(&command->cluster_flags, CHECK_CHAIN, &command->cluster, error)) {
        return false;
    }
    command->scenario = scenario_flags_open(&command->scenario_flags, name, error);
    return command->scenario;
}

static json_t *expectations_json(const Design *design) {
    json_t *arms = json_array();
    size_t count = 0;
    for (const Arm *arm = design->arms; arm < design->arms + design->arm_count; arm++) {
        json_t *texts = json_array();
        for (size_t index = 0; index < arm->plan.expectation_count; index++, count++) {
            json_array_append_new(texts, text_json(arm->plan.expectations[index]));
        }
        json_array_append_new(arms, texts);
    }
    if (count == 0) {
        json_decref(arms);
        return NULL;
    }
    return arms;
}

// Maps that differ between arms are in their labels.
static json_t *shared_map_json(const Design *design) {
    bool shared = design->arms[0].plan.other_map;
    for (size_t arm = 1; shared && arm < design->arm_count; arm++) {
        shared = scenario_same_map(design->arms[0].scenario, design->arms[arm].scenario);
    }
    return shared ? text_json(design->arms[0].plan.other_map) : NULL;
}

static void complete_question(ExperimentCommand *command) {
    Question *question = &command->question;
    question->scenario = text_json(command->design.arms[0].plan.name);
    question->map = shared_map_json(&command->design);
    question->first_seed = command->design.first_seed;
    question->seeds = question->seeds ? question->seeds : DEFAULT_SEEDS;
    question->expectations = expectations_json(&command->design);
    question->command = json_array();
    for (int index = 0; index < command->experiment.argc; index++) {
        json_array_append_new(question->command, text_json(command->experiment.argv[index]));
    }
    question->labels = json_array();
    for (size_t arm = 0; arm < command->design.arm_count; arm++) {
        json_array_append_new(question->labels, text_json(command->design.arms[arm].label));
    }
}

static bool submit(ExperimentCommand *command, ExperimentFiller *fill, json_t **answer, Error *error) {
    Experiment *experiment = &command->experiment;
    complete_question(command);
    if (command->question.first_seed > (uint64_t)INT64_MAX - 2 * (uint64_t)command->question.seeds) {
        return fail(error, EXIT_USAGE, "--seed leaves no room for that many seeds below 2^63");
    }
    if (!experiment_open(experiment, command->out, &command->question, error)) {
        return false;
    }
    bool done = fill(command, error) && experiment_finish(experiment, error);
    if (!done && error->code != EXIT_INTERRUPTED) {
        return false;
    }
    if (!done) {
        error_append(error, "; what ran is in %s, and the same command goes on from there",
                     experiment->folder);
    }
    *answer = answer_give(&command->question, experiment->results, experiment->folder, command->json, error);
    return *answer && done && answer_passes(*answer, error);
}

bool experiment_command_run(ExperimentCommand *command, ExperimentFiller *fill, json_t **answer,
                            Error *error) {
    bool may_resume = command->task_flags.task || (command->out && results_db_exists(command->out));
    if (!task_flags_check(&command->task_flags, &command->experiment.on_slurm, error) ||
        !(may_resume || results_folder_check(command->out, error)) ||
        !design_prepare(&command->design, error)) {
        return false;
    }
    interrupt_catch();
    return command->task_flags.task ? experiment_run_task(&command->design, &command->task_flags, error)
                                    : submit(command, fill, answer, error);
}

void experiment_command_end(ExperimentCommand *command) {
    experiment_close(&command->experiment);
    question_free(&command->question);
    design_free(&command->design);
    scenario_free(command->scenario);
    scenario_flags_free(&command->scenario_flags);
    cluster_flags_free(&command->cluster_flags);
    task_flags_free(&command->task_flags);
}
