// Frames and tables for the viewer (viewer/data/frames.js), in the encoding of stored runs.
#pragma once

#include "orchestrator/analysis/why/lines.h"
#include "orchestrator/store/codec.h"

#include <jansson.h>

// A growing buffer. A zeroed one is empty, and the owner frees `data`.
typedef struct {
    uint8_t *data;
    size_t size, capacity;
} Bytes;

void bytes_append(Bytes *bytes, const void *data, size_t size);

// Appends three words (the size of it all, the tick, and whether it is a key frame), the frame, and the
// lines. The first must be a key frame. It has no layout: frame_schemas gives that once.
void frame_pack(Codec *codec, Bytes *bytes, const Frame *frame, const WhyLines *why, bool key);
// The public tables in order, and then the lines of `why`.
json_t *frame_schemas(void);
// {"name": ..., "columns": [[name, type, steps], ...]}, with `table` and the steps as in codec_steps.
json_t *packed_schema_json(const char *name, const Schema *schema, PublicTable table);
