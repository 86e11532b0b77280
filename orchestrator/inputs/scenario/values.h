// Reads nodes as what a scenario needs, strictly. Keys and words may be in any letter case.
//
// `key` names the value in messages. A node that is NULL was not given: its reader succeeds, and leaves the
// default where it is.
#pragma once

#include "common/geometry.h"
#include "orchestrator/inputs/scenario/document.h"

// Sets an error that starts with the node's place and `key`, which may be NULL.
void node_error(const Node *node, const char *key, Error *error, const char *format, ...)
    __attribute__((format(printf, 4, 5)));
#define node_fail(...) (node_error(__VA_ARGS__), error_returned())

// Such as "chase.yaml:12", or "--set seed=x".
typedef struct {
    char text[1024];
} Place;
Place node_place(const Node *node);

// Such as "a list".
const char *node_kind_name(const Node *node);
bool nodes_equal(const Node *a, const Node *b);
// The value of a key, or NULL if `mapping` is NULL, no mapping, or lacks it.
const Node *node_member(const Node *mapping, const char *key);

// A key that a mapping may have, and where its value's node goes. A list of them ends with no name.
typedef struct {
    const char *name;
    const Node **node;
} Field;

// Refuses unknown and doubled keys. `what` names the mapping.
bool read_fields(const Node *node, const char *what, const Field *fields, Error *error);
// The same for one key of the mapping, which is item `index`.
bool read_field(const Node *node, uint32_t index, const char *what, const Field *fields, Error *error);
// These two accept an empty node as having no items.
bool expect_mapping(const Node *node, const char *key, Error *error);
bool expect_list(const Node *node, const char *key, Error *error);
// Refuses `60,5` between braces, where YAML takes the 5 for a key. `index` is that key's item.
bool expect_no_decimal_comma(const Node *mapping, uint32_t index, Error *error);
// Fails unless `value`, the `key` of `mapping`, was given.
bool expect_given(const Node *value, const Node *mapping, const char *what, const char *key, Error *error);

static inline uint32_t node_count(const Node *node) {
    return node ? node->count : 0;
}

bool read_text(const Node *node, const char *key, const char **value, Error *error);
bool read_number(const Node *node, const char *key, double low, double high, double *value, Error *error);
bool read_float(const Node *node, const char *key, double low, double high, float *value, Error *error);
bool read_whole(const Node *node, const char *key, double low, double high, double *value, Error *error);
bool read_integer(const Node *node, const char *key, int32_t low, int32_t high, int32_t *value, Error *error);
bool read_seed(const Node *node, const char *key, uint64_t *value, Error *error);
bool read_flag(const Node *node, const char *key, bool *value, Error *error);
// Gives the word's index in `words`, which ends with NULL.
bool read_word(const Node *node, const char *key, const char *const *words, int32_t *value, Error *error);
bool read_point(const Node *node, const char *key, Vec2 *value, Error *error);
