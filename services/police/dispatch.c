// Sends each wanted player their units, one at a time: U1, U2 and U8.
#include "services/police/scratch.h"
#include "services/police/sight.h"
#include "services/police/spot_search.h"
#include "services/police/units.h"

// Each search that fails puts off the next for as long again as dispatch has waited, within these bounds.
#define SHORTEST_PAUSE 0.2F
#define LONGEST_PAUSE 2.0F
// Spots that are taken soon clear, so dispatch waits this long for one before it looks beyond spawn_max.
#define PATIENCE 1.0F

bool police_unit_is_due(const Police *police, const Frame *frame, uint32_t suspect) {
    const Book *book = book_of(police);
    return police_squad(police, suspect).count < units_called_for(book, suspect) &&
           frame->tick >= book->files.dispatch_tick[suspect];
}

void police_send_unit(Police *police, const Frame *frame, uint32_t suspect, Placing placing, float speed) {
    Book *book = book_of(police);
    uint32_t unit = units_commission(book, frame, placing, speed, book->suspects.stars[suspect]);
    units_assign(book, frame, unit, suspect);
    book_report(book, book->suspects.id[suspect], placing.position,
                (EventsRow){.type = EVENT_DISPATCH,
                            .actor = book->units.id[unit],
                            .a = book->units.goal_x[unit],
                            .b = book->units.goal_y[unit],
                            .c = book->units.crew[unit]});
}

static bool recruit_a_patrol(Book *book, const Frame *frame, uint32_t suspect) {
    Rows sightings = sight_sightings_of(book, suspect);
    for (uint32_t row = sightings.first; book->settings.recruit_patrols && row < sightings.end; row++) {
        uint32_t unit = unit_of_officer(book, frame, book->sightings.officer[row]);
        if (unit != NO_ROW && unit_is_patrol(book, unit) && unit_roadblock(book, unit) == NO_ROW) {
            units_assign(book, frame, unit, suspect);
            book_report(book, book->suspects.id[suspect], units_position(book, frame, unit),
                        (EventsRow){.type = EVENT_RECRUIT, .actor = book->units.id[unit]});
            return true;
        }
    }
    return false;
}

static void send_a_car(Book *book, const Frame *frame, uint32_t suspect) {
    Files *files = &book->files;
    uint32_t waited = files->waited_ticks[suspect]++;
    if (waited > 0 && waited < files->retry_ticks[suspect]) {
        return;
    }
    float seconds = ticks_in_seconds(frame, waited);
    files->retry_ticks[suspect] =
        waited + frame_ticks(frame, float_clamp(seconds, SHORTEST_PAUSE, LONGEST_PAUSE));
    SpotSearch search;
    if (spot_search_near(book, frame, suspect, &search) ||
        ((search.snag != REASON_DISPATCH_BLOCKED || seconds >= PATIENCE) &&
         spot_search_beyond(book, frame, suspect, &search))) {
        police_send_unit(&book->police, frame, suspect, search.placing, search.speed);
    } else {
        files->snag[suspect] = search.snag;
        files->snag_watcher[suspect] = search.snag == REASON_DISPATCH_IN_SIGHT ? search.watcher : NO_ID;
    }
}

static void explain(Book *book, const Frame *frame, uint32_t suspect, uint32_t units) {
    const Files *files = &book->files;
    uint32_t called_for = units_called_for(book, suspect);
    if (units >= called_for) {
        book_explain(book, suspect, REASON_DISPATCH_FULL, NO_ID, 0, (float)called_for);
    } else if (frame->tick < files->dispatch_tick[suspect]) {
        book_explain(book, suspect,
                     files->had_unit[suspect] ? REASON_DISPATCH_INTERVAL : REASON_DISPATCH_DELAY, NO_ID,
                     ticks_in_seconds(frame, files->dispatch_tick[suspect] - frame->tick), (float)called_for);
    } else {
        book_explain(book, suspect, files->snag[suspect], files->snag_watcher[suspect],
                     ticks_in_seconds(frame, files->waited_ticks[suspect]), (float)called_for);
    }
}

void police_stock_dispatch(Police *police, const Frame *frame) {
    Book *book = book_of(police);
    for (uint32_t suspect = 0; suspect < book->suspects.count; suspect++) {
        if (book->suspects.stars[suspect] == 0) {
            continue;
        }
        uint32_t units = police_squad(police, suspect).count;
        if (!police_unit_is_due(police, frame, suspect)) {
            book->files.waited_ticks[suspect] = 0;
        } else {
            if (!recruit_a_patrol(book, frame, suspect)) {
                send_a_car(book, frame, suspect);
            }
            units += !police_unit_is_due(police, frame, suspect);
        }
        explain(book, frame, suspect, units);
    }
}
