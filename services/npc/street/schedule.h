// Bodies think less often than they move, and take it in turns. A schedule says whose turn it is.
#pragma once

#include "common/model/frame.h"

// Neighbouring slots think together, so that their cells share cache lines.
enum { SCHEDULE_BLOCK = 16 };

typedef struct {
    uint32_t period; // in ticks
    uint32_t phase;  // of this tick
    float interval;  // the period, in seconds
} ThoughtSchedule;

// A zeroed list is empty. Free `rows`.
typedef struct {
    uint32_t *rows;
    size_t count, capacity;
} RowList;

ThoughtSchedule schedule_of(const Frame *frame, float interval);
// Lists the rows of `ids`, which rise, whose turn it is.
void schedule_list_due(const ThoughtSchedule *schedule, const Id *ids, uint32_t count, RowList *due);

static inline uint32_t schedule_phase_of(const ThoughtSchedule *schedule, Id id) {
    return id_slot(id) / SCHEDULE_BLOCK % schedule->period;
}

void row_list_reserve(RowList *list, size_t count);
void row_list_add(RowList *list, uint32_t row);

// For a u16 that counts thoughts.
static inline uint16_t count_up(uint16_t count) {
    return (uint16_t)(count + (count < UINT16_MAX));
}
