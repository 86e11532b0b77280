// The shared part of `gate` and `tune`.
#include "orchestrator/cli/suite_command.h"

#include "common/memory.h"
#include "orchestrator/store/named_output.h"

static const NamedOutput JUNIT = {"--junit", "a JUnit report",
                                  "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites"};

static bool add_cases(SuiteCommand *command, Error *error) {
    StudyFlags *flags = &command->flags;
    flags->study.design.has_own_seeds = true;
    bool ok = true;
    for (size_t index = 0; ok && index < command->suite.count; index++) {
        const SuiteCase *entry = &command->suite.cases[index];
        Arm *arm = design_add(&flags->study.design, memory_text(entry->name), scenario_copy(entry->scenario),
                              &flags->cluster);
        ok = scenario_flags_apply(&flags->scenario_flags, arm->scenario, error);
    }
    return ok;
}

bool suite_command_start(SuiteCommand *command, Usage usage, const Option *own, int argc, char **argv,
                         Error *error) {
    *command = (SuiteCommand){0};
    uint32_t seeds = 0;
    const Option options[] = {
        {"seeds", "N", "The most seeds for a case, in place of the suite's", .integer = &seeds, .minimum = 1,
         .maximum = MOST_CASE_SEEDS},
        {"junit", "FILE", "Also write the verdicts here, as JUnit XML", .text = &command->form.junit},
        {0}};
    const char *path = NULL;
    usage.options = (const Option *const[]){own, options, NULL};
    usage.operands = "SUITE";
    usage.operand_values = &path;
    usage.least = usage.most = 1;
    bool ok = study_flags_parse(&command->flags, usage, NULL, argc, argv, error) &&
              named_output_check(&JUNIT, command->form.junit, error) &&
              suite_read(&command->suite, path, error) && add_cases(command, error) &&
              study_flags_prepare(&command->flags, error) &&
              gate_read(&command->gate, &command->flags.study, &command->suite, seeds, error);
    command->form.as_json = command->flags.json;
    return ok;
}

void suite_command_end(SuiteCommand *command) {
    gate_free(&command->gate);
    study_flags_free(&command->flags);
    suite_free(&command->suite);
}
