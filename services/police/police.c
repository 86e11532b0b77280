// The police's tick, and the service that runs it.
#include "services/police/police.h"

#include "common/model/profiles.h"
#include "services/police/blame.h"
#include "services/police/crashes.h"
#include "services/police/helicopters.h"
#include "services/police/scratch.h"
#include "services/police/sight.h"
#include "services/police/steps.h"
#include "services/police/units.h"
#include "services/police/wanted.h"

static void open_the_book(Book *book, const Frame *frame) {
    if (book->eyes.city == NULL) {
        book->eyes = eyesight_of(&book->sight, frame->city);
    }
    if (book->serials.count == 0) {
        serials_add(&book->serials, (SerialsRow){0});
    }
    book->sightings.count = 0;
    book->reasons.count = 0;
    for (uint32_t row = 0; row < book->air_units.count; row++) {
        book->air_units.sees[row] = false;
    }
    police_scratch_clear(book, frame);
}

static void run(PoliceStep *chosen, PoliceStep *stock, Book *book, const Frame *frame) {
    police_scratch_form_squads(book);
    (chosen ? chosen : stock)(&book->police, frame);
}

void police_tick(void *world, const Frame *frame, const PoliceSteps *steps) {
    Book *book = world;
    open_the_book(book, frame);
    book->scratch->own_sight = steps->sight;

    wanted_note_departures(book, frame);
    police_scratch_muster(book, frame);
    units_release_the_idle(book, frame);

    crashes_note_rams(book, frame);
    blame_follow_cars(book, frame);
    run(steps->crimes, police_stock_crimes, book, frame);
    blame_note_taken_cars(book, frame);
    resprays_note(book, frame);
    sight_look(book, frame);
    sight_listen(book, frame);
    wanted_note_resisting(book, frame);
    wanted_run_clocks(book, frame);
    wanted_count_stars(book, frame);

    run(steps->arrests, police_stock_arrests, book, frame);
    arrests_respawn_the_rest(book, frame);

    units_review(book, frame);
    units_remove_the_released(book, frame);
    run(steps->dispatch, police_stock_dispatch, book, frame);
    patrols_keep_up(book, frame);
    units_follow_the_stars(book, frame);
    run(steps->goals, police_stock_goals, book, frame);

    run(steps->strips, police_stock_strips, book, frame);
    strips_collect(book, frame);
    roadblocks_run(book, frame);
    helicopters_run(book, frame);

    briefs_write(book);
}

static void stock_tick(void *world, const Frame *frame) {
    police_tick(world, frame, &(PoliceSteps){0});
}

static void open_world(void *world, void *shared) {
    Book *book = world;
    book->scratch = shared;
    book->eyes.city = NULL;
}

static void read_settings(void *world, const Settings *settings) {
    Book *book = world;
    book->ladder = ladder_from(settings);
    for (uint32_t profile = 0; profile < PROFILES; profile++) {
        book->profile_rams[profile] = profile_may_ram(settings, profile);
    }
}

static const TableSlot TABLES[] = {
    TABLE_SLOT(Book, suspects, suspects),     TABLE_SLOT(Book, units, units),
    TABLE_SLOT(Book, briefs, briefs),         TABLE_SLOT(Book, sightings, sightings),
    TABLE_SLOT(Book, reasons, reasons),       TABLE_SLOT(Book, requests, requests),
    TABLE_SLOT(Book, events, events),         TABLE_SLOT(Book, files, files),
    TABLE_SLOT(Book, duties, duties),         TABLE_SLOT(Book, plans, plans),
    TABLE_SLOT(Book, offences, offences),     TABLE_SLOT(Book, visits, visits),
    TABLE_SLOT(Book, serials, serials),       TABLE_SLOT(Book, pushes, pushes),
    TABLE_SLOT(Book, taken_cars, taken_cars), TABLE_SLOT(Book, roadblock_cars, roadblock_cars),
    TABLE_SLOT(Book, air_units, air_units),
};

static const SettingGroup SETTINGS[] = {
    {"police.", police_settings_specs, offsetof(Book, settings)},
    {"police.", ladder_specs, offsetof(Book, ladder)},
    {"police.", sight_settings_specs, offsetof(Book, sight)},
    {"police.", goal_settings_specs, offsetof(Book, goals)},
    {"police.crimes.", crime_settings_specs, offsetof(Book, crimes)},
};

const Service POLICE_SERVICE = {
    .role = ROLE_POLICE,
    .name = "dragnet-police",
    .behaviour = 3,
    .reads = TABLE_BIT(BODIES) | TABLE_BIT(POCKETS) | TABLE_BIT(STRIPS) | TABLE_BIT(SIM_EVENTS),
    .world_size = sizeof(Book),
    .tables = TABLES,
    .table_count = COUNT_OF(TABLES),
    .settings = SETTINGS,
    .setting_count = COUNT_OF(SETTINGS),
    .tick = stock_tick,
    .open_city = police_scratch_open,
    .close_city = police_scratch_close,
    .open_world = open_world,
    .adopt = adopt_book,
    .read_settings = read_settings,
};
