// Reads stored tables by the names of their columns, so that a table can gain or lose some.
#pragma once

#include "common/wire/bundle.h"

// The place of the column with this name, or column_count.
uint32_t column_named(const Schema *schema, const char *name);
// A column that `from` lacks is zeros, and one that `to` lacks is left out. One whose type differs fails.
bool copy_by_name(Table *to, const Table *from, Error *error);
// The same for each slot. A table that the bundle lacks is empty.
bool fill_by_name(const Bundle *bundle, void *owner, const TableSlot *slots, size_t count, Error *error);
