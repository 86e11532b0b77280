// What an object's tags mean for a simulation.
#pragma once

#include "orchestrator/inputs/maps/draft.h"

#define TAG_KEYS(X)                                       \
    X(HIGHWAY, "highway")                                 \
    X(BUILDING, "building")                               \
    X(ONEWAY, "oneway")                                   \
    X(JUNCTION, "junction")                               \
    X(MAXSPEED, "maxspeed")                               \
    X(MAXSPEED_FORWARD, "maxspeed:forward")               \
    X(MAXSPEED_BACKWARD, "maxspeed:backward")             \
    X(MAXSPEED_LANES, "maxspeed:lanes")                   \
    X(MAXSPEED_LANES_FORWARD, "maxspeed:lanes:forward")   \
    X(MAXSPEED_LANES_BACKWARD, "maxspeed:lanes:backward") \
    X(MAXSPEED_TYPE, "maxspeed:type")                     \
    X(ZONE_MAXSPEED, "zone:maxspeed")                     \
    X(SOURCE_MAXSPEED, "source:maxspeed")                 \
    X(LANES_FORWARD, "lanes:forward")                     \
    X(LANES_BACKWARD, "lanes:backward")                   \
    X(LANES_BOTH_WAYS, "lanes:both_ways")                 \
    X(LANES, "lanes")                                     \
    X(LAYER, "layer")                                     \
    X(BRIDGE, "bridge")                                   \
    X(TUNNEL, "tunnel")                                   \
    X(AREA, "area")                                       \
    X(MOTORCAR, "motorcar")                               \
    X(MOTOR_VEHICLE, "motor_vehicle")                     \
    X(VEHICLE, "vehicle")                                 \
    X(ACCESS, "access")                                   \
    X(EMERGENCY, "emergency")                             \
    X(SERVICE, "service")                                 \
    X(BARRIER, "barrier")                                 \
    X(BOLLARD, "bollard")                                 \
    X(LOCKED, "locked")                                   \
    X(PARKING, "parking")                                 \
    X(LEVELS, "building:levels")                          \
    X(LOCATION, "location")                               \
    X(MIN_LEVEL, "building:min_level")                    \
    X(MIN_HEIGHT, "min_height")                           \
    X(AMENITY, "amenity")                                 \
    X(SHOP, "shop")                                       \
    X(LEISURE, "leisure")                                 \
    X(TYPE, "type")

#define TAG_CONSTANT(constant, name) TAG_##constant,
typedef enum { TAG_KEYS(TAG_CONSTANT) TAG_KEY_COUNT } TagKey;

#define KM_H (1 / 3.6)

typedef char TagValue[64];

// Values are trimmed, in lower case and cut to fit. A key that was not given has an empty one.
typedef struct {
    TagValue values[TAG_KEY_COUNT];
} Tags;

void tags_clear(Tags *tags);
// Ignores a key that means nothing here. Neither text need end with a zero.
void tags_put(Tags *tags, const char *key, size_t key_length, const char *value, size_t value_length);
// Takes the next item, trimmed, from a value that is a list with `;` or `|`. False when none is left.
bool tags_next_item(const char **rest, TagValue item);

enum {
    USE_ROAD = 1 << 0,
    USE_REVERSED = 1 << 1, // a one-way road that runs against its nodes
    USE_CLOSED_ROAD = 1 << 2,
    USE_ROAD_AREA = 1 << 3,
    USE_BUILDING = 1 << 4,
    USE_OPEN_BUILDING = 1 << 5,
    USE_PARK = 1 << 6,
    USE_GARAGE = 1 << 7,
    USE_SPAWN = 1 << 8,
    USE_MULTIPOLYGON = 1 << 9,
    USE_UNKNOWN_LIMIT = 1 << 10,
    USE_BARRIER = 1 << 11,
};

// The USE_ flags that apply. With USE_ROAD, it also sets the style.
uint16_t tags_uses(const Tags *tags, RoadStyle *style);
