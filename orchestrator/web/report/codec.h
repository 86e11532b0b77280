// Tables as the viewer reads them (viewer/data/codec.js).
//
// A cell is an integer: a float is in hundredths. A row is a mask of the cells that differ from a reference
// row, then each difference. All are varints, and the differences are zigzagged.
#pragma once

#include "common/base/table.h"
#include "common/geometry.h"

#include <jansson.h>
#include <math.h>

// A growing buffer. A zeroed one is empty, and the owner frees `data`.
typedef struct {
    uint8_t *data;
    size_t size, capacity;
} Bytes;

void bytes_append(Bytes *bytes, const void *data, size_t size);
void bytes_varint(Bytes *bytes, uint64_t value);

// A swapped service may publish any finite float, and JavaScript's integers hold 53 bits.
static inline int64_t codec_float_cell(float value) {
    return (int64_t)((double)float_clamp(value, -1e12F, 1e12F) * 100 + copysign(0.5, value));
}

// At most 31 columns.
void codec_put_row(Bytes *bytes, const int64_t *cells, const int64_t *reference, uint32_t column_count);

// The cells of the table that was last put. A zeroed one is empty.
typedef struct {
    int64_t *cells, *spare;
    size_t capacity, spare_capacity;
    uint32_t rows;
} TableHistory;

// Puts 0 if the table is as it was. Otherwise, one more than its count of rows, and then each row: against
// the one that was at its place, or else against the row above, or else against zeros.
void codec_put_table(Bytes *bytes, const Table *table, TableHistory *history);
void table_history_free(TableHistory *history);

// {"name": ..., "columns": [[name, divisor], ...]}
json_t *codec_schema_json(const char *name, const Schema *schema);
