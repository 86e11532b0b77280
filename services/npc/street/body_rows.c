// Tables that have a row for each of a run of bodies.
#include "services/npc/street/body_rows.h"

#include <string.h>

static void clear_row(Table *table, uint32_t row) {
    for (uint32_t column = 0; column < table->schema->column_count; column++) {
        size_t width = column_width(table->schema->columns[column].type);
        memset((char *)table_column(table, column) + row * width, 0, width);
    }
}

bool body_rows_match(Table *table, const Id *ids, uint32_t count) {
    Id *known = table_column(table, 0);
    if (table->count == count && (count == 0 || memcmp(known, ids, count * sizeof *ids) == 0)) {
        return false;
    }
    table_reserve(table, count);
    known = table_column(table, 0);
    uint32_t row = 0;
    for (; row < count && row < table->count; row++) {
        while (row < table->count && id_slot(known[row]) < id_slot(ids[row])) {
            table_remove(table, row);
        }
        if (row == table->count || id_slot(known[row]) > id_slot(ids[row])) {
            table_insert(table, row);
            known = table_column(table, 0);
        } else if (known[row] != ids[row]) {
            clear_row(table, row);
        }
        known[row] = ids[row];
    }
    table_resize(table, count);
    for (; row < count; row++) {
        known[row] = ids[row];
    }
    return true;
}

uint32_t body_rows_next_marked(const u8 *cells, uint32_t row, uint32_t count) {
    for (uint64_t word = 0; row + sizeof word <= count; row += sizeof word) {
        memcpy(&word, cells + row, sizeof word);
        if (word) {
            break;
        }
    }
    while (row < count && !cells[row]) {
        row++;
    }
    return row;
}

void body_rows_append_controls(Controls *controls, const Id *ids, const f32 *stick_x, const f32 *stick_y,
                               const u8 *brakes, uint32_t count) {
    if (count == 0) {
        return;
    }
    uint32_t first = controls->count;
    table_reserve(&controls->table, first + count);
    controls->count += count;
    memcpy(controls->id + first, ids, count * sizeof *ids);
    memcpy(controls->stick_x + first, stick_x, count * sizeof *stick_x);
    memcpy(controls->stick_y + first, stick_y, count * sizeof *stick_y);
    memset(controls->target + first, 0, count * sizeof *controls->target);
    memset(controls->actions + first, 0, count);
    if (brakes) {
        memcpy(controls->brake + first, brakes, count);
    } else {
        memset(controls->brake + first, 0, count);
    }
}
