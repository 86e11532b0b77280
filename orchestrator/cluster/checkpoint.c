// Copying checkpoints, and finding the cell in which two snapshots differ.
#include "orchestrator/cluster/checkpoint.h"

#include "common/model/frame.h"

#include <stdio.h>
#include <string.h>

void checkpoint_copy(Checkpoint *to, const Checkpoint *from) {
    *to = *from;
    for (Role role = 0; role < ROLE_COUNT; role++) {
        to->snapshots[role] = from->snapshots[role] ? bundle_copy(from->snapshots[role]) : NULL;
    }
}

void checkpoint_free(Checkpoint *checkpoint) {
    for (Role role = 0; role < ROLE_COUNT; role++) {
        bundle_free(checkpoint->snapshots[role]);
    }
    *checkpoint = (Checkpoint){0};
}

// By bits, since 0 and -0 hash differently.
static bool cells_differ(const Table *a, const Table *b, uint32_t column, uint32_t row) {
    size_t width = column_width(a->schema->columns[column].type);
    return memcmp((const char *)table_column(a, column) + row * width,
                  (const char *)table_column(b, column) + row * width, width) != 0;
}

static uint32_t id_column(const Schema *schema) {
    uint32_t column = 0;
    while (column < schema->column_count &&
           (strcmp(schema->columns[column].name, "id") != 0 || schema->columns[column].type != COLUMN_u32)) {
        column++;
    }
    return column;
}

static void name_entity(const Table *table, uint32_t row, Difference *difference) {
    uint32_t column = id_column(table->schema);
    difference->row = row;
    difference->has_id = column < table->schema->column_count;
    Id id = difference->id = difference->has_id ? (Id)table_value(table, column, row) : NO_ID;
    if (!difference->has_id) {
        snprintf(difference->entity, sizeof difference->entity, "row %u", row);
    } else if (id_player(id) != NO_PLAYER) {
        snprintf(difference->entity, sizeof difference->entity, "id %u (player %d)", id, id_player(id));
    } else if (id_owner(id) != ROLE_SIM) {
        snprintf(difference->entity, sizeof difference->entity, "id %u (%s %s %u)", id,
                 role_name(id_owner(id)), id_is_person(id) ? "person" : "car", id_slot(id));
    } else {
        snprintf(difference->entity, sizeof difference->entity, "id %u", id);
    }
}

static void describe_cell(const Table *a, const Table *b, uint32_t column, uint32_t row,
                          Difference *difference) {
    // Nine digits tell any two floats apart, and ten any two integers.
    int digits = a->schema->columns[column].type == COLUMN_f32 ? 9 : 10;
    name_entity(b, row, difference);
    snprintf(difference->field, sizeof difference->field, "%s", a->schema->columns[column].name);
    snprintf(difference->a, sizeof difference->a, "%.*g", digits, table_value(a, column, row));
    snprintf(difference->b, sizeof difference->b, "%.*g", digits, table_value(b, column, row));
}

static void describe_extra_row(const Table *a, const Table *b, uint32_t row, Difference *difference) {
    bool in_a = a->count > b->count;
    name_entity(in_a ? a : b, row, difference);
    snprintf(difference->field, sizeof difference->field, "(row)");
    snprintf(difference->a, sizeof difference->a, "%s", in_a ? "present" : "absent");
    snprintf(difference->b, sizeof difference->b, "%s", in_a ? "absent" : "present");
}

static bool tables_differ(const Table *a, const Table *b, Difference *difference) {
    uint32_t shared = a->count < b->count ? a->count : b->count, ids = id_column(a->schema);
    for (uint32_t row = 0; row < shared; row++) {
        // Past a row that only one side has, the rows are of different entities.
        if (a->count != b->count && ids < a->schema->column_count && cells_differ(a, b, ids, row)) {
            shared = row;
            break;
        }
        for (uint32_t column = 0; column < a->schema->column_count; column++) {
            if (cells_differ(a, b, column, row)) {
                describe_cell(a, b, column, row, difference);
                return true;
            }
        }
    }
    if (a->count != b->count) {
        describe_extra_row(a, b, shared, difference);
    }
    return a->count != b->count;
}

bool snapshots_differ(const Bundle *a, const Bundle *b, Role role, bool public_only, Difference *difference) {
    for (size_t index = 0; index < a->n_tables; index++) {
        BundleTable first, second;
        bundle_table(a, index, &first);
        size_t other = bundle_find(b, first.name);
        PublicTable table = public_table_named(role, first.name);
        if (other == b->n_tables ||
            (public_only && (table == PUBLIC_COUNT || !PUBLIC_SPECS[table].in_output_hash))) {
            continue;
        }
        bundle_table(b, other, &second);
        if (schema_equal(&first.schema, &second.schema) &&
            tables_differ(&first.rows.table, &second.rows.table, difference)) {
            snprintf(difference->table, sizeof difference->table, "%s", first.name);
            return true;
        }
    }
    return false;
}

Bundle *bundle_of_public(const Frame *frame, Role role, TableSet tables) {
    TableSlot slots[PUBLIC_COUNT];
    size_t count = 0;
    for (PublicTable table = 0; table < PUBLIC_COUNT; table++) {
        if (PUBLIC_SPECS[table].writer == role && tables >> table & 1) {
            slots[count++] = PUBLIC_SPECS[table].slot;
        }
    }
    return bundle_of(frame, slots, count);
}
