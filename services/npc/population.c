// Fills the city at the start, and replaces wrecks, the dead, the stuck and the cars that leave.
#include "services/npc/population.h"

#include <stdlib.h>

#define ROUND_TIME 0.5F
// A wreck or a body lies for this long, at least.
#define LINGER_TIME 5.0F
#define CAR_RADIUS 2.5F
#define FIRST_SPACING 6.5F
// At the start, no car is put this near to a player or a police car.
#define START_ROOM 12.0F
// A body starts in this first share of its stride. Some ground is held back for the last ones.
#define FILL_JITTER 0.7
#define SPARE_STRIDES 0.5
enum { FILL_TRIES = 64 };
// A car appears where nothing is within this time of reaching it: or, on a fast road, the time to stop with
// this braking.
#define APPROACH_BRAKING 6.0F
#define APPROACH_TIME 3.0F
#define APPROACH_REACH 80.0F
// A round tries so many spots, and one more for each so many bodies, so that its work is bounded.
enum { LEAST_TRIES = 16, BODIES_PER_TRY = 64 };
// A car leaves this far, and this long, before the end of an exit, so that it has hardly begun to brake.
#define LEAVING_ROOM 8.0F
#define LEAVING_TIME 3.0F
// One that has queued for this long on its way out leaves where it is: the exit may be watched.
#define LEAVING_WAIT 10.0F
// Its successor tries so many entries, and then so many other spots of the district.
enum { ENTRY_TRIES = 4, DISTRICT_TRIES = 4 };
// It enters no faster than lets it stop, with this braking, within the room that it has.
#define ENTRY_BRAKING 1.5F

typedef struct {
    Vec2 position, heading;
    int8_t layer;
    uint32_t piece;
    bool is_entry; // the start of a lane that no traffic comes to
    float speed;
} Spot;

// The cars, or the pedestrians.
typedef struct {
    Population *population;
    Street *street;
    Requests *requests;
    bool people;
    uint32_t wanted;
    Rows bodies;
    uint32_t round, tries, most_tries;
} Census;

static bool has_ground(const Census *census) {
    return census->people ? census->street->pavements->walk_count > 0
                          : network_circulates(census->street->network);
}

// The spot that is `share` of the way along a lane, or a walk.
static Spot spot_on(const Census *census, uint32_t piece, float share) {
    const Network *network = census->street->network;
    const Pavements *pavements = census->street->pavements;
    const PathPoints *points = census->people ? &pavements->points : &network->points;
    const Path *path = census->people ? &pavements->walks[piece].path : &network->pieces[piece].path;
    float along = share * (path->length - 1);
    uint32_t segment = path_segment_at(points, path, 0, along);
    return (Spot){path_position(points, path, segment, along, census->people ? WALKING_SIDE : 0),
                  path_direction(&path_points(points, path)[segment]), path->low_layer, .piece = piece};
}

// The spot that is `share` of the way through all the lanes, or all the walks.
static Spot spot_at(const Census *census, double share) {
    const Network *network = census->street->network;
    const Pavements *pavements = census->street->pavements;
    float rest = 0;
    uint32_t piece = census->people ? totals_find(pavements->totals, pavements->walk_count, share, &rest)
                                    : totals_find(network->lane_totals, network->lane_count, share, &rest);
    return spot_on(census, piece, rest);
}

static float draw_share(const Census *census, uint32_t key) {
    const Frame *frame = census->street->frame;
    return random_share(frame->seed, census->people ? DRAW_PEDESTRIAN_PLACE : DRAW_CAR_PLACE, key,
                        frame->tick);
}

static void request_body(const Census *census, uint32_t slot, uint32_t generation, const Spot *spot) {
    if (!census->people && census->street->frame->tick > 0) {
        row_list_add(&census->population->entered_lanes, spot->piece);
    }
    requests_add(census->requests, (RequestsRow){.type = REQUEST_ADD,
                                                 .id = census->people ? person_id(ROLE_NPC, slot, generation)
                                                                      : car_id(ROLE_NPC, slot, generation),
                                                 .x = spot->position.x,
                                                 .y = spot->position.y,
                                                 .heading_x = spot->heading.x,
                                                 .heading_y = spot->heading.y,
                                                 .amount = spot->speed,
                                                 .kind = census->people ? BODY_PEDESTRIAN : BODY_CAR,
                                                 .flags = census->people ? 0 : BODY_CIVILIAN,
                                                 .layer = spot->layer});
}

// The players and the police have no bodies yet, but have asked for them.
static void expect_strangers(Strangers *strangers, const Requests *requests) {
    for (uint32_t row = 0; row < requests->count; row++) {
        if (requests->type[row] == REQUEST_ADD && requests->other[row] == NO_ID) {
            bodies_add(&strangers->bodies, (BodiesRow){.x = requests->x[row], .y = requests->y[row]});
        }
    }
}

// Goes through the ground once, in even strides. A spot that is taken shortens the strides that are left.
static void fill(const Census *census) {
    float spacing = census->people ? 1 : FIRST_SPACING, room = census->people ? 2 * CAR_RADIUS : START_ROOM;
    Vec2 last = vec(INFINITY, INFINITY);
    uint32_t rows[STRANGER_ROOM];
    double reached = 0;
    for (uint32_t slot = 0, try = 0; slot < census->wanted && try < FILL_TRIES * census->wanted; try++) {
        double stride = (1 - reached) / (census->wanted - slot + SPARE_STRIDES);
        Spot spot = spot_at(census, reached + stride * FILL_JITTER * draw_share(census, try));
        bool free = vec_distance(spot.position, last) >= spacing &&
                    !strangers_near(&census->street->strangers, spot.position, room, rows);
        if (free) {
            request_body(census, slot++, 0, &spot);
            last = spot.position;
        }
        reached += free ? stride : stride / 4;
    }
}

static bool is_watched(const Census *census, Vec2 position, int layer) {
    return player_view_watcher(&census->population->view, position, layer,
                               census->people ? PERSON_RADIUS : CAR_RADIUS) != NO_ID;
}

// Whether a car has been asked for on the spot's lane in this round, and so is not to be seen yet.
static bool is_promised(const Census *census, const Spot *spot) {
    const RowList *lanes = &census->population->entered_lanes;
    for (size_t i = 0; i < lanes->count; i++) {
        if (lanes->rows[i] == spot->piece) {
            return true;
        }
    }
    return false;
}

static bool is_free(const Census *census, const Spot *spot) {
    Street *street = census->street;
    const Bodies *bodies = &street->frame->bodies;
    if (census->people) {
        return true;
    }
    if (street->occupancy.cells[spot->piece].berths >= street->network->pieces[spot->piece].room ||
        is_promised(census, spot)) {
        return false;
    }
    float limit = street->network->pieces[spot->piece].limit;
    float time = float_max(APPROACH_TIME, limit / APPROACH_BRAKING);
    float reach = float_max(APPROACH_REACH, limit * time);
    uint32_t rows[NEIGHBOUR_ROOM];
    for (uint32_t i = driving_look(&street->driving, spot->position, spot->layer, reach, rows); i-- > 0;) {
        Vec2 apart = vec_sub(spot->position, body_position(bodies, rows[i]));
        bool near = fabsf(vec_dot(apart, spot->heading)) < FIRST_SPACING &&
                    fabsf(vec_cross(apart, spot->heading)) < CAR_RADIUS;
        bool may_come = !spot->is_entry || id_owner(bodies->id[rows[i]]) != ROLE_NPC;
        if (near ||
            (may_come && vec_dot(body_velocity(bodies, rows[i]), apart) * time > vec_dot(apart, apart))) {
            return false;
        }
    }
    return true;
}

static bool find_spot(Census *census, Spot *spot) {
    while (has_ground(census) && census->tries < census->most_tries) {
        *spot = spot_at(census, draw_share(census, census->tries++));
        if (!is_watched(census, spot->position, spot->layer) && is_free(census, spot)) {
            return true;
        }
    }
    return false;
}

// A car with a player in it no longer counts as traffic.
static uint32_t count_present(const Census *census) {
    const u8 *flags = census->street->frame->bodies.flags;
    uint32_t count = 0;
    for (uint32_t row = census->bodies.first; row < census->bodies.end; row++) {
        count += !(flags[row] & BODY_OCCUPIED);
    }
    return count;
}

// Its successor takes its slot, so no row moves. Returns false if it is one too many, and has gone.
static bool retire(Census *census, uint32_t row, bool needed) {
    const Bodies *bodies = &census->street->frame->bodies;
    Id id = bodies->id[row];
    Spot spot;
    if (bodies->flags[row] & BODY_OCCUPIED ||
        is_watched(census, body_position(bodies, row), bodies->layer[row])) {
        return true;
    }
    if (needed && !find_spot(census, &spot)) {
        return true;
    }
    requests_add(census->requests, (RequestsRow){.type = REQUEST_REMOVE, .id = id});
    if (needed) {
        request_body(census, id_slot(id), id_generation(id) + 1, &spot);
    }
    return needed;
}

static void add_missing(Census *census, uint32_t missing) {
    const Id *ids = census->street->frame->bodies.id;
    uint32_t row = census->bodies.first;
    Spot spot;
    for (uint32_t slot = 0; missing > 0 && slot < ID_SLOTS; slot++) {
        while (row < census->bodies.end && id_slot(ids[row]) < slot) {
            row++;
        }
        if (row < census->bodies.end && id_slot(ids[row]) == slot) {
            continue;
        }
        if (!find_spot(census, &spot)) {
            return;
        }
        request_body(census, slot, census->round, &spot);
        missing--;
    }
}

static bool is_spent(const Census *census, const Traffic *traffic, const Crowd *crowd, uint32_t index) {
    float stuck = census->street->traffic.stuck_time;
    if (census->people) {
        bool dead = census->street->frame->bodies.health[census->bodies.first + index] == 0;
        return (float)crowd->pedestrians.stood[index] * crowd->rota.interval > (dead ? LINGER_TIME : stuck);
    }
    const Motorists *motorists = &traffic->motorists;
    float stood = (float)motorists->stood[index] * traffic->rota.interval;
    return stood > (motorists->trouble[index] == TROUBLE_ABANDONED ? LINGER_TIME : stuck) ||
           (float)motorists->troubled[index] * traffic->rota.interval > stuck / 2;
}

static bool is_leaving(const Network *network, const Traffic *traffic, uint32_t index) {
    const Motorists *motorists = &traffic->motorists;
    if (!motorists->placed[index]) {
        return false;
    }
    const Piece *piece = &network->pieces[motorists->piece[index]];
    float left = piece->path.length - motorists->along[index];
    return (piece->flags & PIECE_EXIT && left < LEAVING_ROOM + LEAVING_TIME * motorists->speed[index]) ||
           (piece->flags & (PIECE_EXIT | PIECE_OUTBOUND) &&
            (float)motorists->stood[index] * traffic->rota.interval > LEAVING_WAIT);
}

static float entry_speed(const Census *census, const Spot *spot) {
    const Street *street = census->street;
    const Occupancy *occupancy = &street->occupancy;
    const Piece *lane = &street->network->pieces[spot->piece];
    float room = lane->path.length, slowest = lane->limit * (1 - street->traffic.speed_spread);
    for (uint32_t link = occupancy->cells[spot->piece].first; link;
         link = occupancy->occupants[link - 1].next) {
        room = float_min(room, occupancy->occupants[link - 1].along);
    }
    uint32_t rows[STRANGER_ROOM];
    if (strangers_near(&street->strangers, spot->position, room, rows)) {
        return 0;
    }
    return float_min(float_min(slowest, lane->entry_speed),
                     sqrtf(2 * ENTRY_BRAKING * float_max(room - 2 * QUEUE_PITCH, 0)));
}

static Spot draw_in_district(const Census *census, Id id, uint32_t lane, bool entry, uint32_t draw) {
    float share = random_share(census->street->frame->seed, DRAW_ENTRY, id, draw), rest = 0;
    uint32_t piece = network_draw_in_district(census->street->network, lane, entry, share, &rest);
    Spot spot = spot_on(census, piece, entry ? 0 : rest);
    spot.is_entry = entry && census->street->network->pieces[piece].flags & PIECE_ENTRY;
    return spot;
}

// The entries are drawn by the car alone, so that two runs in which it leaves at different times bring it
// back alike. Other spots are for when an entry is watched, or the car has had to stop.
static bool find_entry(const Census *census, uint32_t row, uint32_t lane, Spot *spot) {
    const Frame *frame = census->street->frame;
    bool anywhere = body_speed(&frame->bodies, row) < STANDING_SPEED;
    for (uint32_t try = 0; try < ENTRY_TRIES; try++) {
        *spot = draw_in_district(census, frame->bodies.id[row], lane, true, try);
        if (is_watched(census, spot->position, spot->layer)) {
            anywhere = true;
        } else if (is_free(census, spot)) {
            spot->speed = entry_speed(census, spot);
            return true;
        }
    }
    for (uint32_t try = 0; anywhere && try < DISTRICT_TRIES; try++) {
        *spot = draw_in_district(census, frame->bodies.id[row], lane, false, frame->tick + try);
        if (!is_watched(census, spot->position, spot->layer) && is_free(census, spot)) {
            return true;
        }
    }
    return false;
}

// A car that leaves is replaced in its own district, so that each keeps its share of the traffic.
static void let_leave(Census *census, uint32_t row, uint32_t lane) {
    const Bodies *bodies = &census->street->frame->bodies;
    Id id = bodies->id[row];
    Spot spot;
    if (census->street->network->pieces[lane].flags & PIECE_UNUSED) {
        retire(census, row, true);
    } else if (!(bodies->flags[row] & BODY_OCCUPIED) &&
               !is_watched(census, body_position(bodies, row), bodies->layer[row]) &&
               find_entry(census, row, lane, &spot)) {
        requests_add(census->requests, (RequestsRow){.type = REQUEST_REMOVE, .id = id});
        request_body(census, id_slot(id), id_generation(id) + 1, &spot);
    }
}

// Leaves alone the cars that the rest of the round may retire.
static void let_cars_leave(Census *census, const Traffic *traffic, const Crowd *crowd, uint32_t count) {
    const Network *network = census->street->network;
    for (uint32_t index = 0; index < count && network->has_exits; index++) {
        if (is_leaving(network, traffic, index) && !is_spent(census, traffic, crowd, index)) {
            let_leave(census, census->bodies.first + index,
                      network_lane_of(network, traffic->motorists.piece[index]));
        }
    }
}

static void take_round(Census *census, const Traffic *traffic, const Crowd *crowd) {
    uint32_t present = count_present(census), count = census->bodies.end - census->bodies.first;
    bool surplus = present > census->wanted;
    census->population->entered_lanes.count = 0;
    census->most_tries = LEAST_TRIES + census->wanted / BODIES_PER_TRY;
    for (uint32_t index = count; index-- > 0 && census->requests->count < 2 * census->most_tries;) {
        if (is_spent(census, traffic, crowd, index)) {
            present -= !retire(census, census->bodies.first + index, present <= census->wanted);
        }
    }
    // There are too many when players have left cars behind, or when the setup of a fork asks for fewer.
    for (uint32_t index = count; index-- > census->wanted && present > census->wanted &&
                                 census->requests->count < 2 * census->most_tries;) {
        if (!is_spent(census, traffic, crowd, index)) {
            present -= !retire(census, census->bodies.first + index, false);
        }
    }
    add_missing(census, present < census->wanted ? census->wanted - present : 0);
    if (!census->people) {
        let_cars_leave(census, traffic, crowd, surplus ? census->wanted : count);
    }
}

void population_keep_up(Population *population, Street *street, const Traffic *traffic, const Crowd *crowd,
                        Requests *requests) {
    const Frame *frame = street->frame;
    uint32_t period = 2 + frame_ticks(frame, ROUND_TIME), phase = frame->tick % period;
    if (frame->tick > 0 && phase != 1 && phase != (1 + period / 2) % period) {
        return;
    }
    Census cars = {population,
                   street,
                   requests,
                   false,
                   frame->setup->world.cars[0],
                   bodies_cars_of(&frame->bodies, ROLE_NPC),
                   .round = 1 + frame->tick / period};
    Census people = cars;
    people.people = true;
    people.wanted = frame->setup->world.pedestrians[0];
    people.bodies = bodies_people_of(&frame->bodies, ROLE_NPC);
    if (frame->tick > 0) {
        player_view_open(&population->view, frame, population->sight.player_sight);
        take_round(phase == 1 ? &cars : &people, traffic, crowd);
        return;
    }
    expect_strangers(&street->strangers, &frame->player_requests);
    expect_strangers(&street->strangers, &frame->police_requests);
    strangers_index(&street->strangers);
    if (has_ground(&cars)) {
        fill(&cars);
    }
    if (has_ground(&people)) {
        fill(&people);
    }
}

void population_free(Population *population) {
    player_view_free(&population->view);
    free(population->entered_lanes.rows);
}
