// Reads classes, access, directions, lanes, layers and speed limits from tags.
#include "orchestrator/maps/osm/tags.h"

#include "common/memory.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#define KM_H (1 / 3.6)
#define MPH 0.44704
#define KNOT 0.514444
#define SLOWEST_LIMIT (3 * KM_H)
#define FASTEST_LIMIT (200 * KM_H)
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

// Whether the value is one of the words, which have a space between them.
static bool is_one_of(const Tags *tags, TagKey key, const char *words) {
    const char *value = tags->values[key];
    size_t length = strlen(value);
    for (const char *at = length ? strstr(words, value) : NULL; at; at = strstr(at + 1, value)) {
        if ((at == words || at[-1] == ' ') && (at[length] == ' ' || at[length] == 0)) {
            return true;
        }
    }
    return false;
}

static bool is_set(const Tags *tags, TagKey key) {
    return tags->values[key][0] && !is_one_of(tags, key, "no false 0");
}

static long number_of(const Tags *tags, TagKey key) {
    return tags->values[key][0] ? strtol(tags->values[key], NULL, 10) : 0;
}

// The narrowest key that is given decides.
static bool is_closed_to_cars(const Tags *tags) {
    TagKey key = TAG_MOTORCAR;
    while (key < TAG_ACCESS && !tags->values[key][0]) {
        key++;
    }
    return is_one_of(tags, key, "no private agricultural forestry agricultural;forestry");
}

static double limit_of_zone(const char *value) {
    static const struct {
        const char *word;
        double limit;
    } ZONES[] = {{"none", 130 * KM_H},
                 {"motorway", 120 * KM_H},
                 {"nsl_dual", 70 * MPH},
                 {"nsl_single", 60 * MPH},
                 {"nsl_restricted", 30 * MPH},
                 {"urban", 50 * KM_H},
                 {"rural", 90 * KM_H},
                 {"trunk", 100 * KM_H},
                 {"living_street", 10 * KM_H},
                 {"bicycle_road", 30 * KM_H},
                 {"walk", 7 * KM_H}};
    for (size_t zone = 0; zone < COUNT_OF(ZONES); zone++) {
        if (strstr(value, ZONES[zone].word)) {
            return ZONES[zone].limit;
        }
    }
    return 0;
}

// Takes the first number in such values as "50", "20 mph", "50;30" and "de:zone30".
static float limit_of(const char *value, double usual) {
    const char *digits = strpbrk(value, "0123456789");
    double unit = strstr(value, "knots") ? KNOT : KM_H;
    unit = strstr(value, "mph") || strncmp(value, "gb:", 3) == 0 ? MPH : unit;
    double limit = digits ? strtod(digits, NULL) * unit : limit_of_zone(value);
    return (float)(limit >= SLOWEST_LIMIT && limit <= FASTEST_LIMIT ? limit : usual);
}

static int8_t layer_of(const Tags *tags) {
    long layer = number_of(tags, TAG_LAYER);
    if (is_one_of(tags, TAG_TUNNEL, "building_passage")) {
        return 0;
    }
    if (layer != 0 && layer >= -DEEPEST_LAYER && layer <= DEEPEST_LAYER) {
        return (int8_t)layer;
    }
    return (int8_t)(is_set(tags, TAG_BRIDGE) - is_set(tags, TAG_TUNNEL));
}

static RoadStyle style_of(const Tags *tags, const RoadClass *kind) {
    RoadStyle style = {.limit = limit_of(tags->values[TAG_MAXSPEED], kind->limit),
                       .layer = layer_of(tags),
                       .rank = (uint8_t)kind->rank};
    bool is_implied = is_one_of(tags, TAG_JUNCTION, "roundabout circular") || kind->rank == RANK_HIGHWAY;
    style.oneway = is_one_of(tags, TAG_ONEWAY, "yes true 1 -1 reverse") ||
                   (is_implied && !is_one_of(tags, TAG_ONEWAY, "no false 0 reversible alternating"));
    long lanes = number_of(tags, TAG_LANES) / (style.oneway ? 1 : 2);
    long usual = style.oneway && is_one_of(tags, TAG_HIGHWAY, "motorway") ? 2 : 1;
    style.lanes = (uint8_t)(lanes < 1 ? usual : (lanes > MAX_LANES ? MAX_LANES : lanes));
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
        if (is_closed_to_cars(tags)) {
            return USE_CLOSED_ROAD;
        }
        *style = style_of(tags, &CLASSES[kind]);
        return USE_ROAD | (is_one_of(tags, TAG_ONEWAY, "-1 reverse") ? USE_REVERSED : 0);
    }
    return 0;
}

static uint16_t building_uses(const Tags *tags) {
    if (!is_set(tags, TAG_BUILDING)) {
        return 0;
    }
    bool is_open = is_one_of(tags, TAG_BUILDING, "roof canopy carport bridge") ||
                   is_one_of(tags, TAG_LOCATION, "underground") || number_of(tags, TAG_MIN_LEVEL) > 0 ||
                   number_of(tags, TAG_MIN_HEIGHT) >= HEADROOM;
    return is_open ? USE_OPEN_BUILDING : USE_BUILDING;
}

uint16_t tags_uses(const Tags *tags, RoadStyle *style) {
    bool is_garage = is_one_of(tags, TAG_SHOP, "car_repair") || is_one_of(tags, TAG_AMENITY, "car_wash fuel");
    return road_uses(tags, style) | building_uses(tags) | (is_garage ? USE_GARAGE : 0) |
           (is_one_of(tags, TAG_AMENITY, "police hospital") ? USE_SPAWN : 0) |
           (is_one_of(tags, TAG_LEISURE, "park") ? USE_PARK : 0) |
           (is_one_of(tags, TAG_TYPE, "multipolygon") ? USE_MULTIPOLYGON : 0);
}
