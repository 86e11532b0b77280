// Writes the timeline as it goes, because a whole one is too large to build as a JSON value.
#include "orchestrator/studies/load/profiler.h"

#include "common/base/clock.h"
#include "common/memory.h"
#include "orchestrator/store/file.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

// About 10 MB of timeline.
enum { MOST_TICKS_A_LEVEL = 10000 };
enum { TRACK_ORCHESTRATOR = 1, TRACK_SERVICES };

struct Profiler {
    NewFile file;
    uint64_t origin;
    uint32_t first_tick, count;
    StepTiming ticks[MOST_TICKS_A_LEVEL];
};

static void name_track(FILE *file, unsigned track, const char *name) {
    fprintf(file,
            "%s{\"ph\":\"M\",\"name\":\"process_name\",\"pid\":%u,\"tid\":%u,\"args\":{\"name\":\"%s\"}},\n"
            "{\"ph\":\"M\",\"name\":\"thread_name\",\"pid\":%u,\"tid\":%u,\"args\":{\"name\":\"%s\"}}",
            track == TRACK_ORCHESTRATOR ? "" : ",\n", track, track, name, track, track, name);
}

Profiler *profiler_open(const char *path, Error *error) {
    NewFile file;
    if (!new_file_open(&file, path, error)) {
        return NULL;
    }
    Profiler *profiler = memory_zeroed(1, sizeof *profiler);
    profiler->file = file;
    profiler->origin = clock_nanoseconds();
    fputs(PROFILE_OPENING, file.stream);
    name_track(file.stream, TRACK_ORCHESTRATOR, "orchestrator");
    for (Role role = 0; role < ROLE_COUNT; role++) {
        name_track(file.stream, TRACK_SERVICES + role, role_name(role));
    }
    return profiler;
}

void profiler_note(Profiler *profiler, const StepTiming *timing, uint32_t tick) {
    profiler->first_tick = profiler->count == 0 ? tick : profiler->first_tick;
    if (profiler->count < MOST_TICKS_A_LEVEL) {
        profiler->ticks[profiler->count++] = *timing;
    }
}

// The caller writes the arguments, and the two closing braces.
static void start_slice(const Profiler *profiler, unsigned track, const char *name, uint64_t start,
                        uint64_t length) {
    fprintf(profiler->file.stream,
            ",\n{\"ph\":\"X\",\"name\":\"%s\",\"pid\":%u,\"tid\":%u,\"ts\":%.3f,\"dur\":%.3f,\"args\":{",
            name, track, track, (double)(start - profiler->origin) / 1e3, (double)length / 1e3);
}

// A service on another host has another clock, and one may report no times: then the wait for it is shown.
static void write_service(const Profiler *profiler, const StepTiming *timing, Role role, uint32_t tick) {
    const __typeof__(timing->services[0]) *own = &timing->services[role];
    bool is_placed = own->started >= timing->started && own->started + own->total <= timing->finished;
    start_slice(profiler, TRACK_SERVICES + role, role_name(role), is_placed ? own->started : own->sent,
                is_placed ? own->total : own->received - own->sent);
    fprintf(profiler->file.stream, "\"tick\":%u,\"rules_us\":%.1f,\"hashing_us\":%.1f}}", tick,
            (double)own->work / 1e3, (double)own->hashing / 1e3);
}

void profiler_write_level(Profiler *profiler, Level level) {
    if (profiler->count == 0) {
        return;
    }
    char name[96];
    snprintf(name, sizeof name, "%u players, %u cars, %u pedestrians", level.counts[LOAD_PLAYERS],
             level.counts[LOAD_CARS], level.counts[LOAD_PEDESTRIANS]);
    // A microsecond wider on each side, so that rounding never leaves a tick sticking out.
    uint64_t start = profiler->ticks[0].started - 1000;
    start_slice(profiler, TRACK_ORCHESTRATOR, name, start,
                profiler->ticks[profiler->count - 1].finished + 1000 - start);
    fputs("}}", profiler->file.stream);
    for (uint32_t row = 0; row < profiler->count; row++) {
        const StepTiming *timing = &profiler->ticks[row];
        start_slice(profiler, TRACK_ORCHESTRATOR, "tick", timing->started,
                    timing->finished - timing->started);
        fprintf(profiler->file.stream, "\"tick\":%u,\"bytes\":%" PRIu64 ",\"checks_us\":%.1f}}",
                profiler->first_tick + row, timing->bytes, (double)timing->hashing / 1e3);
        for (Role role = 0; role < ROLE_COUNT; role++) {
            write_service(profiler, timing, role, profiler->first_tick + row);
        }
    }
    profiler->count = 0;
}

bool profiler_close(Profiler *profiler, Error *error) {
    fputs("\n]}\n", profiler->file.stream);
    bool ok = new_file_close(&profiler->file, error);
    free(profiler);
    return ok;
}
