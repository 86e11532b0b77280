// An extract: the nodes, ways and multipolygons of a file, whatever its format and order.
#pragma once

#include "orchestrator/inputs/maps/osm/tags.h"

// In ten-millionths of a degree.
typedef struct {
    int32_t latitude, longitude;
} Location;

#define UNITS_PER_DEGREE 1e7
// No file has a node of this id.
#define NO_NODE INT64_MIN

typedef struct {
    int64_t id;
    Location location;
    uint16_t uses;
} OsmNode;

typedef struct {
    int64_t id;
    uint32_t first_node, node_count; // in `way_nodes`
    RoadStyle style;
    uint16_t uses;
} OsmWay;

typedef struct {
    int64_t id;
    uint32_t first_member, member_count;
    uint16_t uses;
} OsmRelation;

typedef enum { OSM_NODE, OSM_WAY, OSM_RELATION } OsmKind;

typedef struct {
    OsmKind kind;
    int64_t id, version; // the version is not positive if the file gives none
} OsmVersion;

typedef struct {
    OsmNode *nodes;
    OsmWay *ways;
    OsmRelation *relations;
    int64_t *members;   // ids of ways. Their roles are often empty or wrong, so are not read
    int64_t *way_nodes; // ids while it is read; after extract_finish, rows of `nodes` or NO_ROW
    size_t node_count, way_count, relation_count, member_count, way_node_count;
    size_t node_room, way_room, relation_room, member_room, way_node_room;
    size_t claimed_way_nodes, claimed_members; // those after these wait for their way or relation
    uint32_t deleted;
    OsmVersion last_read;
    bool has_history;
} Extract;

// The readers. Their errors give the place and the cause, but not the file's name.
bool xml_read(const char *path, Extract *extract, Error *error);
bool pbf_read(const char *path, Extract *extract, Error *error);

// False if either is off the globe.
bool location_make(double latitude, double longitude, Location *location);
// An id, which no file uses, for a node that is known by its location alone.
int64_t location_id(Location location);

// For every object, deleted or not. A history file has an object's versions one after another.
void extract_note_version(Extract *extract, OsmVersion object);
// `tags` is NULL for an object that has none.
void extract_add_node(Extract *extract, int64_t id, Location location, const Tags *tags);
void extract_add_way_node(Extract *extract, int64_t id);
void extract_add_member(Extract *extract, int64_t way);
// Each takes the way nodes, or the members, added since the last. Only multipolygons are kept.
void extract_add_way(Extract *extract, int64_t id, const Tags *tags);
void extract_add_relation(Extract *extract, int64_t id, const Tags *tags);

// Fails if it has history, or holds too much. Readers call it as they go: a byte of a file can make a node.
bool extract_check(const Extract *extract, Error *error);
// Puts all in order of id, each id once, and finds the ways' nodes.
void extract_finish(Extract *extract);
// NULL if the finished extract lacks it.
OsmWay *extract_way(const Extract *extract, int64_t id);
void extract_free(Extract *extract);
