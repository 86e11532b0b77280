// Puts values into JSON, and takes them out.
#include "orchestrator/json.h"

#include "common/memory.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

json_t *number_json(double value) {
    if (!isfinite(value)) {
        return json_null();
    }
    return value == floor(value) && fabs(value) < 0x1p53 ? json_integer((json_int_t)value) : json_real(value);
}

json_t *rounded_json(double value, double per_unit) {
    return number_json(round(value * per_unit) / per_unit);
}

json_t *text_json(const char *text) {
    json_t *string = json_string(text);
    if (string) {
        return string;
    }
    char *ascii = memory_text(text);
    for (char *letter = ascii; *letter; letter++) {
        *letter = (unsigned char)*letter < 128 ? *letter : '?';
    }
    string = json_string(ascii);
    free(ascii);
    return string;
}

json_t *text_or_null_json(const char *text) {
    return text ? text_json(text) : json_null();
}

json_t *texts_json(const char *const *texts, size_t count) {
    json_t *list = json_array();
    for (size_t index = 0; index < count; index++) {
        json_array_append_new(list, text_json(texts[index]));
    }
    return list;
}

json_t *hash_json(uint64_t hash) {
    return json_sprintf("%016" PRIx64, hash);
}

double number_in(const json_t *object, const char *key) {
    const json_t *value = json_object_get(object, key);
    return json_is_number(value) ? json_number_value(value) : NAN;
}

json_int_t integer_in(const json_t *object, const char *key) {
    return json_integer_value(json_object_get(object, key));
}

bool flag_in(const json_t *object, const char *key) {
    return json_is_true(json_object_get(object, key));
}

size_t length_in(const json_t *object, const char *key) {
    return json_array_size(json_object_get(object, key));
}

const char *text_in(const json_t *object, const char *key) {
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : "";
}

bool texts_from_json(const json_t *list, Texts *texts) {
    *texts = (Texts){memory_zeroed(json_array_size(list) + 1, sizeof *texts->items),
                     .count = json_array_size(list)};
    bool are_texts = json_is_array(list);
    for (size_t index = 0; index < texts->count; index++) {
        const char *text = json_string_value(json_array_get(list, index));
        texts->items[index] = text ? text : "";
        are_texts = are_texts && text;
    }
    return are_texts;
}

void print_json_line(json_t *object) {
    print_json_with(object, JSON_REAL_PRECISION(ANSWER_DIGITS));
}

void print_json_with(json_t *object, size_t flags) {
    json_dumpf(object, stdout, flags);
    putchar('\n');
    json_decref(object);
}
