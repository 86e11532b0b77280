// Reads a stored run into packed frames, the featured players' events, and their Heat over time.
#include "orchestrator/web/report/replay_data.h"

#include "common/memory.h"
#include "orchestrator/analysis/why/why.h"
#include "orchestrator/web/report/describe.h"
#include "orchestrator/web/report/featured.h"

#include <stdlib.h>

enum { FRAMES_PER_KEY = 100, MOST_EVENTS = 20000, MOST_HEAT_POINTS = 1500 };

typedef struct {
    Store *store;
    const City *city;
    Featured featured;
    TimedEvent *events;
    size_t event_count, event_capacity;
    json_t *notes;
} ReplayData;

// One try at fitting the frames in the budget.
typedef struct {
    uint32_t stride; // it takes one stored frame in this many
    uint32_t frames, tick;
    Codec codec;
    Why *why;
    WhyLines lines;
    size_t events_noted;
    json_t *heat;
    SuspectsRow charted[FEATURED_FIRST_PLAYERS];
    uint32_t next_chart_tick;
} FitAttempt;

static bool collect_event(void *context, uint32_t tick, const EventsRow *event) {
    ReplayData *replay = context;
    if (describe_wants(store_setup(replay->store)->own, event) &&
        featured_has(&replay->featured, event->player)) {
        MEMORY_APPEND(replay->events, replay->event_count, replay->event_capacity,
                      (TimedEvent){tick, *event});
    }
    return true;
}

static bool is_turning_point(const EventsRow *event) {
    return event->type == EVENT_STARS || event->type == EVENT_ARREST || event->type == EVENT_RESPRAY;
}

static json_t *events_json(const ReplayData *replay) {
    bool all = replay->event_count <= MOST_EVENTS;
    json_t *events = json_array();
    for (size_t index = 0; index < replay->event_count && json_array_size(events) < MOST_EVENTS; index++) {
        const TimedEvent *event = &replay->events[index];
        if (all || is_turning_point(&event->row)) {
            json_array_append_new(events, describe_event(store_setup(replay->store)->own, event));
        }
    }
    if (!all) {
        json_array_append_new(replay->notes,
                              json_sprintf("Of %zu events, %zu are shown: changes of stars, resprays and "
                                           "arrests. The command dragnet events prints all.",
                                           replay->event_count, json_array_size(events)));
    }
    return events;
}

// Each player's list has four numbers for each change: the tick, Heat, stars, and whether they are seen.
static void chart_heat(const ReplayData *replay, FitAttempt *attempt, const Frame *frame) {
    if (frame->tick < attempt->next_chart_tick) {
        return;
    }
    attempt->next_chart_tick =
        frame->tick +
        (store_progress(replay->store)->ticks - store_facts(replay->store)->first_tick) / MOST_HEAT_POINTS;
    SuspectsRow now[FEATURED_FIRST_PLAYERS] = {0};
    for (uint32_t row = 0; row < frame->suspects.count; row++) {
        int32_t player = id_player(frame->suspects.id[row]);
        if (player >= 0 && player < FEATURED_FIRST_PLAYERS) {
            now[player] = suspects_get(&frame->suspects, row);
        }
    }
    for (uint32_t player = 0; player < replay->featured.player_count; player++) {
        SuspectsRow *was = &attempt->charted[player], *is = &now[player];
        if (roundf(is->heat) != roundf(was->heat) || is->stars != was->stars || is->seen != was->seen) {
            json_int_t numbers[] = {frame->tick, (json_int_t)roundf(is->heat), is->stars, is->seen};
            for (size_t index = 0; index < COUNT_OF(numbers); index++) {
                json_array_append_new(json_array_get(attempt->heat, player), json_integer(numbers[index]));
            }
            *was = *is;
        }
    }
}

static void take_frame(ReplayData *replay, FitAttempt *attempt, const Frame *frame, Bytes *frames) {
    for (; attempt->events_noted < replay->event_count &&
           replay->events[attempt->events_noted].tick <= frame->tick;
         attempt->events_noted++) {
        why_note(attempt->why, replay->events[attempt->events_noted].tick,
                 &replay->events[attempt->events_noted].row);
    }
    attempt->lines.count = 0;
    for (uint32_t index = 0; index < replay->featured.player_count; index++) {
        why_explain(attempt->why, frame, replay->featured.players[index], &attempt->lines);
    }
    frame_pack(&attempt->codec, frames, featured_thin(&replay->featured, frame), &attempt->lines,
               attempt->frames % FRAMES_PER_KEY == 0);
    chart_heat(replay, attempt, frame);
    attempt->frames++;
    attempt->tick = frame->tick;
}

static bool next_frame(ReplayData *replay, const FitAttempt *attempt, const Frame **frame, Error *error) {
    if (attempt->stride == 1 && attempt->frames > 0) {
        return store_next_frame(replay->store, frame, error);
    }
    const RunFacts *facts = store_facts(replay->store);
    // Frames are numbered here from the start of the world, which a run need not hold.
    double first = floor((facts->first_tick - 1.0) * facts->frame_rate / facts->tick_rate) + 1;
    double tick =
        ceil((first + (double)attempt->frames * attempt->stride) * facts->tick_rate / facts->frame_rate);
    if (!store_frame_at(replay->store, (uint32_t)fmin(tick, UINT32_MAX), frame, error)) {
        return false;
    }
    if (*frame && attempt->frames > 0 && (*frame)->tick <= attempt->tick) {
        *frame = NULL;
    }
    return true;
}

// Stops early once the frames are over the budget.
static bool pack(ReplayData *replay, FitAttempt *attempt, size_t budget, Bytes *frames, Error *error) {
    attempt->why = why_new(replay->city, store_setup(replay->store), store_settings(replay->store));
    table_init(&attempt->lines.table, why_lines_schema());
    for (uint32_t index = 0; index < replay->featured.player_count; index++) {
        json_array_append_new(attempt->heat, json_array());
    }
    const Frame *frame = NULL;
    bool read = true;
    while (frames->size <= budget && (read = next_frame(replay, attempt, &frame, error)) && frame) {
        take_frame(replay, attempt, frame, frames);
    }
    table_free(&attempt->lines.table);
    why_free(attempt->why);
    codec_free(&attempt->codec);
    return read;
}

// Starts again with fewer frames for as long as they do not fit.
static bool pack_to_fit(ReplayData *replay, size_t budget, Bytes *frames, json_t *heat, Error *error) {
    const double margin = 1.25; // frames further apart have less in common
    FitAttempt attempt = {.stride = 1, .heat = heat};
    while (pack(replay, &attempt, budget, frames, error)) {
        if (frames->size <= budget || attempt.frames <= 2) {
            if (attempt.stride > 1) {
                double seconds = attempt.stride / store_facts(replay->store)->frame_rate;
                json_array_append_new(replay->notes,
                                      json_sprintf("Thinned to one frame in %u, which is one every %.3g s. "
                                                   "The command dragnet trace prints all.",
                                                   attempt.stride, seconds));
            }
            return true;
        }
        double first = store_facts(replay->store)->first_tick;
        double over = (store_progress(replay->store)->ticks - first) / (attempt.tick + 1.0 - first);
        attempt = (FitAttempt){.stride = (uint32_t)fmin(ceil(attempt.stride * over * margin), INT32_MAX),
                               .heat = heat};
        frames->size = 0;
        json_array_clear(heat);
    }
    return false;
}

static void note_omissions(const ReplayData *replay, const Bytes *frames) {
    uint32_t players = store_setup(replay->store)->players.count;
    if (frames->size == 0) {
        json_array_append_new(replay->notes,
                              json_string("This run stored no frames, so no bodies are shown."));
    }
    if (replay->featured.one_in > 1) {
        json_array_append_new(replay->notes,
                              json_sprintf("Thinned to one body in %u, but for all within %d m of the first "
                                           "%d players, and their police.",
                                           replay->featured.one_in, FEATURED_REACH, FEATURED_FIRST_PLAYERS));
    }
    if (players > replay->featured.player_count) {
        json_array_append_new(replay->notes,
                              json_sprintf("Events, chases and reasons are shown for the first %u of %u "
                                           "players. The command dragnet why explains any.",
                                           replay->featured.player_count, players));
    }
}

bool replay_data_make(Store *store, size_t budget, Bytes *frames, json_t *run, Error *error) {
    ReplayData replay = {
        .store = store, .city = store_city(store, error), .notes = json_object_get(run, "notes")};
    featured_init(&replay.featured, store_setup(store));
    json_t *heat = json_array();
    json_object_set_new(run, "heat", heat);
    bool made = replay.city && store_visit_events(store, 0, collect_event, &replay, error) &&
                (store_facts(store)->frame_rate <= 0 || pack_to_fit(&replay, budget, frames, heat, error));
    if (made) {
        json_object_set_new(run, "events", events_json(&replay));
        note_omissions(&replay, frames);
    }
    free(replay.events);
    featured_free(&replay.featured);
    return made;
}
