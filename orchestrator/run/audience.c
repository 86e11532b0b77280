// Shows a run as it goes.
#include "orchestrator/run/audience.h"

#include "common/clock.h"
#include "common/memory.h"
#include "orchestrator/analysis/story.h"
#include "orchestrator/interrupt.h"
#include "orchestrator/live/live.h"
#include "orchestrator/output/terminal.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#define PROGRESS_SECONDS 0.2
// After a longer stall, a paced run goes on from where it is, and does not race to catch up.
#define MOST_SECONDS_BEHIND 0.25

struct Audience {
    Stage *stage;
    uint32_t tick_rate, end_tick;
    Story *story;
    Live *live;
    bool paced, shows_progress;
    double due;
    double shown_at;
    uint32_t shown_tick;
};

static void print_story_line(void *context, uint32_t tick, const EventsRow *event, const char *text) {
    (void)event;
    Audience *audience = context;
    printf("%s %s\n", story_clock((double)tick / audience->tick_rate).text, text);
    fflush(stdout);
}

static bool start_live(Audience *audience, const RunOptions *options, const RunFacts *facts, Error *error) {
    const Stage *stage = audience->stage;
    const Frame *frame = world_frame(stage->world);
    LiveRun run = {.name = facts->scenario,
                   .other_map = facts->other_map,
                   .city = frame->city,
                   .setup = frame->setup,
                   .settings = &stage->settings,
                   .seed = facts->seed,
                   .ticks = audience->end_tick,
                   .check = stage->options.check};
    audience->live = live_start(&run, error);
    if (audience->live) {
        FILE *out = options->story ? stdout : stderr;
        fprintf(out, "Live view: %s\n", live_address(audience->live));
        fflush(out);
    }
    return audience->live;
}

Audience *audience_open(Stage *stage, const RunOptions *options, const RunFacts *facts, uint32_t end_tick,
                        Error *error) {
    Audience *audience = memory_zeroed(1, sizeof *audience);
    *audience = (Audience){.stage = stage,
                           .tick_rate = facts->tick_rate,
                           .end_tick = end_tick,
                           .paced = options->realtime,
                           .shows_progress = options->progress && isatty(STDERR_FILENO),
                           .due = clock_seconds(),
                           .shown_at = clock_seconds(),
                           .shown_tick = world_next_tick(stage->world)};
    if (options->story) {
        audience->story = story_new(world_frame(stage->world)->setup, print_story_line, audience);
    }
    if (options->serve && !start_live(audience, options, facts, error)) {
        audience_close(audience);
        return NULL;
    }
    return audience;
}

void audience_close(Audience *audience) {
    if (audience) {
        terminal_clear_status();
        live_stop(audience->live);
        story_free(audience->story);
        free(audience);
    }
}

static void keep_pace(Audience *audience) {
    audience->due = fmax(audience->due, clock_seconds() - MOST_SECONDS_BEHIND) + 1.0 / audience->tick_rate;
    struct timespec due = {(time_t)audience->due, (long)(fmod(audience->due, 1) * 1e9)};
    while (!interrupt_requested() && clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &due, NULL) != 0) {
    }
}

const Inputs *audience_wait(Audience *audience) {
    if (audience->live) {
        live_wait(audience->live);
        return live_inputs(audience->live);
    }
    if (audience->paced) {
        keep_pace(audience);
    }
    return NULL;
}

static void show_progress(Audience *audience, const Frame *frame) {
    double now = clock_seconds();
    if (now - audience->shown_at < PROGRESS_SECONDS) {
        return;
    }
    uint32_t ticks = frame->tick + 1, wanted = 0;
    for (uint32_t row = 0; row < frame->suspects.count; row++) {
        wanted += frame->suspects.stars[row] > 0;
    }
    terminal_status("%s of %s, %u wanted, %.0f ticks/s", story_clock((double)ticks / frame->tick_rate).text,
                    story_clock((double)audience->end_tick / frame->tick_rate).text, wanted,
                    (ticks - audience->shown_tick) / (now - audience->shown_at));
    audience->shown_at = now;
    audience->shown_tick = ticks;
}

void audience_show(Audience *audience) {
    const Stage *stage = audience->stage;
    const Frame *frame = world_frame(stage->world);
    if (audience->live) {
        live_publish(audience->live, frame, world_hashes(stage->world), cluster_timing(stage->cluster));
    }
    if (audience->story) {
        story_feed_frame(audience->story, frame);
    }
    if (audience->shows_progress) {
        show_progress(audience, frame);
    }
}
