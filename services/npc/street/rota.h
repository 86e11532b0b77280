// Bodies think less often than they move, and take it in turns. These keep their tables in step with the
// sim's, and say whose turn it is.
#pragma once

#include "common/frame.h"

// Neighbouring slots think together, so that their cells share cache lines.
enum { ROTA_BLOCK = 16 };

typedef struct {
    uint32_t period; // in ticks
    uint32_t phase;  // of this tick
    float interval;  // the period, in seconds
} Rota;

// A zeroed list is empty. Free `rows`.
typedef struct {
    uint32_t *rows;
    size_t count, capacity;
} RowList;

Rota rota_of(const Frame *frame, float interval);
// Lists the rows of `ids`, which rise, whose turn it is.
void rota_list_due(const Rota *rota, const Id *ids, uint32_t count, RowList *due);

static inline uint32_t rota_phase_of(const Rota *rota, Id id) {
    return id_slot(id) / ROTA_BLOCK % rota->period;
}

// Gives a table, whose first column is `id`, one row for each of `ids`. A new row is zero but for its id.
// Returns whether anything changed.
bool roster_match(Table *table, const Id *ids, uint32_t count);
// The first row from `row` on whose cell is not zero, or `count`.
uint32_t roster_next_marked(const u8 *cells, uint32_t row, uint32_t count);

// Appends a row of controls for each id. `brakes` may be NULL.
void roster_append_controls(Controls *controls, const Id *ids, const f32 *stick_x, const f32 *stick_y,
                            const u8 *brakes, uint32_t count);

void row_list_reserve(RowList *list, size_t count);
void row_list_add(RowList *list, uint32_t row);

// For a u16 that counts thoughts.
static inline uint16_t count_up(uint16_t count) {
    return (uint16_t)(count + (count < UINT16_MAX));
}
