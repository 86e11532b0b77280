// Small changes to a world that several rules make.
#include "services/sim/world.h"

#include "services/sim/scratch.h"

void world_report(SimWorld *world, uint32_t row, EventsRow event) {
    event.x = world->bodies.x[row];
    event.y = world->bodies.y[row];
    events_add(&world->events, event);
}

uint32_t world_link_row(SimWorld *world, uint32_t row) {
    const Bodies *bodies = &world->bodies;
    uint32_t *hint = &world->hints.link_row[row];
    if (bodies->link[row] == NO_ID) {
        return NO_ROW;
    }
    if (*hint >= bodies->count || bodies->id[*hint] != bodies->link[row] || roster_is_leaving(world, *hint)) {
        *hint = roster_find(world, bodies->link[row]);
    }
    return *hint;
}

Id world_agent(const SimWorld *world, uint32_t row) {
    const Bodies *bodies = &world->bodies;
    return body_is_car(bodies, row) && bodies->link[row] != NO_ID ? bodies->link[row] : bodies->id[row];
}

int32_t player_among(Id first, Id second) {
    return id_player(first) != NO_PLAYER ? id_player(first) : id_player(second);
}

void world_put(SimWorld *world, uint32_t row, Vec2 position, int layer) {
    Bodies *bodies = &world->bodies;
    bodies->x[row] = position.x;
    bodies->y[row] = position.y;
    bodies->vx[row] = bodies->vy[row] = 0;
    bodies->layer[row] = (i8)layer;
    motions_set(&world->motions, row, (MotionsRow){0});
    world->hints.level_run[row] = 0;
    places_note(world, row);
}

void world_delay(SimWorld *world, Id person, float seconds) {
    world_end_delay(world, person);
    waits_insert(&world->waits, table_lower_bound(&world->waits.table, person),
                 (WaitsRow){person, world->frame->tick + frame_ticks(world->frame, seconds)});
}

void world_end_delay(SimWorld *world, Id person) {
    uint32_t row = table_find(&world->waits.table, person);
    if (row != NO_ROW) {
        table_remove(&world->waits.table, row);
    }
}
