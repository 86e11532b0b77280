// Chooses each unit's task and goal, from what the police know and nothing else: S4 and U5.
#include "common/city/roads.h"
#include "services/police/book.h"

// A unit this near its goal has reached it.
#define ARRIVED 15.0F
// So has one that has come to a halt this near: the goal may be where no car can go.
#define NEAR_ENOUGH 50.0F
#define HALTED 1.0F
#define SETTLING_TIME 3.0F

enum { DRAW_SEARCH_BEARING = DRAWS_GOALS };

static void send_to_known_position(Book *book, const Frame *frame, uint32_t unit, uint32_t suspect,
                                   Task task) {
    book->plans.news_tick[unit] = book->files.clock_tick[suspect];
    book->plans.leg_tick[unit] = frame->tick;
    police_order(&book->police, frame, unit,
                 (Order){task, suspect_known_position(book, suspect), book->suspects.known_layer[suspect],
                         PLACE_REAR});
}

static void send_searching(Book *book, const Frame *frame, uint32_t unit, uint32_t suspect) {
    uint32_t leg = book->plans.legs[unit]++;
    float bearing = 2 * (float)PI * random_share(frame->seed, DRAW_SEARCH_BEARING, book->units.id[unit], leg);
    float reach = book->goals.search_reach;
    Order order = {TASK_SEARCH, suspect_known_position(book, suspect), book->suspects.known_layer[suspect],
                   PLACE_REAR};
    RoadSpot spot;
    if (road_nearest(frame->city, vec_along(order.goal, vec_from_angle(bearing), reach), ANY_LAYER, 2 * reach,
                     &spot)) {
        order.goal = spot.position;
        order.layer = frame->city->roads.layer[spot.road];
    }
    book->plans.leg_tick[unit] = frame->tick;
    police_order(&book->police, frame, unit, order);
}

static bool has_arrived(const Book *book, const Frame *frame, uint32_t unit) {
    uint32_t leader = police_leader(&book->police, unit);
    if (leader == NO_ROW) {
        return false;
    }
    float distance = vec_distance(body_position(&frame->bodies, leader), unit_goal(book, unit));
    bool settled = frame->tick - book->plans.leg_tick[unit] > frame_ticks(frame, SETTLING_TIME);
    return distance < ARRIVED ||
           (distance < NEAR_ENOUGH && settled && body_speed(&frame->bodies, leader) < HALTED);
}

static void direct(Book *book, const Frame *frame, uint32_t unit, uint32_t suspect) {
    Task task = book->units.task[unit];
    bool has_news = book->plans.news_tick[unit] != book->files.clock_tick[suspect];
    bool search_is_over =
        frame->tick - book->plans.search_tick[unit] >= frame_ticks(frame, book->goals.search_time);
    if (book->suspects.seen[suspect]) {
        send_to_known_position(book, frame, unit, suspect, TASK_PURSUE);
    } else if (has_news || (task != TASK_RESPOND && (task != TASK_SEARCH || search_is_over))) {
        send_to_known_position(book, frame, unit, suspect, TASK_RESPOND);
    } else if (has_arrived(book, frame, unit)) {
        if (task == TASK_RESPOND) {
            book->plans.search_tick[unit] = frame->tick;
        }
        send_searching(book, frame, unit, suspect);
    }
}

void police_stock_goals(Police *police, const Frame *frame) {
    for (uint32_t suspect = 0; suspect < police->suspects.count; suspect++) {
        Squad squad = police_squad(police, suspect);
        for (uint32_t i = 0; i < squad.count; i++) {
            direct(book_of(police), frame, squad.units[i], suspect);
        }
    }
}
