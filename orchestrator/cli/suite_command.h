// What `gate` and `tune` share: the suite, --seeds and --junit, with the flags of every study.
#pragma once

#include "orchestrator/cli/study_flags.h"
#include "orchestrator/studies/gate/answer.h"
#include "orchestrator/studies/gate/gate.h"

// It must not be moved.
typedef struct {
    StudyFlags flags;
    Suite suite;
    SuiteGate gate;
    AnswerForm form;
} SuiteCommand;

// Parses the command line, reads the suite and prepares its study. `usage` gives the help, and `own` the
// command's own options. End the command after a failure too.
bool suite_command_start(SuiteCommand *command, Usage usage, const Option *own, int argc, char **argv,
                         Error *error);
void suite_command_end(SuiteCommand *command);
