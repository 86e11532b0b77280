// From the globe to metres, with the same bits on every machine.
#pragma once

#include "orchestrator/inputs/maps/osm/extract.h"

// The position of each node, to the centimetre, around the middle of the roads. The caller frees it.
// Within MAX_MAP_SPAN, lengths are right to one part in 10,000.
Vec2 *project_nodes(const Extract *extract);
