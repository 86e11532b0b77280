// Checks that a public table makes sense, so that no reader has to: floats, order, ids and enums.
#pragma once

#include "common/model/frame.h"

// Both fail with EXIT_SERVICE, naming the row and the column.
bool sanity_check_floats(const Table *table, Error *error);
// Checks one of the frame's tables.
bool sanity_check(const Frame *frame, PublicTable table, Error *error);
