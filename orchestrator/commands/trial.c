// The shared part of `ab` and `sweep`.
#include "orchestrator/commands/trial.h"

#include "orchestrator/analysis/metrics.h"
#include "orchestrator/experiments/answer.h"
#include "orchestrator/interrupt.h"
#include "orchestrator/output/json.h"
#include "orchestrator/output/results_folder.h"

enum { MOST_JOBS = 512 };

static void init(Trial *trial) {
    *trial = (Trial){
        .question.metric = METRIC_ARREST_RATE,
        .options = {
            {"seeds", "N", "How many seeds to play, counting up from --seed (default 200)",
             .integer = &trial->question.seeds, .minimum = 1, .maximum = MOST_SEEDS},
            {"jobs", "N",
             "Workers at once (default: one a core); on Slurm, tasks at once (default: no limit)",
             .integer = &trial->experiment.jobs, .minimum = 1, .maximum = MOST_JOBS},
            {"metric", "NAME", "The primary metric (default arrest_rate)", .text = &trial->metric},
            {"task-seeds", "N", "On Slurm, the seeds in one task", .integer = &trial->experiment.task_seeds,
             .minimum = 1, .maximum = MOST_SEEDS},
            {"out", "DIR",
             "Where results go (default: a new folder under runs/); the same experiment there is resumed",
             .text = &trial->out},
            {"json", NULL, "Print the answer as one JSON object", .flag = &trial->json},
        }};
    scenario_flags_init(&trial->scenario_flags);
    cluster_flags_init(&trial->cluster_flags);
    task_flags_init(&trial->task_flags);
}

bool trial_parse(Trial *trial, Usage usage, const Option *own, int argc, char **argv, Error *error) {
    init(trial);
    trial->experiment =
        (Experiment){.design = &trial->design, .task_flags = &trial->task_flags, .argc = argc, .argv = argv};
    const char *name = "chase";
    usage.options = (const Option *const[]){own,
                                            trial->options,
                                            trial->scenario_flags.options,
                                            trial->cluster_flags.options,
                                            trial->task_flags.options,
                                            NULL};
    usage.operands = "[SCENARIO]";
    usage.operand_values = &name;
    usage.most = 1;
    if (!arguments_parse(&usage, argc, argv, error) ||
        (trial->metric && !metric_named(trial->metric, &trial->question.metric, error)) ||
        !cluster_flags_options(&trial->cluster_flags, CHECK_CHAIN, &trial->cluster, error)) {
        return false;
    }
    trial->scenario = scenario_flags_open(&trial->scenario_flags, name, error);
    return trial->scenario;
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

static void complete_question(Trial *trial) {
    Question *question = &trial->question;
    question->scenario = text_json(trial->design.arms[0].plan.name);
    question->map = shared_map_json(&trial->design);
    question->first_seed = trial->design.first_seed;
    question->seeds = question->seeds ? question->seeds : DEFAULT_SEEDS;
    question->expectations = expectations_json(&trial->design);
    question->command = json_array();
    for (int index = 0; index < trial->experiment.argc; index++) {
        json_array_append_new(question->command, text_json(trial->experiment.argv[index]));
    }
    question->labels = json_array();
    for (size_t arm = 0; arm < trial->design.arm_count; arm++) {
        json_array_append_new(question->labels, text_json(trial->design.arms[arm].label));
    }
}

static bool submit(Trial *trial, TrialFiller *fill, json_t **answer, Error *error) {
    Experiment *experiment = &trial->experiment;
    complete_question(trial);
    if (trial->question.first_seed > (uint64_t)INT64_MAX - 2 * (uint64_t)trial->question.seeds) {
        return fail(error, EXIT_USAGE, "--seed leaves no room for that many seeds below 2^63");
    }
    if (!experiment_open(experiment, trial->out, &trial->question, error)) {
        return false;
    }
    bool done = fill(trial, error) && experiment_finish(experiment, error);
    if (!done && error->code != EXIT_INTERRUPTED) {
        return false;
    }
    if (!done) {
        error_append(error, "; what ran is in %s, and the same command goes on from there",
                     experiment->folder);
    }
    *answer = answer_give(&trial->question, experiment->results, experiment->folder, trial->json, error);
    return *answer && done && answer_passes(*answer, error);
}

bool trial_run(Trial *trial, TrialFiller *fill, json_t **answer, Error *error) {
    bool may_resume = trial->task_flags.task || (trial->out && results_db_exists(trial->out));
    if (!task_flags_check(&trial->task_flags, &trial->experiment.on_slurm, error) ||
        !(may_resume || results_folder_check(trial->out, error)) || !design_prepare(&trial->design, error)) {
        return false;
    }
    interrupt_catch();
    return trial->task_flags.task ? experiment_run_task(&trial->design, &trial->task_flags, error)
                                  : submit(trial, fill, answer, error);
}

void trial_end(Trial *trial) {
    experiment_close(&trial->experiment);
    question_free(&trial->question);
    design_free(&trial->design);
    scenario_free(trial->scenario);
    scenario_flags_free(&trial->scenario_flags);
    cluster_flags_free(&trial->cluster_flags);
    task_flags_free(&trial->task_flags);
}
