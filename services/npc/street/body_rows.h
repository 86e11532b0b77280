// Keeps a table of the service in step with a run of the sim's bodies.
#pragma once

#include "common/model/frame.h"

// Gives a table, whose first column is `id`, one row for each of `ids`. A new row is zero but for its id.
// Returns whether anything changed.
bool body_rows_match(Table *table, const Id *ids, uint32_t count);
// The first row from `row` on whose cell is not zero, or `count`.
uint32_t body_rows_next_marked(const u8 *cells, uint32_t row, uint32_t count);

// Appends a row of controls for each id. `brakes` may be NULL.
void body_rows_append_controls(Controls *controls, const Id *ids, const f32 *stick_x, const f32 *stick_y,
                               const u8 *brakes, uint32_t count);
