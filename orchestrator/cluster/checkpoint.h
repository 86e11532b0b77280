// A checkpoint: every service's tables after one tick. And where two snapshots differ.
#pragma once

#include "common/base/ids.h"
#include "common/model/frame.h"
#include "common/wire/bundle.h"

// Owns its snapshots. A zeroed checkpoint is empty.
typedef struct {
    uint32_t next_tick;
    uint64_t fingerprints[ROLE_COUNT];
    Bundle *snapshots[ROLE_COUNT];
} Checkpoint;

void checkpoint_copy(Checkpoint *to, const Checkpoint *from);
void checkpoint_free(Checkpoint *checkpoint);

// The first cell in which two snapshots differ, in words. A row that one side lacks has the field "(row)"
// and the values "present" and "absent".
typedef struct {
    char table[64];
    char entity[96]; // such as "id 1610612736 (player 0)" or "row 3"
    uint32_t row;
    bool has_id;
    uint32_t id;
    char field[64];
    char a[32], b[32];
} Difference;

// Compares the tables that both have with the same columns; with `public_only`, just those in the role's
// output hash. False if they are equal.
bool snapshots_differ(const Bundle *a, const Bundle *b, Role role, bool public_only, Difference *difference);
// Those of `tables` that the role writes, copied from the frame. The caller frees the bundle.
Bundle *bundle_of_public(const Frame *frame, Role role, TableSet tables);
