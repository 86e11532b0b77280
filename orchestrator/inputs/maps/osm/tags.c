// Reads classes, access, directions, lanes, layers and barriers from tags.
#include "orchestrator/inputs/maps/osm/tags.h"

#include "common/memory.h"
#include "orchestrator/inputs/maps/osm/limits.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum { DEEPEST_LAYER = 20, HEADROOM = 3 /* metres */ };

typedef struct {
    const char *name;
    RoadRank rank;
    double limit;
} RoadClass;

static const RoadClass CLASSES[] = {
    {"residential", RANK_STREET, 40 * KM_H},    {"service", RANK_ALLEY, 20 * KM_H},
    {"unclassified", RANK_STREET, 50 * KM_H},   {"living_street", RANK_ALLEY, 15 * KM_H},
    {"road", RANK_STREET, 40 * KM_H},           {"tertiary", RANK_STREET, 50 * KM_H},
    {"tertiary_link", RANK_STREET, 40 * KM_H},  {"secondary", RANK_AVENUE, 55 * KM_H},
    {"secondary_link", RANK_AVENUE, 45 * KM_H}, {"primary", RANK_AVENUE, 60 * KM_H},
    {"primary_link", RANK_AVENUE, 50 * KM_H},   {"trunk", RANK_AVENUE, 80 * KM_H},
    {"trunk_link", RANK_AVENUE, 55 * KM_H},     {"motorway", RANK_HIGHWAY, 110 * KM_H},
    {"motorway_link", RANK_HIGHWAY, 60 * KM_H},
};

void tags_clear(Tags *tags) {
    for (size_t key = 0; key < TAG_KEY_COUNT; key++) {
        tags->values[key][0] = 0;
    }
}

static void copy_value(char *copy, size_t room, const char *value, size_t length) {
    size_t end = 0;
    for (size_t at = 0; at < length && end + 1 < room; at++) {
        if (end > 0 || value[at] != ' ') {
            copy[end++] = (char)tolower((unsigned char)value[at]);
        }
    }
    while (end > 0 && copy[end - 1] == ' ') {
        end--;
    }
    copy[end] = 0;
}

void tags_put(Tags *tags, const char *key, size_t key_length, const char *value, size_t value_length) {
#define TAG_NAME(constant, name) {name, sizeof(name) - 1},
    static const struct {
        const char *name;
        size_t length;
    } KEYS[] = {TAG_KEYS(TAG_NAME)};
    for (size_t known = 0; known < TAG_KEY_COUNT; known++) {
        if (KEYS[known].length == key_length && memcmp(KEYS[known].name, key, key_length) == 0) {
            copy_value(tags->values[known], sizeof tags->values[known], value, value_length);
            return;
        }
    }
}

bool tags_next_item(const char **rest, TagValue item) {
    *rest += strspn(*rest, ";| ");
    size_t length = strcspn(*rest, ";|");
    copy_value(item, sizeof(TagValue), *rest, length);
    *rest += length;
    return length > 0;
}

// Whether the value is one of the words, which have a space between them.
static bool is_among(const char *value, const char *words) {
    size_t length = strlen(value);
    for (const char *at = length ? strstr(words, value) : NULL; at; at = strstr(at + 1, value)) {
        if ((at == words || at[-1] == ' ') && (at[length] == ' ' || at[length] == 0)) {
            return true;
        }
    }
    return false;
}

static bool is_one_of(const Tags *tags, TagKey key, const char *words) {
    return tags->values[key][0] && is_among(tags->values[key], words);
}

static bool is_set(const Tags *tags, TagKey key) {
    return tags->values[key][0] && !is_one_of(tags, key, "no false 0");
}

static long number_of(const Tags *tags, TagKey key) {
    return tags->values[key][0] ? strtol(tags->values[key], NULL, 10) : 0;
}

// From the least open to the most.
typedef enum { ACCESS_UNSAID, ACCESS_NONE, ACCESS_POLICE, ACCESS_ALL } Access;

static Access access_of_item(const char *item) {
    if (is_among(item, "emergency police")) {
        return ACCESS_POLICE;
    }
    if (is_among(item, "no private agricultural forestry military psv bus taxi")) {
        return ACCESS_NONE;
    }
    return is_among(item, "unknown") ? ACCESS_UNSAID : ACCESS_ALL;
}

// The narrowest key that is given decides, by the most open item of its list.
static Access access_of(const Tags *tags) {
    Access access = ACCESS_UNSAID;
    for (TagKey key = TAG_MOTORCAR; access == ACCESS_UNSAID && key <= TAG_ACCESS; key++) {
        TagValue item;
        for (const char *rest = tags->values[key]; *rest && tags_next_item(&rest, item);) {
            access = access_of_item(item) > access ? access_of_item(item) : access;
        }
    }
    bool admits_police = is_one_of(tags, TAG_EMERGENCY, "yes designated");
    bool is_fire_lane = is_one_of(tags, TAG_SERVICE, "emergency_access");
    return (access == ACCESS_NONE && admits_police) || (access < ACCESS_POLICE && is_fire_lane)
               ? ACCESS_POLICE
               : access;
}

static int8_t layer_of(const Tags *tags) {
    long layer = number_of(tags, TAG_LAYER);
    if (is_one_of(tags, TAG_TUNNEL, "building_passage")) {
        return 0;
    }
    if ((layer != 0 && layer >= -DEEPEST_LAYER && layer <= DEEPEST_LAYER) ||
        is_one_of(tags, TAG_LAYER, "0")) {
        return (int8_t)layer;
    }
    bool is_below = is_set(tags, TAG_TUNNEL) || is_one_of(tags, TAG_LOCATION, "underground");
    return (int8_t)(is_set(tags, TAG_BRIDGE) - is_below);
}

static uint8_t lanes_or(long lanes, long usual) {
    return (uint8_t)(lanes < 1 ? usual : (lanes > MAX_LANES ? MAX_LANES : lanes));
}

static long lane_count(const Tags *tags, TagKey key) {
    long lanes = number_of(tags, key);
    return lanes < 0 || lanes > INT8_MAX ? 0 : lanes;
}

// On a two-way road, a direction that is not given has what the other leaves, or else half.
static uint8_t lanes_one_way(const Tags *tags, TagKey own, TagKey other) {
    long total = lane_count(tags, TAG_LANES) - lane_count(tags, TAG_LANES_BOTH_WAYS);
    long rest = lane_count(tags, other) ? total - lane_count(tags, other) : total / 2;
    return lanes_or(lane_count(tags, own) ? lane_count(tags, own) : rest, 1);
}

// The other direction of a one-way road may have a lane for buses.
static uint8_t lanes_of_oneway(const Tags *tags, TagKey own, TagKey other) {
    long rest = lane_count(tags, TAG_LANES) - lane_count(tags, other);
    return lanes_or(lane_count(tags, own) ? lane_count(tags, own) : rest,
                    is_one_of(tags, TAG_HIGHWAY, "motorway") ? 2 : 1);
}

// In the direction of travel, which is against the nodes if the road is reversed.
static RoadStyle style_of(const Tags *tags, const RoadClass *kind, Limits limits, bool is_reversed) {
    RoadStyle style = {.limit = is_reversed ? limits.backward : limits.forward,
                       .layer = layer_of(tags),
                       .rank = (uint8_t)kind->rank};
    bool is_implied = is_one_of(tags, TAG_JUNCTION, "roundabout circular") || kind->rank == RANK_HIGHWAY;
    style.oneway = is_reversed || is_one_of(tags, TAG_ONEWAY, "yes true 1") ||
                   (is_implied && !is_one_of(tags, TAG_ONEWAY, "no false 0 reversible alternating"));
    if (is_reversed) {
        style.lanes = lanes_of_oneway(tags, TAG_LANES_BACKWARD, TAG_LANES_FORWARD);
    } else if (style.oneway) {
        style.lanes = lanes_of_oneway(tags, TAG_LANES_FORWARD, TAG_LANES_BACKWARD);
    } else {
        style.lanes = lanes_one_way(tags, TAG_LANES_FORWARD, TAG_LANES_BACKWARD);
        style.lanes_backward = lanes_one_way(tags, TAG_LANES_BACKWARD, TAG_LANES_FORWARD);
        style.limit_backward = limits.backward;
    }
    return style;
}

static uint16_t road_uses(const Tags *tags, RoadStyle *style) {
    for (size_t kind = 0; tags->values[TAG_HIGHWAY][0] && kind < COUNT_OF(CLASSES); kind++) {
        if (strcmp(CLASSES[kind].name, tags->values[TAG_HIGHWAY]) != 0) {
            continue;
        }
        if (is_set(tags, TAG_AREA)) {
            return USE_ROAD_AREA;
        }
        Access access = access_of(tags);
        if (access == ACCESS_NONE) {
            return USE_CLOSED_ROAD;
        }
        Limits limits = limits_of(tags, CLASSES[kind].limit);
        bool is_reversed = is_one_of(tags, TAG_ONEWAY, "-1 reverse");
        *style = style_of(tags, &CLASSES[kind], limits, is_reversed);
        // A reversible road's direction goes by the hour, which a run does not have.
        style->police_only = access == ACCESS_POLICE || is_one_of(tags, TAG_ONEWAY, "reversible");
        return USE_ROAD | (is_reversed ? USE_REVERSED : 0) |
               (limits.has_unknown_value ? USE_UNKNOWN_LIMIT : 0);
    }
    return 0;
}

// On a house, `parking=underground` tells only of its cellar.
static bool is_underground(const Tags *tags) {
    bool is_car_park =
        is_one_of(tags, TAG_AMENITY, "parking") || is_one_of(tags, TAG_BUILDING, "parking garage garages");
    return is_one_of(tags, TAG_LOCATION, "underground") || is_one_of(tags, TAG_BUILDING, "underground") ||
           (is_one_of(tags, TAG_LEVELS, "0") && number_of(tags, TAG_LAYER) < 0) ||
           (is_car_park && number_of(tags, TAG_LEVELS) <= 0 && is_one_of(tags, TAG_PARKING, "underground"));
}

static uint16_t building_uses(const Tags *tags) {
    if (!is_set(tags, TAG_BUILDING)) {
        return 0;
    }
    bool is_open = is_one_of(tags, TAG_BUILDING, "roof canopy carport bridge") || is_underground(tags) ||
                   number_of(tags, TAG_MIN_LEVEL) > 0 || number_of(tags, TAG_MIN_HEIGHT) >= HEADROOM;
    return is_open ? USE_OPEN_BUILDING : USE_BUILDING;
}

static bool stops_cars(const Tags *tags) {
    static const char FIXED[] =
        "bollard block jersey_barrier planter log debris tank_trap chain rope bus_trap "
        "sump_buster cycle_barrier motorcycle_barrier stile horse_stile turnstile "
        "full-height_turnstile kissing_gate wicket_gate wall fence guard_rail barrier_board";
    static const char GATES[] =
        "gate lift_gate swing_gate sliding_gate sliding_beam hampshire_gate bump_gate bar yes";
    bool is_gate = is_one_of(tags, TAG_BARRIER, GATES) || is_one_of(tags, TAG_BOLLARD, "rising");
    if (!is_gate && !is_one_of(tags, TAG_BARRIER, FIXED)) {
        return false;
    }
    Access access = access_of(tags);
    return access == ACCESS_UNSAID ? !is_gate || is_one_of(tags, TAG_LOCKED, "yes") : access != ACCESS_ALL;
}

uint16_t tags_uses(const Tags *tags, RoadStyle *style) {
    bool is_garage = is_one_of(tags, TAG_SHOP, "car_repair") || is_one_of(tags, TAG_AMENITY, "car_wash fuel");
    return road_uses(tags, style) | building_uses(tags) | (is_garage ? USE_GARAGE : 0) |
           (stops_cars(tags) ? USE_BARRIER : 0) |
           (is_one_of(tags, TAG_AMENITY, "police hospital") ? USE_SPAWN : 0) |
           (is_one_of(tags, TAG_LEISURE, "park") ? USE_PARK : 0) |
           (is_one_of(tags, TAG_TYPE, "multipolygon") ? USE_MULTIPOLYGON : 0);
}
