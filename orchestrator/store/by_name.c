// Copies tables whose columns may differ.
#include "orchestrator/store/by_name.h"

#include <string.h>

uint32_t column_named(const Schema *schema, const char *name) {
    uint32_t column = 0;
    while (column < schema->column_count && strcmp(schema->columns[column].name, name) != 0) {
        column++;
    }
    return column;
}

bool copy_by_name(Table *to, const Table *from, Error *error) {
    table_resize(to, 0);
    table_resize(to, from->count);
    for (uint32_t source = 0; from->count > 0 && source < from->schema->column_count; source++) {
        const Column *column = &from->schema->columns[source];
        uint32_t place = column_named(to->schema, column->name);
        if (place == to->schema->column_count) {
            continue;
        }
        if (to->schema->columns[place].type != column->type) {
            return fail(error, EXIT_USAGE, "column %s has another type than expected", column->name);
        }
        memcpy(table_column(to, place), table_column(from, source), from->count * column_width(column->type));
    }
    return true;
}

bool fill_by_name(const Bundle *bundle, void *owner, const TableSlot *slots, size_t count, Error *error) {
    for (const TableSlot *slot = slots; slot < slots + count; slot++) {
        table_resize(table_at(owner, slot), 0);
        size_t index = bundle_find(bundle, slot->name);
        if (index == bundle->n_tables) {
            continue;
        }
        BundleTable stored;
        bundle_table(bundle, index, &stored);
        if (!copy_by_name(table_at(owner, slot), &stored.rows.table, error)) {
            error_prefix(error, "table %s: ", slot->name);
            return false;
        }
    }
    return true;
}
