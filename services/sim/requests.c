// Requests: who may ask for what, and what each does.
#include "services/sim/requests.h"

#include "services/sim/scratch.h"
#include "services/sim/seats.h"
#include "services/sim/strips.h"

// A RefusalCause, or this.
typedef int Verdict;
enum { GRANTED = -1 };

static Vec2 place_of(const RequestsRow *request) {
    return vec(float_clamp(request->x, -MAX_COORDINATE, MAX_COORDINATE),
               float_clamp(request->y, -MAX_COORDINATE, MAX_COORDINATE));
}

static Vec2 heading_of(const RequestsRow *request) {
    return vec_unit(vec(request->heading_x, request->heading_y));
}

static PocketsRow full_pockets(const SimWorld *world, Id id, uint32_t money) {
    return (PocketsRow){id, money, (u16)world->settings.loaded_rounds, (u16)world->settings.spare_rounds};
}

static bool may_add(const SimWorld *world, const RequestsRow *request) {
    static const BodyKind PEOPLE[ROLE_COUNT] = {
        [ROLE_PLAYERS] = BODY_PLAYER, [ROLE_POLICE] = BODY_OFFICER, [ROLE_NPC] = BODY_PEDESTRIAN};
    if (!id_is_person(request->id)) {
        return request->kind == BODY_CAR || request->kind == BODY_POLICE_CAR;
    }
    return request->kind == PEOPLE[id_owner(request->id)] &&
           id_player(request->id) < (int32_t)world->frame->setup->players.count &&
           (request->other == NO_ID || request->kind != BODY_PEDESTRIAN);
}

static uint32_t add_at(SimWorld *world, const RequestsRow *request, Box box) {
    Id id = request->id;
    Vec2 velocity = vec_scale(box.heading, float_clamp(request->amount, -FASTEST_SPEED, FASTEST_SPEED));
    uint32_t row = roster_add(
        world, (BodiesRow){.id = id,
                           .x = box.centre.x,
                           .y = box.centre.y,
                           .heading_x = box.heading.x,
                           .heading_y = box.heading.y,
                           .vx = velocity.x,
                           .vy = velocity.y,
                           .kind = request->kind,
                           .flags = id_is_person(id) ? 0 : request->flags & (BODY_CIVILIAN | BODY_TUNED),
                           .layer = request->layer,
                           .health = FULL_HEALTH});
    key_list_add(&world->shop->held, id);
    if (request->kind == BODY_PLAYER || request->kind == BODY_OFFICER) {
        uint32_t money = request->kind == BODY_PLAYER ? world->settings.start_money : 0;
        pockets_insert(&world->pockets, table_lower_bound(&world->pockets.table, id),
                       full_pockets(world, id, money));
    }
    if (request->kind == BODY_PLAYER) {
        world_report(world, row, (EventsRow){.type = EVENT_JOINED, .player = id_player(id), .actor = id});
    }
    return row;
}

static Verdict add_aboard(SimWorld *world, const RequestsRow *request) {
    uint32_t car = id_is_person(request->other) ? NO_ROW : roster_find(world, request->other);
    if (car == NO_ROW) {
        return REFUSED_UNKNOWN;
    }
    if (body_is_down(&world->bodies, car) ||
        (seats_have_driver(world, car) && !seats_have_room_to_ride(world, car))) {
        return REFUSED_OCCUPIED;
    }
    seats_seat(world, add_at(world, request, world_box(world, car)), car, !seats_have_driver(world, car));
    return GRANTED;
}

// A player who finds their place taken gets the nearest that is free: they have no other to ask for.
static Verdict add_body(SimWorld *world, const RequestsRow *request) {
    if (!may_add(world, request) || world->bodies.count >= 2 * MAX_BODIES) {
        return REFUSED_FORBIDDEN;
    }
    if (roster_find(world, request->id) != NO_ROW) {
        return REFUSED_OCCUPIED;
    }
    if (id_is_person(request->id) && request->other != NO_ID) {
        return add_aboard(world, request);
    }
    Box box = box_of_body(!id_is_person(request->id), place_of(request), heading_of(request));
    bool fits = id_owner(request->id) == ROLE_PLAYERS ? places_find_room(world, &box, request->layer, NO_ROW)
                                                      : places_have_room(world, box, request->layer, NO_ROW);
    if (!fits) {
        return REFUSED_BLOCKED;
    }
    add_at(world, request, box);
    return GRANTED;
}

static void forget_body(SimWorld *world, Id id) {
    uint32_t pockets = table_find(&world->pockets.table, id);
    if (pockets != NO_ROW) {
        table_remove(&world->pockets.table, pockets);
    }
    world_end_delay(world, id);
    for (uint32_t claim = world->claims.count; claim-- > 0;) {
        if (world->claims.car[claim] == id || world->claims.player[claim] == id) {
            table_remove(&world->claims.table, claim);
        }
    }
}

static Verdict remove_body(SimWorld *world, uint32_t row) {
    Id id = world->bodies.id[row];
    if (world->bodies.flags[row] & BODY_OCCUPIED) {
        return REFUSED_OCCUPIED;
    }
    if (id_is_person(id)) {
        seats_vacate(world, row);
    } else {
        for (Occupants seats = seats_of(world, row); seats.count > 0; seats = seats_of(world, row)) {
            seats_put_out(world, seats.rows[0]);
        }
    }
    if (id_player(id) != NO_PLAYER) {
        world_report(world, row, (EventsRow){.type = EVENT_LEFT, .player = id_player(id), .actor = id});
    }
    forget_body(world, id);
    roster_remove(world, row);
    return GRANTED;
}

static bool send_to(SimWorld *world, uint32_t row, const RequestsRow *request) {
    Box box = world_box(world, row);
    box.centre = place_of(request);
    if (!places_find_room(world, &box, request->layer, row)) {
        return false;
    }
    world_put(world, row, box.centre, request->layer);
    key_list_add(&world->shop->held, world->bodies.id[row]);
    return true;
}

static Verdict teleport(SimWorld *world, uint32_t row, const RequestsRow *request) {
    uint32_t moved = body_is_aboard(&world->bodies, row) ? world_link_row(world, row) : row;
    if (!send_to(world, moved, request)) {
        return REFUSED_BLOCKED;
    }
    Occupants seats = moved == row ? (Occupants){0} : seats_of(world, moved);
    for (uint32_t seat = 0; seat < seats.count; seat++) {
        seats_follow(world, seats.rows[seat], moved);
        places_note(world, seats.rows[seat]);
    }
    world_report(
        world, row,
        (EventsRow){.type = EVENT_TELEPORTED, .player = id_player(request->id), .actor = request->id});
    return GRANTED;
}

// On foot, healthy and armed. With no room anywhere near the spawn, that is where they already are.
static void start_afresh(SimWorld *world, uint32_t row, const RequestsRow *request, uint32_t fine) {
    if (body_is_aboard(&world->bodies, row)) {
        seats_put_out(world, row);
    }
    send_to(world, row, request);
    world->bodies.flags[row] &= ~BODY_DOWN;
    world->bodies.health[row] = FULL_HEALTH;
    world_end_delay(world, request->id);
    uint32_t pockets = table_find(&world->pockets.table, request->id), money = world->pockets.money[pockets];
    pockets_set(&world->pockets, pockets, full_pockets(world, request->id, money > fine ? money - fine : 0));
}

static Verdict arrest(SimWorld *world, uint32_t row, const RequestsRow *request) {
    if (request->kind > ARREST_CAR) {
        return REFUSED_FORBIDDEN;
    }
    uint32_t fine = (uint32_t)float_max(request->amount, 0);
    world_report(world, row,
                 (EventsRow){.type = EVENT_ARREST,
                             .kind = request->kind,
                             .player = id_player(request->id),
                             .actor = request->id,
                             .a = request->x,
                             .b = request->y,
                             .c = request->flags,
                             .d = (float)fine});
    start_afresh(world, row, request, fine);
    return GRANTED;
}

static Verdict respawn(SimWorld *world, uint32_t row, const RequestsRow *request) {
    if (!body_is_down(&world->bodies, row)) {
        return REFUSED_FORBIDDEN;
    }
    uint32_t fine = (uint32_t)float_max(request->amount, 0);
    start_afresh(world, row, request, fine);
    world_report(world, row,
                 (EventsRow){.type = EVENT_RESPAWNED,
                             .player = id_player(request->id),
                             .actor = request->id,
                             .d = (float)fine});
    return GRANTED;
}

static Verdict change_body(SimWorld *world, const RequestsRow *request) {
    uint32_t row = roster_find(world, request->id);
    if (row == NO_ROW) {
        return REFUSED_UNKNOWN;
    }
    switch (request->type) {
    case REQUEST_REMOVE:
        return remove_body(world, row);
    case REQUEST_TELEPORT:
        return teleport(world, row, request);
    case REQUEST_ARREST:
        return arrest(world, row, request);
    case REQUEST_RESPAWN:
        return respawn(world, row, request);
    case REQUEST_HEAT:
        world_report(world, row,
                     (EventsRow){.type = EVENT_SCRIPTED_HEAT,
                                 .kind = request->kind >= SCENARIO_CRIMES ? request->kind : 0,
                                 .player = id_player(request->id),
                                 .actor = request->id,
                                 .a = request->amount});
        return GRANTED;
    default:
        world->bodies.flags[row] = (world->bodies.flags[row] & ~BODY_TUNED) | (request->flags & BODY_TUNED);
        return GRANTED;
    }
}

static bool is_entitled(Role role, const RequestsRow *request) {
    switch (request->type) {
    case REQUEST_ADD:
    case REQUEST_REMOVE:
        return id_owner(request->id) == role;
    case REQUEST_TELEPORT:
    case REQUEST_HEAT:
        return role == ROLE_PLAYERS && id_player(request->id) != NO_PLAYER;
    case REQUEST_ARREST:
    case REQUEST_RESPAWN:
        return role == ROLE_POLICE && id_player(request->id) != NO_PLAYER;
    case REQUEST_TUNE:
        return role == ROLE_POLICE && id_owner(request->id) == role && !id_is_person(request->id);
    default:
        return role == ROLE_POLICE && request->id != NO_ID;
    }
}

static int32_t player_if_any(const SimWorld *world, Id id) {
    return id_player(id) < (int32_t)world->frame->setup->players.count ? id_player(id) : NO_PLAYER;
}

static Verdict lay_strip(SimWorld *world, const RequestsRow *request) {
    Vec2 at = place_of(request), heading = heading_of(request);
    StripsRow strip = {request->id,   at.x,      at.y,
                       heading.x,     heading.y, float_clamp(request->amount, 0, LONGEST_HALF_STRIP),
                       request->layer};
    return strips_lay(world, strip, player_if_any(world, request->other)) ? GRANTED : REFUSED_OCCUPIED;
}

static Verdict apply(SimWorld *world, Role role, const RequestsRow *request) {
    if (!is_entitled(role, request)) {
        return REFUSED_FORBIDDEN;
    }
    switch (request->type) {
    case REQUEST_ADD:
        return add_body(world, request);
    case REQUEST_LAY_STRIP:
        return lay_strip(world, request);
    case REQUEST_LIFT_STRIP:
        return strips_lift(world, request->id) ? GRANTED : REFUSED_UNKNOWN;
    default:
        return change_body(world, request);
    }
}

static void apply_all_of(SimWorld *world, Role role, const Requests *requests) {
    KeyList *order = &world->shop->order;
    order->count = 0;
    for (uint32_t row = 0; row < requests->count; row++) {
        key_list_add(order, (uint64_t)requests->id[row] << 32 | row);
    }
    key_list_sort(order);
    for (size_t index = 0; index < order->count; index++) {
        RequestsRow request = requests_get(requests, (uint32_t)order->items[index]);
        Verdict verdict = apply(world, role, &request);
        if (verdict != GRANTED) {
            events_add(&world->events, (EventsRow){.type = EVENT_REFUSED,
                                                   .kind = (u8)verdict,
                                                   .player = player_if_any(world, request.id),
                                                   .actor = request.id,
                                                   .a = request.type});
        }
    }
}

void requests_apply(SimWorld *world) {
    apply_all_of(world, ROLE_PLAYERS, &world->frame->player_requests);
    apply_all_of(world, ROLE_POLICE, &world->frame->police_requests);
    apply_all_of(world, ROLE_NPC, &world->frame->npc_requests);
    roster_close(world);
}
