// The officers' briefs: their unit's order, and the player as the radio has them (S2, S4).
#include "services/police/scratch.h"
#include "services/police/sight.h"
#include "services/police/steps.h"

// Whom the unit is after, or waits for at a roadblock. NO_ROW for no one.
static uint32_t target_of(const Book *book, uint32_t unit) {
    uint32_t block = unit_roadblock(book, unit);
    return block == NO_ROW ? book->scratch->units.at[unit].suspect
                           : suspect_row(book, book->roadblock_cars.target[block]);
}

static BriefsRow brief_of_unit(const Book *book, uint32_t unit) {
    BriefsRow brief = {.car = book->units.car[unit],
                       .unit = book->units.id[unit],
                       .goal_x = book->units.goal_x[unit],
                       .goal_y = book->units.goal_y[unit],
                       .goal_layer = book->duties.goal_layer[unit],
                       .task = book->units.task[unit],
                       .profile = book->units.profile[unit],
                       .place = book->duties.place[unit]};
    uint32_t suspect = target_of(book, unit);
    if (suspect != NO_ROW) {
        const Suspects *suspects = &book->suspects;
        if (unit_is_patrol(book, unit)) {
            brief.profile = (uint8_t)suspect_ladder_row(book, suspect)->profile;
        }
        brief.target = suspects->id[suspect];
        brief.target_x = suspects->known_x[suspect];
        brief.target_y = suspects->known_y[suspect];
        brief.target_vx = suspects->known_vx[suspect];
        brief.target_vy = suspects->known_vy[suspect];
        brief.target_layer = suspects->known_layer[suspect];
        brief.flags = (suspects->seen[suspect] ? BRIEF_RADIO : 0) |
                      (book->files.known_on_foot[suspect] ? BRIEF_ON_FOOT : 0);
    }
    return brief;
}

static bool sees_the_target(const Book *book, Rows sightings, Id officer) {
    for (uint32_t row = sightings.first; row < sightings.end; row++) {
        if (book->sightings.officer[row] == officer) {
            return true;
        }
    }
    return false;
}

static inline void hand_out(Book *book, uint32_t unit, BriefsRow brief, Rows sightings, Id officer) {
    if (officer == NO_ID) {
        return;
    }
    brief.id = officer;
    brief.flags |= officer == book->duties.driver[unit] ? BRIEF_DRIVER : 0;
    brief.flags |= sees_the_target(book, sightings, officer) ? BRIEF_SEES : 0;
    Briefs *briefs = &book->briefs;
    if (briefs->count == 0 || briefs->id[briefs->count - 1] < officer) {
        briefs_add(briefs, brief);
    } else {
        briefs_insert(briefs, table_lower_bound(&briefs->table, officer), brief);
    }
}

void briefs_write(Book *book) {
    book->briefs.count = 0;
    for (uint32_t unit = 0; unit < book->units.count; unit++) {
        BriefsRow brief = brief_of_unit(book, unit);
        Rows sightings =
            brief.flags & BRIEF_RADIO ? sight_sightings_of(book, target_of(book, unit)) : (Rows){0};
        hand_out(book, unit, brief, sightings, book->duties.driver[unit]);
        hand_out(book, unit, brief, sightings, book->duties.partner[unit]);
    }
}
