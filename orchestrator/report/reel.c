// Reads a stored run into a film, the featured players' events, and their Heat over time.
#include "orchestrator/report/reel.h"

#include "common/memory.h"
#include "orchestrator/report/cast.h"
#include "orchestrator/report/describe.h"
#include "orchestrator/report/film.h"
#include "orchestrator/why/why.h"

#include <stdlib.h>

enum { FRAMES_PER_KEY = 100, MOST_EVENTS = 20000, MOST_HEAT_POINTS = 1500 };

typedef struct {
    Store *store;
    const City *city;
    Cast cast;
    TimedEvent *events;
    size_t event_count, event_capacity;
    json_t *notes;
} Reel;

// One try at fitting the frames in the budget.
typedef struct {
    uint32_t stride; // it takes one stored frame in this many
    uint32_t frames, tick;
    Film *film;
    Why *why;
    WhyLines lines;
    size_t events_noted;
    json_t *heat;
    SuspectsRow charted[CAST_FIRST_PLAYERS];
    uint32_t next_chart_tick;
} Take;

static bool collect_event(void *context, uint32_t tick, const EventsRow *event) {
    Reel *reel = context;
    if (describe_wants(event) && cast_features(&reel->cast, event->player)) {
        reel->events =
            memory_reserve(reel->events, &reel->event_capacity, reel->event_count + 1, sizeof *reel->events);
        reel->events[reel->event_count++] = (TimedEvent){tick, *event};
    }
    return true;
}

static bool is_turning_point(const EventsRow *event) {
    return event->type == EVENT_STARS || event->type == EVENT_ARREST || event->type == EVENT_RESPRAY;
}

static json_t *events_json(const Reel *reel) {
    bool all = reel->event_count <= MOST_EVENTS;
    json_t *events = json_array();
    for (size_t index = 0; index < reel->event_count && json_array_size(events) < MOST_EVENTS; index++) {
        const TimedEvent *event = &reel->events[index];
        if (all || is_turning_point(&event->row)) {
            json_array_append_new(events, describe_event(event));
        }
    }
    if (!all) {
        json_array_append_new(reel->notes,
                              json_sprintf("Of %zu events, %zu are shown: changes of stars, resprays and "
                                           "arrests. The command dragnet events prints all.",
                                           reel->event_count, json_array_size(events)));
    }
    return events;
}

// Each player's list has four numbers for each change: the tick, Heat, stars, and whether they are seen.
static void chart_heat(const Reel *reel, Take *take, const Frame *frame) {
    if (frame->tick < take->next_chart_tick) {
        return;
    }
    take->next_chart_tick = frame->tick + store_progress(reel->store)->ticks / MOST_HEAT_POINTS;
    SuspectsRow now[CAST_FIRST_PLAYERS] = {0};
    for (uint32_t row = 0; row < frame->suspects.count; row++) {
        int32_t player = id_player(frame->suspects.id[row]);
        if (player >= 0 && player < CAST_FIRST_PLAYERS) {
            now[player] = suspects_get(&frame->suspects, row);
        }
    }
    for (uint32_t player = 0; player < reel->cast.player_count; player++) {
        SuspectsRow *was = &take->charted[player], *is = &now[player];
        if (roundf(is->heat) != roundf(was->heat) || is->stars != was->stars || is->seen != was->seen) {
            json_int_t numbers[] = {frame->tick, (json_int_t)roundf(is->heat), is->stars, is->seen};
            for (size_t index = 0; index < COUNT_OF(numbers); index++) {
                json_array_append_new(json_array_get(take->heat, player), json_integer(numbers[index]));
            }
            *was = *is;
        }
    }
}

static void take_frame(Reel *reel, Take *take, const Frame *frame, Bytes *film) {
    for (; take->events_noted < reel->event_count && reel->events[take->events_noted].tick <= frame->tick;
         take->events_noted++) {
        why_note(take->why, reel->events[take->events_noted].tick, &reel->events[take->events_noted].row);
    }
    take->lines.count = 0;
    for (uint32_t index = 0; index < reel->cast.player_count; index++) {
        why_explain(take->why, frame, reel->cast.players[index], &take->lines);
    }
    film_put(take->film, film, cast_thin(&reel->cast, frame), &take->lines,
             take->frames % FRAMES_PER_KEY == 0);
    chart_heat(reel, take, frame);
    take->frames++;
    take->tick = frame->tick;
}

static bool next_frame(Reel *reel, const Take *take, const Frame **frame, Error *error) {
    if (take->stride == 1 && take->frames > 0) {
        return store_next_frame(reel->store, frame, error);
    }
    const RunFacts *facts = store_facts(reel->store);
    double tick = ceil((double)take->frames * take->stride * facts->tick_rate / facts->frame_rate);
    if (!store_frame_at(reel->store, (uint32_t)fmin(tick, UINT32_MAX), frame, error)) {
        return false;
    }
    if (*frame && take->frames > 0 && (*frame)->tick <= take->tick) {
        *frame = NULL;
    }
    return true;
}

// Stops early once the film is over the budget.
static bool shoot(Reel *reel, Take *take, size_t budget, Bytes *film, Error *error) {
    take->film = film_new();
    take->why = why_new(reel->city, store_setup(reel->store), store_settings(reel->store));
    table_init(&take->lines.table, why_lines_schema());
    for (uint32_t index = 0; index < reel->cast.player_count; index++) {
        json_array_append_new(take->heat, json_array());
    }
    const Frame *frame = NULL;
    bool read = true;
    while (film->size <= budget && (read = next_frame(reel, take, &frame, error)) && frame) {
        take_frame(reel, take, frame, film);
    }
    table_free(&take->lines.table);
    why_free(take->why);
    film_free(take->film);
    return read;
}

// Starts again with fewer frames for as long as they do not fit.
static bool shoot_to_fit(Reel *reel, size_t budget, Bytes *film, json_t *heat, Error *error) {
    const double margin = 1.25; // frames further apart have less in common
    Take take = {.stride = 1, .heat = heat};
    while (shoot(reel, &take, budget, film, error)) {
        if (film->size <= budget || take.frames <= 2) {
            if (take.stride > 1) {
                double seconds = take.stride / store_facts(reel->store)->frame_rate;
                json_array_append_new(reel->notes,
                                      json_sprintf("Thinned to one frame in %u, which is one every %.3g s. "
                                                   "The command dragnet trace prints all.",
                                                   take.stride, seconds));
            }
            return true;
        }
        double over = store_progress(reel->store)->ticks / (take.tick + 1.0);
        take = (Take){.stride = (uint32_t)fmin(ceil(take.stride * over * margin), INT32_MAX), .heat = heat};
        film->size = 0;
        json_array_clear(heat);
    }
    return false;
}

static void note_omissions(const Reel *reel, const Bytes *film) {
    uint32_t players = store_setup(reel->store)->players.count;
    if (film->size == 0) {
        json_array_append_new(reel->notes, json_string("This run stored no frames, so no bodies are shown."));
    }
    if (reel->cast.one_in > 1) {
        json_array_append_new(reel->notes,
                              json_sprintf("Thinned to one body in %u, but for all within %d m of the first "
                                           "%d players, and their police.",
                                           reel->cast.one_in, CAST_REACH, CAST_FIRST_PLAYERS));
    }
    if (players > reel->cast.player_count) {
        json_array_append_new(reel->notes,
                              json_sprintf("Events, chases and reasons are shown for the first %u of %u "
                                           "players. The command dragnet why explains any.",
                                           reel->cast.player_count, players));
    }
}

bool reel_make(Store *store, size_t budget, Bytes *film, json_t *run, Error *error) {
    Reel reel = {.store = store, .city = store_city(store, error), .notes = json_object_get(run, "notes")};
    cast_init(&reel.cast, store_setup(store));
    json_t *heat = json_array();
    json_object_set_new(run, "heat", heat);
    bool made = reel.city && store_visit_events(store, 0, collect_event, &reel, error) &&
                (store_facts(store)->frame_rate <= 0 || shoot_to_fit(&reel, budget, film, heat, error));
    if (made) {
        json_object_set_new(run, "events", events_json(&reel));
        note_omissions(&reel, film);
    }
    free(reel.events);
    cast_free(&reel.cast);
    return made;
}
