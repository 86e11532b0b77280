// A visit lasts until the car has left the garage, whoever gets in or out meanwhile.
#include "services/sim/garages.h"

#include "services/sim/scratch.h"

#define GARAGE_CELL 64.0F

static bool garage_patch(const void *source, uint32_t garage, Patch *patch) {
    const Garages *garages = source;
    *patch = patch_around(vec(garages->x[garage], garages->y[garage]), garages->radius[garage]);
    return true;
}

void garages_index(Cells *cells, const City *city) {
    cells_build(cells, &city->garages, city->garages.count, garage_patch, GARAGE_CELL);
}

static bool is_in(const SimWorld *world, uint32_t car, uint32_t garage) {
    const Garages *garages = &world->frame->city->garages;
    return world->bodies.layer[car] == 0 &&
           vec_distance(body_position(&world->bodies, car), vec(garages->x[garage], garages->y[garage])) <=
               garages->radius[garage];
}

static void end_visits(SimWorld *world) {
    Stays *stays = &world->stays;
    for (uint32_t stay = stays->count; stay-- > 0;) {
        uint32_t car = body_row(&world->bodies, stays->id[stay]);
        if (car != NO_ROW && is_in(world, car, stays->garage[stay])) {
            continue;
        }
        if (car != NO_ROW) {
            world->bodies.flags[car] &= ~BODY_IN_GARAGE;
        }
        table_remove(&stays->table, stay);
    }
}

typedef struct {
    SimWorld *world;
    uint32_t car;
    int32_t player;
} Arrival;

static inline bool try_garage(uint32_t garage, void *context) {
    const Arrival *arrival = context;
    SimWorld *world = arrival->world;
    if (!is_in(world, arrival->car, garage)) {
        return true;
    }
    Id id = world->bodies.id[arrival->car];
    world->bodies.flags[arrival->car] |= BODY_IN_GARAGE;
    stays_insert(&world->stays, table_lower_bound(&world->stays.table, id),
                 (StaysRow){.id = id, .garage = garage});
    world_report(
        world, arrival->car,
        (EventsRow){
            .type = EVENT_GARAGE_ENTERED, .player = arrival->player, .target = id, .a = (float)garage});
    return false;
}

static void begin_visits(SimWorld *world) {
    Rows players = world->shop->people[ROLE_PLAYERS];
    for (uint32_t row = players.first; row < players.end; row++) {
        Arrival arrival = {world, world_link_row(world, row), id_player(world->bodies.id[row])};
        if (arrival.car != NO_ROW && table_find(&world->stays.table, world->bodies.link[row]) == NO_ROW) {
            cells_visit(&world->shop->garages, patch_around(body_position(&world->bodies, row), 0),
                        try_garage, &arrival);
        }
    }
}

static void repaint_the_still(SimWorld *world) {
    const Bodies *bodies = &world->bodies;
    Stays *stays = &world->stays;
    for (uint32_t stay = 0; stay < stays->count; stay++) {
        uint32_t car = body_row(bodies, stays->id[stay]);
        bool waits = !stays->repainted[stay] && (bodies->flags[car] & BODY_OCCUPIED) &&
                     body_speed(bodies, car) < CAR_RESPRAY_SPEED;
        stays->still_ticks[stay] = waits ? stays->still_ticks[stay] + 1 : 0;
        if (stays->still_ticks[stay] > frame_ticks(world->frame, world->model.respray_time)) {
            stays->repainted[stay] = true;
            world_report(world, car,
                         (EventsRow){.type = EVENT_REPAINTED,
                                     .player = id_player(bodies->link[car]),
                                     .target = stays->id[stay],
                                     .a = (float)stays->garage[stay]});
        }
    }
}

void garages_serve(SimWorld *world) {
    if (world->frame->city->garages.count > 0) {
        end_visits(world);
        begin_visits(world);
        repaint_the_still(world);
    }
}
