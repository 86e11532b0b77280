// The memory, wire form and hash of tables.
#include "common/base/table.h"

#include "common/base/error.h"
#include "common/memory.h"

#include <stdlib.h>
#include <string.h>

#define XXH_STATIC_LINKING_ONLY
#if defined(__x86_64__)
#include <xxh_x86dispatch.h> // replaces the XXH3 functions by ones that use the CPU's widest vectors
#else
#include <xxhash.h>
#endif

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "columns go on the wire as they are in memory");

// What XXH3 gives for no bytes and a seed of 0. Most tables are empty in most ticks.
#define EMPTY_HASH 0x2D06800538D394C2U

enum {
    // A small table grows by just what it needs. So most are full, and a full table is its own block.
    MOST_EXACT_ROWS = 256,
    // A larger capacity is a multiple of this, so every column is aligned for vectors.
    ROW_STEP = 16,
    // A column of so few rows is packed by one copy of a fixed size, which costs far less than a call. So a
    // table's memory goes on for that far beyond its last column.
    FEW_ROWS = 8,
    FIXED_COPY = 4 * FEW_ROWS,
    // Up to this size, gathering a block and hashing it at once beats streaming its columns.
    GATHERED_BYTES = 16384,
};

static inline size_t width_of(ColumnType type) {
    static const uint8_t WIDTHS[COLUMN_TYPES] = {1, 1, 2, 4, 4, 4};
    return WIDTHS[type];
}

size_t column_width(ColumnType type) {
    return width_of(type);
}

const char *column_type_name(ColumnType type) {
    static const char *const NAMES[COLUMN_TYPES] = {"u8", "i8", "u16", "u32", "i32", "f32"};
    return NAMES[type];
}

static inline size_t padded(size_t bytes) {
    return (bytes + 3) & ~(size_t)3;
}

// The pointers after a table's head have their columns' types, so they are reached as bytes.
static inline char *column_at(const Table *table, uint32_t column) {
    char *pointer = NULL;
    memcpy(&pointer, (const char *)(table + 1) + column * sizeof pointer, sizeof pointer);
    return pointer;
}

static inline void set_column(Table *table, uint32_t column, const char *pointer) {
    memcpy((char *)(table + 1) + column * sizeof pointer, &pointer, sizeof pointer);
}

static inline size_t width_at(const Table *table, uint32_t column) {
    return width_of(table->schema->columns[column].type);
}

void *table_column(const Table *table, uint32_t column) {
    return column_at(table, column);
}

void table_init(Table *table, const Schema *schema) {
    *table = (Table){.schema = schema};
    memset(table + 1, 0, schema->column_count * sizeof(void *));
}

void table_free(Table *table) {
    if (table->capacity) {
        free(column_at(table, 0));
    }
    if (table->schema) {
        table_init(table, table->schema);
    }
}

void tables_init(void *owner, const TableSlot *slots, size_t count) {
    for (size_t slot = 0; slot < count; slot++) {
        table_init(table_at(owner, &slots[slot]), slots[slot].schema());
    }
}

void tables_free(void *owner, const TableSlot *slots, size_t count) {
    for (size_t slot = 0; slot < count; slot++) {
        table_free(table_at(owner, &slots[slot]));
    }
}

void table_reserve(Table *table, uint32_t rows) {
    if (rows <= table->capacity) {
        return;
    }
    INVARIANT(table->schema && table->count <= table->capacity);
    uint64_t grown = (uint64_t)table->capacity * 3 / 2;
    uint64_t capacity =
        rows <= MOST_EXACT_ROWS ? rows : ((rows > grown ? rows : grown) + ROW_STEP - 1) / ROW_STEP * ROW_STEP;
    INVARIANT(capacity <= UINT32_MAX);
    char *old = table->capacity ? column_at(table, 0) : NULL;
    char *next = memory_zeroed(1, table_block_size(table->schema, (uint32_t)capacity) + FIXED_COPY);
    for (uint32_t column = 0; column < table->schema->column_count; column++) {
        if (table->count) {
            memcpy(next, column_at(table, column), table->count * width_at(table, column));
        }
        set_column(table, column, next);
        next += padded(capacity * width_at(table, column));
    }
    table->capacity = (uint32_t)capacity;
    free(old);
}

void table_resize(Table *table, uint32_t rows) {
    if (rows > table->count) {
        table_reserve(table, rows);
        for (uint32_t column = 0; column < table->schema->column_count; column++) {
            size_t width = width_at(table, column);
            memset(column_at(table, column) + table->count * width, 0, (rows - table->count) * width);
        }
    }
    table->count = rows;
}

static void move_rows(Table *table, uint32_t to, uint32_t from, uint32_t count) {
    for (uint32_t column = 0; count && to != from && column < table->schema->column_count; column++) {
        size_t width = width_at(table, column);
        char *cells = column_at(table, column);
        memmove(cells + to * width, cells + from * width, count * width);
    }
}

void table_insert(Table *table, uint32_t row) {
    INVARIANT(row <= table->count);
    table_reserve(table, table->count + 1);
    move_rows(table, row + 1, row, table->count - row);
    table->count++;
    for (uint32_t column = 0; column < table->schema->column_count; column++) {
        memset(column_at(table, column) + row * width_at(table, column), 0, width_at(table, column));
    }
}

void table_remove(Table *table, uint32_t row) {
    INVARIANT(row < table->count && table->capacity);
    table->count--;
    move_rows(table, row, row + 1, table->count - row);
}

void table_drop(Table *table, const bool *dropped) {
    uint32_t kept = 0;
    for (uint32_t row = 0; row < table->count; row++) {
        uint32_t first = row;
        while (row < table->count && !dropped[row]) {
            row++;
        }
        move_rows(table, kept, first, row - first);
        kept += row - first;
    }
    table->count = kept;
}

void table_spread(Table *table, const bool *added, uint32_t rows) {
    uint32_t left = table->count;
    table_reserve(table, rows);
    table->count = rows;
    for (uint32_t row = rows; row > left; row--) {
        uint32_t end = row;
        while (!added[row - 1]) {
            row--;
        }
        left -= end - row;
        move_rows(table, row, left, end - row);
    }
}

void table_copy(Table *to, const Table *from) {
    to->count = 0;
    table_reserve(to, from->count);
    to->count = from->count;
    for (uint32_t column = 0; from->count && column < to->schema->column_count; column++) {
        memcpy(column_at(to, column), column_at(from, column), from->count * width_at(to, column));
    }
}

uint32_t table_lower_bound(const Table *table, uint32_t id) {
    if (!table->count) {
        return 0;
    }
    const uint32_t *ids = (const uint32_t *)column_at(table, 0);
    uint32_t first = 0;
    for (uint32_t span = table->count; span > 1; span -= span / 2) {
        first += ids[first + span / 2 - 1] < id ? span / 2 : 0;
    }
    return first + (ids[first] < id);
}

uint32_t table_find(const Table *table, uint32_t id) {
    uint32_t row = table_lower_bound(table, id);
    return row < table->count && ((const uint32_t *)column_at(table, 0))[row] == id ? row : NO_ROW;
}

double table_value(const Table *table, uint32_t column, uint32_t row) {
    const void *cells = column_at(table, column);
    switch (table->schema->columns[column].type) {
    case COLUMN_u8:
        return ((const u8 *)cells)[row];
    case COLUMN_i8:
        return ((const i8 *)cells)[row];
    case COLUMN_u16:
        return ((const u16 *)cells)[row];
    case COLUMN_u32:
        return ((const u32 *)cells)[row];
    case COLUMN_i32:
        return ((const i32 *)cells)[row];
    default:
        return ((const f32 *)cells)[row];
    }
}

bool schema_equal(const Schema *a, const Schema *b) {
    bool equal = a->column_count == b->column_count;
    for (uint32_t column = 0; equal && column < a->column_count; column++) {
        equal = a->columns[column].type == b->columns[column].type &&
                strcmp(a->columns[column].name, b->columns[column].name) == 0;
    }
    return equal;
}

size_t table_block_size(const Schema *schema, uint32_t rows) {
    size_t four_byte_columns = schema->column_count - schema->one_byte_columns - schema->two_byte_columns;
    return schema->one_byte_columns * padded(rows) + schema->two_byte_columns * padded(2 * (size_t)rows) +
           four_byte_columns * 4 * rows;
}

static inline bool is_full(const Table *table) {
    return table->count == table->capacity;
}

static inline bool has_few_rows(const Table *table) {
    return table->count <= FEW_ROWS && table->capacity;
}

// Writes over as many as FIXED_COPY bytes beyond the block.
static inline void pack_few_rows(const Table *table, char *block) {
    const Schema schema = *table->schema;
    size_t rows = table->count;
    for (uint32_t column = 0; column < schema.column_count; column++) {
        size_t bytes = rows * width_of(schema.columns[column].type);
        memcpy(block, column_at(table, column), FIXED_COPY);
        memset(block + bytes, 0, 4);
        block += padded(bytes);
    }
}

static void pack_any_rows(const Table *table, char *block) {
    const Schema schema = *table->schema;
    size_t rows = table->count;
    for (uint32_t column = 0; column < schema.column_count; column++) {
        size_t bytes = rows * width_of(schema.columns[column].type);
        memset(block + padded(bytes) - 4, 0, 4);
        memcpy(block, column_at(table, column), bytes);
        block += padded(bytes);
    }
}

void table_pack(const Table *table, void *block) {
    if (table->count == 0) {
        return;
    }
    if (is_full(table)) {
        memcpy(block, column_at(table, 0), table_block_size(table->schema, table->count));
        return;
    }
    if (!has_few_rows(table)) {
        pack_any_rows(table, block);
        return;
    }
    char roomy[(MAX_COLUMNS + 1) * FIXED_COPY];
    pack_few_rows(table, roomy);
    memcpy(block, roomy, table_block_size(table->schema, table->count));
}

void table_view(Table *table, const Schema *schema, uint32_t rows, const void *block) {
    *table = (Table){.schema = schema, .count = rows};
    const Column *columns = schema->columns;
    const char *next = block;
    for (uint32_t column = 0, end = rows ? schema->column_count : 0; column < end; column++) {
        set_column(table, column, next);
        next += padded(rows * width_of(columns[column].type));
    }
}

void table_unpack(Table *table, uint32_t rows, const void *block) {
    AnyTable source;
    table_view(&source.table, table->schema, rows, block);
    table_copy(table, &source.table);
}

uint64_t block_hash(const void *block, size_t size, uint32_t rows) {
    return rows == 0 && size == 0 ? EMPTY_HASH : XXH3_64bits_withSeed(block, size, rows);
}

static uint64_t streamed_hash(const Table *table) {
    static const char ZEROS[4] = {0};
    XXH3_state_t state;
    XXH3_INITSTATE(&state);
    XXH3_64bits_reset_withSeed(&state, table->count);
    for (uint32_t column = 0; column < table->schema->column_count; column++) {
        size_t bytes = table->count * width_at(table, column);
        XXH3_64bits_update(&state, column_at(table, column), bytes);
        XXH3_64bits_update(&state, ZEROS, padded(bytes) - bytes);
    }
    return XXH3_64bits_digest(&state);
}

uint64_t table_hash(const Table *table) {
    if (table->count == 0) {
        return EMPTY_HASH;
    }
    size_t size = table_block_size(table->schema, table->count);
    if (is_full(table)) {
        return block_hash(column_at(table, 0), size, table->count);
    }
    if (size > GATHERED_BYTES) {
        return streamed_hash(table);
    }
    _Alignas(64) char block[GATHERED_BYTES];
    (has_few_rows(table) ? pack_few_rows : pack_any_rows)(table, block);
    return block_hash(block, size, table->count);
}

uint64_t hash_combine(const uint64_t *hashes, size_t count) {
    return XXH3_64bits(hashes, count * sizeof *hashes);
}
