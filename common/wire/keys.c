// Reading key files.
#include "common/wire/keys.h"

#include "common/memory.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <zmq.h>

#define BLANKS " \t\r\n"
#define BYTE_ORDER_MARK "\xEF\xBB\xBF"

// Z85 has `#` among its digits, so a line is a comment only if it is no key.
static bool parse_key(const char *line, Key *key) {
    uint8_t bytes[32];
    *key = (Key){0};
    if (strcspn(line, BLANKS) != sizeof key->text - 1) {
        return false;
    }
    memcpy(key->text, line, sizeof key->text - 1);
    return zmq_z85_decode(bytes, key->text) != NULL;
}

Key *keys_read(const char *path, size_t *count, Error *error) {
    FILE *file = fopen(path, "re");
    if (!file) {
        error_set(error, EXIT_USAGE, "%s: %s", path, strerror(errno));
        return NULL;
    }
    Key *keys = NULL, key;
    size_t capacity = 0;
    char line[512];
    int number = 0, bad_line = 0;
    for (*count = 0; !bad_line && fgets(line, sizeof line, file); number++) {
        const char *start = line + (strncmp(line, BYTE_ORDER_MARK, 3) == 0 ? 3 : 0);
        start += strspn(start, BLANKS);
        if (parse_key(start, &key)) {
            keys = memory_reserve(keys, &capacity, *count + 1, sizeof key);
            keys[(*count)++] = key;
        } else if (*start && *start != '#') {
            bad_line = number + 1;
        }
    }
    fclose(file);
    if (bad_line || !keys) {
        error_set(error, EXIT_USAGE, "%s:%d: expected a key of 40 characters, as `dragnet keygen` writes",
                  path, bad_line ? bad_line : 1);
        free(keys);
        return NULL;
    }
    return keys;
}

bool keys_read_pair(const char *path, Key *secret, Key *public, Error *error) {
    size_t count = 0;
    Key *keys = keys_read(path, &count, error);
    if (!keys) {
        return false;
    }
    *secret = keys[0];
    free(keys);
    if (count != 1 || zmq_curve_public(public->text, secret->text) != 0) {
        return fail(error, EXIT_USAGE, "%s: expected one secret key", path);
    }
    return true;
}
