// Undoes a block's string table and running differences.
#include "orchestrator/inputs/maps/osm/pbf_block.h"

#define NANODEGREES_PER_DEGREE 1e9
enum { MEMBER_WAY = 1 };

// Wraps round, as a damaged file may make it.
static int64_t advance(int64_t *sum, int64_t step) {
    return *sum = (int64_t)((uint64_t)*sum + (uint64_t)step);
}

static bool locate(const Pbf__Block *block, int64_t latitude, int64_t longitude, Location *location) {
    double step = block->granularity;
    return location_make(
        ((double)block->latitude_offset + step * (double)latitude) / NANODEGREES_PER_DEGREE,
        ((double)block->longitude_offset + step * (double)longitude) / NANODEGREES_PER_DEGREE, location);
}

static bool put_tag(const Pbf__Block *block, uint32_t key, uint32_t value, Tags *tags) {
    const ProtobufCBinaryData *texts = block->strings->texts;
    if (key >= block->strings->n_texts || value >= block->strings->n_texts) {
        return false;
    }
    tags_put(tags, (const char *)texts[key].data, texts[key].len, (const char *)texts[value].data,
             texts[value].len);
    return true;
}

static bool read_tags(const Pbf__Block *block, const uint32_t *keys, size_t key_count, const uint32_t *values,
                      size_t value_count, Tags *tags) {
    tags_clear(tags);
    bool ok = key_count == value_count;
    for (size_t tag = 0; ok && tag < key_count; tag++) {
        ok = put_tag(block, keys[tag], values[tag], tags);
    }
    return ok;
}

static bool skip_deleted(OsmKind kind, int64_t id, const Pbf__Info *info, Extract *extract) {
    extract_note_version(extract, (OsmVersion){kind, id, info ? info->version : 0});
    bool is_deleted = info && !info->visible;
    extract->deleted += is_deleted;
    return is_deleted;
}

static bool add_node(const Pbf__Block *block, const Pbf__Node *node, Extract *extract) {
    Tags tags;
    Location location;
    if (skip_deleted(OSM_NODE, node->id, node->info, extract)) {
        return true;
    }
    if (!read_tags(block, node->keys, node->n_keys, node->values, node->n_values, &tags) ||
        !locate(block, node->latitude, node->longitude, &location)) {
        return false;
    }
    extract_add_node(extract, node->id, location, &tags);
    return true;
}

// Reads one node's tags from `*at` on, and moves past the 0 that ends them.
static bool read_dense_tags(const Pbf__Block *block, const Pbf__DenseNodes *dense, size_t *at, Tags *tags) {
    tags_clear(tags);
    for (; *at < dense->n_tags && dense->tags[*at] != 0; *at += 2) {
        if (*at + 1 == dense->n_tags || !put_tag(block, dense->tags[*at], dense->tags[*at + 1], tags)) {
            return false;
        }
    }
    ++*at;
    return true;
}

static bool add_dense_nodes(const Pbf__Block *block, const Pbf__DenseNodes *dense, Extract *extract) {
    int64_t id = 0, latitude = 0, longitude = 0;
    size_t at = 0;
    bool ok = dense->n_latitudes == dense->n_ids && dense->n_longitudes == dense->n_ids;
    for (size_t node = 0; ok && node < dense->n_ids; node++) {
        Tags tags;
        Location location;
        bool has_tags = at < dense->n_tags && dense->tags[at] != 0;
        advance(&id, dense->ids[node]);
        if (dense->info && node < dense->info->n_versions) {
            extract_note_version(extract, (OsmVersion){OSM_NODE, id, dense->info->versions[node]});
        }
        bool is_on_globe = locate(block, advance(&latitude, dense->latitudes[node]),
                                  advance(&longitude, dense->longitudes[node]), &location);
        ok = read_dense_tags(block, dense, &at, &tags);
        if (dense->info && node < dense->info->n_visible && !dense->info->visible[node]) {
            extract->deleted++;
        } else if (is_on_globe) {
            extract_add_node(extract, id, location, has_tags ? &tags : NULL);
        } else {
            ok = false;
        }
    }
    return ok;
}

static bool add_way(const Pbf__Block *block, const Pbf__Way *way, Extract *extract) {
    Tags tags;
    if (skip_deleted(OSM_WAY, way->id, way->info, extract)) {
        return true;
    }
    bool has_locations = way->n_latitudes == way->n_nodes && way->n_longitudes == way->n_nodes;
    int64_t id = 0, latitude = 0, longitude = 0;
    for (size_t node = 0; node < way->n_nodes; node++) {
        Location location;
        extract_add_way_node(extract, advance(&id, way->nodes[node]));
        if (has_locations && locate(block, advance(&latitude, way->latitudes[node]),
                                    advance(&longitude, way->longitudes[node]), &location)) {
            extract_add_node(extract, id, location, NULL);
        }
    }
    bool ok = read_tags(block, way->keys, way->n_keys, way->values, way->n_values, &tags);
    extract_add_way(extract, way->id, &tags);
    return ok;
}

static bool add_relation(const Pbf__Block *block, const Pbf__Relation *relation, Extract *extract) {
    Tags tags;
    if (skip_deleted(OSM_RELATION, relation->id, relation->info, extract)) {
        return true;
    }
    if (relation->n_types != relation->n_members ||
        !read_tags(block, relation->keys, relation->n_keys, relation->values, relation->n_values, &tags)) {
        return false;
    }
    int64_t id = 0;
    for (size_t member = 0; member < relation->n_members; member++) {
        advance(&id, relation->members[member]);
        if (relation->types[member] == MEMBER_WAY) {
            extract_add_member(extract, id);
        }
    }
    extract_add_relation(extract, relation->id, &tags);
    return true;
}

static bool add_group(const Pbf__Block *block, const Pbf__Group *group, Extract *extract) {
    bool ok = !group->dense || add_dense_nodes(block, group->dense, extract);
    for (size_t node = 0; ok && node < group->n_nodes; node++) {
        ok = add_node(block, group->nodes[node], extract);
    }
    for (size_t way = 0; ok && way < group->n_ways; way++) {
        ok = add_way(block, group->ways[way], extract);
    }
    for (size_t relation = 0; ok && relation < group->n_relations; relation++) {
        ok = add_relation(block, group->relations[relation], extract);
    }
    return ok;
}

bool pbf_add_block(const Pbf__Block *block, Extract *extract) {
    bool ok = block->granularity > 0;
    for (size_t group = 0; ok && group < block->n_groups; group++) {
        ok = add_group(block, block->groups[group], extract);
    }
    return ok;
}
