// Schemas to and from the wire.
#include "common/wire/schema.h"

#include "common/memory.h"

#include <string.h>

_Static_assert((int)WIRE__COLUMN__TYPE__F32 == (int)COLUMN_f32, "column types have the wire's numbers");

Wire__Schema *schema_to_wire(const char *name, const Schema *schema) {
    Wire__Schema *wire = memory_zeroed(1, sizeof *wire);
    wire__schema__init(wire);
    wire->name = memory_text(name);
    wire->n_columns = schema->column_count;
    wire->columns = memory_zeroed(schema->column_count, sizeof *wire->columns);
    for (uint32_t index = 0; index < schema->column_count; index++) {
        Wire__Column *column = wire->columns[index] = memory_zeroed(1, sizeof *column);
        wire__column__init(column);
        column->name = memory_text(schema->columns[index].name);
        column->type = (Wire__Column__Type)schema->columns[index].type;
    }
    return wire;
}

bool name_is_plain(const char *name) {
    size_t length = strspn(name, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_.-");
    return length >= 1 && length < 64 && !name[length];
}

bool schema_check(const Wire__Schema *wire, Error *error) {
    if (!wire || !name_is_plain(wire->name)) {
        return fail(error, EXIT_USAGE, "a table's name must be 1 to 63 letters, digits, '_', '.' or '-'");
    }
    if (wire->n_columns < 1 || wire->n_columns > MAX_COLUMNS) {
        return fail(error, EXIT_USAGE, "table %s has %zu columns, and must have 1 to %d", wire->name,
                    wire->n_columns, MAX_COLUMNS);
    }
    for (size_t index = 0; index < wire->n_columns; index++) {
        if (!name_is_plain(wire->columns[index]->name) ||
            (uint32_t)wire->columns[index]->type >= COLUMN_TYPES) {
            return fail(error, EXIT_USAGE, "column %zu of table %s has a bad name or an unknown type", index,
                        wire->name);
        }
    }
    return true;
}

Schema schema_from_wire(const Wire__Schema *wire, Column *columns) {
    Schema schema = {.columns = columns, .column_count = (uint32_t)wire->n_columns};
    for (size_t index = 0; index < wire->n_columns; index++) {
        columns[index] = (Column){wire->columns[index]->name, (ColumnType)wire->columns[index]->type};
        schema.one_byte_columns += column_width(columns[index].type) == 1;
        schema.two_byte_columns += column_width(columns[index].type) == 2;
    }
    return schema;
}

bool part_fits(const Wire__Part *part, const Schema *schema, size_t frame_size) {
    if (part->n_rows != part->n_worlds || part->n_hashes != part->n_worlds) {
        return false;
    }
    size_t size = 0;
    for (size_t index = 0; index < part->n_worlds && size <= frame_size; index++) {
        size += table_block_size(schema, part->rows[index]);
    }
    return size == frame_size;
}
