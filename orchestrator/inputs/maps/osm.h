// OpenStreetMap import: XML or PBF, plain or packed with gzip, bzip2, xz or zstd, known by content alone.
// Every error is EXIT_USAGE, and names the file, the place in it and the cause.
#pragma once

#include "orchestrator/inputs/maps/draft.h"

// Whether the file starts as a packed file, PBF, markup or map data in JSON does, as no drawn map can.
// False for a file that cannot be read.
bool osm_recognises(const char *path);

// Fills an empty draft.
bool osm_import_file(const char *path, Draft *draft, Error *error);
