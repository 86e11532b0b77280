// Collects a file's objects, and sorts them so that their order in the file makes no difference.
#include "orchestrator/inputs/maps/osm/extract.h"

#include "common/memory.h"
#include "common/random.h"

#include <stdlib.h>
#include <string.h>

// About twice what the densest 64 km of the world hold.
enum { MOST_NODES = 60000000, MOST_WAYS = 15000000, MOST_REFERENCES = 80000000 };

typedef int Comparison(const void *a, const void *b);

bool location_make(double latitude, double longitude, Location *location) {
    if (!(fabs(latitude) <= 90 && fabs(longitude) <= 180)) {
        return false;
    }
    *location = (Location){(int32_t)lround(latitude * UNITS_PER_DEGREE),
                           (int32_t)lround(longitude * UNITS_PER_DEGREE)};
    return true;
}

int64_t location_id(Location location) {
    int64_t from_south = (int64_t)location.latitude + (int64_t)(90 * UNITS_PER_DEGREE);
    return NO_NODE + 1 + (from_south << 32) + (uint32_t)location.longitude;
}

void extract_note_version(Extract *extract, OsmVersion object) {
    OsmVersion last = extract->last_read;
    extract->has_history |= object.kind == last.kind && object.id == last.id && object.version > 0 &&
                            last.version > 0 && object.version != last.version;
    extract->last_read = object;
}

void extract_add_node(Extract *extract, int64_t id, Location location, const Tags *tags) {
    RoadStyle unused;
    extract->nodes =
        memory_reserve(extract->nodes, &extract->node_room, extract->node_count + 1, sizeof(OsmNode));
    uint16_t uses = tags ? tags_uses(tags, &unused) & (USE_GARAGE | USE_SPAWN | USE_BARRIER) : 0;
    extract->nodes[extract->node_count++] = (OsmNode){id, location, uses};
}

void extract_add_way_node(Extract *extract, int64_t id) {
    MEMORY_APPEND(extract->way_nodes, extract->way_node_count, extract->way_node_room, id);
}

void extract_add_member(Extract *extract, int64_t way) {
    MEMORY_APPEND(extract->members, extract->member_count, extract->member_room, way);
}

void extract_add_way(Extract *extract, int64_t id, const Tags *tags) {
    OsmWay way = {.id = id,
                  .first_node = (uint32_t)extract->claimed_way_nodes,
                  .node_count = (uint32_t)(extract->way_node_count - extract->claimed_way_nodes)};
    way.uses = tags ? tags_uses(tags, &way.style) : 0;
    MEMORY_APPEND(extract->ways, extract->way_count, extract->way_room, way);
    extract->claimed_way_nodes = extract->way_node_count;
}

void extract_add_relation(Extract *extract, int64_t id, const Tags *tags) {
    RoadStyle unused;
    OsmRelation relation = {id, (uint32_t)extract->claimed_members,
                            (uint32_t)(extract->member_count - extract->claimed_members),
                            tags_uses(tags, &unused)};
    if (!(relation.uses & USE_MULTIPOLYGON)) {
        extract->member_count = extract->claimed_members;
        return;
    }
    MEMORY_APPEND(extract->relations, extract->relation_count, extract->relation_room, relation);
    extract->claimed_members = extract->member_count;
}

bool extract_check(const Extract *extract, Error *error) {
    if (extract->has_history) {
        return fail(error, EXIT_USAGE,
                    "this is a history file, with several versions of an object; `osmium time-filter` makes "
                    "a map of it");
    }
    return (extract->node_count <= MOST_NODES && extract->way_count + extract->relation_count <= MOST_WAYS &&
            extract->way_node_count + extract->member_count <= MOST_REFERENCES) ||
           fail(error, EXIT_USAGE,
                "the map is past the limit of %d nodes, %d ways or %d references; cut out a smaller area",
                MOST_NODES, MOST_WAYS, MOST_REFERENCES);
}

static int compare(int64_t a, int64_t b) {
    return (a > b) - (a < b);
}

// Every kind of object starts with its id.
static int compare_ids(const void *a, const void *b) {
    return compare(*(const int64_t *)a, *(const int64_t *)b);
}

// Overpass may print an object twice, once without its tags. The fuller copy sorts first.
static int compare_nodes(const void *one, const void *other) {
    const OsmNode *a = one, *b = other;
    if (a->id != b->id || a->uses != b->uses) {
        return a->id != b->id ? compare(a->id, b->id) : compare(b->uses, a->uses);
    }
    return compare(location_id(a->location), location_id(b->location));
}

static int compare_ways(const void *one, const void *other) {
    const OsmWay *a = one, *b = other;
    if (a->id != b->id || a->uses != b->uses) {
        return a->id != b->id ? compare(a->id, b->id) : compare(b->uses, a->uses);
    }
    return a->node_count != b->node_count ? compare(b->node_count, a->node_count)
                                          : compare(a->first_node, b->first_node);
}

static int compare_relations(const void *one, const void *other) {
    const OsmRelation *a = one, *b = other;
    return a->id != b->id ? compare(a->id, b->id) : compare(a->first_member, b->first_member);
}

// Returns how many are left. Most files are in order already.
static size_t keep_each_once(void *objects, size_t count, size_t size, Comparison *order) {
    char *bytes = objects;
    size_t rising = 1;
    while (rising < count && compare_ids(bytes + (rising - 1) * size, bytes + rising * size) < 0) {
        rising++;
    }
    if (rising >= count) {
        return count;
    }
    qsort(objects, count, size, order);
    size_t kept = 1;
    for (size_t object = 1; object < count; object++) {
        if (compare_ids(bytes + (kept - 1) * size, bytes + object * size) != 0) {
            memmove(bytes + kept++ * size, bytes + object * size, size);
        }
    }
    return kept;
}

static uint32_t *slot_of(const Extract *extract, uint32_t *slots, size_t mask, int64_t id) {
    size_t slot = random_mix((uint64_t)id) & mask;
    while (slots[slot] && extract->nodes[slots[slot] - 1].id != id) {
        slot = (slot + 1) & mask;
    }
    return &slots[slot];
}
static void find_way_nodes(Extract *extract) {
    size_t mask = 1;
    while (mask < 2 * extract->node_count) {
        mask = 2 * mask + 1;
    }
    uint32_t *slots = memory_zeroed(mask + 1, sizeof *slots); // one more than a row
    for (uint32_t row = 0; row < extract->node_count; row++) {
        *slot_of(extract, slots, mask, extract->nodes[row].id) = row + 1;
    }
    uint32_t row = NO_ROW;
    for (int64_t *node = extract->way_nodes; node < extract->way_nodes + extract->way_node_count; node++) {
        // A way's nodes were often made one after another.
        row++;
        if (row >= extract->node_count || extract->nodes[row].id != *node) {
            row = *slot_of(extract, slots, mask, *node) - 1;
        }
        *node = row;
    }
    free(slots);
}

void extract_finish(Extract *extract) {
    extract->node_count = keep_each_once(extract->nodes, extract->node_count, sizeof(OsmNode), compare_nodes);
    extract->way_count = keep_each_once(extract->ways, extract->way_count, sizeof(OsmWay), compare_ways);
    extract->relation_count =
        keep_each_once(extract->relations, extract->relation_count, sizeof(OsmRelation), compare_relations);
    find_way_nodes(extract);
}

OsmWay *extract_way(const Extract *extract, int64_t id) {
    return extract->ways ? bsearch(&id, extract->ways, extract->way_count, sizeof(OsmWay), compare_ids)
                         : NULL;
}

void extract_free(Extract *extract) {
    free(extract->nodes);
    free(extract->ways);
    free(extract->relations);
    free(extract->members);
    free(extract->way_nodes);
}
