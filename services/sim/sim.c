// The sim as a service: its tables, its settings and its tick.
#include "common/base/fetch.h"
#include "common/service/service.h"
#include "services/sim/controls.h"
#include "services/sim/crashes.h"
#include "services/sim/garages.h"
#include "services/sim/harm.h"
#include "services/sim/motion.h"
#include "services/sim/requests.h"
#include "services/sim/seats.h"
#include "services/sim/strips.h"

enum {
    FEWEST_STEPS_A_SECOND = 30,
    // With fewer bodies each, threads cost more to wake than they save.
    BODIES_A_THREAD = 4096,
};

static const TableSlot TABLES[] = {
    TABLE_SLOT(SimWorld, bodies, bodies),   TABLE_SLOT(SimWorld, pockets, pockets),
    TABLE_SLOT(SimWorld, strips, strips),   TABLE_SLOT(SimWorld, events, events),
    TABLE_SLOT(SimWorld, motions, motions), TABLE_SLOT(SimWorld, waits, waits),
    TABLE_SLOT(SimWorld, claims, claims),   TABLE_SLOT(SimWorld, contacts, contacts),
    TABLE_SLOT(SimWorld, stays, stays),     TABLE_SLOT(SimWorld, quarries, quarries),
};

static const SettingGroup SETTINGS[] = {
    {"sim.", car_model_specs, offsetof(SimWorld, model)},
    {"sim.", sim_settings_specs, offsetof(SimWorld, settings)},
};

static void begin_tick(SimWorld *world, const Frame *frame) {
    world->frame = frame;
    world->shop->held.count = 0;
    table_resize(&world->hints.table, world->bodies.count);
    places_forget(world);
    // In a batch of worlds, these have left the processor's caches since the last tick.
    fetch_table(&world->hints.table);
    fetch_table(&world->neighbours->grid.bounds.table);
}

// The rows stay as they are for the rest of the tick.
static void lay_out_work(SimWorld *world) {
    SimScratch *shop = world->shop;
    uint32_t count = world->bodies.count, useful = count / BODIES_A_THREAD;
    for (Role role = ROLE_PLAYERS; role < ROLE_COUNT; role++) {
        shop->people[role] = bodies_people_of(&world->bodies, role);
        shop->cars[role] = (Rows){shop->people[role - 1].end, shop->people[role].first};
    }
    useful = useful < MOST_WORKERS ? useful : MOST_WORKERS;
    shop->threads = world->frame->threads < useful ? world->frame->threads : useful;
    shop->threads += shop->threads == 0;
    table_reserve(&shop->steps.table, count);
}

static void take_step(SimWorld *world) {
    SimScratch *shop = world->shop;
    for (ImpactFindings *findings = shop->findings; findings < shop->findings + shop->threads; findings++) {
        findings->meetings.count = findings->unlevel.count = 0;
        findings->widest = 0;
        findings->out_of_bounds = false;
    }
    controls_gather(world);
    sim_scratch_share(world, world->bodies.count, motion_advance);
    neighbours_find(world);
    islands_resolve(world);
    strips_puncture(world);
    layers_settle(world);
    seats_carry(world);
    places_forget(world);
    crashes_judge(world);
}

static void tick(void *memory, const Frame *frame) {
    SimWorld *world = memory;
    begin_tick(world, frame);
    requests_apply(world);
    if (world->bodies.count == 0) {
        return;
    }
    lay_out_work(world);
    harm_recover(world);
    crashes_forget(world);
    controls_act(world);
    uint32_t steps = (FEWEST_STEPS_A_SECOND + frame->tick_rate - 1) / frame->tick_rate;
    world->shop->step = frame->step / (float)steps;
    for (uint32_t step = 0; step < steps; step++) {
        take_step(world);
    }
    garages_serve(world);
}

static void adopt_person(SimWorld *world, BodiesRow body) {
    Pockets *pockets = &world->pockets;
    if (id_owner(body.id) != ROLE_NPC && table_find(&pockets->table, body.id) == NO_ROW) {
        pockets_insert(pockets, table_lower_bound(&pockets->table, body.id), (PocketsRow){.id = body.id});
    }
    if ((body.flags & BODY_DOWN) && body.health > 0) {
        world_delay(world, body.id, world->settings.down_time);
    }
}

// Whether a person's car, or a car's driver, is there and fits.
static bool link_holds(const Bodies *bodies, uint32_t row) {
    uint32_t other = body_row(bodies, bodies->link[row]);
    if (other == NO_ROW || body_is_car(bodies, other) == body_is_car(bodies, row)) {
        return false;
    }
    uint32_t person = body_is_car(bodies, row) ? other : row, car = row ^ other ^ person;
    return id_owner(bodies->id[person]) != ROLE_NPC && bodies->link[person] == bodies->id[car];
}

static void adopt_motion(Bodies *bodies, uint32_t row) {
    Vec2 heading = vec_unit(body_heading(bodies, row));
    float share = FASTEST_SPEED / float_max(body_speed(bodies, row), FASTEST_SPEED);
    bodies->x[row] = float_clamp(bodies->x[row], -MAX_COORDINATE, MAX_COORDINATE);
    bodies->y[row] = float_clamp(bodies->y[row], -MAX_COORDINATE, MAX_COORDINATE);
    bodies->heading_x[row] = heading.x;
    bodies->heading_y[row] = heading.y;
    bodies->vx[row] *= share;
    bodies->vy[row] *= share;
}

// Another sim's cars stop spinning, and its garage visits and thefts start afresh.
static void adopt(void *memory, const Frame *frame) {
    SimWorld *world = memory;
    Bodies *bodies = &world->bodies;
    world->frame = frame;
    table_resize(&world->motions.table, bodies->count);
    while (world->quarries.count < world->strips.count) {
        quarries_add(&world->quarries, (QuarriesRow){NO_PLAYER});
    }
    for (uint32_t row = 0; row < bodies->count; row++) {
        bodies->flags[row] &= ~BODY_IN_GARAGE;
        bodies->link[row] = link_holds(bodies, row) ? bodies->link[row] : NO_ID;
        if (!body_is_car(bodies, row)) {
            adopt_person(world, bodies_get(bodies, row));
        }
        adopt_motion(bodies, row);
    }
    for (uint32_t row = 0; row < bodies->count; row++) {
        if (body_is_aboard(bodies, row)) {
            seats_follow(world, row, body_row(bodies, bodies->link[row]));
        }
    }
}

static void *open_city(const City *city) {
    return sim_scratch_open(city);
}

static void close_city(void *shared) {
    sim_scratch_close(shared);
}

static void open_world(void *memory, void *shared) {
    SimWorld *world = memory;
    world->shop = shared;
    table_init(&world->hints.table, hints_schema());
    world->neighbours = neighbours_open();
}

static void close_world(void *memory) {
    SimWorld *world = memory;
    table_free(&world->hints.table);
    neighbours_close(world->neighbours);
}

const Service SIM_SERVICE = {
    .role = ROLE_SIM,
    .name = "dragnet-sim",
    .behaviour = 2,
    .reads = TABLE_BIT(PLAYER_CONTROLS) | TABLE_BIT(PLAYER_REQUESTS) | TABLE_BIT(POLICE_REQUESTS) |
             TABLE_BIT(NPC_CONTROLS) | TABLE_BIT(NPC_REQUESTS),
    .world_size = sizeof(SimWorld),
    .tables = TABLES,
    .table_count = COUNT_OF(TABLES),
    .settings = SETTINGS,
    .setting_count = COUNT_OF(SETTINGS),
    .tick = tick,
    .open_city = open_city,
    .close_city = close_city,
    .open_world = open_world,
    .close_world = close_world,
    .adopt = adopt,
};
