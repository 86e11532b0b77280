// Packs rows and tables for the viewer.
#include "orchestrator/web/report/codec.h"

#include "common/memory.h"

#include <stdlib.h>
#include <string.h>

enum { VARINT_ROOM = 10 };

static uint8_t *room_for(Bytes *bytes, size_t size) {
    if (!bytes->data || bytes->size + size > bytes->capacity) {
        bytes->data = memory_reserve(bytes->data, &bytes->capacity, bytes->size + size, 1);
    }
    return bytes->data + bytes->size;
}

static uint8_t *put_varint(uint8_t *out, uint64_t value) {
    for (; value >= 0x80; value >>= 7) {
        *out++ = (uint8_t)(value | 0x80);
    }
    *out++ = (uint8_t)value;
    return out;
}

void bytes_append(Bytes *bytes, const void *data, size_t size) {
    if (size > 0) {
        memcpy(room_for(bytes, size), data, size);
        bytes->size += size;
    }
}

void bytes_varint(Bytes *bytes, uint64_t value) {
    uint8_t *end = put_varint(room_for(bytes, VARINT_ROOM), value);
    bytes->size = (size_t)(end - bytes->data);
}

void codec_put_row(Bytes *bytes, const int64_t *cells, const int64_t *reference, uint32_t column_count) {
    uint32_t mask = 0;
    for (uint32_t column = 0; column < column_count; column++) {
        mask |= (uint32_t)(cells[column] != reference[column]) << column;
    }
    uint8_t *out = put_varint(room_for(bytes, (size_t)VARINT_ROOM * (column_count + 1)), mask);
    for (; mask; mask &= mask - 1) {
        int64_t change = cells[__builtin_ctz(mask)] - reference[__builtin_ctz(mask)];
        out = put_varint(out, change < 0 ? (uint64_t)-change * 2 - 1 : (uint64_t)change * 2);
    }
    bytes->size = (size_t)(out - bytes->data);
}

static void read_cells(const Table *table, int64_t *cells) {
    uint32_t width = table->schema->column_count;
    for (uint32_t column = 0; column < width; column++) {
        const float *floats =
            table->schema->columns[column].type == COLUMN_f32 ? table_column(table, column) : NULL;
        for (uint32_t row = 0; row < table->count; row++) {
            cells[(size_t)row * width + column] =
                floats ? codec_float_cell(floats[row]) : (int64_t)table_value(table, column, row);
        }
    }
}

void codec_put_table(Bytes *bytes, const Table *table, TableHistory *history) {
    static const int64_t ZEROS[MAX_COLUMNS];
    size_t width = table->schema->column_count, count = table->count * width;
    int64_t *cells = memory_reserve(history->spare, &history->spare_capacity, count + 1, sizeof *cells);
    read_cells(table, cells);
    bool same = table->count == history->rows &&
                (count == 0 || memcmp(cells, history->cells, count * sizeof *cells) == 0);
    bytes_varint(bytes, same ? 0 : (uint64_t)table->count + 1);
    for (size_t row = 0; !same && row < table->count; row++) {
        const int64_t *above = row > 0 ? &cells[(row - 1) * width] : ZEROS;
        codec_put_row(bytes, &cells[row * width], row < history->rows ? &history->cells[row * width] : above,
                      (uint32_t)width);
    }
    *history =
        (TableHistory){cells, history->cells, history->spare_capacity, history->capacity, table->count};
}

void table_history_free(TableHistory *history) {
    free(history->cells);
    free(history->spare);
    *history = (TableHistory){0};
}

json_t *codec_schema_json(const char *name, const Schema *schema) {
    json_t *columns = json_array();
    for (uint32_t index = 0; index < schema->column_count; index++) {
        const Column *column = &schema->columns[index];
        json_array_append_new(columns, json_pack("[si]", column->name, column->type == COLUMN_f32 ? 100 : 1));
    }
    return json_pack("{ss so}", "name", name, "columns", columns);
}
