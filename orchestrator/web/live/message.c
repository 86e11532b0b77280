// Reads a browser's message.
#include "orchestrator/web/live/message.h"

#include "common/base/ids.h"
#include "common/memory.h"
#include "common/public/inputs.h"

#include <jansson.h>
#include <math.h>
#include <string.h>

static const struct {
    const char *name;
    double least, most;
    bool whole;
} KINDS[] = {
    [MESSAGE_POLL] = {"poll", 0, 0, true},
    [MESSAGE_TAKE] = {"take", NO_PLAYER, MAX_PLAYERS - 1, true},
    [MESSAGE_KEYS] = {"keys", 0, 2 * KEY_WALK - 1, true},
    [MESSAGE_PAUSE] = {"pause", 0, 1, true},
    [MESSAGE_STEP] = {"step", 0, 0, true},
    [MESSAGE_SPEED] = {"speed", 0.25, 16, false},
    [MESSAGE_PAGE] = {"page", 1, UINT32_MAX, true},
};

static bool name_message(const char *name, double value, Message *message) {
    for (size_t kind = 0; kind < COUNT_OF(KINDS); kind++) {
        if (strcmp(name, KINDS[kind].name) == 0) {
            *message = (Message){(MessageKind)kind, value};
            return value >= KINDS[kind].least && value <= KINDS[kind].most &&
                   (!KINDS[kind].whole || value == floor(value));
        }
    }
    return false;
}

bool message_parse(const char *bytes, size_t size, Message *message) {
    json_t *object =
        size <= MESSAGE_MOST_BYTES ? json_loadb(bytes, size, JSON_REJECT_DUPLICATES, NULL) : NULL;
    const char *name = NULL;
    double value = 0;
    bool parsed = object && json_unpack(object, "{ss s?F !}", "do", &name, "value", &value) == 0 &&
                  name_message(name, value, message);
    json_decref(object);
    return parsed;
}
