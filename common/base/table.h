// Tables of fixed-width columns. One declaration gives the arrays, the hash and the wire form.
//
//     #define SUSPECT_COLUMNS(X) X(u32, id) X(f32, heat)
//     DECLARE_TABLE(Suspects, suspects, SUSPECT_COLUMNS);
//
// makes `Suspects` (with `count`, `id[]` and `heat[]`), `SuspectsRow`, and suspects_schema, _add, _insert,
// _get and _set. The functions below take its `table` member. Growing a table moves its columns.
#pragma once

#include <assert.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef uint8_t u8;
typedef int8_t i8;
typedef uint16_t u16;
typedef uint32_t u32;
typedef int32_t i32;
typedef float f32;

typedef enum {
    COLUMN_u8,
    COLUMN_i8,
    COLUMN_u16,
    COLUMN_u32,
    COLUMN_i32,
    COLUMN_f32,
    COLUMN_TYPES
} ColumnType;

enum { MAX_COLUMNS = 64, MAX_TABLES = 64 };
#define NO_ROW UINT32_MAX

typedef struct {
    const char *name;
    ColumnType type;
} Column;

typedef struct {
    const Column *columns;
    uint32_t column_count;
    uint16_t one_byte_columns, two_byte_columns; // the others have four
} Schema;

// The head of every table; its column pointers follow it. A table with rows but no capacity is a
// read-only view of memory that it does not own.
typedef struct {
    const Schema *schema;
    uint32_t count, capacity;
} Table;

// Room for a table whose schema is known only at run time.
typedef struct {
    Table table;
    void *columns[MAX_COLUMNS];
} AnyTable;

// Where a struct keeps one of its tables. A list of slots lets all be hashed, sent or freed at once.
typedef struct {
    const char *name;
    const Schema *(*schema)(void);
    size_t offset;
} TableSlot;

// The table `member` of the struct `Owner`, declared with `prefix`. It takes the member's name.
#define TABLE_SLOT(Owner, member, prefix) \
    { #member, prefix##_schema, offsetof(Owner, member) }

static inline Table *table_at(const void *owner, const TableSlot *slot) {
    return (Table *)((char *)owner + slot->offset);
}

void table_init(Table *table, const Schema *schema);
void table_free(Table *table);
void tables_init(void *owner, const TableSlot *slots, size_t count);
void tables_free(void *owner, const TableSlot *slots, size_t count);

void table_reserve(Table *table, uint32_t rows);
// New rows are zero. Memory is kept when a table shrinks, so a steady tick allocates nothing.
void table_resize(Table *table, uint32_t rows);
// Both keep the order of the other rows. The new row is zero.
void table_insert(Table *table, uint32_t row);
void table_remove(Table *table, uint32_t row);
// Drops each row whose entry in `dropped` is true, in one pass. `dropped` is not one of its columns.
void table_drop(Table *table, const bool *dropped);
// The reverse: grows it to `rows`, with a new row, for the caller to set, wherever `added` is true.
void table_spread(Table *table, const bool *added, uint32_t rows);
// Makes `to`, of the same schema, a copy of `from` that owns its memory.
void table_copy(Table *to, const Table *from);

// For a table in rising order of its first column, a u32: the first row at or above `id` (`count` if
// none), and the row with `id` (NO_ROW if none).
uint32_t table_lower_bound(const Table *table, uint32_t id);
uint32_t table_find(const Table *table, uint32_t id);

void *table_column(const Table *table, uint32_t column);
// Any cell, exactly.
double table_value(const Table *table, uint32_t column, uint32_t row);

size_t column_width(ColumnType type);
// Such as "u32".
const char *column_type_name(ColumnType type);
bool schema_equal(const Schema *a, const Schema *b);

// A table's block is its wire form: the columns one after another, each padded to four bytes.
size_t table_block_size(const Schema *schema, uint32_t rows);
void table_pack(const Table *table, void *block);
// Makes `table` a view of a block that is aligned to four bytes. It must own no memory.
void table_view(Table *table, const Schema *schema, uint32_t rows, const void *block);
// Copies a block, aligned or not, into the table.
void table_unpack(Table *table, uint32_t rows, const void *block);

uint64_t table_hash(const Table *table);
// The same hash, from the block.
uint64_t block_hash(const void *block, size_t size, uint32_t rows);
// One hash of several, in order.
uint64_t hash_combine(const uint64_t *hashes, size_t count);

#define TABLE_POINTER(type, name) type *name;
#define TABLE_FIELD(type, name) type name;
#define TABLE_COLUMN(type, name) {#name, COLUMN_##type},
// NOLINTBEGIN(bugprone-macro-parentheses): each is a term of a sum
#define TABLE_HAS_ONE_BYTE(type, name) +(sizeof(type) == 1)
#define TABLE_HAS_TWO_BYTES(type, name) +(sizeof(type) == 2)
// NOLINTEND(bugprone-macro-parentheses)
#define TABLE_LOAD(type, name) .name = rows->name[row],
#define TABLE_STORE(type, name) rows->name[row] = values.name;
#define TABLE_FUNCTION static inline __attribute__((unused))

#define DECLARE_TABLE(Type, prefix, COLUMNS)                                                       \
    typedef struct {                                                                               \
        union {                                                                                    \
            Table table;                                                                           \
            struct {                                                                               \
                const Schema *schema;                                                              \
                uint32_t count, capacity;                                                          \
            };                                                                                     \
        };                                                                                         \
        COLUMNS(TABLE_POINTER)                                                                     \
    } Type;                                                                                        \
    typedef struct {                                                                               \
        COLUMNS(TABLE_FIELD)                                                                       \
    } Type##Row;                                                                                   \
    TABLE_FUNCTION const Schema *prefix##_schema(void) {                                           \
        static const Column columns[] = {COLUMNS(TABLE_COLUMN)};                                   \
        static const Schema schema = {columns, sizeof columns / sizeof columns[0],                 \
                                      COLUMNS(TABLE_HAS_ONE_BYTE), COLUMNS(TABLE_HAS_TWO_BYTES)};  \
        return &schema;                                                                            \
    }                                                                                              \
    TABLE_FUNCTION Type##Row prefix##_get(const Type *rows, uint32_t row) {                        \
        return (Type##Row){COLUMNS(TABLE_LOAD)};                                                   \
    }                                                                                              \
    TABLE_FUNCTION void prefix##_set(Type *rows, uint32_t row, Type##Row values){                  \
        COLUMNS(TABLE_STORE)} TABLE_FUNCTION uint32_t prefix##_add(Type *rows, Type##Row values) { \
        if (rows->count >= rows->capacity) {                                                       \
            table_reserve(&rows->table, rows->count + 1);                                          \
        }                                                                                          \
        prefix##_set(rows, rows->count, values);                                                   \
        return rows->count++;                                                                      \
    }                                                                                              \
    TABLE_FUNCTION void prefix##_insert(Type *rows, uint32_t row, Type##Row values) {              \
        table_insert(&rows->table, row);                                                           \
        prefix##_set(rows, row, values);                                                           \
    }                                                                                              \
    static_assert(sizeof(Type) <= sizeof(AnyTable), "too many columns")
