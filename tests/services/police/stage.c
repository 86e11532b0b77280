// The puppet sim, and the stage's helpers.
#include "tests/services/police/stage.h"

#include "common/memory.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct {
    Bodies bodies;
    Strips strips;
    Events events, coming;
    bool refused[REQUEST_TYPES];
} Puppet;

// Criterion runs each test in a process of its own.
static Scene *current;

static Puppet *puppet(void) {
    return scene_world(current, ROLE_SIM);
}

static uint32_t row_of(Id id) {
    uint32_t row = body_row(&puppet()->bodies, id);
    if (row == NO_ROW) {
        cr_assert_fail("there is no body %u", id);
    }
    return row;
}

static uint32_t mover_of(Id id) {
    const Bodies *bodies = &puppet()->bodies;
    return body_is_aboard(bodies, row_of(id)) ? row_of(bodies->link[row_of(id)]) : row_of(id);
}

void stage_add(Id id, float x, float y) {
    const BodyKind people[] = {
        [ROLE_PLAYERS] = BODY_PLAYER, [ROLE_POLICE] = BODY_OFFICER, [ROLE_NPC] = BODY_PEDESTRIAN};
    BodyKind car = id_owner(id) == ROLE_POLICE ? BODY_POLICE_CAR : BODY_CAR;
    Bodies *bodies = &puppet()->bodies;
    bodies_insert(bodies, table_lower_bound(&bodies->table, id),
                  (BodiesRow){.id = id,
                              .x = x,
                              .y = y,
                              .heading_x = 1,
                              .health = 100,
                              .kind = id_is_person(id) ? people[id_owner(id)] : car});
}

void stage_flag(Id id, uint8_t flag, bool on) {
    uint8_t *flags = &puppet()->bodies.flags[row_of(id)];
    *flags = on ? *flags | flag : *flags & ~flag;
}

void stage_seat(Id person, Id car) {
    Bodies *bodies = &puppet()->bodies;
    bodies->link[row_of(person)] = car;
    if (bodies->link[row_of(car)] == NO_ID) {
        bodies->link[row_of(car)] = person;
    }
    if (id_player(person) != NO_PLAYER) {
        stage_flag(car, BODY_OCCUPIED, true);
    }
}

void stage_unseat(Id person) {
    Bodies *bodies = &puppet()->bodies;
    uint32_t car = body_row(bodies, bodies->link[row_of(person)]);
    if (car != NO_ROW && bodies->link[car] == person) {
        bodies->link[car] = NO_ID;
        bodies->flags[car] &= ~BODY_OCCUPIED;
    }
    bodies->link[row_of(person)] = NO_ID;
}

Id stage_give_car(Id person) {
    Id car = car_id(ROLE_PLAYERS, id_slot(person), 0);
    Vec2 position = body_position(&puppet()->bodies, row_of(person));
    stage_add(car, position.x, position.y);
    stage_seat(person, car);
    return car;
}

void stage_put(Id id, float x, float y) {
    puppet()->bodies.x[mover_of(id)] = x;
    puppet()->bodies.y[mover_of(id)] = y;
}

void stage_push(Id id, float vx, float vy) {
    puppet()->bodies.vx[mover_of(id)] = vx;
    puppet()->bodies.vy[mover_of(id)] = vy;
}

void stage_kill(Id person) {
    stage_flag(person, BODY_DOWN, true);
    puppet()->bodies.health[row_of(person)] = 0;
}

void stage_remove(Id id) {
    if (id_is_person(id)) {
        stage_unseat(id);
    }
    table_remove(&puppet()->bodies.table, row_of(id));
}

void stage_happen(EventsRow event) {
    events_add(&puppet()->coming, event);
}

void stage_refuse(RequestType type, bool refuse) {
    puppet()->refused[type] = refuse;
}

static void move_bodies(Bodies *bodies, float step) {
    for (uint32_t row = 0; row < bodies->count; row++) {
        bodies->x[row] += bodies->vx[row] * step;
        bodies->y[row] += bodies->vy[row] * step;
    }
    for (uint32_t row = 0; row < bodies->count; row++) {
        uint32_t car = body_is_aboard(bodies, row) ? body_row(bodies, bodies->link[row]) : NO_ROW;
        if (car != NO_ROW) {
            bodies->x[row] = bodies->x[car];
            bodies->y[row] = bodies->y[car];
            bodies->vx[row] = bodies->vx[car];
            bodies->vy[row] = bodies->vy[car];
        }
    }
}

static void add_for_police(Puppet *world, RequestsRow request) {
    stage_add(request.id, request.x, request.y);
    stage_flag(request.id, request.flags, true);
    world->bodies.heading_x[row_of(request.id)] = request.heading_x;
    world->bodies.heading_y[row_of(request.id)] = request.heading_y;
    if (request.other != NO_ID) {
        stage_seat(request.id, request.other);
    }
}

static void put_back(Puppet *world, RequestsRow request) {
    stage_unseat(request.id);
    stage_put(request.id, request.x, request.y);
    stage_push(request.id, 0, 0);
    stage_flag(request.id, BODY_DOWN, false);
    events_add(&world->events,
               (EventsRow){.type = request.type == REQUEST_ARREST ? EVENT_ARREST : EVENT_RESPAWNED,
                           .kind = request.kind,
                           .player = id_player(request.id),
                           .a = request.x,
                           .b = request.y,
                           .c = request.flags,
                           .d = request.amount});
}

static void carry_out(Puppet *world, RequestsRow request) {
    if (request.type == REQUEST_ADD) {
        add_for_police(world, request);
    } else if (request.type == REQUEST_REMOVE) {
        stage_remove(request.id);
    } else if (request.type == REQUEST_TUNE) {
        stage_flag(request.id, BODY_TUNED, request.flags & BODY_TUNED);
    } else if (request.type == REQUEST_LAY_STRIP) {
        strips_add(&world->strips, (StripsRow){request.id, request.x, request.y, request.heading_x,
                                               request.heading_y, request.amount, request.layer});
        events_add(&world->events, (EventsRow){.type = EVENT_STRIP_LAID, .player = id_player(request.other)});
    } else if (request.type == REQUEST_LIFT_STRIP) {
        table_remove(&world->strips.table, table_find(&world->strips.table, request.id));
        events_add(&world->events, (EventsRow){.type = EVENT_STRIP_REMOVED});
    } else {
        put_back(world, request);
    }
}

static void puppet_tick(void *state, const Frame *frame) {
    Puppet *world = state;
    table_copy(&world->events.table, &world->coming.table);
    world->coming.count = 0;
    move_bodies(&world->bodies, frame->step);
    for (uint32_t row = 0; row < frame->police_requests.count; row++) {
        if (!world->refused[frame->police_requests.type[row]]) {
            carry_out(world, requests_get(&frame->police_requests, row));
        }
    }
}

static const TableSlot PUPPET_TABLES[] = {
    TABLE_SLOT(Puppet, bodies, bodies), TABLE_SLOT(Puppet, strips, strips),
    TABLE_SLOT(Puppet, events, events), TABLE_SLOT(Puppet, coming, events)};
static const Service PUPPET_SIM = {.role = ROLE_SIM,
                                   .reads = TABLE_BIT(POLICE_REQUESTS),
                                   .world_size = sizeof(Puppet),
                                   .tables = PUPPET_TABLES,
                                   .table_count = COUNT_OF(PUPPET_TABLES),
                                   .tick = puppet_tick};
static const Service NO_PLAYERS = {.role = ROLE_PLAYERS, .world_size = 1};
static const Service NO_DRIVERS = {.role = ROLE_NPC, .world_size = 1};

void stage_strike(void) {
    if (current) {
        scene_free(current);
        current = NULL;
    }
}

void stage_set(float x, float y, const char *yaml_format, ...) {
    char yaml[4096];
    va_list arguments;
    va_start(arguments, yaml_format);
    vsnprintf(yaml, sizeof yaml, yaml_format, arguments);
    va_end(arguments);
    stage_strike();
    current = scene_from("players: [{bot: idle, count: 4}]\n%s\n", yaml);
    scene_swap(current, &PUPPET_SIM);
    scene_swap(current, &NO_PLAYERS);
    scene_swap(current, &NO_DRIVERS);
    scene_step(current);
    stage_add(PLAYER(0), x, y);
    stage_settle();
}

Scene *stage(void) {
    return current;
}

const Frame *stage_frame(void) {
    return scene_frame(current);
}

void stage_settle(void) {
    scene_step(current);
    scene_step(current);
}

void stage_wait(double seconds) {
    scene_run(current, seconds);
}

void stage_act(EventsRow event) {
    stage_happen(event);
    stage_settle();
}

void stage_heat(Id player, float amount) {
    stage_act((EventsRow){.type = EVENT_SCRIPTED_HEAT, .actor = player, .a = amount});
}

SuspectsRow suspect_of(int player) {
    return scene_suspect(current, player);
}

size_t count_of(EventType type) {
    return scene_count(current, type);
}

SceneEvent last_of(EventType type) {
    return scene_event(current, type, -1);
}

SceneEvent await(EventType type, double seconds) {
    cr_assert(scene_run_until(current, type, seconds), "no %s in %g s", event_spec(type)->name, seconds);
    return last_of(type);
}

uint32_t units_after(int player) {
    uint32_t count = 0;
    for (uint32_t row = 0; row < stage_frame()->units.count; row++) {
        count += stage_frame()->units.player[row] == player;
    }
    return count;
}

UnitsRow unit_numbered(uint32_t number) {
    uint32_t row = table_find(&stage_frame()->units.table, number);
    cr_assert_neq(row, NO_ROW, "there is no unit %u", number);
    return units_get(&stage_frame()->units, row);
}

BriefsRow first_brief(void) {
    cr_assert_gt(stage_frame()->briefs.count, 0);
    return briefs_get(&stage_frame()->briefs, 0);
}

BodiesRow body_of(Id id) {
    return bodies_get(&puppet()->bodies, row_of(id));
}

ReasonsRow reason_of(ReasonCode code) {
    const Reasons *reasons = &stage_frame()->reasons;
    for (uint32_t row = 0; row < reasons->count; row++) {
        if (reasons->code[row] == code) {
            return reasons_get(reasons, row);
        }
    }
    cr_assert_fail("there is no reason %d", code);
    abort();
}

uint32_t police_bodies(void) {
    const Bodies *bodies = &stage_frame()->bodies;
    return bodies_people_of(bodies, ROLE_POLICE).end - bodies_cars_of(bodies, ROLE_POLICE).first;
}
