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
} BodyPlace;

// The cars, or the pedestrians.
typedef struct {
    Population *population;
    Street *street;
    Requests *requests;
    bool people;
    uint32_t wanted;
    Rows bodies;
    uint32_t round, tries, most_tries;
} BodyGroup;

static bool has_ground(const BodyGroup *group) {
    return group->people ? group->street->pavements->walk_count > 0
                         : network_circulates(group->street->network);
}

// The spot that is `share` of the way along a lane, or a walk.
static BodyPlace spot_on(const BodyGroup *group, uint32_t piece, float share) {
    const Network *network = group->street->network;
    const Pavements *pavements = group->street->pavements;
    const PathPoints *points = group->people ? &pavements->points : &network->points;
    const Path *path = group->people ? &pavements->walks[piece].path : &network->pieces[piece].path;
    float along = share * (path->length - 1);
    uint32_t segment = path_segment_at(points, path, 0, along);
    return (BodyPlace){path_position(points, path, segment, along, group->people ? WALKING_SIDE : 0),
                       path_direction(&path_points(points, path)[segment]), path->low_layer, .piece = piece};
}

// The spot that is `share` of the way through all the lanes, or all the walks.
static BodyPlace spot_at(const BodyGroup *group, double share) {
    const Network *network = group->street->network;
    const Pavements *pavements = group->street->pavements;
    float rest = 0;
    uint32_t piece = group->people ? totals_find(pavements->totals, pavements->walk_count, share, &rest)
                                   : totals_find(network->lane_totals, network->lane_count, share, &rest);
    return spot_on(group, piece, rest);
}

static float draw_share(const BodyGroup *group, uint32_t key) {
    const Frame *frame = group->street->frame;
    return random_share(frame->seed, group->people ? DRAW_PEDESTRIAN_PLACE : DRAW_CAR_PLACE, key,
                        frame->tick);
}

static void request_body(const BodyGroup *group, uint32_t slot, uint32_t generation, const BodyPlace *spot) {
    if (!group->people && group->street->frame->tick > 0) {
        row_list_add(&group->population->entered_lanes, spot->piece);
    }
    requests_add(group->requests, (RequestsRow){.type = REQUEST_ADD,
                                                .id = group->people ? person_id(ROLE_NPC, slot, generation)
                                                                    : car_id(ROLE_NPC, slot, generation),
                                                .x = spot->position.x,
                                                .y = spot->position.y,
                                                .heading_x = spot->heading.x,
                                                .heading_y = spot->heading.y,
                                                .amount = spot->speed,
                                                .kind = group->people ? BODY_PEDESTRIAN : BODY_CAR,
                                                .flags = group->people ? 0 : BODY_CIVILIAN,
                                                .layer = spot->layer});
}

// The players and the police have no bodies yet, but have asked for them.
static void add_requested_bodies(BodyList *obstacles, const Requests *requests) {
    for (uint32_t row = 0; row < requests->count; row++) {
        if (requests->type[row] == REQUEST_ADD && requests->other[row] == NO_ID) {
            bodies_add(&obstacles->bodies, (BodiesRow){.x = requests->x[row], .y = requests->y[row]});
        }
    }
}

// Goes through the ground once, in even strides. A spot that is taken shortens the strides that are left.
static void fill(const BodyGroup *group) {
    float spacing = group->people ? 1 : FIRST_SPACING, room = group->people ? 2 * CAR_RADIUS : START_ROOM;
    Vec2 last = vec(INFINITY, INFINITY);
    uint32_t rows[NEAR_BODY_ROOM];
    double reached = 0;
    for (uint32_t slot = 0, try = 0; slot < group->wanted && try < FILL_TRIES * group->wanted; try++) {
        double stride = (1 - reached) / (group->wanted - slot + SPARE_STRIDES);
        BodyPlace spot = spot_at(group, reached + stride * FILL_JITTER * draw_share(group, try));
        bool free = vec_distance(spot.position, last) >= spacing &&
                    !body_list_near(&group->street->obstacles, spot.position, room, rows);
        if (free) {
            request_body(group, slot++, 0, &spot);
            last = spot.position;
        }
        reached += free ? stride : stride / 4;
    }
}

static bool is_watched(const BodyGroup *group, Vec2 position, int layer) {
    return player_view_watcher(&group->population->view, position, layer,
                               group->people ? PERSON_RADIUS : CAR_RADIUS) != NO_ID;
}

// Whether a car has been asked for on the spot's lane in this round, and so is not to be seen yet.
static bool is_promised(const BodyGroup *group, const BodyPlace *spot) {
    const RowList *lanes = &group->population->entered_lanes;
    for (size_t i = 0; i < lanes->count; i++) {
        if (lanes->rows[i] == spot->piece) {
            return true;
        }
    }
    return false;
}

static bool is_free(const BodyGroup *group, const BodyPlace *spot) {
    Street *street = group->street;
    const Bodies *bodies = &street->frame->bodies;
    if (group->people) {
        return true;
    }
    if (street->occupancy.cells[spot->piece].reservations >= street->network->pieces[spot->piece].room ||
        is_promised(group, spot)) {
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

static bool find_spot(BodyGroup *group, BodyPlace *spot) {
    while (has_ground(group) && group->tries < group->most_tries) {
        *spot = spot_at(group, draw_share(group, group->tries++));
        if (!is_watched(group, spot->position, spot->layer) && is_free(group, spot)) {
            return true;
        }
    }
    return false;
}

// A car with a player in it no longer counts as traffic.
static uint32_t count_present(const BodyGroup *group) {
    const u8 *flags = group->street->frame->bodies.flags;
    uint32_t count = 0;
    for (uint32_t row = group->bodies.first; row < group->bodies.end; row++) {
        count += !(flags[row] & BODY_OCCUPIED);
    }
    return count;
}

// Its successor takes its slot, so no row moves. Returns false if it is one too many, and has gone.
static bool retire(BodyGroup *group, uint32_t row, bool needed) {
    const Bodies *bodies = &group->street->frame->bodies;
    Id id = bodies->id[row];
    BodyPlace spot;
    if (bodies->flags[row] & BODY_OCCUPIED ||
        is_watched(group, body_position(bodies, row), bodies->layer[row])) {
        return true;
    }
    if (needed && !find_spot(group, &spot)) {
        return true;
    }
    requests_add(group->requests, (RequestsRow){.type = REQUEST_REMOVE, .id = id});
    if (needed) {
        request_body(group, id_slot(id), id_generation(id) + 1, &spot);
    }
    return needed;
}

static void add_missing(BodyGroup *group, uint32_t missing) {
    const Id *ids = group->street->frame->bodies.id;
    uint32_t row = group->bodies.first;
    BodyPlace spot;
    for (uint32_t slot = 0; missing > 0 && slot < ID_SLOTS; slot++) {
        while (row < group->bodies.end && id_slot(ids[row]) < slot) {
            row++;
        }
        if (row < group->bodies.end && id_slot(ids[row]) == slot) {
            continue;
        }
        if (!find_spot(group, &spot)) {
            return;
        }
        request_body(group, slot, group->round, &spot);
        missing--;
    }
}

static bool is_spent(const BodyGroup *group, const Traffic *traffic, const Crowd *crowd, uint32_t index) {
    float stuck = group->street->traffic.stuck_time;
    if (group->people) {
        bool dead = group->street->frame->bodies.health[group->bodies.first + index] == 0;
        return (float)crowd->pedestrians.stood[index] * crowd->schedule.interval >
               (dead ? LINGER_TIME : stuck);
    }
    const Motorists *motorists = &traffic->motorists;
    float stood = (float)motorists->stood[index] * traffic->schedule.interval;
    return stood > (motorists->trouble[index] == TROUBLE_ABANDONED ? LINGER_TIME : stuck) ||
           (float)motorists->troubled[index] * traffic->schedule.interval > stuck / 2;
}

static bool is_leaving(const Network *network, const Traffic *traffic, uint32_t index) {
    const Motorists *motorists = &traffic->motorists;
    if (!motorists->placed[index]) {
        return false;
    }
    const NetworkPiece *piece = &network->pieces[motorists->piece[index]];
    float left = piece->path.length - motorists->along[index];
    return (piece->flags & PIECE_EXIT && left < LEAVING_ROOM + LEAVING_TIME * motorists->speed[index]) ||
           (piece->flags & (PIECE_EXIT | PIECE_OUTBOUND) &&
            (float)motorists->stood[index] * traffic->schedule.interval > LEAVING_WAIT);
}

static float entry_speed(const BodyGroup *group, const BodyPlace *spot) {
    const Street *street = group->street;
    const Occupancy *occupancy = &street->occupancy;
    const NetworkPiece *lane = &street->network->pieces[spot->piece];
    float room = lane->path.length, slowest = lane->limit * (1 - street->traffic.speed_spread);
    for (uint32_t link = occupancy->cells[spot->piece].first; link;
         link = occupancy->occupants[link - 1].next) {
        room = float_min(room, occupancy->occupants[link - 1].along);
    }
    uint32_t rows[NEAR_BODY_ROOM];
    if (body_list_near(&street->obstacles, spot->position, room, rows)) {
        return 0;
    }
    return float_min(float_min(slowest, lane->entry_speed),
                     sqrtf(2 * ENTRY_BRAKING * float_max(room - 2 * QUEUE_PITCH, 0)));
}

static BodyPlace draw_in_district(const BodyGroup *group, Id id, uint32_t lane, bool entry, uint32_t draw) {
    float share = random_share(group->street->frame->seed, DRAW_ENTRY, id, draw), rest = 0;
    uint32_t piece = network_draw_in_district(group->street->network, lane, entry, share, &rest);
    BodyPlace spot = spot_on(group, piece, entry ? 0 : rest);
    spot.is_entry = entry && group->street->network->pieces[piece].flags & PIECE_ENTRY;
    return spot;
}

// The entries are drawn by the car alone, so that two runs in which it leaves at different times bring it
// back alike. Other spots are for when an entry is watched, or the car has had to stop.
static bool find_entry(const BodyGroup *group, uint32_t row, uint32_t lane, BodyPlace *spot) {
    const Frame *frame = group->street->frame;
    bool anywhere = body_speed(&frame->bodies, row) < STANDING_SPEED;
    for (uint32_t try = 0; try < ENTRY_TRIES; try++) {
        *spot = draw_in_district(group, frame->bodies.id[row], lane, true, try);
        if (is_watched(group, spot->position, spot->layer)) {
            anywhere = true;
        } else if (is_free(group, spot)) {
            spot->speed = entry_speed(group, spot);
            return true;
        }
    }
    for (uint32_t try = 0; anywhere && try < DISTRICT_TRIES; try++) {
        *spot = draw_in_district(group, frame->bodies.id[row], lane, false, frame->tick + try);
        if (!is_watched(group, spot->position, spot->layer) && is_free(group, spot)) {
            return true;
        }
    }
    return false;
}

// A car that leaves is replaced in its own district, so that each keeps its share of the traffic.
static void let_leave(BodyGroup *group, uint32_t row, uint32_t lane) {
    const Bodies *bodies = &group->street->frame->bodies;
    Id id = bodies->id[row];
    BodyPlace spot;
    if (group->street->network->pieces[lane].flags & PIECE_UNUSED) {
        retire(group, row, true);
    } else if (!(bodies->flags[row] & BODY_OCCUPIED) &&
               !is_watched(group, body_position(bodies, row), bodies->layer[row]) &&
               find_entry(group, row, lane, &spot)) {
        requests_add(group->requests, (RequestsRow){.type = REQUEST_REMOVE, .id = id});
        request_body(group, id_slot(id), id_generation(id) + 1, &spot);
    }
}

// Leaves alone the cars that the rest of the round may retire.
static void let_cars_leave(BodyGroup *group, const Traffic *traffic, const Crowd *crowd, uint32_t count) {
    const Network *network = group->street->network;
    for (uint32_t index = 0; index < count && network->has_exits; index++) {
        if (is_leaving(network, traffic, index) && !is_spent(group, traffic, crowd, index)) {
            let_leave(group, group->bodies.first + index,
                      network_lane_of(network, traffic->motorists.piece[index]));
        }
    }
}

static void take_round(BodyGroup *group, const Traffic *traffic, const Crowd *crowd) {
    uint32_t present = count_present(group), count = group->bodies.end - group->bodies.first;
    bool surplus = present > group->wanted;
    group->population->entered_lanes.count = 0;
    group->most_tries = LEAST_TRIES + group->wanted / BODIES_PER_TRY;
    for (uint32_t index = count; index-- > 0 && group->requests->count < 2 * group->most_tries;) {
        if (is_spent(group, traffic, crowd, index)) {
            present -= !retire(group, group->bodies.first + index, present <= group->wanted);
        }
    }
    // There are too many when players have left cars behind, or when the setup of a fork asks for fewer.
    for (uint32_t index = count; index-- > group->wanted && present > group->wanted &&
                                 group->requests->count < 2 * group->most_tries;) {
        if (!is_spent(group, traffic, crowd, index)) {
            present -= !retire(group, group->bodies.first + index, false);
        }
    }
    add_missing(group, present < group->wanted ? group->wanted - present : 0);
    if (!group->people) {
        let_cars_leave(group, traffic, crowd, surplus ? group->wanted : count);
    }
}

void population_keep_up(Population *population, Street *street, const Traffic *traffic, const Crowd *crowd,
                        Requests *requests) {
    const Frame *frame = street->frame;
    uint32_t period = 2 + frame_ticks(frame, ROUND_TIME), phase = frame->tick % period;
    if (frame->tick > 0 && phase != 1 && phase != (1 + period / 2) % period) {
        return;
    }
    BodyGroup cars = {population,
                      street,
                      requests,
                      false,
                      frame->setup->world.cars[0],
                      bodies_cars_of(&frame->bodies, ROLE_NPC),
                      .round = 1 + frame->tick / period};
    BodyGroup people = cars;
    people.people = true;
    people.wanted = frame->setup->world.pedestrians[0];
    people.bodies = bodies_people_of(&frame->bodies, ROLE_NPC);
    if (frame->tick > 0) {
        player_view_open(&population->view, frame, population->sight.player_sight);
        take_round(phase == 1 ? &cars : &people, traffic, crowd);
        return;
    }
    add_requested_bodies(&street->obstacles, &frame->player_requests);
    add_requested_bodies(&street->obstacles, &frame->police_requests);
    body_list_index(&street->obstacles);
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
