// The nearest unit keeps on the player's tail. The others take junctions ahead of a fast car if they can
// get there first, and otherwise places round it.
#include "services/police/tactics.h"

#include "common/driving/ways.h"

#define REVIEW_SECONDS 0.5F
#define SLOW 9.0F
#define ROAD_REACH 12.0F
#define LOOK_AHEAD_SECONDS 12.0F
// A unit's pace as the crow flies, and what it loses in getting under way.
#define CROW_SPEED 15.0F
#define START_SECONDS 1.0F
#define TURN_ROUND_SECONDS 6.0F
#define AT_JUNCTION 12.0F
// A unit keeps its part or its place unless another is better by this many metres.
#define LOYALTY 12.0F
#define BOX_RADIUS 5.0F
#define ON_ITS_HEELS 40.0F
enum { MOST_JUNCTIONS = 16, MOST_MEMBERS = 16 };

// Units beyond MOST_MEMBERS, and those that have not appeared yet, only pursue.
typedef struct {
    Book *book;
    const City *city;
    Vec2 target, forward;
    float speed;
    int layer;
    uint32_t count;
    uint32_t units[MOST_MEMBERS];
    Vec2 positions[MOST_MEMBERS], headings[MOST_MEMBERS];
    bool has_part[MOST_MEMBERS];
} Huddle;

static void give_part(Huddle *huddle, uint32_t member, Task task) {
    huddle->book->plans.part[huddle->units[member]] = task;
    huddle->has_part[member] = true;
}

// The free member that is best placed to get to `point` for this part, or NO_ROW.
static uint32_t nearest_free(const Huddle *huddle, Vec2 point, Task task, BoxPlace place) {
    const Plans *plans = &huddle->book->plans;
    uint32_t best = NO_ROW;
    float least = INFINITY;
    for (uint32_t member = 0; member < huddle->count; member++) {
        uint32_t unit = huddle->units[member];
        bool has_it = plans->part[unit] == task && (task != TASK_BOX || plans->place[unit] == place);
        float distance = vec_distance(huddle->positions[member], point) - (has_it ? LOYALTY : 0);
        if (!huddle->has_part[member] && distance < least) {
            least = distance;
            best = member;
        }
    }
    return best;
}

static void give_place(Huddle *huddle, BoxPlace place, Vec2 side) {
    uint32_t member = nearest_free(huddle, vec_along(huddle->target, side, BOX_RADIUS), TASK_BOX, place);
    if (member != NO_ROW) {
        give_part(huddle, member, TASK_BOX);
        huddle->book->plans.place[huddle->units[member]] = place;
    }
}

static void give_tail(Huddle *huddle) {
    Vec2 behind = vec_along(huddle->target, huddle->forward, -2 * BOX_RADIUS);
    give_part(huddle, nearest_free(huddle, behind, TASK_PURSUE, PLACE_REAR), TASK_PURSUE);
}

static void form_box(Huddle *huddle, bool has_tail) {
    give_place(huddle, PLACE_FRONT, huddle->forward);
    if (!has_tail) {
        give_place(huddle, PLACE_REAR, vec_scale(huddle->forward, -1));
    }
    give_place(huddle, PLACE_LEFT, vec_left(huddle->forward));
    give_place(huddle, PLACE_RIGHT, vec_scale(vec_left(huddle->forward), -1));
}

// Gives the junction to a free unit that can be there before the player.
static void offer_junction(Huddle *huddle, uint32_t junction, float seconds) {
    Plans *plans = &huddle->book->plans;
    Vec2 point = junction_position(huddle->city, junction);
    for (uint32_t member = 0; member < huddle->count; member++) {
        uint32_t unit = huddle->units[member];
        Vec2 position = huddle->positions[member];
        bool has_it = plans->part[unit] == TASK_INTERCEPT && plans->junction[unit] == junction;
        float needed = vec_distance(position, point) / CROW_SPEED + (has_it ? -START_SECONDS : START_SECONDS);
        needed += vec_dot(huddle->headings[member], vec_sub(point, position)) < -AT_JUNCTION
                      ? TURN_ROUND_SECONDS
                      : 0;
        bool is_on_its_heels = vec_distance(position, huddle->target) < ON_ITS_HEELS;
        if (!huddle->has_part[member] && !is_on_its_heels && needed < seconds) {
            give_part(huddle, member, TASK_INTERCEPT);
            plans->junction[unit] = junction;
            return;
        }
    }
}

static void take_junctions(Huddle *huddle) {
    const City *city = huddle->city;

    WayPlace place;
    if (!way_place_near(city, huddle->target, huddle->layer, huddle->forward, ROAD_REACH, &place)) {
        return;
    }

    float seconds = -place.travelled / huddle->speed;
    for (int i = 0; i < MOST_JUNCTIONS; i++) {
        seconds += way_length(city, place.way) / huddle->speed;
        Way next = way_straight_on(city, place.way);
        if (seconds > LOOK_AHEAD_SECONDS || next == way_reversed(place.way)) {
            return;
        }
        if (junction_degree(city, way_start(city, next)) > 2 &&
            city->roads.layer[way_road(next)] == huddle->layer) {
            offer_junction(huddle, way_start(city, next), seconds);
        }
        place.way = next;
    }
}

// The way that a seen player's car goes, or else faces.
static Vec2 forward_of(const Book *book, const Frame *frame, uint32_t suspect) {
    Vec2 velocity = suspect_known_velocity(book, suspect);
    uint32_t body = body_row(&frame->bodies, book->suspects.id[suspect]);
    return body == NO_ROW || vec_length(velocity) > SLOW / 3 ? vec_unit(velocity)
                                                             : body_heading(&frame->bodies, body);
}

static void share_out(Book *book, const Frame *frame, uint32_t suspect, Squad squad) {
    Huddle huddle = {.book = book,
                     .city = frame->city,
                     .target = suspect_known_position(book, suspect),
                     .forward = forward_of(book, frame, suspect),
                     .speed = vec_length(suspect_known_velocity(book, suspect)),
                     .layer = book->suspects.known_layer[suspect]};
    for (uint32_t i = 0; i < squad.count && huddle.count < MOST_MEMBERS; i++) {
        uint32_t leader = police_leader(&book->police, squad.units[i]);
        if (leader != NO_ROW) {
            huddle.units[huddle.count] = squad.units[i];
            huddle.headings[huddle.count] = body_heading(&frame->bodies, leader);
            huddle.positions[huddle.count++] = body_position(&frame->bodies, leader);
        }
    }
    if (huddle.count > 1 && !book->files.known_on_foot[suspect]) {
        bool has_tail =
            huddle.speed >= SLOW || book->profile_rams[suspect_ladder_row(book, suspect)->profile];
        if (has_tail) {
            give_tail(&huddle);
        }
        if (huddle.speed >= SLOW) {
            take_junctions(&huddle);
        }
        form_box(&huddle, has_tail);
    }
    for (uint32_t member = 0; member < huddle.count; member++) {
        if (!huddle.has_part[member]) {
            give_part(&huddle, member, TASK_PURSUE);
        }
    }
}

void tactics_direct(Book *book, const Frame *frame, uint32_t suspect) {
    Squad squad = police_squad(&book->police, suspect);
    uint32_t review_ticks = frame_ticks(frame, REVIEW_SECONDS);
    if (review_ticks <= 1 || (frame->tick + id_slot(book->suspects.id[suspect])) % review_ticks == 0) {
        share_out(book, frame, suspect, squad);
    }
    for (uint32_t i = 0; i < squad.count; i++) {
        uint32_t unit = squad.units[i];
        Task part = book->plans.part[unit];
        Order order = {part == TASK_PARK ? TASK_PURSUE : part, suspect_known_position(book, suspect),
                       book->suspects.known_layer[suspect],
                       part == TASK_BOX ? book->plans.place[unit] : PLACE_REAR};
        if (part == TASK_INTERCEPT) {
            order.goal = junction_position(frame->city, book->plans.junction[unit]);
        }
        police_order(&book->police, frame, unit, order);
    }
}
