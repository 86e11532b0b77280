// Resprays: H6.
#include "services/police/scratch.h"
#include "services/police/sight.h"
#include "services/police/steps.h"
#include "services/police/wanted.h"

static void note_entry(Book *book, const Frame *frame, Id car, float garage) {
    uint32_t body = body_row(&frame->bodies, car);
    if (body == NO_ROW) {
        return;
    }
    Visits *visits = &book->visits;
    VisitsRow visit = {car, (uint32_t)float_max(garage, 0), sight_witness(book, frame, body, LOOK_AHEAD)};
    uint32_t row = table_lower_bound(&visits->table, car);
    if (row == visits->count || visits->id[row] != car) {
        table_insert(&visits->table, row);
    }
    visits_set(visits, row, visit);
}

static void note_respray(Book *book, const Frame *frame, Id car) {
    uint32_t visit = table_find(&book->visits.table, car);
    Id witness = visit == NO_ROW ? NO_ID : book->visits.witness[visit];
    for (uint32_t suspect = 0; car != NO_ID && suspect < book->suspects.count; suspect++) {
        if (frame->bodies.link[suspect_body(book, suspect)] != car) {
            continue;
        }
        book_report(book, book->suspects.id[suspect], suspect_true_position(book, frame, suspect),
                    (EventsRow){.type = EVENT_RESPRAY, .actor = witness, .a = witness == NO_ID});
        if (witness == NO_ID) {
            wanted_clear(book, frame, suspect, STARS_RESPRAY);
        }
    }
}

static void forget_ended_visits(Book *book, const Frame *frame) {
    for (uint32_t visit = book->visits.count; visit-- > 0;) {
        uint32_t car = body_row(&frame->bodies, book->visits.id[visit]);
        if (car == NO_ROW || !(frame->bodies.flags[car] & BODY_IN_GARAGE)) {
            table_remove(&book->visits.table, visit);
        }
    }
}

static void explain_visits(Book *book, const Frame *frame) {
    const Visits *visits = &book->visits;
    for (uint32_t suspect = 0; visits->count > 0 && suspect < book->suspects.count; suspect++) {
        uint32_t visit = table_find(&visits->table, frame->bodies.link[suspect_body(book, suspect)]);
        if (visit != NO_ROW && book->suspects.stars[suspect] > 0) {
            Id witness = visits->witness[visit];
            book_explain(book, suspect, witness == NO_ID ? REASON_GARAGE_UNSEEN : REASON_GARAGE_WATCHED,
                         witness, (float)visits->garage[visit], 0);
        }
    }
}

void resprays_note(Book *book, const Frame *frame) {
    const Events *events = &frame->sim_events;
    for (uint32_t i = 0; i < events->count; i++) {
        if (events->type[i] == EVENT_GARAGE_ENTERED) {
            note_entry(book, frame, events->target[i], events->a[i]);
        } else if (events->type[i] == EVENT_REPAINTED) {
            note_respray(book, frame, events->target[i]);
        }
    }
    forget_ended_visits(book, frame);
    explain_visits(book, frame);
}
