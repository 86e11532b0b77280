// Splitting a command into words. popt's splitter takes an unclosed quote, and drops an empty word.
#include "orchestrator/cluster/command_line.h"

#include "common/memory.h"
#include "orchestrator/suggest.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char *past_spaces(const char *text) {
    while (isspace((unsigned char)*text)) {
        text++;
    }
    return text;
}

// Copies the word at `from` to zeroed memory, and gives its end. NULL on failure.
static const char *copy_word(const char *from, char *to, Error *error) {
    char quote = '\0';
    for (; *from && (quote || !isspace((unsigned char)*from)); from++) {
        if (*from == quote) {
            quote = '\0';
        } else if (!quote && (*from == '\'' || *from == '"')) {
            quote = *from;
        } else if (*from != '\\') {
            *to++ = *from;
        } else if (*++from == '\0') {
            error_set(error, EXIT_USAGE, "it ends with a backslash");
            return NULL;
        } else {
            if (quote && *from != quote) {
                *to++ = '\\';
            }
            *to++ = *from;
        }
    }
    if (quote) {
        error_set(error, EXIT_USAGE, "its quote (%c) is never closed", quote);
        return NULL;
    }
    return from;
}

const char **command_line_split(const char *command, Error *error) {
    size_t length = strlen(command), slots = length / 2 + 2, count = 0;
    const char **words = memory_zeroed(slots * sizeof *words + length + 1, 1);
    char *text = (char *)(words + slots);
    const char *rest = past_spaces(command);
    if (!*rest) {
        error_set(error, EXIT_USAGE, "it is empty");
        rest = NULL;
    }
    while (rest && *rest) {
        rest = copy_word(rest, text, error);
        rest = rest ? past_spaces(rest) : NULL;
        words[count++] = text;
        text += strlen(text) + 1;
    }
    if (!rest) {
        free(words);
        return NULL;
    }
    return words;
}

bool command_line_role(const char *text, size_t length, const char *flag, Role *role, Error *error) {
    char name[64];
    snprintf(name, sizeof name, "%.*s", (int)length, text);
    Suggestion near = {.word = name};
    for (Role known = 0; known < ROLE_COUNT; known++) {
        suggestion_offer(&near, role_name(known));
    }
    *role = role_named(name);
    return *role != ROLE_COUNT ||
           fail(error, EXIT_USAGE, "%s: '%s' is not a role (sim, police, npc or players)%s", flag, name,
                suggestion_text(&near));
}
