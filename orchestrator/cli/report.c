// dragnet report: writes a stored run's page again, or one that shows two runs side by side.
#include "orchestrator/web/report/report.h"
#include "common/memory.h"
#include "orchestrator/cli/arguments.h"
#include "orchestrator/cli/commands.h"
#include "orchestrator/studies/experiments/answer.h"
#include "orchestrator/studies/probe/answer.h"
#include "orchestrator/studies/tune/tune.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#define PAIR_FILE "compare.html"

bool command_report(int argc, char **argv, Error *error) {
    const char *folders[2] = {0};
    const Usage usage = {
        .examples = "dragnet report runs/first\ndragnet report runs/first runs/forked",
        .operands = "RUN [RUN]",
        .about = "Writes " REPORT_FILE " in a run's folder, from the stored run alone. Given two runs, "
                 "writes " PAIR_FILE " in the second's folder: both side by side, on one timeline. Given "
                 "the folder of a study, such as an A/B test or a gate, gives its answer and exit code, and "
                 "writes its files "
                 "again.",
        .options = (const Option *const[]){NULL},
        .operand_values = folders,
        .least = 1,
        .most = 2,
    };
    if (!arguments_parse(&usage, argc, argv, error)) {
        return false;
    }
    if (!folders[1] && results_db_exists(folders[0])) {
        const SuiteStudy *const kinds[] = {&GATE_STUDY, &TUNE_STUDY};
        for (size_t index = 0; index < COUNT_OF(kinds); index++) {
            if (suite_study_is_in(folders[0], kinds[index])) {
                return suite_study_answer_again(folders[0], kinds[index], error);
            }
        }
        return (probe_is_in(folders[0]) ? probe_give_again : answer_give_again)(folders[0], error);
    }
    ReportPair pair = {{folders[0], folders[1]}, {folders[0], folders[1]}, NAN};
    char *path = folders[1] ? memory_format("%s/%s", folders[1], PAIR_FILE)
                            : memory_format("%s/%s", folders[0], REPORT_FILE);
    bool written = folders[1] ? report_write_pair(&pair, path, error) : report_write(folders[0], error);
    if (written) {
        puts(path);
    }
    free(path);
    return written;
}
