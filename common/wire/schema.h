// Schemas in their wire form.
#pragma once

#include "common/base/error.h"
#include "common/base/table.h"
#include "proto/dragnet.pb-c.h"

// Free the result with wire__schema__free_unpacked, or with the message that holds it.
Wire__Schema *schema_to_wire(const char *name, const Schema *schema);
// Whether it has a plain name and 1 to MAX_COLUMNS columns, with plain names and known types.
bool schema_check(const Wire__Schema *wire, Error *error);
// From a checked one, whose names it borrows. `columns` has room for MAX_COLUMNS.
Schema schema_from_wire(const Wire__Schema *wire, Column *columns);

// Whether a name has 1 to 63 letters, digits and any of "_.-", and so can be printed anywhere.
bool name_is_plain(const char *name);

// Whether a part's lists agree, and its frame has the size that its rows need.
bool part_fits(const Wire__Part *part, const Schema *schema, size_t frame_size);
