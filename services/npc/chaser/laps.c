// The building is the one that has come between the runner and where they were. The way round it is along its
// hull.
#include "services/npc/chaser/laps.h"

#include "common/city/walls.h"
#include "common/memory.h"
#include "services/npc/chaser/runners.h"

#define TRACK_GAP 15.0F
#define ONWARD_SECONDS 0.5F // for which a runner who vanishes is taken to keep going
#define BY_THE_BUILDING 25.0F
#define AT_HAND 20.0F
// An officer who is this near follows instead. So does one further back who saw them go, once they have a
// second star: it would cool on the way round.
#define AT_HEELS 12.0F
#define IN_TOUCH 35.0F
#define WALL_ROOM 0.7F
#define LONGEST_LAP 350.0F
// An officer who has met no one after this share of the way round, and these seconds more, gives up.
#define MOST_OF_A_LAP 0.65F
#define SPARE_SECONDS 3.0F
#define FAR_ROUND 1.5F // times the straight line
enum { MOST_ADJOINING = 3 };

// A building's outer ring.
typedef struct {
    const CityPoints *corners;
    uint32_t first, count;
    Vec2 low, high;
} Block;

static Block block_of(const City *city, uint32_t building) {
    uint32_t ring = table_lower_bound(&city->rings.table, building);
    Block block = {&city->corners, city->rings.first_corner[ring], city->rings.corner_count[ring],
                   vec(INFINITY, INFINITY), vec(-INFINITY, -INFINITY)};
    for (uint32_t i = 0; i < block.count; i++) {
        Vec2 corner = city_point(block.corners, block.first + i);
        block.low = vec(float_min(block.low.x, corner.x), float_min(block.low.y, corner.y));
        block.high = vec(float_max(block.high.x, corner.x), float_max(block.high.y, corner.y));
    }
    return block;
}

static Vec2 block_corner(const Block *block, uint32_t index) {
    return city_point(block->corners, block->first + index % block->count);
}

static Vec2 block_centre(const Block *block) {
    return vec_mix(block->low, block->high, 0.5F);
}

static float block_lap(const Block *block) {
    return 2 * (block->high.x - block->low.x + block->high.y - block->low.y);
}

static float block_distance(const Block *block, Vec2 point) {
    float least = INFINITY;
    for (uint32_t i = 0; i < block->count; i++) {
        Vec2 from = block_corner(block, i), to = block_corner(block, i + 1);
        least =
            float_min(least, vec_distance(point, vec_mix(from, to, segment_nearest_share(from, to, point))));
    }
    return least;
}

static bool find_building(const Officer *officer, uint32_t *building) {
    const ChasersRow *mind = &officer->mind;
    const City *city = officer->frame->city;
    Vec2 onward = vec_along(officer->target, officer->target_velocity, ONWARD_SECONDS);
    Vec2 now = city_line_is_clear(city, officer->target, onward) ? onward : officer->target;
    const Vec2 earlier[] = {vec(mind->track_x, mind->track_y), vec(mind->older_track_x, mind->older_track_y),
                            vec(mind->place_x, mind->place_y)};
    for (size_t i = 0; i < COUNT_OF(earlier); i++) {
        WallHit hit;
        if (city_first_wall(city, now, earlier[i], &hit)) {
            *building = hit.wall.building;
            return true;
        }
    }
    return mind->round_side != 0;
}

static void note_vanishing(Officer *officer) {
    ChasersRow *mind = &officer->mind;
    if (!runners_goes_nowhere(officer) || mind->went_round_in_vain || mind->shuttle_time > 0 ||
        officer->brief.target_layer != 0 || !officer_is_on_targets_layer(officer) ||
        !find_building(officer, &mind->building)) {
        return;
    }
    Block block = block_of(officer->frame->city, mind->building);
    float lap = block_lap(&block);
    if (lap > LONGEST_LAP || block_distance(&block, officer->target) > BY_THE_BUILDING) {
        return;
    }
    bool goes_left = vec_cross(vec_sub(officer->target, block_centre(&block)), officer->target_velocity) > 0;
    mind->follows = mind->move == MOVE_ON_FOOT &&
                    officer->distance < (officer->profile->rams && mind->saw ? IN_TOUCH : AT_HEELS);
    float walk =
        mind->follows ? officer->distance : block_distance(&block, officer->position) + MOST_OF_A_LAP * lap;
    mind->round_side = goes_left == mind->follows ? 1 : -1;
    mind->round_time = SPARE_SECONDS + walk / officer->chase->driving.model.run_speed;
    Vec2 corner;
    // A building in a row of others may have no way round that is near.
    if (laps_find_corner(officer, &corner) && mind->move == MOVE_ON_FOOT &&
        footpath_length(officer->frame->city, officer->position, corner) >
            FAR_ROUND * vec_distance(officer->position, corner) + AT_HEELS) {
        mind->round_side = 0;
    }
}

void laps_watch(Officer *officer, float step) {
    ChasersRow *mind = &officer->mind;
    bool has_contact = officer_has_contact(officer);
    if (vec_distance(officer->target, vec(mind->track_x, mind->track_y)) > TRACK_GAP) {
        bool is_first = mind->track_x == 0 && mind->track_y == 0;
        mind->older_track_x = is_first ? officer->target.x : mind->track_x;
        mind->older_track_y = is_first ? officer->target.y : mind->track_y;
        mind->track_x = officer->target.x;
        mind->track_y = officer->target.y;
    }
    mind->went_round_in_vain |= mind->move == MOVE_ON_FOOT && laps_is_expected(officer) && !mind->follows &&
                                !has_contact && mind->round_time <= step;
    mind->round_time = has_contact ? 0 : float_max(mind->round_time - step, 0);
    if (mind->had_contact && !has_contact) {
        note_vanishing(officer);
    }
    mind->had_contact = has_contact;
    mind->saw = (officer->brief.flags & BRIEF_SEES) != 0;
}

bool laps_is_at_hand(const Officer *officer) {
    Block block = block_of(officer->frame->city, officer->mind.building);
    return block_distance(&block, officer->position) < AT_HAND;
}

// A step beyond the corner that shows furthest to that side.
static Vec2 furthest_corner(const Block *block, Vec2 from, float side) {
    Vec2 best = block_centre(block);
    for (uint32_t i = 0; i < block->count; i++) {
        Vec2 corner = block_corner(block, i);
        if (side * vec_cross(vec_sub(corner, from), vec_sub(best, from)) > 0) {
            best = corner;
        }
    }
    Vec2 way = vec_unit(vec_sub(best, from));
    return vec_along(vec_along(best, vec_left(way), -side * WALL_ROOM), way, WALL_ROOM);
}

bool laps_find_corner(Officer *officer, Vec2 *place) {
    const City *city = officer->frame->city;
    ChasersRow *mind = &officer->mind;
    for (int tries = 0; tries < MOST_ADJOINING; tries++) {
        Block block = block_of(city, mind->building);
        if (block_lap(&block) > LONGEST_LAP) {
            break;
        }
        *place = furthest_corner(&block, officer->position, mind->round_side);
        uint32_t adjoining = city_building_at(city, *place);
        if (adjoining == NO_ROW) {
            return true;
        }
        mind->building = adjoining;
    }
    mind->round_side = 0;
    return false;
}
