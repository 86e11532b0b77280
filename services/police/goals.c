// Chooses each unit's task and goal, from what the police know and nothing else: S4, U5 and U9.
#include "common/city/walls.h"
#include "common/driving/ways.h"
#include "services/police/nooks.h"
#include "services/police/tactics.h"

// A unit this near its goal, with nothing between them, has reached it.
#define ARRIVED 12.0F
#define ARRIVED_ON_FOOT 3.0F
// So has one that has stood for a while this near: the goal may be where no one can go. A car stands
// for long enough to let its crew get out.
#define NEAR_ENOUGH 60.0F
#define HALTED 1.0F
#define HALTED_SECONDS 5.0F
// On foot, streets are searched this far from the last known position, and further with each leg.
#define WALKING_REACH 20.0F
#define WALKING_GROWTH 8.0F
#define ROAD_REACH 30.0F
#define UP_THE_RAMP 30.0F
#define MOVING 2.0F
#define ON_FOOT_SHARE 0.5F // of search_reach
enum { MOST_TURNS = 12, ONWARD_CHOICES = 9, OTHER_STREETS = 3, DRAW_SEARCH = DRAWS_GOALS, DRAW_NOOKS };

static NookSet nooks_of(const Plans *plans, uint32_t unit) {
    return (NookSet)plans->far_nooks[unit] << 32 | plans->near_nooks[unit];
}

static void send_to_known_position(Book *book, const Frame *frame, uint32_t unit, uint32_t suspect) {
    if (book->plans.news_tick[unit] != book->files.clock_tick[suspect]) {
        plans_set(&book->plans, unit,
                  (PlansRow){.id = book->units.id[unit], .news_tick = book->files.clock_tick[suspect]});
    }
    if (nooks_of(&book->plans, unit) == ALL_NOOKS) {
        book->plans.near_nooks[unit] = book->plans.far_nooks[unit] = 0;
    }
    book->plans.halted_ticks[unit] = book->plans.seeks_nook[unit] = 0;
    police_order(&book->police, frame, unit,
                 (Order){TASK_RESPOND, suspect_known_position(book, suspect),
                         book->suspects.known_layer[suspect], PLACE_REAR});
}

// The exit that `*choice` names, counting from straight on. Its digits serve one junction each, so
// different choices are different streets.
static Way take_turn(const City *city, Way way, uint32_t *choice) {
    uint32_t junction = way_end(city, way), first = city->first_exit[junction],
             degree = junction_degree(city, junction);
    Way next = way_straight_on(city, way);
    if (degree <= 2) {
        return next;
    }
    Way straight = next;
    uint32_t skips = *choice % (degree - 1);
    *choice /= degree - 1;
    for (uint32_t exit = first; skips > 0 && exit < first + degree; exit++) {
        next = city->exits[exit];
        skips -= next != straight && next != way_reversed(way);
    }
    return next;
}

static RoadSpot spot_along_streets(const City *city, WayPlace place, float distance, uint32_t choice) {
    distance += place.travelled;
    for (int turn = 0; turn < MOST_TURNS && distance > way_length(city, place.way); turn++) {
        Way next = take_turn(city, place.way, &choice);
        if (next == way_reversed(place.way)) {
            break;
        }
        distance -= way_length(city, place.way);
        place.way = next;
    }
    return way_spot(city, place.way, distance);
}

static float search_reach_for(const Book *book, uint32_t suspect) {
    return book->goals.search_reach * (book->files.known_on_foot[suspect] ? ON_FOOT_SHARE : 1);
}

// The way in which a unit passes a place without turning round there.
static Vec2 heading_through(const Book *book, const Frame *frame, uint32_t unit, Vec2 place) {
    uint32_t leader = police_leader(&book->police, unit);
    Vec2 rest = vec_sub(place, body_position(&frame->bodies, leader));
    return vec_length(rest) > 2 * ARRIVED ? vec_unit(rest) : body_heading(&frame->bodies, leader);
}

// How far a place is from the nearest that another unit of the squad is making for, up to `most`.
static float distance_from_others(const Book *book, uint32_t unit, uint32_t suspect, Vec2 place, float most) {
    Squad squad = police_squad(&book->police, suspect);
    for (uint32_t i = 0; i < squad.count; i++) {
        if (squad.units[i] != unit) {
            most = float_min(most, vec_distance(unit_goal(book, squad.units[i]), place));
        }
    }
    return most;
}

// The spot that `choice` names, unless another unit is making for it: then another ahead, or else one behind.
static RoadSpot spot_unsearched(const Book *book, const Frame *frame, uint32_t unit, uint32_t suspect,
                                WayPlace place, float reach, uint32_t choice) {
    for (uint32_t i = 0; i < 2 * OTHER_STREETS; i++) {
        WayPlace from = i < OTHER_STREETS ? place : way_place_reversed(frame->city, place);
        RoadSpot spot = spot_along_streets(frame->city, from, reach, choice + i);
        if (distance_from_others(book, unit, suspect, spot.position, ROAD_REACH) >= ROAD_REACH) {
            return spot;
        }
    }
    return spot_along_streets(frame->city, place, reach, choice);
}

// Looks for a goal that a car gets to by driving on, within search_reach of the last known position. The best
// is away from the others' goals, and on the side to which the player was going.
static bool spot_onward(const Book *book, const Frame *frame, uint32_t unit, uint32_t suspect,
                        uint32_t choice, RoadSpot *best) {
    const Bodies *bodies = &frame->bodies;
    uint32_t leader = police_leader(&book->police, unit);
    Vec2 known = suspect_known_position(book, suspect), way = vec_unit(suspect_known_velocity(book, suspect));
    float reach = search_reach_for(book, suspect), most = -INFINITY;
    WayPlace place;
    if (!way_place_near(frame->city, body_position(bodies, leader), bodies->layer[leader],
                        body_heading(bodies, leader), ROAD_REACH, &place)) {
        return false;
    }
    for (uint32_t i = 0; i < ONWARD_CHOICES; i++) {
        RoadSpot spot = spot_along_streets(frame->city, place, reach, choice + i);
        Vec2 offset = vec_sub(spot.position, known);
        float merit =
            distance_from_others(book, unit, suspect, spot.position, reach) + vec_dot(way, offset) / 2;
        if (merit > most && vec_length(offset) <= reach &&
            vec_distance(spot.position, body_position(bodies, leader)) > NEAR_ENOUGH) {
            most = merit;
            *best = spot;
        }
    }
    return most > -INFINITY;
}

static bool is_on_foot(const Book *book, const Frame *frame, uint32_t unit) {
    uint32_t leader = police_leader(&book->police, unit);
    return leader != NO_ROW && frame->bodies.link[leader] != book->units.car[unit];
}

static Searcher searcher_of(const Book *book, const Frame *frame, uint32_t unit) {
    return (Searcher){book->eyes, &frame->bodies, police_leader(&book->police, unit)};
}

// U9: the next place off the streets to look into, of those that no unit of the squad has.
static bool find_nook(Book *book, const Frame *frame, uint32_t unit, uint32_t suspect, Nook *nook) {
    Plans *plans = &book->plans;
    Squad squad = police_squad(&book->police, suspect);
    NookSet done = 0;
    for (const uint32_t *other = squad.units; other < squad.units + squad.count; other++) {
        done |= plans->news_tick[*other] == plans->news_tick[unit] ? nooks_of(plans, *other) : 0;
    }
    Vec2 velocity = suspect_known_velocity(book, suspect);
    ColdTrail trail = {
        suspect_known_position(book, suspect), vec_length(velocity) > MOVING ? vec_unit(velocity) : vec(0, 0),
        random_bits(frame->seed, DRAW_NOOKS, id_slot(book->suspects.id[suspect]), plans->news_tick[unit])};
    Searcher searcher = searcher_of(book, frame, unit);
    plans->seeks_nook[unit] = nooks_choose(trail, &searcher, &done, nook);
    plans->near_nooks[unit] = (uint32_t)done;
    plans->far_nooks[unit] = (uint32_t)(done >> 32);
    return plans->seeks_nook[unit];
}

// On its first leg each unit of the squad, by its `rank`, takes another of the streets that lay ahead of
// the player, or of itself if the player's way is not known. Later legs after a car go on from where the
// unit is if they can, and otherwise back through the last known position and on by any turns.
static void send_searching(Book *book, const Frame *frame, uint32_t unit, uint32_t suspect, uint32_t rank) {
    uint32_t leg = book->plans.legs[unit]++;
    uint64_t bits = random_bits(frame->seed, DRAW_SEARCH, id_slot(book->suspects.id[suspect]), leg);
    Vec2 known = suspect_known_position(book, suspect), velocity = suspect_known_velocity(book, suspect);
    bool is_hot = leg == 0 && vec_length(velocity) > MOVING;
    Vec2 heading = is_hot ? vec_unit(velocity) : heading_through(book, frame, unit, known);
    float reach = search_reach_for(book, suspect);
    Order order = {TASK_SEARCH, vec_along(known, heading, reach / 2), book->suspects.known_layer[suspect],
                   PLACE_REAR};
    bool walks = is_on_foot(book, frame, unit) && (book->files.known_on_foot[suspect] || !is_hot);
    bool tries_nooks = walks || (book->files.known_on_foot[suspect] && rank % 2 == 0);
    reach = walks ? float_min(WALKING_REACH + WALKING_GROWTH * (float)leg, reach / 2) : reach;
    Nook nook;
    WayPlace place;
    RoadSpot onward = {0};
    Way ramp;
    book->plans.seeks_nook[unit] = false;
    if (is_hot && rank == 0 && !book->files.known_on_foot[suspect] &&
        way_off_layer(frame->city, known, order.layer, heading, AT_A_RAMP, &ramp)) {
        // A car that vanishes just where the layers meet has changed its layer.
        order.goal =
            way_spot(frame->city, ramp, float_min(UP_THE_RAMP, way_length(frame->city, ramp) / 2)).position;
        order.layer = frame->city->roads.layer[way_road(ramp)];
    } else if (tries_nooks && order.layer == 0 && find_nook(book, frame, unit, suspect, &nook)) {
        order.goal = nook.position;
        order.layer = nook.layer;
    } else if (leg > 0 && !walks && !book->files.known_on_foot[suspect] &&
               spot_onward(book, frame, unit, suspect, (uint32_t)bits >> 1, &onward)) {
        order.goal = onward.position;
        order.layer = frame->city->roads.layer[onward.road];
    } else if (way_place_near(frame->city, known, order.layer, heading, float_max(reach, ROAD_REACH),
                              &place)) {
        RoadSpot spot = spot_unsearched(book, frame, unit, suspect, place, reach,
                                        leg == 0 ? rank : (uint32_t)bits + rank);
        order.goal = spot.position;
        order.layer = frame->city->roads.layer[spot.road];
    }
    book->plans.halted_ticks[unit] = 0;
    police_order(&book->police, frame, unit, order);
}

static bool has_arrived(Book *book, const Frame *frame, uint32_t unit) {
    uint32_t leader = police_leader(&book->police, unit);
    if (leader == NO_ROW) {
        return false;
    }
    uint32_t *halted_ticks = &book->plans.halted_ticks[unit];
    *halted_ticks = body_speed(&frame->bodies, leader) < HALTED ? *halted_ticks + 1 : 0;
    float distance = vec_distance(body_position(&frame->bodies, leader), unit_goal(book, unit));
    float reach = is_on_foot(book, frame, unit) ? ARRIVED_ON_FOOT : ARRIVED;
    bool is_there = distance < reach && city_can_see(frame->city, body_position(&frame->bodies, leader),
                                                     frame->bodies.layer[leader], unit_goal(book, unit),
                                                     book->duties.goal_layer[unit]);
    bool has_stood = *halted_ticks > frame_ticks(frame, HALTED_SECONDS);
    Searcher searcher = searcher_of(book, frame, unit);
    bool has_looked = book->plans.seeks_nook[unit] &&
                      nooks_is_seen(&searcher, (Nook){unit_goal(book, unit), book->duties.goal_layer[unit]});
    return is_there || has_looked || (has_stood && distance < NEAR_ENOUGH);
}

static uint32_t searchers_in(const Book *book, Squad squad) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < squad.count; i++) {
        count += book->units.task[squad.units[i]] == TASK_SEARCH;
    }
    return count;
}

static void look_for(Book *book, const Frame *frame, uint32_t suspect, Squad squad, uint32_t member) {
    uint32_t unit = squad.units[member];
    Task task = book->units.task[unit];
    bool has_news = book->plans.news_tick[unit] != book->files.clock_tick[suspect];
    bool search_is_over =
        frame->tick - book->plans.search_tick[unit] >= frame_ticks(frame, book->goals.search_time);
    if (has_news || (task != TASK_RESPOND && (task != TASK_SEARCH || search_is_over))) {
        send_to_known_position(book, frame, unit, suspect);
    } else if (has_arrived(book, frame, unit)) {
        if (task == TASK_RESPOND) {
            book->plans.search_tick[unit] = frame->tick;
        }
        send_searching(book, frame, unit, suspect,
                       book->plans.legs[unit] == 0 ? searchers_in(book, squad) : member);
    }
}

void police_stock_goals(Police *police, const Frame *frame) {
    Book *book = book_of(police);
    for (uint32_t suspect = 0; suspect < police->suspects.count; suspect++) {
        if (police->suspects.seen[suspect]) {
            tactics_direct(book, frame, suspect);
            continue;
        }
        Squad squad = police_squad(police, suspect);
        for (uint32_t member = 0; member < squad.count; member++) {
            look_for(book, frame, suspect, squad, member);
        }
    }
}
