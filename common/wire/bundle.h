// Bundles: named tables that describe themselves. Snapshots, cities and setups travel and are stored so.
#pragma once

#include "common/base/error.h"
#include "common/base/table.h"
#include "common/city/city.h"
#include "common/wire/shared_memory.h"

typedef Wire__Tables Bundle;

// Copies the tables of `owner`. Free the result with bundle_free.
Bundle *bundle_of(const void *owner, const TableSlot *slots, size_t count);
// The same, only to be sent: its large blocks are put in the room that is left in `shared_memory`.
Bundle *bundle_sharing(const void *owner, const TableSlot *slots, size_t count, SharedMemory shared_memory);
// Copies into each slot the table of its name, which must be there with the same columns.
bool bundle_fill(const Bundle *bundle, void *owner, const TableSlot *slots, size_t count, Error *error);
// The same for a city, some of whose tables are optional.
Bundle *bundle_of_city(const City *city);
bool bundle_fill_city(const Bundle *bundle, City *city, Error *error);
void bundle_free(Bundle *bundle);

// The bytes of the Tables message, which the caller frees.
uint8_t *bundle_encode(const Bundle *bundle, size_t *size);
// NULL, with the cause, unless the bytes are a sound bundle.
Bundle *bundle_decode(const uint8_t *bytes, size_t size, Error *error);
Bundle *bundle_copy(const Bundle *bundle);
// Whether every table has a sound schema and a block of the right size.
bool bundle_check(const Bundle *bundle, Error *error);

// One table of a checked bundle, as a view that lasts as long as the bundle. It must not be moved.
typedef struct {
    const char *name;
    AnyTable rows;
    Schema schema;
    Column columns[MAX_COLUMNS];
} BundleTable;

void bundle_table(const Bundle *bundle, size_t index, BundleTable *table);
// The index of the table with this name, or n_tables.
size_t bundle_find(const Bundle *bundle, const char *name);
// For a snapshot, its state hash.
uint64_t bundle_hash(const Bundle *bundle);
