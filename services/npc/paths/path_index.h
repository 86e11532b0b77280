// Finds paths by position.
#pragma once

#include "common/city/bounds.h"
#include "common/city/cells.h"
#include "services/npc/paths/path.h"

typedef struct {
    Bounds *bounds; // by path
    Cells cells;
} PathIndex;

// Gives a numbered path, or NULL if it is not to be listed.
typedef const Path *PathSource(const void *source, uint32_t number);

void path_index_build(PathIndex *index, const PathPoints *points, const void *source, uint32_t count,
                      PathSource *path_of);
void path_index_free(PathIndex *index);
// Visits, once each, the paths whose bounds overlap `area`. False if the visitor ended it.
bool path_index_visit(const PathIndex *index, Bounds area, ItemVisitor *visit, void *context);

// All that is within `reach` of a line lies in this.
static inline Bounds area_around(Vec2 from, Vec2 to, float reach) {
    return bounds_grown(bounds_with((Bounds){from, from}, to), reach);
}
