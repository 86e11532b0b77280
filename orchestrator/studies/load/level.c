// Reads and writes levels.
#include "orchestrator/studies/load/level.h"

#include "common/base/ids.h"
#include "orchestrator/json.h"
#include "orchestrator/runs/serve/serve.h"
#include "orchestrator/suggest.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

const char *load_kind_name(LoadKind kind) {
    static const char *const NAMES[] = {"players", "cars", "pedestrians", "matches", "clients"};
    return NAMES[kind];
}

bool load_kind_read(const char *name, const char *flag, LoadKind *kind, Error *error) {
    Suggestion near = {.word = name};
    for (*kind = 0; *kind < LOAD_KINDS; ++*kind) {
        if (strcmp(name, load_kind_name(*kind)) == 0) {
            return true;
        }
        suggestion_offer(&near, load_kind_name(*kind));
    }
    return fail(error, EXIT_USAGE, "%s: '%s' is not players, cars, pedestrians, matches or clients%s", flag,
                name, suggestion_text(&near));
}

// Moves `*at` to the comma or the end that follows the count.
static bool read_count(const char **at, LoadKind kind, const char *list, uint32_t *count, Error *error) {
    const char *digits = *at + strspn(*at, " ");
    char *end;
    unsigned long long number = strtoull(digits, &end, 10);
    *at = end + strspn(end, " ");
    if (!isdigit((unsigned char)*digits) || (**at && **at != ',')) {
        return fail(error, EXIT_USAGE,
                    "--%s %s: expected whole numbers with commas between them, such as 25,100,250",
                    load_kind_name(kind), list);
    }
    if (*digits == '0' && end - digits > 1) {
        return fail(error, EXIT_USAGE, "--%s %s: a comma parts two levels, so write thousands without one",
                    load_kind_name(kind), list);
    }
    *count = (uint32_t)number;
    static const struct {
        uint32_t least, most;
        const char *words;
    } LIMITS[LOAD_KINDS] = {{0, MAX_PLAYERS, "4,096 players"},
                            {0, MAX_BODIES, "1,000,000 bodies"},
                            {0, MAX_BODIES, "1,000,000 bodies"},
                            {1, MOST_MATCHES, "256 matches"},
                            {1, MOST_CLIENTS, "16,384 clients"}};
    if (number < LIMITS[kind].least) {
        return fail(error, EXIT_USAGE, "--%s %s: a level needs at least one", load_kind_name(kind), list);
    }
    return number <= LIMITS[kind].most || fail(error, EXIT_USAGE, "--%s %s: past the limit of %s",
                                               load_kind_name(kind), list, LIMITS[kind].words);
}

static bool read_list(const char *list, LoadKind kind, Levels *levels, size_t *length, Error *error) {
    *length = 0;
    for (const char *at = list;; at++) {
        if (*length == MOST_LEVELS) {
            return fail(error, EXIT_USAGE, "--%s: past the limit of %d levels", load_kind_name(kind),
                        MOST_LEVELS);
        }
        if (!read_count(&at, kind, list, &levels->items[(*length)++].counts[kind], error)) {
            return false;
        }
        if (!*at) {
            return true;
        }
    }
}

// The first kind whose count changes; or else the first that was asked for, and is not 0.
static LoadKind find_varied(const char *const lists[LOAD_KINDS], const Levels *levels) {
    for (LoadKind kind = 0; kind < LOAD_KINDS; kind++) {
        for (size_t level = 1; level < levels->count; level++) {
            if (levels->items[level].counts[kind] != levels->items[0].counts[kind]) {
                return kind;
            }
        }
    }
    if (levels->items[0].counts[LOAD_MATCHES] > 0) {
        return lists[LOAD_CLIENTS] ? LOAD_CLIENTS : LOAD_MATCHES;
    }
    for (LoadKind kind = 0; kind < LOAD_KINDS; kind++) {
        if (lists[kind] && levels->items[0].counts[kind] > 0) {
            return kind;
        }
    }
    return LOAD_PLAYERS;
}

bool levels_read(const char *const lists[LOAD_KINDS], Level usual, Levels *levels, Error *error) {
    size_t lengths[LOAD_KINDS] = {1, 1, 1, 1, 1};
    LoadKind longest = 0;
    *levels = (Levels){.items = {usual}};
    for (LoadKind kind = 0; kind < LOAD_KINDS; kind++) {
        if (lists[kind] && !read_list(lists[kind], kind, levels, &lengths[kind], error)) {
            return false;
        }
        longest = lengths[kind] > lengths[longest] ? kind : longest;
    }
    levels->count = lengths[longest];
    for (LoadKind kind = 0; kind < LOAD_KINDS; kind++) {
        if (lengths[kind] != 1 && lengths[kind] != levels->count) {
            return fail(error, EXIT_USAGE,
                        "--%s has %zu levels and --%s has %zu; give each as many, or one for all",
                        load_kind_name(longest), levels->count, load_kind_name(kind), lengths[kind]);
        }
        for (size_t level = lengths[kind]; level < levels->count; level++) {
            levels->items[level].counts[kind] = levels->items[0].counts[kind];
        }
    }
    levels->varied = find_varied(lists, levels);
    return true;
}

uint32_t level_seats(Level level) {
    uint32_t matches = level.counts[LOAD_MATCHES];
    return matches ? (level.counts[LOAD_CLIENTS] + matches - 1) / matches : 0;
}

bool level_has(Level level, LoadKind kind) {
    return kind < (level.counts[LOAD_MATCHES] ? LOAD_KINDS : LOAD_MATCHES);
}

json_t *level_json(Level level) {
    json_t *object = json_object();
    for (LoadKind kind = 0; level_has(level, kind); kind++) {
        json_object_set_new(object, load_kind_name(kind), json_integer(level.counts[kind]));
    }
    return object;
}

Level level_in(const json_t *object) {
    Level level;
    for (LoadKind kind = 0; kind < LOAD_KINDS; kind++) {
        level.counts[kind] = (uint32_t)integer_in(object, load_kind_name(kind));
    }
    return level;
}

bool levels_equal(Level a, Level b) {
    return memcmp(a.counts, b.counts, sizeof a.counts) == 0;
}
