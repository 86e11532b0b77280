// dragnet ab: compares two services or settings over paired seeds.
#include "common/memory.h"
#include "orchestrator/cli/commands.h"
#include "orchestrator/cli/experiment_command.h"
#include "orchestrator/json.h"
#include "orchestrator/studies/experiments/show.h"
#include "orchestrator/suggest.h"
#include "orchestrator/texts.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_SEEDS_UNTIL_DECIDED = 5000 };

typedef struct {
    Texts sets, services;
} ArmFlags;

static char *label_of(const ArmFlags *flags) {
    char *label = NULL;
    for (size_t index = 0; index < flags->services.count + flags->sets.count; index++) {
        const char *change = index < flags->services.count ? flags->services.items[index]
                                                           : flags->sets.items[index - flags->services.count];
        text_append(&label, "%s%s", index ? ", " : "", change);
    }
    return label ? label : memory_text("unchanged");
}

static bool add_arm(ExperimentCommand *command, const ArmFlags *flags, uint32_t condition,
                    const char *set_flag, const char *service_flag, Error *error) {
    const json_t *conditions = command->question.conditions;
    Arm *arm = design_add(&command->flags.study.design, label_of(flags), scenario_copy(command->scenario),
                          &command->flags.cluster);
    bool ok = true;
    for (size_t index = 0; ok && index < flags->sets.count; index++) {
        ok = conditions_leave(conditions, flags->sets.items[index], set_flag, error);
    }
    return ok && launch_override(arm->scenario, &flags->sets, set_flag, error) &&
           axes_apply(conditions, condition, arm->scenario, error) &&
           launch_services(&flags->services, service_flag, &arm->options, error);
}

static bool add_arms(ExperimentCommand *command, const ArmFlags *a, const ArmFlags *b, Error *error) {
    json_t *conditions = json_array();
    bool ok = condition_flags_read(&command->conditions, conditions, error) &&
              (axes_cells(conditions) <= MOST_ARMS / 2 ||
               fail(error, EXIT_USAGE, "the limit is %d conditions", MOST_ARMS / 2));
    command->question.conditions = json_array_size(conditions) ? json_incref(conditions) : NULL;
    for (uint32_t condition = 0; ok && condition < axes_cells(conditions); condition++) {
        ok = add_arm(command, a, condition, "--a-set", "--a-service", error) &&
             add_arm(command, b, condition, "--b-set", "--b-service", error);
    }
    json_decref(conditions);
    return ok;
}

static bool read_verdict(const char *word, bool *accepted, Error *error) {
    Suggestion near = {.word = word};
    for (Verdict verdict = 0; verdict < VERDICT_COUNT; verdict++) {
        if (strcmp(word, verdict_name(verdict)) == 0) {
            return accepted[verdict] = true;
        }
        suggestion_offer(&near, verdict_name(verdict));
    }
    return fail(error, EXIT_USAGE, "--require: '%s' is not higher, lower, equivalent or undecided%s", word,
                suggestion_text(&near));
}

static bool read_requirement(const char *text, double margin, bool *accepted, Error *error) {
    char *words = memory_text(text), *rest = words;
    bool ok = true;
    while (ok && rest) {
        ok = read_verdict(strsep(&rest, ","), accepted, error);
    }
    free(words);
    return ok && (margin > 0 || !accepted[VERDICT_EQUIVALENT] ||
                  fail(error, EXIT_USAGE,
                       "--require equivalent needs a --margin, the largest difference that counts as none"));
}

// Of the whole answer, or of one condition.
static bool judge_part(const json_t *answer, const char *required, const bool *accepted, Error *error) {
    for (Verdict verdict = 0; verdict < VERDICT_COUNT; verdict++) {
        if (accepted[verdict] && strcmp(text_in(answer, "verdict"), verdict_name(verdict)) == 0) {
            return true;
        }
    }
    const char *label = text_in(answer, "label");
    return fail(error, EXIT_UNMET, "the verdict is %s%s%s, and --require asks for %s",
                text_in(answer, "verdict"), label[0] ? " under " : "", label, required);
}

static bool judge(const json_t *answer, const char *required, const bool *accepted, Error *error) {
    const json_t *conditions = json_object_get(answer, "conditions");
    bool ok = true;
    for (size_t index = 0; ok && index < json_array_size(conditions); index++) {
        ok = judge_part(json_array_get(conditions, index), required, accepted, error);
    }
    return ok && (json_array_size(conditions) > 0 || judge_part(answer, required, accepted, error));
}

static bool compare(ExperimentCommand *command, const char *required, Error *error) {
    Question *question = &command->question;
    if (question->until_decided && !question->seeds) {
        question->seeds = MOST_SEEDS_UNTIL_DECIDED;
    }
    bool accepted[VERDICT_COUNT] = {0};
    json_t *answer = NULL;
    bool ok = (!required || read_requirement(required, question->margin, accepted, error)) &&
              experiment_command_run(command, &answer, error) &&
              (!required || !answer || judge(answer, required, accepted, error));
    json_decref(answer);
    return ok;
}

bool command_ab(int argc, char **argv, Error *error) {
    ExperimentCommand command;
    ArmFlags a = {0}, b = {0};
    const char *required = NULL, *shown = NULL;
    const Option options[] = {
        {"a-set", "KEY=VALUE", "A setting or key of the scenario for arm A alone; repeatable",
         .texts = &a.sets},
        {"b-set", "KEY=VALUE", "A setting or key of the scenario for arm B alone; repeatable",
         .texts = &b.sets},
        {"a-service", "ROLE=COMMAND", "A service for arm A alone; repeatable", .texts = &a.services},
        {"b-service", "ROLE=COMMAND", "A service for arm B alone; repeatable", .texts = &b.services},
        {"margin", "SIZE", "The largest difference in the primary metric that counts as `equivalent`",
         .number = &command.question.margin, .maximum = 1e12},
        {"until-decided", NULL,
         "Stop at the verdict, or at --seeds (then 5000 by default), with an always-valid interval",
         .flag = &command.question.until_decided},
        {"require", "VERDICT,...",
         "Exit 1 unless the verdict, under every condition, is one of these: higher, lower, equivalent, "
         "undecided",
         .text = &required},
        {"show", "SEED", "Play only this seed, and write a page with both arms side by side", .text = &shown},
        {0}};
    const Usage usage = {
        .examples =
            "dragnet ab --b-set police.sight_reach=40\n"
            "dragnet ab --b-service police=./my-police --until-decided --margin 0.05 --require higher\n"
            "dragnet ab --b-set police.sight_reach=40 --map city --map london.osm --stars 1,2,3\n"
            "dragnet ab --b-set police.sight_reach=40 --show 7\n"
            "dragnet ab --b-set police.sight_reach=70 --seeds 100000 --on slurm --partition batch",
        .about = "Plays the same seeds in two arms, and says how B differs from A. SCENARIO is a YAML file "
                 "or a built-in name (default: chase)."};
    bool ok = experiment_command_parse(&command, usage, options, argc, argv, error) &&
              add_arms(&command, &a, &b, error) &&
              (shown ? show_seed(&command.flags.study.design, command.question.conditions, shown,
                                 command.flags.study.out, command.flags.json, error)
                     : compare(&command, required, error));
    experiment_command_end(&command);
    const Texts *lists[] = {&a.sets, &a.services, &b.sets, &b.services};
    for (size_t index = 0; index < COUNT_OF(lists); index++) {
        free((void *)lists[index]->items);
    }
    return ok;
}
