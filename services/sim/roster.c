// Newcomers wait at the end of the tables, and are merged in with one pass over each column.
#include "services/sim/roster.h"

#include "services/sim/scratch.h"

#include <stdlib.h>
#include <string.h>

// The first of these rows with an id at or above `id`.
static uint32_t lower_bound(const Bodies *bodies, Rows rows, Id id) {
    Bodies part = {.count = rows.end - rows.first, .id = bodies->id + rows.first};
    return rows.first + table_lower_bound(&part.table, id);
}

bool roster_is_leaving(const SimWorld *world, uint32_t row) {
    const Roster *roster = &world->shop->roster;
    return row < roster->leaving_count && roster->leaving[row];
}

static uint32_t find_among(const SimWorld *world, Rows rows, Id id) {
    const Bodies *bodies = &world->bodies;
    if (rows.first == rows.end) {
        return NO_ROW;
    }
    for (uint32_t row = lower_bound(bodies, rows, id); row < rows.end && bodies->id[row] == id; row++) {
        if (!roster_is_leaving(world, row)) {
            return row;
        }
    }
    return NO_ROW;
}

uint32_t roster_find(const SimWorld *world, Id id) {
    uint32_t count = world->bodies.count, settled = count - world->shop->roster.newcomers;
    uint32_t row = find_among(world, (Rows){0, settled}, id);
    return row != NO_ROW ? row : find_among(world, (Rows){settled, count}, id);
}

uint32_t roster_add(SimWorld *world, BodiesRow body) {
    uint32_t row = bodies_add(&world->bodies, body);
    motions_add(&world->motions, (MotionsRow){0});
    hints_add(&world->hints, (HintsRow){0});
    world->shop->roster.newcomers++;
    places_note(world, row);
    return row;
}

static void mark_all_rows(Roster *roster, uint32_t count) {
    roster->leaving = memory_reserve(roster->leaving, &roster->leaving_capacity, count, sizeof(bool));
    memset(roster->leaving + roster->leaving_count, 0, count - roster->leaving_count);
    roster->leaving_count = count;
}

void roster_remove(SimWorld *world, uint32_t row) {
    Roster *roster = &world->shop->roster;
    mark_all_rows(roster, world->bodies.count);
    roster->leaving[row] = true;
    roster->leavers++;
}

static void drop_leavers(SimWorld *world) {
    Roster *roster = &world->shop->roster;
    uint32_t count = world->bodies.count;
    mark_all_rows(roster, count);
    for (uint32_t row = count - roster->newcomers; row < count; row++) {
        roster->newcomers -= roster->leaving[row];
    }
    table_drop(&world->bodies.table, roster->leaving);
    table_drop(&world->motions.table, roster->leaving);
    table_drop(&world->hints.table, roster->leaving);
}

static void merge_column(Roster *roster, char *cells, size_t width, size_t settled) {
    memcpy(roster->spare, cells + settled * width, roster->newcomers * width);
    size_t end = settled;
    for (size_t newcomer = roster->newcomers; newcomer-- > 0;) {
        size_t place = roster->places.items[newcomer];
        memmove(cells + (place + newcomer + 1) * width, cells + place * width, (end - place) * width);
        memcpy(cells + (place + newcomer) * width, roster->spare + newcomer * width, width);
        end = place;
    }
}

static void merge_table(Roster *roster, Table *table) {
    for (uint32_t column = 0; column < table->schema->column_count; column++) {
        merge_column(roster, table_column(table, column), column_width(table->schema->columns[column].type),
                     table->count - roster->newcomers);
    }
}

static void merge_newcomers(SimWorld *world) {
    Roster *roster = &world->shop->roster;
    const Bodies *bodies = &world->bodies;
    Rows settled = {0, bodies->count - roster->newcomers};
    roster->places.count = 0;
    for (uint32_t row = settled.end; row < bodies->count; row++) {
        key_list_add(&roster->places, lower_bound(bodies, settled, bodies->id[row]));
    }
    roster->spare =
        memory_reserve(roster->spare, &roster->spare_capacity, roster->newcomers * sizeof(u32), 1);
    merge_table(roster, &world->bodies.table);
    merge_table(roster, &world->motions.table);
    merge_table(roster, &world->hints.table);
}

void roster_close(SimWorld *world) {
    Roster *roster = &world->shop->roster;
    if (roster->leavers > 0) {
        drop_leavers(world);
        places_forget(world);
    }
    if (roster->newcomers > 0) {
        merge_newcomers(world);
        places_forget(world);
    }
    roster->newcomers = roster->leavers = 0;
    roster->leaving_count = 0;
}

void roster_free(Roster *roster) {
    free(roster->leaving);
    free(roster->places.items);
    free(roster->spare);
}
