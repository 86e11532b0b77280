// Whose turn it is to think.
#include "services/npc/street/schedule.h"

#include "common/memory.h"

enum { LONGEST_PERIOD = UINT8_MAX };

ThoughtSchedule schedule_of(const Frame *frame, float interval) {
    uint32_t period = (uint32_t)float_clamp(interval * (float)frame->tick_rate + 0.25F, 1, LONGEST_PERIOD);
    return (ThoughtSchedule){period, frame->tick % period, (float)period * frame->step};
}

void schedule_list_due(const ThoughtSchedule *schedule, const Id *ids, uint32_t count, RowList *due) {
    row_list_reserve(due, count);
    due->count = 0;
    for (uint32_t row = 0, end = 0; row < count; row = end) {
        uint32_t last = row + SCHEDULE_BLOCK - 1;
        bool whole =
            last < count && id_slot(ids[last]) / SCHEDULE_BLOCK == id_slot(ids[row]) / SCHEDULE_BLOCK;
        end = (whole ? last : row) + 1;
        if (schedule_phase_of(schedule, ids[row]) == schedule->phase) {
            for (uint32_t each = row; each < end; each++) {
                due->rows[due->count++] = each;
            }
        }
    }
}

void row_list_reserve(RowList *list, size_t count) {
    list->rows = memory_reserve(list->rows, &list->capacity, count + 1, sizeof *list->rows);
}

void row_list_add(RowList *list, uint32_t row) {
    row_list_reserve(list, list->count + 1);
    list->rows[list->count++] = row;
}
