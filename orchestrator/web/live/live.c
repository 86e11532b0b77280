// The tick loop's side of the live view: makes the page, and packs each tick for it.
#include "orchestrator/web/live/live.h"

#include "common/base/clock.h"
#include "common/memory.h"
#include "orchestrator/analysis/why/why.h"
#include "orchestrator/store/store.h"
#include "orchestrator/web/live/server.h"
#include "orchestrator/web/report/describe.h"
#include "orchestrator/web/report/featured.h"
#include "orchestrator/web/report/page.h"

#include <stdlib.h>

enum { HEAT_POINTS_A_SECOND = 5 };

struct Live {
    Room *room;
    Server *server;
    Inputs inputs;
    Featured featured;
    Why *why;
    WhyLines lines;
    Codec codec;
    Bytes packed;
    HeatChange *charted; // by player
};

static json_t *humans_json(const SetupPlayers *players) {
    json_t *humans = json_array();
    for (uint32_t player = 0; player < players->count; player++) {
        if (players->bot[player] == BOT_HUMAN) {
            json_array_append_new(humans, json_integer(player));
        }
    }
    return humans;
}

static Server *serve_page(const LiveRun *run, Room *room, Error *error) {
    json_t *data =
        json_pack("{so so ss si}", "run",
                  describe_run(run->name, run->other_map, run->seed, run->ticks, run->setup, run->settings),
                  "humans", humans_json(&run->setup->players), "check", run_check_name(run->check),
                  "featured", FEATURED_FIRST_PLAYERS);
    Bytes city = {0};
    describe_city(&city, run->city);
    Page page = {.title = "Dragnet",
                 .style = "viewer/screen/screen.css",
                 .script = "viewer/live/live.js",
                 .data = data};
    page.blobs = &(PageBlob){city.data, city.size};
    page.blob_count = 1;
    Server *server = server_start(&page, room, error);
    free(city.data);
    json_decref(data);
    return server;
}

Live *live_start(const LiveRun *run, Error *error) {
    Room *room = room_new(run->setup);
    Server *server = serve_page(run, room, error);
    if (!server) {
        room_free(room);
        return NULL;
    }
    Live *live = memory_zeroed(1, sizeof *live);
    *live = (Live){.room = room,
                   .server = server,
                   .why = why_new(run->city, run->setup, run->settings),
                   .charted = memory_zeroed(run->setup->players.count, sizeof *live->charted)};
    featured_init(&live->featured, run->setup);
    table_init(&live->inputs.table, inputs_schema());
    table_init(&live->lines.table, why_lines_schema());
    return live;
}

const char *live_address(const Live *live) {
    return server_address(live->server);
}

void live_stop(Live *live) {
    if (!live) {
        return;
    }
    server_stop(live->server);
    room_free(live->room);
    table_free(&live->inputs.table);
    table_free(&live->lines.table);
    featured_free(&live->featured);
    why_free(live->why);
    codec_free(&live->codec);
    free(live->packed.data);
    free(live->charted);
    free(live);
}

void live_wait(Live *live) {
    room_wait(live->room);
}

const Inputs *live_inputs(Live *live) {
    Inputs *inputs = &live->inputs;
    room_take_keys(live->room, inputs, clock_seconds());
    featured_add(&live->featured, inputs->id, inputs->count);
    for (uint32_t row = inputs->count; row-- > 0;) {
        if (inputs->keys[row] == 0) {
            table_remove(&inputs->table, row);
        }
    }
    return inputs;
}

static void note_events(Live *live, uint32_t tick, const Events *events) {
    for (uint32_t row = 0; row < events->count; row++) {
        EventsRow event = events_get(events, row);
        why_note(live->why, tick, &event);
        if (describe_wants(&event) && featured_has(&live->featured, event.player)) {
            room_post_event(live->room, tick, &event);
        }
    }
}

static void chart_heat(Live *live, const Frame *frame, uint32_t player) {
    const Suspects *suspects = &frame->suspects;
    HeatChange now = {.player = player, .tick = frame->tick}, *was = &live->charted[player];
    uint32_t row = table_lower_bound(&suspects->table, person_id(ROLE_PLAYERS, player, 0));
    if (row < suspects->count && id_player(suspects->id[row]) == (int32_t)player) {
        now = (HeatChange){player, frame->tick, (int32_t)lroundf(suspects->heat[row]), suspects->stars[row],
                           suspects->seen[row]};
    }
    bool due = now.tick - was->tick >= frame->tick_rate / HEAT_POINTS_A_SECOND;
    if (now.stars != was->stars || now.seen != was->seen || (now.heat != was->heat && due)) {
        room_post_heat(live->room, now);
        *was = now;
    }
}

void live_publish(Live *live, const Frame *frame, const TickHashes *hashes, const StepTiming *timing) {
    note_events(live, frame->tick, &frame->police_events);
    note_events(live, frame->tick, &frame->sim_events);
    live->lines.count = 0;
    for (uint32_t index = 0; index < live->featured.player_count; index++) {
        why_explain(live->why, frame, live->featured.players[index], &live->lines);
        chart_heat(live, frame, live->featured.players[index]);
    }
    live->packed.size = 0;
    frame_pack(&live->codec, &live->packed, featured_thin(&live->featured, frame), &live->lines, true);
    room_post(live->room, frame, &live->packed, hashes, timing);
}
