// Chooses each unit's task and goal, from what the police know and nothing else: S4, U5 and U9.
#include "common/driving/footpath.h"
#include "common/driving/ways.h"
#include "services/police/tactics.h"

// A unit this near its goal, with nothing between them, has reached it.
#define ARRIVED 12.0F
#define ARRIVED_ON_FOOT 3.0F
// Where a runner went round a corner, only the very spot shows the way that they took.
#define AT_THE_CORNER 0.5F
// So has one that has stood for a while this near: the goal may be where no one can go. A car stands
// for long enough to let its crew get out.
#define NEAR_ENOUGH 60.0F
#define HALTED 1.0F
#define HALTED_SECONDS 5.0F
// Hiding places are sought this far from the last known position, and further with each leg.
#define HIDING_REACH 20.0F
#define HIDING_GROWTH 8.0F
#define HIDING_SECONDS 2.0F // for which the player is taken to have kept going
#define STRAIGHT_RUN 40.0F  // and at most so far, in a straight line
#define PASSAGE_WIDTH 5.0F
#define FEW_STEPS 4.0F
#define OFF_THE_WALL 1.0F
#define PASSAGE_REACH 20.0F // within which the next corner of a passage is sought
#define ROUND_THE_CORNER (1.5F * PERSON_RADIUS)
#define ROAD_REACH 30.0F
#define MOVING 2.0F
#define ON_FOOT_SHARE 0.5F // of search_reach
enum {
    MOST_TURNS = 12,
    ONWARD_CHOICES = 9,
    OTHER_STREETS = 3,
    MOST_WALLS = 64,
    HIDING_DRAWS = 12,
    HIDING_PATHS = 2,
    BRANCH_WEIGHTS = 3,
    DRAW_SEARCH = DRAWS_GOALS
};

static void send_to_known_position(Book *book, const Frame *frame, uint32_t unit, uint32_t suspect) {
    if (book->plans.news_tick[unit] != book->files.clock_tick[suspect]) {
        plans_set(&book->plans, unit,
                  (PlansRow){.id = book->units.id[unit], .news_tick = book->files.clock_tick[suspect]});
    }
    book->plans.halted_ticks[unit] = 0;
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

// U9: a corner near `centre` that is out of sight of `known`, and to which one can walk from there.
static bool find_hiding_place(const City *city, Vec2 known, Vec2 centre, float reach, uint64_t bits,
                              Vec2 *place) {
    Wall walls[MOST_WALLS];
    uint32_t count = city_walls_near(city, centre, reach, walls, MOST_WALLS), paths = 0;
    for (int draw = 0; count > 0 && draw < HIDING_DRAWS && paths < HIDING_PATHS; draw++) {
        bits = random_mix(bits + 1);
        Wall wall = walls[bits % count];
        Vec2 along = vec_scale(vec_unit(vec_sub(wall.to, wall.from)), OFF_THE_WALL);
        Vec2 corner = bits >> 63 ? vec_add(wall.to, along) : vec_sub(wall.from, along);
        Vec2 nearest = vec_mix(wall.from, wall.to, segment_nearest_share(wall.from, wall.to, centre));
        *place = vec_sub(vec_distance(corner, centre) < 2 * reach ? corner : nearest, vec_left(along));
        if (!city_line_is_clear(city, known, *place) && city_building_at(city, *place) == NO_ROW) {
            paths++;
            if (footpath_find(city, NULL, 0, *place, known).arrives) {
                return true;
            }
        }
    }
    return false;
}

// A car sees such a place as it searches the streets.
static bool is_by_a_street(const City *city, Vec2 place) {
    RoadSpot spot;
    return road_nearest(city, place, 0, ROAD_REACH, &spot) &&
           spot.distance < city->roads.half_width[spot.road] + 2 * PAVEMENT_WIDTH;
}

// Unless there is a wall on either hand, just ahead.
static bool could_have_turned(const City *city, Vec2 known, Vec2 heading) {
    Vec2 ahead = vec_along(known, heading, PASSAGE_WIDTH);
    return city_line_is_clear(city, ahead, vec_along(ahead, vec_left(heading), PASSAGE_WIDTH)) ||
           city_line_is_clear(city, ahead, vec_along(ahead, vec_left(heading), -PASSAGE_WIDTH));
}

// U9: where a player who ran into a passage would be if they kept straight on, and so the next corner to look
// round.
static bool find_end_of_run(const City *city, Vec2 known, Vec2 heading, Vec2 *place) {
    WallHit hit;
    float run = STRAIGHT_RUN;
    if (city_first_wall(city, known, vec_along(known, heading, run), &hit)) {
        run = run * hit.share - OFF_THE_WALL;
    }
    *place = vec_along(known, heading, run);
    return run > ARRIVED && !is_by_a_street(city, *place) && !could_have_turned(city, known, heading);
}

// U9: where a runner got to in their next few steps, if the unit cannot see that from where it is.
static bool find_round_the_corner(const City *city, Vec2 known, Vec2 heading, Vec2 unit, Vec2 *place) {
    WallHit hit;
    float run = FEW_STEPS;
    if (city_first_wall(city, known, vec_along(known, heading, run + OFF_THE_WALL), &hit)) {
        run = (run + OFF_THE_WALL) * hit.share - OFF_THE_WALL;
    }
    *place = vec_along(known, heading, run);
    return run > 0 && !city_line_is_clear(city, unit, *place);
}

// U9: a corner off the streets to which one can walk straight from `from`, and which is further from `known`.
// From one to the next, a search follows a crooked passage to its end. `bits` choose among the branches.
static bool find_corner_onward(const City *city, Vec2 known, Vec2 from, uint64_t bits, Vec2 *place) {
    Wall walls[MOST_WALLS];
    uint32_t count = city_walls_near(city, from, PASSAGE_REACH, walls, MOST_WALLS);
    float most = 0;
    for (uint32_t end = 0; end < 2 * count; end++) {
        Wall wall = walls[end / 2];
        Vec2 along = vec_scale(vec_unit(vec_sub(wall.to, wall.from)), ROUND_THE_CORNER);
        Vec2 corner = vec_sub(end % 2 ? vec_add(wall.to, along) : vec_sub(wall.from, along), vec_left(along));
        float gain = vec_distance(corner, known) - vec_distance(from, known);
        float merit = gain * (float)(1 + random_mix(bits + end) % BRANCH_WEIGHTS);
        if (merit > most && vec_distance(corner, from) > 2 * AT_THE_CORNER &&
            vec_distance(corner, known) < NEAR_ENOUGH && ground_is_clear(city, from, corner, PERSON_RADIUS) &&
            city_clearance(city, corner, PERSON_RADIUS) >= PERSON_RADIUS && !is_by_a_street(city, corner)) {
            most = merit;
            *place = corner;
        }
    }
    return most > 0;
}

static bool follows_a_runner(const Book *book, const Frame *frame, uint32_t unit, uint32_t suspect) {
    return is_on_foot(book, frame, unit) && book->files.known_on_foot[suspect] &&
           vec_length(suspect_known_velocity(book, suspect)) > MOVING;
}

// Its goal, if it is all but there: half a step short of a corner, the way on is still hidden.
static Vec2 place_reached(const Book *book, const Frame *frame, uint32_t unit) {
    Vec2 position = body_position(&frame->bodies, police_leader(&book->police, unit));
    return vec_distance(position, unit_goal(book, unit)) < AT_THE_CORNER ? unit_goal(book, unit) : position;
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
    bool tries_corners = walks || (book->files.known_on_foot[suspect] && (leg + rank) % 2 == 0);
    float hiding_reach = float_min(HIDING_REACH + HIDING_GROWTH * (float)leg, reach / 2);
    reach = walks ? hiding_reach : reach;
    Vec2 hiding_place;
    WayPlace place;
    RoadSpot onward = {0};
    bool follows_a_passage =
        order.layer == 0 &&
        ((is_hot && rank == 0 && tries_corners &&
          (find_end_of_run(frame->city, known, heading, &hiding_place) ||
           find_round_the_corner(frame->city, known, heading, place_reached(book, frame, unit),
                                 &hiding_place))) ||
         (rank % 2 == 0 && follows_a_runner(book, frame, unit, suspect) &&
          find_corner_onward(frame->city, known, place_reached(book, frame, unit), bits, &hiding_place)));
    if (follows_a_passage ||
        (tries_corners && order.layer == 0 &&
         find_hiding_place(frame->city, known, vec_along(known, velocity, is_hot ? HIDING_SECONDS : 0),
                           hiding_reach, bits + rank, &hiding_place) &&
         (walks || !is_by_a_street(frame->city, hiding_place)))) {
        order.goal = hiding_place;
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

static bool has_arrived(Book *book, const Frame *frame, uint32_t unit, uint32_t suspect) {
    uint32_t leader = police_leader(&book->police, unit);
    if (leader == NO_ROW) {
        return false;
    }
    uint32_t *halted_ticks = &book->plans.halted_ticks[unit];
    *halted_ticks = body_speed(&frame->bodies, leader) < HALTED ? *halted_ticks + 1 : 0;
    float distance = vec_distance(body_position(&frame->bodies, leader), unit_goal(book, unit));
    bool looks_round = follows_a_runner(book, frame, unit, suspect) && *halted_ticks == 0;
    // From further off, a car does not see into the nooks of a place where a runner may be.
    bool goes_right_up =
        is_on_foot(book, frame, unit) ||
        (distance < ARRIVED && book->units.task[unit] == TASK_SEARCH && book->files.known_on_foot[suspect] &&
         !is_by_a_street(frame->city, unit_goal(book, unit)));
    float reach = looks_round ? AT_THE_CORNER : goes_right_up ? ARRIVED_ON_FOOT : ARRIVED;
    bool is_there = distance < reach && city_can_see(frame->city, body_position(&frame->bodies, leader),
                                                     frame->bodies.layer[leader], unit_goal(book, unit),
                                                     book->duties.goal_layer[unit]);
    bool has_stood = *halted_ticks > frame_ticks(frame, HALTED_SECONDS);
    return is_there || (has_stood && distance < NEAR_ENOUGH);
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
    } else if (has_arrived(book, frame, unit, suspect)) {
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
