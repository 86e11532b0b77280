// The objects in one block of a PBF file.
#pragma once

#include "orchestrator/inputs/maps/osm/extract.h"
#include "orchestrator/inputs/maps/osm/pbf.pb-c.h"

// False if the block contradicts itself.
bool pbf_add_block(const Pbf__Block *block, Extract *extract);
