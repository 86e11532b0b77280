// What a browser may and may not say.
#include "common/memory.h"
#include "orchestrator/web/live/message.h"

#include <criterion/criterion.h>
#include <stdio.h>
#include <string.h>

static bool parses(const char *text, Message *message) {
    return message_parse(text, strlen(text), message);
}

Test(message, has_a_kind_and_a_value) {
    Message message;
    cr_assert(parses("{\"do\": \"keys\", \"value\": 511}", &message));
    cr_expect(message.kind == MESSAGE_KEYS && message.value == 511);
    cr_assert(parses("{\"value\": 0.25, \"do\": \"speed\"}", &message));
    cr_expect(message.kind == MESSAGE_SPEED && message.value == 0.25);
    cr_assert(parses("{\"do\": \"poll\"}", &message));
    cr_expect_eq(message.kind, MESSAGE_POLL);
}

Test(message, anything_else_is_refused) {
    const char *const refused[] = {
        "",
        "[]",
        "{}",
        "{\"do\": 1}",
        "{\"do\": \"quit\"}",
        "{\"do\": \"poll\"} x",
        "{\"do\": \"poll\\u0000\"}",
        "{\"do\": \"poll\", \"more\": 0}",
        "{\"do\": \"poll\", \"do\": \"step\"}",
        "{\"do\": \"keys\", \"value\": 512}",
        "{\"do\": \"keys\", \"value\": -1}",
        "{\"do\": \"keys\", \"value\": 1.5}",
        "{\"do\": \"keys\", \"value\": \"1\"}",
        "{\"do\": \"take\", \"value\": 4096}",
        "{\"do\": \"speed\"}",
        "{\"do\": \"speed\", \"value\": 1e999}",
    };
    for (size_t index = 0; index < COUNT_OF(refused); index++) {
        cr_expect_not(parses(refused[index], &(Message){0}), "%s", refused[index]);
    }
}

Test(message, has_a_greatest_length) {
    char text[2 * MESSAGE_MOST_BYTES];
    snprintf(text, sizeof text, "%*s", MESSAGE_MOST_BYTES, "{\"do\": \"poll\"}");
    cr_expect(parses(text, &(Message){0}));
    snprintf(text, sizeof text, "%*s", MESSAGE_MOST_BYTES + 1, "{\"do\": \"poll\"}");
    cr_expect_not(parses(text, &(Message){0}));
}
