// A fine bitmap of where walls are. It shows most lines along a street to be clear, with no wall read.
#pragma once

#include "common/city/cells.h"

// A word for each tile, with a bit for each of its cells that a wall touches.
typedef struct {
    Cells cells; // only their layout: they list nothing
    uint64_t *words;
} WallBitmap;

// A sweep costs by the row, so steep lines go by a second bitmap, in which x and y are swapped.
typedef struct {
    WallBitmap level, steep;
} WallBits;

// `patch_of` must give every wall.
void wall_bits_build(WallBits *bits, const void *source, uint32_t count, ItemPatch *patch_of);
void wall_bits_free(WallBits *bits);
// Whether it is sure that no wall is within `reach` of the line.
bool wall_bits_are_clear(const WallBits *bits, Vec2 from, Vec2 to, float reach);
// Asks for the memory that the same question will need.
void wall_bits_fetch(const WallBits *bits, Vec2 from, Vec2 to);
