// Shows a run as it goes.
#include "orchestrator/runs/display.h"

#include "common/base/clock.h"
#include "common/memory.h"
#include "orchestrator/analysis/story.h"
#include "orchestrator/pace.h"
#include "orchestrator/terminal.h"
#include "orchestrator/web/live/live.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#define PROGRESS_SECONDS 0.2

struct Display {
    Runner *runner;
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
    Display *display = context;
    printf("%s %s\n", story_clock((double)tick / display->tick_rate).text, text);
    fflush(stdout);
}

static bool start_live(Display *display, const RunOptions *options, const RunFacts *facts, Error *error) {
    const Runner *runner = display->runner;
    const Frame *frame = world_frame(runner->played.world);
    LiveRun run = {.name = facts->scenario,
                   .other_map = facts->other_map,
                   .city = frame->city,
                   .setup = frame->setup,
                   .settings = &runner->settings,
                   .seed = facts->seed,
                   .ticks = display->end_tick,
                   .check = runner->options.check};
    display->live = live_start(&run, error);
    if (display->live) {
        FILE *out = options->story ? stdout : stderr;
        fprintf(out, "Live view: %s\n", live_address(display->live));
        fflush(out);
    }
    return display->live;
}

Display *display_open(Runner *runner, const RunOptions *options, const RunFacts *facts, uint32_t end_tick,
                      Error *error) {
    Display *display = memory_zeroed(1, sizeof *display);
    *display = (Display){.runner = runner,
                         .tick_rate = facts->tick_rate,
                         .end_tick = end_tick,
                         .paced = options->realtime,
                         .shows_progress = options->progress && isatty(STDERR_FILENO),
                         .due = clock_seconds(),
                         .shown_at = clock_seconds(),
                         .shown_tick = world_next_tick(runner->played.world)};
    if (options->story) {
        display->story = story_new(world_frame(runner->played.world)->setup, print_story_line, display);
    }
    if (options->serve && !start_live(display, options, facts, error)) {
        display_close(display);
        return NULL;
    }
    return display;
}

void display_close(Display *display) {
    if (display) {
        terminal_clear_status();
        live_stop(display->live);
        story_free(display->story);
        free(display);
    }
}

const Inputs *display_wait(Display *display) {
    if (display->live) {
        live_wait(display->live);
        return live_inputs(display->live);
    }
    if (display->paced) {
        display->due = pace_next(display->due, display->tick_rate, clock_seconds());
        pace_sleep_until(display->due);
    }
    return NULL;
}

static void show_progress(Display *display, const Frame *frame) {
    double now = clock_seconds();
    if (now - display->shown_at < PROGRESS_SECONDS) {
        return;
    }
    uint32_t ticks = frame->tick + 1, wanted = suspects_with_stars(&frame->suspects, 1);
    terminal_status("%s of %s, %u wanted, %.0f ticks/s", story_clock((double)ticks / frame->tick_rate).text,
                    story_clock((double)display->end_tick / frame->tick_rate).text, wanted,
                    (ticks - display->shown_tick) / (now - display->shown_at));
    display->shown_at = now;
    display->shown_tick = ticks;
}

void display_show(Display *display) {
    const Runner *runner = display->runner;
    const Frame *frame = world_frame(runner->played.world);
    if (display->live) {
        live_publish(display->live, 0, frame, world_hashes(runner->played.world),
                     cluster_timing(runner->cluster));
    }
    if (display->story) {
        story_feed_frame(display->story, frame);
    }
    if (display->shows_progress) {
        show_progress(display, frame);
    }
}
