// OpenStreetMap import.
#include "orchestrator/maps/osm.h"

bool osm_recognises(const char *path) {
    (void)path;
    return false;
}

bool osm_import_file(const char *path, Draft *draft, Error *error) {
    (void)draft;
    return fail(error, EXIT_USAGE, "%s: this build cannot import OpenStreetMap data", path);
}
