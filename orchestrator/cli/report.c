// dragnet report: writes a stored run's page again, or one that shows two runs side by side.
#include "orchestrator/web/report/report.h"
#include "common/memory.h"
#include "orchestrator/cli/arguments.h"
#include "orchestrator/cli/commands.h"
#include "orchestrator/path.h"
#include "orchestrator/studies/experiments/answer.h"
#include "orchestrator/studies/probe/probe.h"
#include "orchestrator/studies/tune/tune.h"

#include <math.h>
#include <stdio.h>

static bool answer_again(ResultsDb *results, const char *folder, Error *error) {
    const StudyKind *const kinds[] = {&GATE_STUDY, &TUNE_STUDY, &PROBE_STUDY};
    for (size_t index = 0; index < COUNT_OF(kinds); index++) {
        if (stored_answer_is_in(results, kinds[index])) {
            return stored_answer_give(results, kinds[index], (AnswerForm){.folder = folder}, error);
        }
    }
    return answer_give_again(results, folder, error);
}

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
        .operand_values = folders,
        .least = 1,
        .most = 2,
    };
    if (!arguments_parse(&usage, argc, argv, error)) {
        return false;
    }
    if (!folders[1] && results_db_exists(folders[0])) {
        ResultsDb *results = results_db_open(folders[0], false, error);
        bool ok = results && answer_again(results, folders[0], error);
        results_db_close(results);
        return ok;
    }
    ReportPair pair = {{folders[0], folders[1]}, {folders[0], folders[1]}, NAN};
    FilePath path = folders[1] ? path_in(folders[1], PAIR_FILE) : path_in(folders[0], REPORT_FILE);
    bool written = folders[1] ? report_write_pair(&pair, path.text, error) : report_write(folders[0], error);
    if (written) {
        puts(path.text);
    }
    return written;
}
