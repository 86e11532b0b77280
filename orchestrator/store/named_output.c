// Sees that an output would destroy nothing.
#include "orchestrator/store/named_output.h"

#include "common/memory.h"
#include "orchestrator/path.h"
#include "orchestrator/texts.h"

#include <fnmatch.h>
#include <string.h>
#include <sys/stat.h>

enum { LONGEST_OPENING = 255 };

// The files of results' folders, some of which are written only after the output is.
static const char *const RESULT_NAMES[] = {"run.db*",     "experiment.db*", "load.db*", "readings.json",
                                           "load.json",   "load.csv",       "runs.csv", "futures.json",
                                           "report.html", "compare.html"};

static bool has_name_of_result(const char *path) {
    for (size_t index = 0; index < COUNT_OF(RESULT_NAMES); index++) {
        if (fnmatch(RESULT_NAMES[index], basename(path), 0) == 0) {
            return true;
        }
    }
    return false;
}

static bool opens_with(const char *path, const char *opening) {
    char start[LONGEST_OPENING + 1];
    return path_read_start(path_of("%s", path), start, sizeof start) && text_starts_with(start, opening);
}

bool named_output_check(const NamedOutput *output, const char *path, Error *error) {
    if (!path) {
        return true;
    }
    if (has_name_of_result(path)) {
        return fail(error, EXIT_USAGE,
                    "%s %s has the name of a stored result, which it could overwrite; name another file",
                    output->flag, path);
    }
    struct stat status;
    if (stat(path, &status) != 0) {
        return true;
    }
    if (S_ISDIR(status.st_mode)) {
        return fail(error, EXIT_USAGE, "%s %s is a folder; name a file", output->flag, path);
    }
    return !S_ISREG(status.st_mode) || status.st_size == 0 || opens_with(path, output->opening) ||
           fail(error, EXIT_USAGE,
                "%s %s would overwrite a file that is not %s; name another file, or remove that one first",
                output->flag, path, output->kind);
}
