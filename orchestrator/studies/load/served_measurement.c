// Runs a server in this process, and times its ticks as one of its front ends.
#include "orchestrator/studies/load/served_measurement.h"

#include "common/base/clock.h"
#include "common/memory.h"
#include "orchestrator/path.h"
#include "orchestrator/runs/run.h"
#include "orchestrator/runs/serve/clients/clients.h"
#include "orchestrator/runs/serve/serve.h"
#include "orchestrator/studies/load/test_clients.h"
#include "orchestrator/studies/load/tick_sums.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

// After the hold, for its last controls to be shown.
enum { CLOSING_TICKS = 6 };
enum { LONGEST_JOINING_SECONDS = 60 };

typedef enum { STAGE_WARM_UP, STAGE_SURVEYED, STAGE_HOLD, STAGE_CLOSING, STAGE_DONE } Stage;

typedef struct {
    const LevelSetup *level_setup;
    const LoadMethod *method;
    Level level;
    TestClients *clients;
    Stage stage;
    bool is_warm, has_ticked, were_clients_served;
    uint32_t closing_ticks, frame_tick;
    uint64_t opened, due, begun, finished;
    TickSums sums;
    Histogram input_to_frame;
    Error failure;
} Timer;

static bool open_timer(void *context, const Served *served, Error *error) {
    Timer *timer = context;
    timer->sums.meters.cluster = served->cluster;
    timer->opened = clock_nanoseconds();
    timer->clients = test_clients_start(json_string_value(json_object_get(served->addresses, "endpoint")),
                                        timer->level.counts[LOAD_CLIENTS], served->match_count,
                                        timer->sums.tick_rate, error);
    return timer->clients;
}

static void note_start(void *context) {
    ((Timer *)context)->begun = clock_nanoseconds();
}

static void note_match(void *context, const ServedTick *tick) {
    Timer *timer = context;
    timer->has_ticked = true;
    timer->frame_tick = tick->frame->tick;
    timer->due = (uint64_t)(tick->due * NANOSECONDS_A_SECOND);
    timer->finished = clock_nanoseconds();
    if (timer->stage == STAGE_WARM_UP) {
        timer->is_warm =
            measurement_is_warm(timer->level_setup, timer->method, timer->sums.warm_up_ticks, tick->frame);
    } else if (timer->stage == STAGE_HOLD) {
        tick_sums_add_frame(&timer->sums, tick->frame, &timer->level_setup->settings);
    }
}

static void hold(Timer *timer) {
    TickSums *sums = &timer->sums;
    uint64_t due = timer->due < timer->begun ? timer->due : timer->begun;
    tick_sums_add_tick(sums, timer->finished - due, timer->finished - timer->begun);
    if (timer->method->profiler) {
        profiler_note(timer->method->profiler, cluster_timing(sums->meters.cluster), timer->frame_tick);
    }
    if (sums->ticks == sums->planned) {
        sums->finished = clock_nanoseconds();
        test_clients_end_timing(timer->clients);
        timer->stage = STAGE_CLOSING;
    }
}

// Memory is sampled only outside the hold, as it would keep clients waiting.
static void advance(Timer *timer) {
    TickSums *sums = &timer->sums;
    sums->warm_up_ticks += timer->stage < STAGE_HOLD;
    if (timer->stage == STAGE_WARM_UP && timer->is_warm && test_clients_are_playing(timer->clients)) {
        tick_sums_sample_memory(sums);
        timer->stage = STAGE_SURVEYED;
    } else if (timer->stage == STAGE_SURVEYED) {
        tick_sums_start(sums);
        test_clients_begin_timing(timer->clients);
        timer->stage = STAGE_HOLD;
    } else if (timer->stage == STAGE_HOLD) {
        hold(timer);
    } else if (timer->stage == STAGE_CLOSING && ++timer->closing_ticks == CLOSING_TICKS) {
        tick_sums_finish(sums);
        timer->stage = STAGE_DONE;
    }
}

static bool is_done(void *context) {
    Timer *timer = context;
    if (timer->has_ticked) {
        timer->has_ticked = false;
        advance(timer);
    }
    uint64_t idle_since = test_clients_are_playing(timer->clients) ? timer->finished : timer->opened;
    if (clock_nanoseconds() - idle_since > (uint64_t)LONGEST_JOINING_SECONDS * NANOSECONDS_A_SECOND) {
        error_set(&timer->failure, EXIT_SERVICE, "some clients have had no player for %d s",
                  LONGEST_JOINING_SECONDS);
        return true;
    }
    return timer->stage == STAGE_DONE || test_clients_have_failed(timer->clients);
}

static void close_timer(void *context) {
    Timer *timer = context;
    timer->were_clients_served = test_clients_stop(timer->clients, &timer->input_to_frame, &timer->failure);
}

static bool serve(Timer *timer, Scenario *scenario, const char *folder, Error *error) {
    Clients clients = {0};
    const FrontEnd front_ends[] = {clients_front_end(&clients),
                                   {.context = timer,
                                    .open = open_timer,
                                    .gather = note_start,
                                    .publish = note_match,
                                    .close = close_timer,
                                    .is_done = is_done}};
    uint32_t matches = timer->level.counts[LOAD_MATCHES];
    ServeOptions options = {.cluster = timer->level_setup->options,
                            .out = folder,
                            .matches = matches,
                            .seats = level_seats(timer->level),
                            .frame_rate = DEFAULT_FRAME_RATE,
                            .checkpoint_seconds = DEFAULT_CHECKPOINT_SECONDS,
                            .run_seconds = DEFAULT_RUN_SECONDS,
                            .most_bytes = DEFAULT_MEGABYTES * 1000000ULL,
                            .quiet = true,
                            .front_ends = front_ends,
                            .front_end_count = COUNT_OF(front_ends)};
    error_set(&timer->failure, EXIT_INTERRUPTED, "interrupted");
    if (!serve_scenario(scenario, &options, error)) {
        return false;
    }
    *error = timer->failure;
    return timer->stage == STAGE_DONE && timer->were_clients_served;
}

static bool serve_in_new_folder(Timer *timer, Scenario *scenario, Error *error) {
    const char *parent = timer->method->folder ? timer->method->folder : getenv("TMPDIR");
    FilePath folder = path_in(parent && *parent ? parent : P_tmpdir, "server-XXXXXX");
    if (!mkdtemp(folder.text)) {
        return fail(error, EXIT_STORAGE, "cannot make %s: %s", folder.text, strerror(errno));
    }
    bool ok = serve(timer, scenario, folder.text, error);
    path_remove_all(folder);
    return ok;
}

json_t *served_measurement_take(LevelSetup *level_setup, const LoadMethod *method, Level level,
                                uint32_t repeat, Error *error) {
    Scenario *scenario = level_setup_scenario(level_setup, level, error);
    Timer *timer = memory_zeroed(1, sizeof *timer);
    timer->level_setup = level_setup;
    timer->method = method;
    timer->level = level;
    timer->sums.tick_rate = level_setup->tick_rate;
    timer->sums.planned = measurement_ticks(level_setup, method);
    json_t *measurement = NULL;
    if (scenario && serve_in_new_folder(timer, scenario, error)) {
        measurement = tick_sums_measurement(&timer->sums, level_setup, level, repeat);
        json_object_set_new(measurement, "digest", json_null());
        json_object_set_new(measurement, "input_to_frame", histogram_json(&timer->input_to_frame));
    }
    if (method->profiler) {
        profiler_write_level(method->profiler, level);
    }
    meters_free(&timer->sums.meters);
    free(timer);
    scenario_free(scenario);
    return measurement;
}
