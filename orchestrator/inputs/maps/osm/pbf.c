// Reads a PBF file blob by blob: once to add up their unpacked sizes, and once for their objects.
#include "common/memory.h"
#include "orchestrator/inputs/maps/osm/input.h"
#include "orchestrator/inputs/maps/osm/pbf_block.h"

#include <arpa/inet.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

// The first two are the format's own limits. Two bytes of a block can decode to hundreds, hence the third.
enum { LARGEST_HEADER = 64 << 10, LARGEST_BLOB = 32 << 20, DECODING_BUDGET = 512 << 20 };

typedef struct {
    Input *input;
    Extract *extract;
    Error *error;
    uint64_t offset, unpacked;
    uint8_t *bytes;
    size_t room, budget;
    ProtobufCAllocator allocator;
} PbfReader;

typedef bool BlobVisitor(PbfReader *reader, const char *type, const Pbf__Blob *blob);

static void *allocate(void *context, size_t size) {
    PbfReader *reader = context;
    if (size > reader->budget) {
        return NULL;
    }
    reader->budget -= size;
    return malloc(size);
}

static void release(void *context, void *memory) {
    (void)context;
    free(memory);
}

static bool damaged(PbfReader *reader, const char *what) {
    return fail(reader->error, EXIT_USAGE, "byte %" PRIu64 ": the PBF file is damaged: %s", reader->offset,
                what);
}

// With `ended`, the file may end here instead.
static bool read_bytes(PbfReader *reader, size_t size, bool *ended) {
    size_t filled;
    reader->bytes = memory_reserve(reader->bytes, &reader->room, size + 1, 1);
    if (!input_read(reader->input, reader->bytes, size, &filled, reader->error)) {
        return false;
    }
    reader->offset += filled;
    if (ended && filled == 0) {
        *ended = true;
        return true;
    }
    return filled == size ||
           fail(reader->error, EXIT_USAGE, "byte %" PRIu64 ": the file is truncated: it ends within a block",
                reader->offset);
}

static bool measure_blob(PbfReader *reader, const char *type, const Pbf__Blob *blob) {
    (void)type;
    if (!blob->has_raw && !blob->has_zlib) {
        return fail(reader->error, EXIT_USAGE,
                    "its blocks are not packed with zlib; `osmium cat` writes a PBF file whose blocks are");
    }
    if (!blob->has_raw && (blob->raw_size < 0 || blob->raw_size > LARGEST_BLOB)) {
        return damaged(reader, "a block is past the format's limit of 32 MiB unpacked");
    }
    reader->unpacked += blob->has_raw ? blob->raw.len : (size_t)blob->raw_size;
    return input_check_size(reader->unpacked, reader->error);
}

static bool check_features(PbfReader *reader, ProtobufCBinaryData data) {
    Pbf__Header *header = pbf__header__unpack(&reader->allocator, data.len, data.data);
    bool ok = header || damaged(reader, "its header cannot be decoded");
    for (size_t row = 0; ok && row < header->n_required_features; row++) {
        const char *feature = header->required_features[row];
        if (strcmp(feature, "HistoricalInformation") == 0) {
            reader->extract->has_history = true;
            ok = extract_check(reader->extract, reader->error);
        } else if (strcmp(feature, "OsmSchema-V0.6") != 0 && strcmp(feature, "DenseNodes") != 0) {
            ok = fail(reader->error, EXIT_USAGE, "it needs the PBF feature \"%.40s\", which is not supported",
                      feature);
        }
    }
    pbf__header__free_unpacked(header, &reader->allocator);
    return ok;
}

static bool add_objects(PbfReader *reader, ProtobufCBinaryData data) {
    Pbf__Block *block = pbf__block__unpack(&reader->allocator, data.len, data.data);
    bool ok =
        (block && pbf_add_block(block, reader->extract)) || damaged(reader, "a block cannot be decoded");
    pbf__block__free_unpacked(block, &reader->allocator);
    return ok && extract_check(reader->extract, reader->error);
}

static bool decode_blob(PbfReader *reader, const char *type, const Pbf__Blob *blob) {
    ProtobufCBinaryData data = blob->raw;
    if (!measure_blob(reader, type, blob)) {
        return false;
    }
    if (!blob->has_raw) {
        uLongf size = (uLongf)blob->raw_size;
        reader->bytes = memory_reserve(reader->bytes, &reader->room, size + 1, 1);
        if (uncompress(reader->bytes, &size, blob->zlib.data, blob->zlib.len) != Z_OK) {
            return damaged(reader, "a block cannot be unpacked");
        }
        data = (ProtobufCBinaryData){size, reader->bytes};
    }
    if (strcmp(type, "OSMHeader") == 0) {
        return check_features(reader, data);
    }
    return strcmp(type, "OSMData") != 0 || add_objects(reader, data);
}

static bool visit_blob(PbfReader *reader, const Pbf__BlobHeader *header, BlobVisitor *visit) {
    if (header->size < 0 || header->size > LARGEST_BLOB) {
        return damaged(reader, "a block is past the format's limit of 32 MiB");
    }
    if (!read_bytes(reader, (size_t)header->size, NULL)) {
        return false;
    }
    Pbf__Blob *blob = pbf__blob__unpack(&reader->allocator, (size_t)header->size, reader->bytes);
    bool ok = blob ? visit(reader, header->type, blob) : damaged(reader, "a block cannot be decoded");
    pbf__blob__free_unpacked(blob, &reader->allocator);
    return ok;
}

static bool visit_next(PbfReader *reader, BlobVisitor *visit, bool *ended) {
    uint32_t size;
    if (!read_bytes(reader, sizeof size, ended) || *ended) {
        return *ended;
    }
    memcpy(&size, reader->bytes, sizeof size);
    size = ntohl(size);
    if (size > LARGEST_HEADER) {
        return damaged(reader, "a block's header is past the format's limit of 64 KiB");
    }
    if (!read_bytes(reader, size, NULL)) {
        return false;
    }
    reader->budget = DECODING_BUDGET;
    Pbf__BlobHeader *header = pbf__blob_header__unpack(&reader->allocator, size, reader->bytes);
    bool ok =
        header ? visit_blob(reader, header, visit) : damaged(reader, "a block's header cannot be decoded");
    pbf__blob_header__free_unpacked(header, &reader->allocator);
    return ok;
}

static bool visit_blobs(const char *path, BlobVisitor *visit, Extract *extract, Error *error) {
    PbfReader reader = {.input = input_open(path, error), .extract = extract, .error = error};
    reader.allocator = (ProtobufCAllocator){allocate, release, &reader};
    bool ok = reader.input != NULL;
    for (bool ended = false; ok && !ended;) {
        ok = visit_next(&reader, visit, &ended);
    }
    input_close(reader.input);
    free(reader.bytes);
    return ok;
}

bool pbf_read(const char *path, Extract *extract, Error *error) {
    return visit_blobs(path, measure_blob, extract, error) && visit_blobs(path, decode_blob, extract, error);
}
