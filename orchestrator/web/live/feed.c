// Turns ticks into what a room's browsers are told.
#include "orchestrator/web/live/feed.h"

#include "common/base/clock.h"
#include "common/memory.h"
#include "orchestrator/analysis/why/why.h"
#include "orchestrator/store/store.h"
#include "orchestrator/web/report/describe.h"
#include "orchestrator/web/report/featured.h"

#include <stdlib.h>
#include <string.h>

enum { HEAT_POINTS_A_SECOND = 5 };

struct Feed {
    const LiveRun *run;
    Room *room;
    uint64_t seed; // this and the settings are as the page has them
    Settings settings;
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

static void describe(Feed *feed, uint64_t seed) {
    const LiveRun *run = feed->run;
    feed->seed = seed;
    settings_free(&feed->settings);
    feed->settings = (Settings){0};
    settings_add_all(&feed->settings, run->settings);
    why_free(feed->why);
    feed->why = why_new(run->city, run->setup, &feed->settings);
    memset(feed->charted, 0, run->setup->players.count * sizeof *feed->charted);
    room_describe(
        feed->room,
        json_pack("{so so ss si si}", "run",
                  describe_run(run->name, run->other_map, seed, run->ticks, run->setup, run->settings),
                  "humans", humans_json(&run->setup->players), "check", run_check_name(run->check),
                  "featured", FEATURED_FIRST_PLAYERS, "matches", (int)run->match_count));
}

Feed *feed_new(const LiveRun *run, Room *room) {
    Feed *feed = memory_zeroed(1, sizeof *feed);
    *feed = (Feed){
        .run = run, .room = room, .charted = memory_zeroed(run->setup->players.count, sizeof *feed->charted)};
    featured_init(&feed->featured, run->setup);
    table_init(&feed->inputs.table, inputs_schema());
    table_init(&feed->lines.table, why_lines_schema());
    describe(feed, run->seed);
    return feed;
}

void feed_free(Feed *feed) {
    table_free(&feed->inputs.table);
    table_free(&feed->lines.table);
    featured_free(&feed->featured);
    why_free(feed->why);
    settings_free(&feed->settings);
    codec_free(&feed->codec);
    free(feed->packed.data);
    free(feed->charted);
    free(feed);
}

const Inputs *feed_inputs(Feed *feed) {
    Inputs *inputs = &feed->inputs;
    room_take_keys(feed->room, inputs, clock_seconds());
    featured_add(&feed->featured, inputs->id, inputs->count);
    for (uint32_t row = inputs->count; row-- > 0;) {
        if (inputs->keys[row] == 0) {
            table_remove(&inputs->table, row);
        }
    }
    return inputs;
}

static void note_events(Feed *feed, uint32_t tick, const Events *events, bool is_kept) {
    for (uint32_t row = 0; row < events->count; row++) {
        EventsRow event = events_get(events, row);
        why_note(feed->why, tick, &event);
        if (is_kept && describe_wants(feed->run->setup->own, &event) &&
            featured_has(&feed->featured, event.player)) {
            room_post_event(feed->room, tick, &event);
        }
    }
}

static void chart_heat(Feed *feed, const Frame *frame, uint32_t player) {
    const Suspects *suspects = &frame->suspects;
    HeatChange now = {.player = player, .tick = frame->tick}, *was = &feed->charted[player];
    uint32_t row = table_lower_bound(&suspects->table, person_id(ROLE_PLAYERS, player, 0));
    if (row < suspects->count && id_player(suspects->id[row]) == (int32_t)player) {
        now = (HeatChange){player, frame->tick, (int32_t)lroundf(suspects->heat[row]), suspects->stars[row],
                           suspects->seen[row]};
    }
    bool due = now.tick - was->tick >= frame->tick_rate / HEAT_POINTS_A_SECOND;
    if (now.stars != was->stars || now.seen != was->seen || (now.heat != was->heat && due)) {
        room_post_heat(feed->room, now);
        *was = now;
    }
}

static bool is_as_described(const Feed *feed, const Frame *frame) {
    const Settings *now = feed->run->settings, *was = &feed->settings;
    bool is_same = frame->seed == feed->seed && now->count == was->count;
    for (size_t index = 0; is_same && index < now->count; index++) {
        is_same = now->items[index].value == was->items[index].value;
    }
    return is_same;
}

// A served match may start again or have a setting changed, and costs next to nothing with no browser in it.
static bool attend_to_match(Feed *feed, const Frame *frame) {
    if (frame->seed != feed->seed) {
        room_forget_history(feed->room);
    }
    if (!is_as_described(feed, frame)) {
        describe(feed, frame->seed);
    }
    bool has_guests = room_has_guests(feed->room);
    if (has_guests) {
        feed_inputs(feed);
        room_post_taken(feed->room, &frame->inputs);
    }
    return has_guests;
}

void feed_publish(Feed *feed, const Frame *frame, const TickHashes *hashes, const StepTiming *timing) {
    bool is_shown = feed->run->match_count == 0 || attend_to_match(feed, frame);
    note_events(feed, frame->tick, &frame->police_events, is_shown);
    note_events(feed, frame->tick, &frame->sim_events, is_shown);
    if (!is_shown) {
        return;
    }
    feed->lines.count = 0;
    for (uint32_t index = 0; index < feed->featured.player_count; index++) {
        why_explain(feed->why, frame, feed->featured.players[index], &feed->lines);
        chart_heat(feed, frame, feed->featured.players[index]);
    }
    feed->packed.size = 0;
    frame_pack(&feed->codec, &feed->packed, featured_thin(&feed->featured, frame), &feed->lines, true);
    room_post(feed->room, frame, &feed->packed, hashes, timing);
}
