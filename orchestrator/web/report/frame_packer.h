// Packs frames one after another for the viewer (viewer/data/frames.js).
//
// A frame is its size (four bytes), its tick, whether it is a key frame, its bodies, and then the other
// tables of frame_schemas. A key frame needs none before it. A body is put only when it has changed, or has
// strayed by a few centimetres from where its last velocity would take it.
#pragma once

#include "common/model/frame.h"
#include "orchestrator/analysis/why/lines.h"
#include "orchestrator/web/report/codec.h"

typedef struct FramePacker FramePacker;

FramePacker *frame_packer_new(void);
void frame_packer_free(FramePacker *packer);
// Appends a frame to `bytes`. The first must be a key frame.
void frame_packer_put(FramePacker *packer, Bytes *bytes, const Frame *frame, const WhyLines *why, bool key);
// The tables of a frame in order, from the bodies on.
json_t *frame_schemas(void);
