// Opens the run that a command names. For `events`, `trace` and `hashes`, sees that their output arrived.
#include "orchestrator/cli/run_operand.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

Store *run_operand_open(Usage usage, int argc, char **argv, Error *error) {
    const char *folder = NULL;
    usage.operands = "RUN";
    usage.operand_values = &folder;
    usage.least = usage.most = 1;
    return arguments_parse(&usage, argc, argv, error) ? store_open_verified(folder, error) : NULL;
}

bool run_operand_list(Usage usage, const Option *own, int argc, char **argv, Lister *list, void *context,
                      Error *error) {
    bool json = false;
    const Option shared[] = {
        {"json", NULL, "Changes nothing: the output is always JSON Lines", .flag = &json}, {0}};
    const Option *const lists[] = {shared, own, NULL};
    usage.options = lists;
    Store *store = run_operand_open(usage, argc, argv, error);
    bool ok = store && list(store, context, error);
    if (ok && ferror(stdout) && errno != EPIPE) {
        ok = fail(error, EXIT_STORAGE, "cannot write to standard output: %s", strerror(errno));
    }
    store_close(store);
    return ok;
}
