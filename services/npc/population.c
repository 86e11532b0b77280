// Fills the city at the start, and replaces wrecks, the dead and the stuck.
#include "services/npc/population.h"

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
// A car appears at rest, where nothing is within this time of reaching it.
#define APPROACH_TIME 3.0F
#define APPROACH_REACH 80.0F
// A round tries so many spots, and one more for each so many bodies, so that its work is bounded.
enum { LEAST_TRIES = 16, BODIES_PER_TRY = 64 };

typedef struct {
    Vec2 position, heading;
    int8_t layer;
    uint32_t piece;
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

// The spot that is `share` of the way through all the lanes, or all the walks.
static Spot spot_at(const Census *census, double share) {
    const Network *network = census->street->network;
    const Pavements *pavements = census->street->pavements;
    float rest = 0;
    uint32_t piece = census->people ? totals_find(pavements->totals, pavements->walk_count, share, &rest)
                                    : totals_find(network->lane_totals, network->lane_count, share, &rest);
    const PathPoints *points = census->people ? &pavements->points : &network->points;
    const Path *path = census->people ? &pavements->walks[piece].path : &network->pieces[piece].path;
    float along = rest * (path->length - 1);
    uint32_t segment = path_segment_at(points, path, 0, along);
    return (Spot){path_position(points, path, segment, along, census->people ? WALKING_SIDE : 0),
                  path_direction(&path_points(points, path)[segment]), path->low_layer, piece};
}

static float draw_share(const Census *census, uint32_t key) {
    const Frame *frame = census->street->frame;
    return random_share(frame->seed, census->people ? DRAW_PEDESTRIAN_PLACE : DRAW_CAR_PLACE, key,
                        frame->tick);
}

static void request_body(const Census *census, uint32_t slot, uint32_t generation, const Spot *spot) {
    requests_add(census->requests, (RequestsRow){.type = REQUEST_ADD,
                                                 .id = census->people ? person_id(ROLE_NPC, slot, generation)
                                                                      : car_id(ROLE_NPC, slot, generation),
                                                 .x = spot->position.x,
                                                 .y = spot->position.y,
                                                 .heading_x = spot->heading.x,
                                                 .heading_y = spot->heading.y,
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

static bool is_free(const Census *census, const Spot *spot) {
    Street *street = census->street;
    const Bodies *bodies = &street->frame->bodies;
    if (census->people) {
        return true;
    }
    if (street->occupancy.cells[spot->piece].berths >= street->network->pieces[spot->piece].room) {
        return false;
    }
    uint32_t rows[NEIGHBOUR_ROOM];
    for (uint32_t i = driving_look(&street->driving, spot->position, spot->layer, APPROACH_REACH, rows);
         i-- > 0;) {
        Vec2 apart = vec_sub(spot->position, body_position(bodies, rows[i]));
        bool near = fabsf(vec_dot(apart, spot->heading)) < FIRST_SPACING &&
                    fabsf(vec_cross(apart, spot->heading)) < CAR_RADIUS;
        if (near || vec_dot(body_velocity(bodies, rows[i]), apart) * APPROACH_TIME > vec_dot(apart, apart)) {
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

static void take_round(Census *census, const Traffic *traffic, const Crowd *crowd) {
    uint32_t present = count_present(census), count = census->bodies.end - census->bodies.first;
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
}
