// A server's control socket, for its own user alone. A caller sends one JSON object, and gets one back.
#pragma once

#include "common/base/error.h"
#include "common/base/ids.h"
#include "orchestrator/texts.h"

#include <jansson.h>

enum { CONTROL_MOST_BYTES = 16384 };

#define CONTROL_VERBS(X) \
    X(STATUS, "status")  \
    X(SET, "set")        \
    X(SWAP, "swap")      \
    X(SHADOW, "shadow")  \
    X(STOP, "stop")
#define CONTROL_VERB_ENUM(constant, word) CONTROL_##constant,
typedef enum { CONTROL_VERBS(CONTROL_VERB_ENUM) CONTROL_VERB_COUNT } ControlVerb;

// {"do": VERB, "arguments": [TEXT...], "folder": the caller's own}. Its texts belong to `json`.
typedef struct {
    ControlVerb verb;
    Texts arguments;
    const char *folder;
    Role role;           // for swap and shadow
    const char *command; // likewise; "" if nothing follows the `=`
    json_t *json;
} ControlRequest;

// Free it either way.
bool control_parse(const char *bytes, size_t size, ControlRequest *request, Error *error);
void control_request_free(ControlRequest *request);

typedef struct Control Control;

// The caller must hold the folder's lock. NULL on failure.
Control *control_open(const char *folder, Error *error);
// Removes the socket, which must be done before the lock is given up. Callers can still be answered.
void control_stop_listening(Control *control);
// Takes NULL too.
void control_close(Control *control);
// Never waits. Gives the number of a caller whose request is sound, or 0 if there is none.
uint32_t control_take(Control *control, ControlRequest *request);
// Takes over the answer. A caller who has gone, or 0, is passed over.
void control_answer(Control *control, uint32_t caller, json_t *answer);
void control_refuse(Control *control, uint32_t caller, const Error *cause);

// For `dragnet ctl`: the answer of the server in `folder`, which the caller owns; NULL on failure or refusal.
json_t *control_call(const char *folder, const char *verb, const Texts *arguments, Error *error);
