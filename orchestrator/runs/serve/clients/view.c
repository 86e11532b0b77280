// Picks out what is near a player, and what is theirs.
#include "orchestrator/runs/serve/clients/view.h"

#include "common/memory.h"

static const TableSlot TABLES[] = {
    TABLE_SLOT(ViewSource, bodies, bodies), TABLE_SLOT(ViewSource, strips, strips),
    TABLE_SLOT(ViewSource, pockets, pockets), TABLE_SLOT(ViewSource, suspects, suspects)};

void view_source_init(ViewSource *source) {
    tables_init(source, TABLES, COUNT_OF(TABLES));
}

void view_source_free(ViewSource *source) {
    tables_free(source, TABLES, COUNT_OF(TABLES));
}

void view_source_copy(ViewSource *source, const Frame *frame) {
    source->tick = frame->tick;
    table_copy(&source->bodies.table, &frame->bodies.table);
    table_copy(&source->strips.table, &frame->strips.table);
    table_copy(&source->pockets.table, &frame->pockets.table);
    table_copy(&source->suspects.table, &frame->suspects.table);
}

static bool is_near(float x, float y, Vec2 centre) {
    return vec_distance_squared(vec(x, y), centre) <= VIEW_REACH * VIEW_REACH;
}

static void add_bodies(Client__View *view, const Bodies *bodies, Vec2 centre, Arena *arena) {
    view->bodies = arena_take(arena, bodies->count, sizeof(void *));
    for (uint32_t row = 0; row < bodies->count; row++) {
        if (is_near(bodies->x[row], bodies->y[row], centre)) {
            Client__Body *shown = view->bodies[view->n_bodies++] = arena_take(arena, 1, sizeof *shown);
            *shown = (Client__Body)CLIENT__BODY__INIT;
#define SHOW_BODY(type, name) shown->name = (type)bodies->name[row];
            BODY_COLUMNS(SHOW_BODY) // NOLINT(bugprone-signed-char-misuse,cert-str34-c): a layer has a sign
        }
    }
}

static void add_strips(Client__View *view, const Strips *strips, Vec2 centre, Arena *arena) {
    view->strips = arena_take(arena, strips->count, sizeof(void *));
    for (uint32_t row = 0; row < strips->count; row++) {
        if (is_near(strips->x[row], strips->y[row], centre)) {
            Client__Strip *shown = view->strips[view->n_strips++] = arena_take(arena, 1, sizeof *shown);
            *shown = (Client__Strip)CLIENT__STRIP__INIT;
#define SHOW_STRIP(type, name) shown->name = (type)strips->name[row];
            STRIP_COLUMNS(SHOW_STRIP) // NOLINT(bugprone-signed-char-misuse,cert-str34-c): a layer has a sign
        }
    }
}

static void add_arrests(Client__View *view, const SeatNews *news, Arena *arena) {
    view->arrests = arena_take(arena, news->arrest_count, sizeof(void *));
    for (const SeatArrest *arrest = news->arrests; arrest < news->arrests + news->arrest_count; arrest++) {
        Client__Arrest *shown = view->arrests[view->n_arrests++] = arena_take(arena, 1, sizeof *shown);
        *shown = (Client__Arrest)CLIENT__ARREST__INIT;
        shown->number = arrest->number;
        shown->tick = arrest->tick;
        shown->stars = arrest->stars;
        shown->fine = arrest->fine;
        shown->cause = arrest->cause;
        shown->died = arrest->died;
    }
}

Client__View view_make(const ViewSource *source, uint32_t player, const SeatNews *news, Arena *arena) {
    Client__View view = CLIENT__VIEW__INIT;
    view.tick = source->tick;
    view.sequence = news->sequence;
    view.has_left = news->has_left;
    add_arrests(&view, news, arena);
    Id id = person_id(ROLE_PLAYERS, player, 0);
    uint32_t body = body_row(&source->bodies, id), suspect = table_find(&source->suspects.table, id),
             pocket = table_find(&source->pockets.table, id);
    // The seat of one who has left may be another's by now.
    if (body == NO_ROW || news->has_left) {
        return view;
    }
    add_bodies(&view, &source->bodies, body_position(&source->bodies, body), arena);
    add_strips(&view, &source->strips, body_position(&source->bodies, body), arena);
    view.stars = suspect == NO_ROW ? 0 : source->suspects.stars[suspect];
    view.seen = suspect != NO_ROW && source->suspects.seen[suspect];
    view.money = pocket == NO_ROW ? 0 : source->pockets.money[pocket];
    return view;
}
