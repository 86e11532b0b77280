// Searches outward from the place, as the way out of a yard is easier to find than the way in.
#include "common/driving/entrance.h"

#include "common/driving/corners.h"
#include "common/driving/ways.h"

#define SURE_WALK 60.0F
#define WALKING_SHARE 0.35F // of the way that a car goes over open ground in the same time

enum { ANY_ROAD = 0 };

// A road that is not connected may still be the best, as one that leaves the map is. A walk from one that is
// connected is surely better if it is no longer than this.
static float sure_walk_for(float outlying_walk) {
    return outlying_walk + SURE_WALK + float_min(outlying_walk, SURE_WALK);
}

static bool find_walk(const City *city, Vec2 place, uint32_t flags, float reach, Entrance *entrance) {
    if (!road_nearest_with(city, place, flags, reach, &entrance->road)) {
        return false;
    }
    Paths paths;
    corners_begin(&paths, city, &(Props){.minds_ramps = true}, entrance->road.position);
    paths.seeks_road = true;
    paths.road_flags = flags;
    paths.end = place;
    uint32_t last = corners_search(&paths, place);
    entrance->corner = paths.places[paths.search.steps[last].link];
    entrance->length = corners_length(&paths, last);
    return entrance->length < reach &&
           road_nearest_with(city, entrance->corner, flags, reach, &entrance->road);
}

// The longest walk that is better than the drive to the place from the road nearest to it.
static float walk_worth_taking(const City *city, RoadSpot road, Vec2 place, bool on_foot) {
    float longest = city->roads.flags[road.road] & ROAD_CONNECTED ? 0 : sure_walk_for(road.distance);
    if (road.distance < city->roads.half_width[road.road] + PAVEMENT_WIDTH) {
        return longest;
    }
    // A car that set off from the mouth of a ramp would end up on the ramp.
    Way ramp;
    if (way_off_layer(city, road.position, 0, vec(0, 0), AT_A_RAMP, &ramp)) {
        return WALK_TO_ROAD_REACH;
    }
    GroundPath drive = ground_path(&(Ground){.city = city, .minds_ramps = true}, road.position, place,
                                   on_foot ? ROOM_TO_GET_OUT : ROOM_TO_DRIVE);
    return drive.arrives ? float_max(longest, WALKING_SHARE * drive.length) : WALK_TO_ROAD_REACH;
}

bool entrance_find(const City *city, Vec2 place, bool on_foot, Entrance *entrance) {
    RoadSpot road;
    if (!road_nearest(city, place, 0, WALK_TO_ROAD_REACH, &road)) {
        return false;
    }
    float longest = walk_worth_taking(city, road, place, on_foot);
    // In a district that is not connected, such as one off a motorway, its own streets come first.
    Entrance outlying;
    if (longest == WALK_TO_ROAD_REACH && !(city->roads.flags[road.road] & ROAD_CONNECTED) &&
        find_walk(city, place, ANY_ROAD, longest, &outlying)) {
        if (!find_walk(city, place, ROAD_CONNECTED, sure_walk_for(outlying.length), entrance)) {
            *entrance = outlying;
        }
        return true;
    }
    return longest > road.distance && find_walk(city, place, ROAD_CONNECTED, longest, entrance);
}
