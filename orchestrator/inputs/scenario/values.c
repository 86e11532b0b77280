// Reads nodes as numbers, flags, words, points and mappings, and says what is wrong with those that are not.
#include "orchestrator/inputs/scenario/values.h"

#include "common/city/city.h"
#include "orchestrator/suggest.h"

#include <errno.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char DIGITS[] = "0123456789";
static const char BLANKS[] = " \t\r\n";

Place node_place(const Node *node) {
    Place place;
    if (node->source->has_lines) {
        snprintf(place.text, sizeof place.text, "%s:%" PRIu32, node->source->label, node->line);
    } else {
        snprintf(place.text, sizeof place.text, "%s", node->source->label);
    }
    return place;
}

void node_error(const Node *node, const char *key, Error *error, const char *format, ...) {
    char cause[2048];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    Place place = node_place(node);
    error_set(error, EXIT_USAGE, "%s: %s%s%s", place.text, key ? key : "", key ? ": " : "", cause);
}

const char *node_kind_name(const Node *node) {
    static const char *const NAMES[] = {"nothing", "a single value", "a list", "keys with values"};
    return NAMES[node->kind];
}

bool nodes_equal(const Node *a, const Node *b) {
    if (!a || !b) {
        return a == b;
    }
    if (a->kind != b->kind || a->count != b->count) {
        return false;
    }
    if (a->kind == NODE_TEXT) {
        return strcmp(a->text, b->text) == 0;
    }
    for (uint32_t i = 0; i < a->count && a->items != b->items; i++) {
        if (!nodes_equal(&a->items[i], &b->items[i])) {
            return false;
        }
    }
    return true;
}

const Node *node_member(const Node *mapping, const char *key) {
    for (uint32_t i = 0; mapping && mapping->kind == NODE_MAPPING && i < mapping->count; i += 2) {
        if (strcasecmp(mapping->items[i].text, key) == 0) {
            return &mapping->items[i + 1];
        }
    }
    return NULL;
}

static bool refuse_kind(const Node *node, const char *key, const char *expected, Error *error) {
    if (node->kind != NODE_TEXT) {
        return node_fail(node, key, error, "expected %s, but found %s", expected, node_kind_name(node));
    }
    return node_fail(node, key, error, "expected %s, but found '%.60s'", expected, node->text);
}

bool expect_mapping(const Node *node, const char *key, Error *error) {
    return !node || node->kind == NODE_EMPTY || node->kind == NODE_MAPPING ||
           refuse_kind(node, key, "keys with values, each written `key: value`", error);
}

bool expect_list(const Node *node, const char *key, Error *error) {
    return !node || node->kind == NODE_EMPTY || node->kind == NODE_LIST ||
           refuse_kind(node, key, "a list", error);
}

bool expect_given(const Node *value, const Node *mapping, const char *what, const char *key, Error *error) {
    return value || node_fail(mapping, NULL, error, "%s needs '%s'", what, key);
}

static bool is_digits(const char *text) {
    return *text && text[strspn(text, DIGITS)] == '\0';
}

bool expect_no_decimal_comma(const Node *mapping, uint32_t index, Error *error) {
    const Node *key = &mapping->items[index];
    if (index == 0 || key[1].kind != NODE_EMPTY || key[-1].kind != NODE_TEXT || !is_digits(key->text)) {
        return true;
    }
    return node_fail(key, NULL, error,
                     "%.60s: '%.30s,%.30s' is not a number: write decimals with a point, and no comma",
                     key[-2].text, key[-1].text, key->text);
}

static bool refuse_key(const Node *key, const char *what, const Field *fields, Error *error) {
    Suggestion suggestion = {.word = key->text};
    for (const Field *field = fields; field->name; field++) {
        suggestion_offer(&suggestion, field->name);
    }
    node_error(key, NULL, error, "unknown key '%.60s' in %s", key->text, what);
    if (key[1].kind == NODE_EMPTY && strchr(key->text, ':')) {
        error_append(error, "; put a space after the colon");
    } else if (suggestion.best) {
        error_append(error, "%s", suggestion_text(&suggestion));
    } else {
        for (const Field *field = fields; field->name; field++) {
            error_append(error, "%s%s", field == fields ? "; its keys are " : ", ", field->name);
        }
    }
    return false;
}

bool read_field(const Node *node, uint32_t index, const char *what, const Field *fields, Error *error) {
    const Node *key = &node->items[index];
    const Field *field = fields;
    while (field->name && strcasecmp(field->name, key->text) != 0) {
        field++;
    }
    if (!field->name) {
        return expect_no_decimal_comma(node, index, error) && refuse_key(key, what, fields, error);
    }
    if (*field->node) {
        return node_fail(key, NULL, error, "the key '%s' is given twice in %s, first on line %" PRIu32,
                         field->name, what, (*field->node)[-1].line);
    }
    *field->node = key + 1;
    return true;
}

bool read_fields(const Node *node, const char *what, const Field *fields, Error *error) {
    if (!expect_mapping(node, what, error)) {
        return false;
    }
    for (uint32_t i = 0; i < node_count(node); i += 2) {
        if (!read_field(node, i, what, fields, error)) {
            return false;
        }
    }
    return true;
}

bool read_text(const Node *node, const char *key, const char **value, Error *error) {
    if (node && node->kind != NODE_TEXT) {
        return refuse_kind(node, key, "a single value", error);
    }
    *value = node ? node->text : *value;
    return true;
}

static bool is_blank(const char *text) {
    return text[strspn(text, BLANKS)] == '\0';
}

// strtod also takes hexadecimal, "nan" and "inf", which no one means here.
static bool parse_decimal(const char *text, double *value) {
    char *end;
    *value = strtod(text, &end) + 0.0; // -0 becomes 0, which has other bits
    return end != text && is_blank(end) && text[strspn(text, "0123456789+-.eE \t\r\n")] == '\0';
}

bool read_number(const Node *node, const char *key, double low, double high, double *value, Error *error) {
    if (!node) {
        return true;
    }
    if (node->kind != NODE_TEXT) {
        return refuse_kind(node, key, "a number", error);
    }
    double number;
    if (!parse_decimal(node->text, &number)) {
        return node_fail(node, key, error, "'%.60s' is not a number%s", node->text,
                         strchr(node->text, ',') ? ": write decimals with a point, and no comma" : "");
    }
    if (number < low || number > high) {
        return node_fail(node, key, error, "%.60s is out of range: the limits are %.10g and %.10g",
                         node->text, low, high);
    }
    *value = number;
    return true;
}

bool read_float(const Node *node, const char *key, double low, double high, float *value, Error *error) {
    double number = *value;
    bool ok = read_number(node, key, low, high, &number, error);
    *value = (float)number;
    return ok;
}

bool read_whole(const Node *node, const char *key, double low, double high, double *value, Error *error) {
    if (!read_number(node, key, low, high, value, error)) {
        return false;
    }
    return !node || *value == floor(*value) ||
           node_fail(node, key, error, "%.60s is not a whole number", node->text);
}

bool read_integer(const Node *node, const char *key, int32_t low, int32_t high, int32_t *value,
                  Error *error) {
    double number = *value;
    bool ok = read_whole(node, key, low, high, &number, error);
    *value = (int32_t)number;
    return ok;
}

bool read_seed(const Node *node, const char *key, uint64_t *value, Error *error) {
    if (node && node->kind == NODE_TEXT && is_digits(node->text)) {
        // A double would round a long one. The limit is that of JSON's readers and of SQLite.
        errno = 0;
        *value = (uint64_t)strtoll(node->text, NULL, 10);
        return errno == 0 ||
               node_fail(node, key, error, "%.60s is out of range: the limits are 0 and %" PRId64, node->text,
                         INT64_MAX);
    }
    double number = 0;
    if (!read_whole(node, key, 0, 0x1p53, &number, error)) {
        return false;
    }
    *value = node ? (uint64_t)number : *value;
    return true;
}

static int32_t find_word(const char *const *words, const Node *node) {
    if (node->kind != NODE_TEXT) {
        return -1;
    }
    const char *text = node->text + strspn(node->text, BLANKS);
    for (int32_t i = 0; words[i]; i++) {
        if (strncasecmp(words[i], text, strlen(words[i])) == 0 && is_blank(text + strlen(words[i]))) {
            return i;
        }
    }
    return -1;
}

bool read_word(const Node *node, const char *key, const char *const *words, int32_t *value, Error *error) {
    if (!node) {
        return true;
    }
    int32_t found = find_word(words, node);
    if (found >= 0) {
        *value = found;
        return true;
    }
    char choices[256] = "";
    Suggestion suggestion = {.word = node->kind == NODE_TEXT ? node->text : ""};
    for (size_t i = 0, used = 0; words[i] && used < sizeof choices; i++) {
        const char *joint = words[i + 1] ? ", " : " or ";
        used +=
            (size_t)snprintf(choices + used, sizeof choices - used, "%s%s", i == 0 ? "" : joint, words[i]);
        suggestion_offer(&suggestion, words[i]);
    }
    refuse_kind(node, key, choices, error);
    error_append(error, "%s", *suggestion.word ? suggestion_text(&suggestion) : "");
    return false;
}

bool read_flag(const Node *node, const char *key, bool *value, Error *error) {
    static const char *const WORDS[] = {"true", "false", NULL};
    static const char *const OTHER_WORDS[] = {"yes", "no", "on", "off", "1", "0", NULL};
    if (!node) {
        return true;
    }
    int32_t word = find_word(OTHER_WORDS, node);
    if (word < 0 && !read_word(node, key, WORDS, &word, error)) {
        return false;
    }
    *value = word % 2 == 0;
    return true;
}

bool read_point(const Node *node, const char *key, Vec2 *value, Error *error) {
    if (!node) {
        return true;
    }
    if (node->kind != NODE_LIST) {
        return refuse_kind(node, key, "a point, [x, y]", error);
    }
    if (node->count != 2) {
        return node_fail(node, key, error, "a point is [x, y], but this has %" PRIu32 " values%s",
                         node->count, node->count > 2 ? " (write decimals with a point, not a comma)" : "");
    }
    return read_float(&node->items[0], key, -MAX_COORDINATE, MAX_COORDINATE, &value->x, error) &&
           read_float(&node->items[1], key, -MAX_COORDINATE, MAX_COORDINATE, &value->y, error);
}
