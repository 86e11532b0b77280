// Ties the book's rows to the frame's.
#include "services/police/scratch.h"

#include "services/police/course.h"

#include <stdlib.h>
#include <string.h>

void *police_scratch_open(const City *city) {
    PoliceScratch *scratch = memory_zeroed(1, sizeof *scratch);
    scratch->router = router_open(city, FIELDS_FOR_ONE_GOAL);
    scratch->road_circles = road_circles_open(city);
    scratch->straight_on = course_list_straight_on(city);
    SCRATCH_RESERVE(scratch->near_roads, city->roads.count);
    scratch->lowest_limit = INFINITY;
    for (Way way = 0; way < 2 * city->roads.count; way++) {
        scratch->lowest_limit = float_min(scratch->lowest_limit, way_limit(city, way));
        scratch->widest_half_road =
            float_max(scratch->widest_half_road, city->roads.half_width[way_road(way)]);
    }
    return scratch;
}

void police_scratch_close(void *shared) {
    PoliceScratch *scratch = shared;
    router_close(scratch->router);
    road_circles_close(&scratch->road_circles);
    free(scratch->straight_on);
    free(scratch->units.at);
    free(scratch->unit_of_officer.at);
    free(scratch->squad_starts.at);
    free(scratch->squad_units.at);
    free(scratch->near_officers.at);
    free(scratch->sighting_starts.at);
    free(scratch->near_bodies.at);
    free(scratch->near_roads.at);
    free(scratch->stretches.at);
    free(scratch->marks.at);
    free(scratch->counts.at);
    player_view_free(&scratch->view);
    grid_free(&scratch->officer_grid);
    grid_free(&scratch->player_grid);
    grid_free(&scratch->body_grid);
    free(scratch);
}

void police_scratch_clear(Book *book, const Frame *frame) {
    PoliceScratch *scratch = book->scratch;
    player_view_open(&scratch->view, frame, book->sight.player_sight);
    scratch->players = scratch->view.players;
    scratch->officers = bodies_people_of(&frame->bodies, ROLE_POLICE);
    scratch->officers_gridded = false;
    scratch->players_gridded = false;
    scratch->places_tested = 0;
    SCRATCH_RESERVE(scratch->near_officers, scratch->officers.end - scratch->officers.first);
    SCRATCH_RESERVE(scratch->unit_of_officer, scratch->officers.end - scratch->officers.first);
}

// Ids rise with the units' numbers, so the body that is wanted is nearly always the one after the last.
static uint32_t find_next(const Bodies *bodies, Id id, uint32_t *guess) {
    return id == NO_ID ? NO_ROW : table_find_next(&bodies->table, bodies->id, id, guess);
}

void police_scratch_muster(Book *book, const Frame *frame) {
    PoliceScratch *scratch = book->scratch;
    SCRATCH_RESERVE(scratch->units, book->units.count);
    for (uint32_t row = scratch->officers.first; row < scratch->officers.end; row++) {
        scratch->unit_of_officer.at[row - scratch->officers.first] = NO_ROW;
    }
    uint32_t next_car = scratch->players.end;
    uint32_t next_officer = scratch->officers.first;
    scratch->bodies_in_units = 0;
    for (uint32_t unit = 0; unit < book->units.count; unit++) {
        UnitRows *rows = &scratch->units.at[unit];
        rows->car = find_next(&frame->bodies, book->units.car[unit], &next_car);
        rows->crew[0] = find_next(&frame->bodies, book->duties.driver[unit], &next_officer);
        rows->crew[1] = find_next(&frame->bodies, book->duties.partner[unit], &next_officer);
        rows->suspect = unit_is_released(book, unit) ? NO_ROW : suspect_row(book, book->duties.suspect[unit]);
        scratch->bodies_in_units += rows->car != NO_ROW;
        for (int seat = 0; seat < MOST_CREW; seat++) {
            if (rows->crew[seat] != NO_ROW) {
                scratch->unit_of_officer.at[rows->crew[seat] - scratch->officers.first] = unit;
                scratch->bodies_in_units++;
            }
        }
    }
    scratch->squads_stale = true;
}

// A counting sort, which fills each squad from its end.
void police_scratch_form_squads(Book *book) {
    PoliceScratch *scratch = book->scratch;
    if (!scratch->squads_stale) {
        return;
    }
    scratch->squads_stale = false;
    uint32_t *starts = SCRATCH_RESERVE(scratch->squad_starts, book->suspects.count);
    uint32_t *members = SCRATCH_RESERVE(scratch->squad_units, book->units.count);
    memset(starts, 0, (book->suspects.count + 1) * sizeof *starts);
    for (uint32_t unit = 0; unit < book->units.count; unit++) {
        if (scratch->units.at[unit].suspect != NO_ROW) {
            starts[scratch->units.at[unit].suspect]++;
        }
    }
    for (uint32_t suspect = 0; suspect < book->suspects.count; suspect++) {
        starts[suspect + 1] += starts[suspect];
    }
    for (uint32_t unit = book->units.count; unit-- > 0;) {
        if (scratch->units.at[unit].suspect != NO_ROW) {
            members[--starts[scratch->units.at[unit].suspect]] = unit;
        }
    }
}

bool *police_scratch_marks(PoliceScratch *scratch, uint32_t count) {
    return memset(SCRATCH_RESERVE(scratch->marks, count), 0, count * sizeof(bool));
}

uint32_t *police_scratch_counts(PoliceScratch *scratch, uint32_t count) {
    return memset(SCRATCH_RESERVE(scratch->counts, count), 0, count * sizeof(uint32_t));
}

Squad police_squad(const Police *police, uint32_t suspect) {
    const PoliceScratch *scratch = book_of(police)->scratch;
    const uint32_t *start = &scratch->squad_starts.at[suspect];
    return (Squad){&scratch->squad_units.at[start[0]], start[1] - start[0]};
}

uint32_t police_leader(const Police *police, uint32_t unit) {
    return book_of(police)->scratch->units.at[unit].crew[0];
}

uint32_t car_driven_by(const Bodies *bodies, uint32_t person) {
    uint32_t car = bodies->link[person] == NO_ID ? NO_ROW : body_row(bodies, bodies->link[person]);
    return car != NO_ROW && bodies->link[car] == bodies->id[person] ? car : NO_ROW;
}

uint32_t unit_of_officer(const Book *book, const Frame *frame, Id officer) {
    uint32_t row = id_is_officer(officer) ? body_row(&frame->bodies, officer) : NO_ROW;
    return row == NO_ROW ? NO_ROW : book->scratch->unit_of_officer.at[row - book->scratch->officers.first];
}
