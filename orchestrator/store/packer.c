// Compresses and unpacks what a run stores as blobs.
#include "orchestrator/store/packer.h"

#include "common/memory.h"

#include <stdlib.h>

enum {
    LEVEL = 1,
    MOST_UNPACKED = 1 << 30,
    MOST_GAIN = 1 << 15, // zstd's best: a block of 128 KiB in four bytes
};

Cell packer_pack(Packer *packer, const void *bytes, size_t size) {
    if (!packer->packing) {
        packer->packing = ZSTD_createCCtx();
        INVARIANT(packer->packing);
    }
    packer->buffer = memory_reserve(packer->buffer, &packer->capacity, ZSTD_compressBound(size), 1);
    size_t packed = ZSTD_compressCCtx(packer->packing, packer->buffer, packer->capacity, bytes, size, LEVEL);
    INVARIANT(!ZSTD_isError(packed));
    return (Cell){.bytes = packer->buffer, .size = packed};
}

Cell packer_pack_bundle(Packer *packer, const Bundle *bundle) {
    size_t size;
    uint8_t *bytes = bundle_encode(bundle, &size);
    Cell packed = packer_pack(packer, bytes, size);
    free(bytes);
    return packed;
}

bool packer_unpack(Packer *packer, const Cell *packed, Cell *plain, Error *error) {
    // zstd's two answers for "no size" are both above the limit.
    unsigned long long size = ZSTD_getFrameContentSize(packed->bytes, packed->size);
    if (size > MOST_UNPACKED || size / MOST_GAIN > packed->size) {
        return fail(error, EXIT_USAGE, "a compressed part has no sound size");
    }
    if (!packer->unpacking) {
        packer->unpacking = ZSTD_createDCtx();
        INVARIANT(packer->unpacking);
    }
    packer->buffer = memory_reserve(packer->buffer, &packer->capacity, size + 1, 1);
    *plain = (Cell){.bytes = packer->buffer, .size = size};
    return ZSTD_decompressDCtx(packer->unpacking, packer->buffer, size, packed->bytes, packed->size) ==
               size ||
           fail(error, EXIT_USAGE, "a compressed part does not unpack");
}

Bundle *packer_unpack_bundle(Packer *packer, const Cell *packed, Error *error) {
    Cell plain;
    return packer_unpack(packer, packed, &plain, error) ? bundle_decode(plain.bytes, plain.size, error)
                                                        : NULL;
}

void packer_free(Packer *packer) {
    ZSTD_freeCCtx(packer->packing);
    ZSTD_freeDCtx(packer->unpacking);
    free(packer->buffer);
    *packer = (Packer){0};
}
