// Reads what a caller asks of a server.
#include "orchestrator/cluster/command_line.h"
#include "orchestrator/json.h"
#include "orchestrator/runs/serve/control.h"
#include "orchestrator/suggest.h"

#include <stdlib.h>
#include <string.h>

static bool read_verb(const char *word, ControlRequest *request, Error *error) {
#define CONTROL_VERB_WORD(constant, word) word,
    static const char *const WORDS[] = {CONTROL_VERBS(CONTROL_VERB_WORD)};
    Suggestion near = {.word = word};
    for (request->verb = 0; request->verb < CONTROL_VERB_COUNT; request->verb++) {
        if (strcmp(word, WORDS[request->verb]) == 0) {
            return true;
        }
        suggestion_offer(&near, WORDS[request->verb]);
    }
    return fail(error, EXIT_USAGE, "'%.60s' is not status, set, swap, shadow or stop%s", word,
                suggestion_text(&near));
}

static bool read_service(const char *verb, ControlRequest *request, Error *error) {
    const char *text = request->arguments.count == 1 ? request->arguments.items[0] : "";
    const char *equals = strchr(text, '=');
    if (!equals) {
        return fail(error, EXIT_USAGE, "%s takes one ROLE=COMMAND, such as 'police=./my-police --fast'",
                    verb);
    }
    request->command = equals + 1 + strspn(equals + 1, " \t");
    return command_line_role(text, (size_t)(equals - text), verb, &request->role, error);
}

bool control_parse(const char *bytes, size_t size, ControlRequest *request, Error *error) {
    *request = (ControlRequest){.json = size <= CONTROL_MOST_BYTES ? json_loadb(bytes, size, 0, NULL) : NULL};
    const char *verb;
    json_t *list;
    Texts *arguments = &request->arguments;
    if (json_unpack(request->json, "{ss so s?s}", "do", &verb, "arguments", &list, "folder",
                    &request->folder) != 0 ||
        !texts_from_json(list, arguments)) {
        return fail(error, EXIT_USAGE, "the request makes no sense, or is over %d bytes", CONTROL_MOST_BYTES);
    }
    if (!read_verb(verb, request, error)) {
        return false;
    }
    switch (request->verb) {
    case CONTROL_SET:
        return arguments->count > 0 || fail(error, EXIT_USAGE, "set takes one KEY=VALUE or more");
    case CONTROL_SWAP:
    case CONTROL_SHADOW:
        return read_service(verb, request, error);
    default:
        return arguments->count == 0 || fail(error, EXIT_USAGE, "%s takes no arguments", verb);
    }
}

void control_request_free(ControlRequest *request) {
    free((void *)request->arguments.items);
    json_decref(request->json);
    *request = (ControlRequest){0};
}
