// Which swept boxes touch. Each solid body gets bounds that should hold it for a few steps, and only the
// pairs whose bounds overlap are tried. When any body leaves its bounds, all get new ones. What is found does
// not depend on the bounds.
#pragma once

#include "services/sim/bounds_grid.h"

// A cache of one world. A zeroed one is empty.
struct Neighbours {
    BoundsGrid grid;
    KeyList pairs; // see meeting_of
    uint32_t age;  // the steps that the bounds have served
};

// A step calls these in turn. The last finds the meetings of bodies.
void neighbours_check(SimWorld *world, Rows rows, ImpactFindings *findings);
void neighbours_find(SimWorld *world);

// Whether two different rows collide if they touch.
bool neighbours_can_collide(const SimWorld *world, uint32_t one, uint32_t other);
// Lists the solid rows whose swept box touches this one, in rising order. The list is the scratch's `found`.
const KeyList *neighbours_in(SimWorld *world, Box box);

Neighbours *neighbours_open(void);
void neighbours_close(Neighbours *neighbours);
