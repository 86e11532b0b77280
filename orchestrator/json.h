// Numbers, texts and hashes as every JSON answer gives them. The caller owns each result.
#pragma once

#include "orchestrator/texts.h"

#include <jansson.h>
#include <stdbool.h>
#include <stdint.h>

// Enough for any count, and few enough to hide the last bits of a quotient.
enum { ANSWER_DIGITS = 12 };

// A whole number without a fraction, and null for NAN and the infinities.
json_t *number_json(double value);
// The same, to the nearest 1 / `per_unit`.
json_t *rounded_json(double value, double per_unit);
// A path or name need not be UTF-8, as JSON must: then its other bytes become question marks.
json_t *text_json(const char *text);
// The same, or null for NULL.
json_t *text_or_null_json(const char *text);
// A list of such texts.
json_t *texts_json(const char *const *texts, size_t count);
// Sixteen hexadecimal digits.
json_t *hash_json(uint64_t hash);

// NAN if there is no such number.
double number_in(const json_t *object, const char *key);
// 0 if there is no such whole number, false if there is no such flag, and 0 if there is no such list.
json_int_t integer_in(const json_t *object, const char *key);
bool flag_in(const json_t *object, const char *key);
size_t length_in(const json_t *object, const char *key);
// Borrowed from the object, or "" if there is no such text.
const char *text_in(const json_t *object, const char *key);

// The texts of a list, borrowed from it, in an array that the caller frees. An item that is no text is "",
// and makes the result false, as does anything but a list.
bool texts_from_json(const json_t *list, Texts *texts);

// One object on one line of standard output, which it then releases.
void print_json_line(json_t *object);
// The same with other flags of json_dumpf.
void print_json_with(json_t *object, size_t flags);
