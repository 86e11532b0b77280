// Joins roads into networks, and searches a fine grid round a place for a straight line to one of them.
#include "orchestrator/studies/probe/reach.h"

#include "common/city/barriers.h"
#include "common/memory.h"
#include "common/public/bodies.h"

#include <stdlib.h>
#include <string.h>

enum { GRID = 512, CELLS = GRID * GRID, MIDDLE = GRID / 2 * GRID + GRID / 2 };
enum { CELLS_FOR_A_LOOK = 31, CELLS_FOR_A_FAR_LOOK = 16 * CELLS_FOR_A_LOOK, ROADS_AT_A_BARRIER = 16 };
#define NEAR_LOOK 30.0F
#define STRAIGHT_ENOUGH 0.15F
#define AT_A_BARRIER 0.1F
// A car that has to turn on its way needs more room than its width.
#define TURNING_ROOM 2.0F

static const float HALF_WIDTHS[TRAVEL_COUNT] = {PERSON_RADIUS + 0.02F, CAR_HALF_WIDTH + 0.1F};
static const float CELL_SIZES[TRAVEL_COUNT] = {0.4F, 1};
static const int STEPS[] = {1, -1, GRID, -GRID};

static bool append(ProbeTrack *track, Vec2 point) {
    if (track->count == MOST_TRACK_POINTS) {
        return false;
    }
    track->points[track->count++] = point;
    return true;
}

bool track_add(ProbeTrack *track, Vec2 point) {
    if (track->count >= 2) {
        Vec2 before = track->points[track->count - 2], last = track->points[track->count - 1];
        Vec2 nearest = vec_mix(before, point, segment_nearest_share(before, point, last));
        track->count -= vec_distance(nearest, last) < STRAIGHT_ENOUGH;
    }
    return append(track, point);
}

void track_reverse(ProbeTrack *track) {
    for (uint32_t index = 0; index < track->count / 2; index++) {
        Vec2 point = track->points[index];
        track->points[index] = track->points[track->count - 1 - index];
        track->points[track->count - 1 - index] = point;
    }
}

float track_length(const ProbeTrack *track) {
    float length = 0;
    for (uint32_t index = 1; index < track->count; index++) {
        length += vec_distance(track->points[index - 1], track->points[index]);
    }
    return length;
}

static uint32_t network_of(uint32_t *links, uint32_t junction) {
    while (links[junction] != junction) {
        junction = links[junction] = links[links[junction]];
    }
    return junction;
}

static void join(uint32_t *links, uint32_t one, uint32_t other) {
    uint32_t network = network_of(links, other);
    links[network_of(links, one)] = network;
}

static void join_at_barrier(const City *city, uint32_t *links, uint32_t junction) {
    Vec2 position = junction_position(city, junction);
    uint32_t roads[ROADS_AT_A_BARRIER];
    for (uint32_t count = roads_near(city, position, AT_A_BARRIER, roads, COUNT_OF(roads)); count-- > 0;) {
        for (Way way = 2 * roads[count]; way_road(way) == roads[count]; way++) {
            if (vec_distance(junction_position(city, way_end(city, way)), position) < AT_A_BARRIER) {
                join(links, junction, way_end(city, way));
            }
        }
    }
}

static uint32_t longest_network(const City *city, uint32_t *links) {
    double *lengths = memory_zeroed(city->junctions.count + 1, sizeof *lengths);
    uint32_t longest = 0;
    for (uint32_t road = 0; road < city->roads.count; road++) {
        uint32_t network = network_of(links, city->roads.from[road]);
        lengths[network] += city->roads.length[road];
        longest = lengths[network] > lengths[longest] ? network : longest;
    }
    free(lengths);
    return longest;
}

static bool *roads_joined_to(const City *city, uint32_t *links, uint32_t junction) {
    bool *joined = memory_zeroed(city->roads.count + 1, sizeof *joined);
    for (uint32_t road = 0; road < city->roads.count; road++) {
        joined[road] = network_of(links, city->roads.from[road]) == network_of(links, junction);
    }
    return joined;
}

void reach_init(Reach *reach, const City *city) {
    *reach =
        (Reach){city, .came_from = memory_zeroed(CELLS, 1), .queue = memory_zeroed(CELLS, sizeof(uint32_t))};
    uint32_t *links = memory_zeroed(city->junctions.count + 1, sizeof *links);
    for (uint32_t junction = 0; junction < city->junctions.count; junction++) {
        links[junction] = junction;
    }
    for (uint32_t road = 0; road < city->roads.count; road++) {
        join(links, city->roads.from[road], city->roads.to[road]);
    }
    uint32_t longest = longest_network(city, links);
    reach->roads[BY_CAR] = roads_joined_to(city, links, longest);
    for (uint32_t row = 0; row < city->barriers.count; row++) {
        join_at_barrier(city, links, city->barriers.junction[row]);
    }
    reach->roads[ON_FOOT] = roads_joined_to(city, links, longest);
    free(links);
}

void reach_free(Reach *reach) {
    free(reach->roads[ON_FOOT]);
    free(reach->roads[BY_CAR]);
    free(reach->came_from);
    free(reach->queue);
}

static bool has_room(const City *city, Travel travel, Vec2 from, Vec2 to, float room) {
    WallHit hit;
    return city_line_is_clear(city, from, to) && city_line_clearance(city, from, to, room) >= room &&
           (travel == ON_FOOT || !city_first_barrier(city, from, to, 0, &hit));
}

bool reach_is_clear(const City *city, Travel travel, Vec2 from, Vec2 to) {
    return has_room(city, travel, from, to, HALF_WIDTHS[travel]);
}

typedef struct {
    const Reach *reach;
    Travel travel;
    Vec2 place, grain;
} Flood;

static Vec2 cell_position(const Flood *flood, uint32_t cell) {
    int across = (int)(cell % GRID) - GRID / 2, up = (int)(cell / GRID) - GRID / 2;
    Vec2 offset = vec_scale(vec((float)across, (float)up), CELL_SIZES[flood->travel]);
    return vec_add(flood->place, vec_rotate(offset, flood->grain));
}

static bool sees_a_road(const Flood *flood, Vec2 point, float distance, RoadSpot *road) {
    const Reach *reach = flood->reach;
    return road_nearest(reach->city, point, 0, distance, road) && reach->roads[flood->travel][road->road] &&
           reach_is_clear(reach->city, flood->travel, point, road->position);
}

// A car may leave a narrow place straight ahead or back.
static float room_needed(const Flood *flood, uint32_t cell, int step) {
    bool is_straight = cell / GRID == GRID / 2 && abs(step) == 1;
    return flood->travel == BY_CAR && !is_straight ? TURNING_ROOM : HALF_WIDTHS[flood->travel];
}

static uint32_t spread(const Flood *flood, uint32_t cell, uint32_t count) {
    const Reach *reach = flood->reach;
    Vec2 from = cell_position(flood, cell);
    float ample = room_needed(flood, cell, GRID) + CELL_SIZES[flood->travel];
    bool is_open = flood->travel == ON_FOOT && city_clearance(reach->city, from, ample) >= ample;
    for (uint32_t step = 0; step < COUNT_OF(STEPS); step++) {
        uint32_t next = cell + (uint32_t)STEPS[step];
        if (!reach->came_from[next] &&
            (is_open || has_room(reach->city, flood->travel, from, cell_position(flood, next),
                                 room_needed(flood, cell, STEPS[step])))) {
            reach->came_from[next] = (uint8_t)(step + 1);
            reach->queue[count++] = next;
        }
    }
    return count;
}

// Follows the cells back to the place, and keeps only the corners. The slightest may be all that clears a
// wall.
static bool trace(const Flood *flood, uint32_t cell, Vec2 road, ProbeTrack *way) {
    *way = (ProbeTrack){{road}, 1};
    while (cell != MIDDLE) {
        uint32_t next = cell - (uint32_t)STEPS[flood->reach->came_from[cell] - 1];
        if (!reach_is_clear(flood->reach->city, flood->travel, way->points[way->count - 1],
                            cell_position(flood, next)) &&
            !append(way, cell_position(flood, cell))) {
            return false;
        }
        cell = next;
    }
    return append(way, flood->place);
}

static bool is_at_edge(uint32_t cell) {
    return cell % GRID == 0 || cell % GRID == GRID - 1 || cell / GRID == 0 || cell / GRID == GRID - 1;
}

bool reach_find_way(const Reach *reach, Travel travel, Vec2 place, Vec2 grain, RoadSpot *road,
                    ProbeTrack *way) {
    const Flood flood = {reach, travel, place, grain};
    if (city_clearance(reach->city, place, HALF_WIDTHS[travel]) < HALF_WIDTHS[travel]) {
        return false;
    }
    memset(reach->came_from, 0, CELLS);
    reach->came_from[MIDDLE] = 1;
    reach->queue[0] = MIDDLE;
    for (uint32_t taken = 0, count = 1; taken < count; taken++) {
        uint32_t cell = reach->queue[taken];
        float distance = taken % CELLS_FOR_A_FAR_LOOK == 0 ? FARTHEST_FROM_ROAD : NEAR_LOOK;
        if (taken % CELLS_FOR_A_LOOK == 0 &&
            sees_a_road(&flood, cell_position(&flood, cell), distance, road)) {
            return vec_distance(place, road->position) <= FARTHEST_FROM_ROAD &&
                   trace(&flood, cell, road->position, way);
        }
        count = is_at_edge(cell) ? count : spread(&flood, cell, count);
    }
    return false;
}
