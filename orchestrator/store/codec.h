// Frames as their differences from the frame before, laid out for compression (docs/format.md). Runs store
// them, and pages and the live view get them (viewer/data/codec.js).
#pragma once

#include "common/model/frame.h"

// What the last frame held in one table: each column as 32-bit words, one column after another.
typedef struct {
    uint32_t rows;
    uint32_t *words;
    size_t capacity;
} Track;

// How the frames since the last key frame hold one table.
typedef struct {
    PublicTable table; // PUBLIC_COUNT for one that this program does not know
    uint32_t column_count;
    bool has_ids;
    uint8_t places[MAX_COLUMNS]; // of each stored column in the table; past its last if it has none such
} StoredColumns;

enum { MOST_FRAME_TABLES = 31 };

// A zeroed codec is ready. One codec either encodes or decodes.
typedef struct {
    Track tracks[MOST_FRAME_TABLES], spare;
    StoredColumns layout[MOST_FRAME_TABLES];
    bool has_layout;
    uint32_t last_tick;
    uint32_t *scratch;
    size_t scratch_capacity;
    uint8_t *bytes;
    size_t size, byte_capacity;
} Codec;

// Forgets the last frame, so that the next, a key frame, stands alone.
void codec_restart(Codec *codec);
// Leaves the encoded frame in `bytes` and `size`.
void codec_encode(Codec *codec, const Frame *frame);
// Adds to `bytes` a table that is not public, as its difference from the last such since the restart.
void codec_append(Codec *codec, const Table *table);
// Into how many steps a float of this column is rounded; 0 keeps its bits. PUBLIC_COUNT stands for an
// appended table.
float codec_steps(PublicTable table, uint32_t column);
// Fills the tables of `frame`, which own their memory, and its `present`. False if the bytes are no frame;
// the values in it are not checked. Tables and columns are found by name: a column that was not stored is
// zeros.
bool codec_decode(Codec *codec, const uint8_t *bytes, size_t size, Frame *frame);
void codec_free(Codec *codec);
