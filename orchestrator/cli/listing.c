// Opens a run for `events`, `trace` and `hashes`, and sees that their output arrived.
#include "orchestrator/cli/listing.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

bool listing_run(Usage usage, const Option *own, int argc, char **argv, Lister *list, void *context,
                 Error *error) {
    const char *folder = NULL;
    bool json = false;
    const Option shared[] = {
        {"json", NULL, "Changes nothing: the output is always JSON Lines", .flag = &json}, {0}};
    const Option *const lists[] = {shared, own, NULL};
    usage.options = lists;
    usage.operands = "RUN";
    usage.operand_values = &folder;
    usage.least = usage.most = 1;
    Store *store = arguments_parse(&usage, argc, argv, error) ? store_open_verified(folder, error) : NULL;
    bool ok = store && list(store, context, error);
    if (ok && ferror(stdout) && errno != EPIPE) {
        ok = fail(error, EXIT_STORAGE, "cannot write to standard output: %s", strerror(errno));
    }
    store_close(store);
    return ok;
}
