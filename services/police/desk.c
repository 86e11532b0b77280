// Ties the book's rows to the frame's.
#include "services/police/desk.h"

#include <stdlib.h>
#include <string.h>

void *desk_open(const City *city) {
    Desk *desk = memory_zeroed(1, sizeof *desk);
    desk->router = router_open(city);
    SCRATCH_RESERVE(desk->near_roads, city->roads.count);
    desk->lowest_limit = INFINITY;
    for (Way way = 0; way < 2 * city->roads.count; way++) {
        desk->lowest_limit = float_min(desk->lowest_limit, way_limit(city, way));
    }
    return desk;
}

void desk_close(void *shared) {
    Desk *desk = shared;
    router_close(desk->router);
    free(desk->units.at);
    free(desk->unit_of_officer.at);
    free(desk->squad_starts.at);
    free(desk->squad_units.at);
    free(desk->near_officers.at);
    free(desk->near_roads.at);
    free(desk->stretches.at);
    free(desk->marks.at);
    player_view_free(&desk->view);
    grid_free(&desk->officer_grid);
    grid_free(&desk->player_grid);
    free(desk);
}

void desk_clear(Book *book, const Frame *frame) {
    Desk *desk = book->desk;
    player_view_open(&desk->view, frame, book->sight.player_sight);
    desk->players = desk->view.players;
    desk->officers = bodies_people_of(&frame->bodies, ROLE_POLICE);
    desk->officers_gridded = false;
    desk->players_gridded = false;
    SCRATCH_RESERVE(desk->near_officers, desk->officers.end - desk->officers.first);
    SCRATCH_RESERVE(desk->unit_of_officer, desk->officers.end - desk->officers.first);
}

// Ids rise with the units' numbers, so the body that is wanted is nearly always the one after the last.
static uint32_t find_next(const Bodies *bodies, Id id, uint32_t *guess) {
    if (id == NO_ID) {
        return NO_ROW;
    }
    uint32_t row = *guess < bodies->count && bodies->id[*guess] == id ? *guess : body_row(bodies, id);
    if (row != NO_ROW) {
        *guess = row + 1;
    }
    return row;
}

void desk_muster(Book *book, const Frame *frame) {
    Desk *desk = book->desk;
    SCRATCH_RESERVE(desk->units, book->units.count);
    for (uint32_t row = desk->officers.first; row < desk->officers.end; row++) {
        desk->unit_of_officer.at[row - desk->officers.first] = NO_ROW;
    }
    uint32_t next_car = desk->players.end;
    uint32_t next_officer = desk->officers.first;
    desk->bodies_in_units = 0;
    for (uint32_t unit = 0; unit < book->units.count; unit++) {
        UnitRows *rows = &desk->units.at[unit];
        rows->car = find_next(&frame->bodies, book->units.car[unit], &next_car);
        rows->crew[0] = find_next(&frame->bodies, book->duties.driver[unit], &next_officer);
        rows->crew[1] = find_next(&frame->bodies, book->duties.partner[unit], &next_officer);
        rows->suspect = unit_is_released(book, unit) ? NO_ROW : suspect_row(book, book->duties.suspect[unit]);
        desk->bodies_in_units += rows->car != NO_ROW;
        for (int seat = 0; seat < MAX_CREW; seat++) {
            if (rows->crew[seat] != NO_ROW) {
                desk->unit_of_officer.at[rows->crew[seat] - desk->officers.first] = unit;
                desk->bodies_in_units++;
            }
        }
    }
    desk->squads_stale = true;
}

// A counting sort, which fills each squad from its end.
void desk_form_squads(Book *book) {
    Desk *desk = book->desk;
    if (!desk->squads_stale) {
        return;
    }
    desk->squads_stale = false;
    uint32_t *starts = SCRATCH_RESERVE(desk->squad_starts, book->suspects.count);
    uint32_t *members = SCRATCH_RESERVE(desk->squad_units, book->units.count);
    memset(starts, 0, (book->suspects.count + 1) * sizeof *starts);
    for (uint32_t unit = 0; unit < book->units.count; unit++) {
        if (desk->units.at[unit].suspect != NO_ROW) {
            starts[desk->units.at[unit].suspect]++;
        }
    }
    for (uint32_t suspect = 0; suspect < book->suspects.count; suspect++) {
        starts[suspect + 1] += starts[suspect];
    }
    for (uint32_t unit = book->units.count; unit-- > 0;) {
        if (desk->units.at[unit].suspect != NO_ROW) {
            members[--starts[desk->units.at[unit].suspect]] = unit;
        }
    }
}

bool *desk_marks(Desk *desk, uint32_t count) {
    return memset(SCRATCH_RESERVE(desk->marks, count), 0, count * sizeof(bool));
}

Squad police_squad(const Police *police, uint32_t suspect) {
    const Desk *desk = book_of(police)->desk;
    const uint32_t *start = &desk->squad_starts.at[suspect];
    return (Squad){&desk->squad_units.at[start[0]], start[1] - start[0]};
}

uint32_t police_leader(const Police *police, uint32_t unit) {
    return book_of(police)->desk->units.at[unit].crew[0];
}

uint32_t car_driven_by(const Bodies *bodies, uint32_t person) {
    uint32_t car = bodies->link[person] == NO_ID ? NO_ROW : body_row(bodies, bodies->link[person]);
    return car != NO_ROW && bodies->link[car] == bodies->id[person] ? car : NO_ROW;
}

uint32_t unit_of_officer(const Book *book, const Frame *frame, Id officer) {
    uint32_t row = id_is_officer(officer) ? body_row(&frame->bodies, officer) : NO_ROW;
    return row == NO_ROW ? NO_ROW : book->desk->unit_of_officer.at[row - book->desk->officers.first];
}
