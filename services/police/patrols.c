// Keeps the posts manned and the patrols at their count: U8.
#include "common/city/roads.h"
#include "services/police/placing.h"
#include "services/police/scratch.h"
#include "services/police/steps.h"
#include "services/police/units.h"

// Spots tried for each missing patrol.
enum { TRIES_AT_START = 64, TRIES_LATER = 8 };
#define RETRY_TIME 0.5F
// A patrol does not start in a junction.
#define JUNCTION_ROOM 8.0F

static void man_post(Book *book, const Frame *frame, uint32_t post) {
    const SetupPosts *posts = &frame->setup->posts;
    Placing placing = {vec(posts->x[post], posts->y[post]),
                       vec_from_angle(posts->heading[post] * RADIANS_PER_DEGREE), 0};
    // Posts may stand side by side, so they get less room than other cars.
    if (frame->tick > 0 && (placing_watcher(book, placing.position, 0, CAR_RADIUS) != NO_ID ||
                            !placing_is_free(book, frame, placing, CAR_RADIUS))) {
        return;
    }
    uint32_t unit = units_commission(book, frame, placing, 0, 0);
    book->units.task[unit] = TASK_PARK;
    book->duties.post[unit] = (int32_t)post;
}

// False if the road that was drawn is not one to cruise on.
static bool draw_lane_spot(const Frame *frame, uint32_t draw, Placing *placing) {
    const City *city = frame->city;
    Way way = random_below(frame->seed, DRAW_PATROL_ROAD, draw, frame->tick, 2 * city->roads.count);
    uint32_t road = way_road(way);
    float room = city->roads.length[road] - 2 * JUNCTION_ROOM;
    if (way_lanes(city, way) == 0 || room < 0 || !(city->roads.flags[road] & ROAD_CONNECTED)) {
        return false;
    }
    RoadSpot spot = way_spot(
        city, way, JUNCTION_ROOM + room * random_share(frame->seed, DRAW_PATROL_SPOT, draw, frame->tick));
    *placing = (Placing){vec_along(spot.position, vec_left(spot.direction), way_lane_offset(city, way, 0)),
                         spot.direction, city->roads.layer[road]};
    return true;
}

static void add_patrols(Book *book, const Frame *frame, uint32_t missing) {
    uint32_t tries = missing * (frame->tick == 0 ? TRIES_AT_START : TRIES_LATER);
    for (uint32_t draw = 0; missing > 0 && draw < tries && frame->city->roads.count > 0; draw++) {
        Placing placing;
        if (draw_lane_spot(frame, draw, &placing) && police_may_appear(&book->police, frame, placing)) {
            units_commission(book, frame, placing, 0, 0);
            missing--;
        }
    }
}

void patrols_keep_up(Book *book, const Frame *frame) {
    if (frame->tick % (frame_ticks(frame, RETRY_TIME) + 1) != 0) {
        return;
    }
    uint32_t post_count = frame->setup->posts.count;
    bool *manned = police_scratch_marks(book->scratch, post_count);
    uint32_t cruising = 0;
    for (uint32_t unit = 0; unit < book->units.count; unit++) {
        uint32_t post = (uint32_t)book->duties.post[unit];
        if (post < post_count) {
            manned[post] = true;
        } else {
            cruising += unit_is_patrol(book, unit) && unit_roadblock(book, unit) == NO_ROW;
        }
    }
    for (uint32_t post = 0; post < post_count; post++) {
        if (!manned[post]) {
            man_post(book, frame, post);
        }
    }
    uint32_t called_for = frame->setup->world.patrols[0];
    add_patrols(book, frame, called_for > cruising ? called_for - cruising : 0);
}
