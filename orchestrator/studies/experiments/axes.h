// Axes: a JSON list, each with a `key` and its `values`. A cell is one value of each, and the last axis
// changes fastest along the cells. An axis with `condition` is one to hold under, and never one to choose on.
#pragma once

#include <jansson.h>
#include <stdbool.h>
#include <stdint.h>

// 1 if there is no axis. Past the limit on arms, it is some number that is too.
uint32_t axes_cells(const json_t *axes);
// The value that a cell has on one axis.
json_t *axes_value(const json_t *axes, uint32_t cell, size_t axis);
// A new object: the cell's value for each key.
json_t *axes_settings(const json_t *axes, uint32_t cell);

// Whether two cells differ in their conditions at most.
bool axes_same_choice(const json_t *axes, uint32_t one, uint32_t other);

typedef enum { AXES_CHOSEN = 1, AXES_CONDITIONS = 2, AXES_ALL = 3 } AxisKinds;
// A new string: "KEY=VALUE, ...".
json_t *axes_label(const json_t *axes, uint32_t cell, AxisKinds kinds);
