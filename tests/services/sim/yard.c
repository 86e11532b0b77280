// Yards. Every table that the sim publishes gets the cluster's checks.
#include "tests/services/sim/yard.h"

#include "common/memory.h"
#include "common/model/sanity.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

Yard *yard_open(const char *yaml_format, ...) {
    char text[8192];
    va_list arguments;
    va_start(arguments, yaml_format);
    vsnprintf(text, sizeof text, yaml_format, arguments);
    va_end(arguments);
    Yard *yard = memory_zeroed(1, sizeof *yard);

    yard->scene = scene_from("%s\nplayers: [{bot: idle, count: 8}]\n", text);
    const Frame *frame = scene_frame(yard->scene);
    host_init(&yard->host, &SIM_SERVICE);
    host_set_city(&yard->host, frame->city);
    hosted_open(&yard->hosted, &yard->host, frame->setup, &(Settings){0}, frame->seed);
    yard->world = yard->hosted.state;
    table_init(&yard->player_controls.table, controls_schema());
    table_init(&yard->npc_controls.table, controls_schema());
    table_init(&yard->events.table, events_schema());
    for (Role role = 0; role < ROLE_COUNT; role++) {
        table_init(&yard->requests[role].table, requests_schema());
    }
    return yard;
}

void yard_close(Yard *yard) {
    hosted_close(&yard->hosted);
    host_set_city(&yard->host, NULL);
    table_free(&yard->player_controls.table);
    table_free(&yard->npc_controls.table);
    table_free(&yard->events.table);
    for (Role role = 0; role < ROLE_COUNT; role++) {
        table_free(&yard->requests[role].table);
    }
    scene_free(yard->scene);
    free(yard);
}

static void check_tables(const Yard *yard) {
    Frame frame = yard->hosted.frame;
    frame.bodies = yard->world->bodies;
    frame.pockets = yard->world->pockets;
    frame.strips = yard->world->strips;
    frame.sim_events = yard->world->events;
    for (PublicTable table = PUBLIC_BODIES; table <= PUBLIC_SIM_EVENTS; table++) {
        Error error;
        MUST(sanity_check(&frame, table, &error), "%s: %s", public_table_title(table), error.message);
    }
}

void yard_step(Yard *yard) {
    Frame *frame = &yard->hosted.frame;
    frame->player_controls = yard->player_controls;
    frame->npc_controls = yard->npc_controls;
    frame->player_requests = yard->requests[ROLE_PLAYERS];
    frame->police_requests = yard->requests[ROLE_POLICE];
    frame->npc_requests = yard->requests[ROLE_NPC];
    hosted_tick(&yard->hosted);
    check_tables(yard);
    for (Role role = 0; role < ROLE_COUNT; role++) {
        yard->requests[role].count = 0;
    }
    for (uint32_t row = 0; row < yard->world->events.count; row++) {
        events_add(&yard->events, events_get(&yard->world->events, row));
    }
}

void yard_run(Yard *yard, double seconds) {
    for (uint32_t ticks = frame_ticks(&yard->hosted.frame, (float)seconds); ticks > 0; ticks--) {
        yard_step(yard);
    }
}

void yard_restore(Yard *yard, bool foreign) {
    Error error;
    Bundle *snapshot = hosted_snapshot(&yard->hosted);
    MUST(hosted_restore(&yard->hosted, snapshot, yard->hosted.frame.tick, foreign, &error), "%s",
         error.message);
    bundle_free(snapshot);
}

void ask(Yard *yard, Role role, RequestsRow request) {
    requests_add(&yard->requests[role], request);
}

uint32_t add(Yard *yard, Id id, Vec2 at, float degrees, float speed) {
    static const BodyKind PEOPLE[] = {0, BODY_PLAYER, BODY_OFFICER, BODY_PEDESTRIAN};
    Role owner = id_owner(id);
    BodyKind car = owner == ROLE_POLICE ? BODY_POLICE_CAR : BODY_CAR;
    Vec2 heading = vec_from_angle(degrees * RADIANS_PER_DEGREE);
    return requests_add(&yard->requests[owner],
                        (RequestsRow){.type = REQUEST_ADD,
                                      .id = id,
                                      .x = at.x,
                                      .y = at.y,
                                      .heading_x = heading.x,
                                      .heading_y = heading.y,
                                      .amount = speed,
                                      .kind = id_is_person(id) ? PEOPLE[owner] : car,
                                      .flags = owner == ROLE_NPC ? BODY_CIVILIAN : 0});
}

void add_on_layer(Yard *yard, Id id, Vec2 at, float degrees, float speed, int layer) {
    uint32_t row = add(yard, id, at, degrees, speed);
    yard->requests[id_owner(id)].layer[row] = (i8)layer;
}

void add_aboard(Yard *yard, Id person, Id car) {
    uint32_t row = add(yard, person, vec(0, 0), 0, 0);
    yard->requests[id_owner(person)].other[row] = car;
}

void control(Yard *yard, ControlsRow controls) {
    Controls *table = id_owner(controls.id) == ROLE_PLAYERS ? &yard->player_controls : &yard->npc_controls;
    uint32_t row = table_lower_bound(&table->table, controls.id);
    if (row == table->count || table->id[row] != controls.id) {
        table_insert(&table->table, row);
    }
    controls_set(table, row, controls);
}

void drive(Yard *yard, Id id, float throttle, float wheel) {
    control(yard, (ControlsRow){.id = id, .stick_x = wheel, .stick_y = throttle});
}

void act(Yard *yard, Id id, uint8_t actions, Id target) {
    control(yard, (ControlsRow){.id = id, .actions = actions, .target = target});
    yard_step(yard);
    control(yard, (ControlsRow){.id = id});
}

bool exists(const Yard *yard, Id id) {
    return body_row(&yard->world->bodies, id) != NO_ROW;
}

BodiesRow body(const Yard *yard, Id id) {
    MUST(exists(yard, id), "there is no body %u", id);
    return bodies_get(&yard->world->bodies, body_row(&yard->world->bodies, id));
}

Vec2 place_of(const Yard *yard, Id id) {
    return vec(body(yard, id).x, body(yard, id).y);
}

float speed_of(const Yard *yard, Id id) {
    return vec_length(vec(body(yard, id).vx, body(yard, id).vy));
}

float degrees_of(const Yard *yard, Id id) {
    return vec_angle(vec(body(yard, id).heading_x, body(yard, id).heading_y)) / RADIANS_PER_DEGREE;
}

PocketsRow pockets_of(const Yard *yard, Id id) {
    return pockets_get(&yard->world->pockets, table_find(&yard->world->pockets.table, id));
}

uint32_t count_of(const Yard *yard, EventType type) {
    uint32_t count = 0;
    for (uint32_t row = 0; row < yard->events.count; row++) {
        count += yard->events.type[row] == type;
    }
    return count;
}

EventsRow last_of(const Yard *yard, EventType type) {
    MUST(count_of(yard, type) > 0, "there is no %s event", event_spec(type)->name);
    uint32_t row = yard->events.count - 1;
    while (yard->events.type[row] != type) {
        row--;
    }
    return events_get(&yard->events, row);
}
