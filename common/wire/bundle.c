// Bundles, laid out in memory as protobuf-c unpacks them, so that it frees them too.
#include "common/wire/bundle.h"

#include "common/memory.h"
#include "common/wire/schema.h"

#include <stdlib.h>
#include <string.h>

static Bundle *bundle_new(size_t count) {
    Bundle *bundle = memory_zeroed(1, sizeof *bundle);
    wire__tables__init(bundle);
    bundle->n_tables = count;
    bundle->tables = memory_zeroed(count, sizeof *bundle->tables);
    return bundle;
}

static Wire__Table *wire_table_of(const char *name, const Table *table, SharedMemory *shared_memory) {
    Wire__Table *wire = memory_zeroed(1, sizeof *wire);
    wire__table__init(wire);
    wire->schema = schema_to_wire(name, table->schema);
    wire->rows = table->count;
    size_t size = table_block_size(table->schema, table->count);
    char *shared = size < SMALLEST_SHARED ? NULL : shared_memory_take(shared_memory, size);
    if (shared) {
        wire->shared_offset = (uint32_t)(shared - shared_memory->memory);
        wire->shared_size = (uint32_t)size;
        table_pack(table, shared);
    } else {
        wire->block = (ProtobufCBinaryData){size, memory_resize(NULL, size, 1)};
        table_pack(table, wire->block.data);
    }
    return wire;
}

Bundle *bundle_sharing(const void *owner, const TableSlot *slots, size_t count, SharedMemory shared_memory) {
    Bundle *bundle = bundle_new(count);
    for (size_t slot = 0; slot < count; slot++) {
        bundle->tables[slot] = wire_table_of(slots[slot].name, table_at(owner, &slots[slot]), &shared_memory);
    }
    return bundle;
}

Bundle *bundle_of(const void *owner, const TableSlot *slots, size_t count) {
    return bundle_sharing(owner, slots, count, (SharedMemory){0});
}

Bundle *bundle_copy(const Bundle *bundle) {
    Bundle *copy = bundle_new(bundle->n_tables);
    for (size_t index = 0; index < bundle->n_tables; index++) {
        BundleTable table;
        bundle_table(bundle, index, &table);
        copy->tables[index] = wire_table_of(table.name, &table.rows.table, &(SharedMemory){0});
    }
    return copy;
}

void bundle_free(Bundle *bundle) {
    wire__tables__free_unpacked(bundle, NULL);
}

bool bundle_fill(const Bundle *bundle, void *owner, const TableSlot *slots, size_t count, Error *error) {
    for (size_t slot = 0; slot < count; slot++) {
        size_t index = bundle_find(bundle, slots[slot].name);
        if (index == bundle->n_tables) {
            return fail(error, EXIT_USAGE, "table %s is missing", slots[slot].name);
        }
        BundleTable table;
        bundle_table(bundle, index, &table);
        if (!schema_equal(&table.schema, slots[slot].schema())) {
            return fail(error, EXIT_USAGE, "table %s has other columns than expected", table.name);
        }
        table_copy(table_at(owner, &slots[slot]), &table.rows.table);
    }
    return true;
}

static bool is_optional(size_t city_slot) {
    return city_slot >= CITY_TABLE_COUNT - OPTIONAL_CITY_TABLES;
}

Bundle *bundle_of_city(const City *city) {
    TableSlot slots[MAX_TABLES];
    size_t count = 0;
    for (size_t slot = 0; slot < CITY_TABLE_COUNT; slot++) {
        if (!is_optional(slot) || table_at(city, &CITY_TABLES[slot])->count > 0) {
            slots[count++] = CITY_TABLES[slot];
        }
    }
    return bundle_of(city, slots, count);
}

bool bundle_fill_city(const Bundle *bundle, City *city, Error *error) {
    for (size_t slot = 0; slot < CITY_TABLE_COUNT; slot++) {
        if (is_optional(slot) && bundle_find(bundle, CITY_TABLES[slot].name) == bundle->n_tables) {
            table_resize(table_at(city, &CITY_TABLES[slot]), 0);
        } else if (!bundle_fill(bundle, city, &CITY_TABLES[slot], 1, error)) {
            return false;
        }
    }
    return true;
}

uint8_t *bundle_encode(const Bundle *bundle, size_t *size) {
    uint8_t *bytes = memory_resize(NULL, wire__tables__get_packed_size(bundle), 1);
    *size = wire__tables__pack(bundle, bytes);
    return bytes;
}

Bundle *bundle_decode(const uint8_t *bytes, size_t size, Error *error) {
    Bundle *bundle = wire__tables__unpack(NULL, size, bytes);
    if (!bundle) {
        error_set(error, EXIT_USAGE, "the tables cannot be decoded");
    } else if (!bundle_check(bundle, error)) {
        bundle_free(bundle);
        bundle = NULL;
    }
    return bundle;
}

bool bundle_check(const Bundle *bundle, Error *error) {
    if (!bundle || bundle->n_tables > MAX_TABLES) {
        return fail(error, EXIT_USAGE, "the tables are missing, or are more than %d", MAX_TABLES);
    }
    for (size_t index = 0; index < bundle->n_tables; index++) {
        const Wire__Table *table = bundle->tables[index];
        if (!schema_check(table->schema, error)) {
            return false;
        }
        Column columns[MAX_COLUMNS];
        Schema schema = schema_from_wire(table->schema, columns);
        if (table->block.len != table_block_size(&schema, table->rows)) {
            return fail(error, EXIT_USAGE, "table %s has %zu bytes, where its %u rows take %zu",
                        table->schema->name, table->block.len, table->rows,
                        table_block_size(&schema, table->rows));
        }
    }
    return true;
}

void bundle_table(const Bundle *bundle, size_t index, BundleTable *table) {
    const Wire__Table *wire = bundle->tables[index];
    table->name = wire->schema->name;
    table->schema = schema_from_wire(wire->schema, table->columns);
    table_init(&table->rows.table, &table->schema);
    table_view(&table->rows.table, &table->schema, wire->rows, wire->block.data);
}

size_t bundle_find(const Bundle *bundle, const char *name) {
    size_t index = 0;
    while (index < bundle->n_tables && strcmp(bundle->tables[index]->schema->name, name) != 0) {
        index++;
    }
    return index;
}

uint64_t bundle_hash(const Bundle *bundle) {
    uint64_t hashes[MAX_TABLES];
    for (size_t index = 0; index < bundle->n_tables; index++) {
        const Wire__Table *table = bundle->tables[index];
        hashes[index] = block_hash(table->block.data, table->block.len, table->rows);
    }
    return hash_combine(hashes, bundle->n_tables);
}
