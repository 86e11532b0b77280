// How much traffic a city has room for.
#include "common/model/capacity.h"

#include "common/base/ids.h"

// In metres: what the junctions at its two ends take of a road, and what one body needs of the rest.
#define JUNCTION_ROOM 20.0
#define JAMMED_CAR_ROOM 15.0
#define FLOWING_CAR_ROOM 50.0
#define JAMMED_PEDESTRIAN_ROOM 3.0
#define FLOWING_PEDESTRIAN_ROOM 12.0

static uint32_t bodies_in(double metres, double room) {
    return metres / room < MAX_BODIES ? (uint32_t)(metres / room) : MAX_BODIES;
}

static Capacity capacity_at(const City *city, double car_room, double pedestrian_room) {
    const Roads *roads = &city->roads;
    double lanes = 0, pavements = 0;
    for (uint32_t road = 0; road < roads->count; road++) {
        double length = float_max(roads->length[road] - JUNCTION_ROOM, 0);
        if (road_carries_traffic(city, road)) {
            lanes += length * (roads->lanes_forward[road] + roads->lanes_backward[road]);
        }
        if (roads->flags[road] & ROAD_PAVEMENT) {
            pavements += 2 * length;
        }
    }
    return (Capacity){bodies_in(lanes, car_room), bodies_in(pavements, pedestrian_room)};
}

Capacity capacity_limit(const City *city) {
    return capacity_at(city, JAMMED_CAR_ROOM, JAMMED_PEDESTRIAN_ROOM);
}

Capacity capacity_flowing(const City *city) {
    return capacity_at(city, FLOWING_CAR_ROOM, FLOWING_PEDESTRIAN_ROOM);
}
