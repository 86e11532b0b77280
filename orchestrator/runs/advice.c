// Writes a command line with the flags that name a run's services.
#include "orchestrator/runs/advice.h"

#include "orchestrator/store/store.h"

#include <stdio.h>
#include <string.h>

// Adds a word for a shell, quoted if it must be.
static void append_word(Error *error, const char *prefix, const char *text) {
    static const char PLAIN[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+=./:@,";
    const char *quote = text[strspn(text, PLAIN)] ? "'" : "";
    error_append(error, " %s%s", quote, prefix);
    for (; *text; text++) {
        error_append(error, *text == '\'' ? "%c\\''" : "%c", *text);
    }
    error_append(error, "%s", quote);
}

static void append_flag(Error *error, const char *flag, const char *value) {
    if (value) {
        error_append(error, " %s", flag);
        append_word(error, "", value);
    }
}

static void append_folder(Error *error, const char *folder) {
    append_word(error, folder[0] == '-' ? "./" : "", folder);
}

static void append_services(Error *error, const ClusterOptions *options) {
    for (Role role = 0; role < ROLE_COUNT; role++) {
        if (options->commands[role]) {
            char prefix[16];
            snprintf(prefix, sizeof prefix, "%s=", role_name(role));
            error_append(error, " --service");
            append_word(error, prefix, options->commands[role]);
        }
        append_flag(error, "--remote", options->remote[role] ? role_name(role) : NULL);
    }
    append_flag(error, "--listen", options->listen);
    append_flag(error, "--secret-key", options->secret_key);
    append_flag(error, "--allowed-keys", options->allowed_keys);
    if (options->threads > 1) {
        error_append(error, " --threads %u", options->threads);
    }
    if (options->deadline > 0 && options->deadline != DEFAULT_DEADLINE) {
        error_append(error, " --deadline %g", options->deadline);
    }
}

void advise_replay(const ClusterOptions *options, const char *folder, Error *error) {
    if (error->code != EXIT_DESYNC && error->code != EXIT_SERVICE) {
        return;
    }
    error_append(error, "\nTo reproduce it: dragnet replay");
    append_folder(error, folder);
    error_append(error, " --check %s", run_check_name(options->check));
    append_services(error, options);
}

void advise_resume(const ClusterOptions *options, const char *folder, Error *error) {
    error_append(error, "\nWhat ran is kept. To finish it: dragnet run --resume");
    append_folder(error, folder);
    append_services(error, options);
}
