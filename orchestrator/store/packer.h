// zstd, with its contexts and its buffer kept from one use to the next.
#pragma once

#include "common/wire/bundle.h"
#include "orchestrator/store/database.h"

#include <zstd.h>

// A zeroed packer is ready. What it gives lasts until its next use.
typedef struct {
    ZSTD_CCtx *packing;
    ZSTD_DCtx *unpacking;
    uint8_t *buffer;
    size_t capacity;
} Packer;

Cell packer_pack(Packer *packer, const void *bytes, size_t size);
Cell packer_pack_bundle(Packer *packer, const Bundle *bundle);
// Both fail with the cause alone, for database_blame. The caller frees the bundle.
bool packer_unpack(Packer *packer, const Cell *packed, Cell *plain, Error *error);
Bundle *packer_unpack_bundle(Packer *packer, const Cell *packed, Error *error);
void packer_free(Packer *packer);
