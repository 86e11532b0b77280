// Prints a load test's answer as tables and a conclusion.
#include "orchestrator/json.h"
#include "orchestrator/studies/figures.h"
#include "orchestrator/studies/load/answer.h"
#include "orchestrator/studies/load/level.h"
#include "orchestrator/studies/load/result.h"

#include <math.h>

#define LOW_CPU_SHARE 0.75

typedef void RowPrinter(const json_t *level, FILE *out);

static void print_count(double count, int width, FILE *out) {
    if (isnan(count)) {
        fprintf(out, "%*s", width, "-");
    } else {
        fprintf(out, "%*.0f", width, count);
    }
}

static void print_figure(const json_t *object, const char *key, int width, FILE *out) {
    fprintf(out, "%*s", width, figure(number_in(object, key)).text);
}

static void print_times(const json_t *level, FILE *out) {
    const json_t *times = json_object_get(level, "tick_ms");
    print_count(number_in(level, "bodies"), 8, out);
    print_count(number_in(level, "wanted"), 7, out);
    print_count(number_in(level, "units"), 6, out);
    print_figure(level, "ticks_per_second", 9, out);
    print_figure(times, "mean", 8, out);
    print_figure(times, "p50", 8, out);
    print_figure(times, "p99", 8, out);
    print_figure(times, "max", 8, out);
    fprintf(out, "%7s  %s", percentage(number_in(level, "late_share")).text,
            result_fits(level)     ? "pass"
            : result_passes(level) ? "starved"
                                   : "FAIL");
}

static void print_costs(const json_t *level, FILE *out) {
    const json_t *services = json_object_get(level, "service_ms");
    print_figure(services, "sim", 8, out);
    print_figure(services, "police", 8, out);
    print_figure(services, "npc", 8, out);
    print_figure(level, "transport_ms", 10, out);
    print_figure(level, "hashing_ms", 8, out);
    print_figure(level, "server_ms", 8, out);
    print_figure(services, "players", 8, out);
    fprintf(out, "%9.1f%8.0f", number_in(level, "bytes_per_tick") / 1000, number_in(level, "rss_mb"));
}

static void print_delays(const json_t *level, FILE *out) {
    static const char *const FIGURES[] = {"mean", "p50", "p99", "max"};
    for (size_t row = 0; row < 4; row++) {
        print_figure(json_object_get(level, "input_to_frame_ms"), FIGURES[row], 8, out);
    }
}

static void print_comparison(const json_t *level, const char *kind, FILE *out) {
    const json_t *comparison = json_object_get(level, "baseline"), *compared;
    if (!comparison) {
        return;
    }
    fprintf(out, "At %.0f %s, against the baseline%s\n", number_in(level, kind), kind,
            json_array_size(comparison) ? ":" : ", which lacks this level, nothing is known.");
    size_t row;
    json_array_foreach(comparison, row, compared) {
        fprintf(out, "  %-22s %8s, was %8s, may be %8s%s\n", text_in(compared, "figure"),
                figure(number_in(compared, "now")).text, figure(number_in(compared, "before")).text,
                figure(number_in(compared, "allowed")).text,
                flag_in(compared, "regressed") ? "  REGRESSED" : "");
    }
}

static void print_spread(const json_t *level, FILE *out) {
    static const char *const FIGURES[] = {"ticks_per_second", "p99_ms"};
    for (size_t row = 0; row < 2; row++) {
        const json_t *spread = json_object_get(json_object_get(level, "spread"), FIGURES[row]);
        print_figure(spread, "min", 13, out);
        print_figure(spread, "max", 9, out);
        print_figure(spread, "sd", 9, out);
    }
}

static void print_table(const json_t *levels, const char *title, const char *headings, RowPrinter *print_row,
                        FILE *out) {
    bool is_served = level_has(level_in(json_array_get(levels, 0)), LOAD_MATCHES);
    fprintf(out, "%s\n%splayers    cars  pedestrians%s\n", title, is_served ? "matches clients " : "",
            headings);
    for (size_t row = 0; row < json_array_size(levels); row++) {
        Level level = level_in(json_array_get(levels, row));
        if (is_served) {
            fprintf(out, "%7u %7u ", level.counts[LOAD_MATCHES], level.counts[LOAD_CLIENTS]);
        }
        fprintf(out, "%7u %7u %12u", level.counts[LOAD_PLAYERS], level.counts[LOAD_CARS],
                level.counts[LOAD_PEDESTRIANS]);
        print_row(json_array_get(levels, row), out);
        fputc('\n', out);
    }
    fputc('\n', out);
}

static void print_notes(const json_t *level, const char *kind, FILE *out) {
    const json_t *failed = json_object_get(level, "failed");
    double count = number_in(level, kind);
    for (size_t row = 0; row < json_array_size(failed); row++) {
        const json_t *failure = json_array_get(failed, row);
        fprintf(out, "At %.0f %s, %s does not hold: it is %s.\n", count, kind, text_in(failure, "threshold"),
                figure(number_in(failure, "value")).text);
    }
    if (*text_in(level, "shortage")) {
        fprintf(out, "At %.0f %s, %s.\n", count, kind, text_in(level, "shortage"));
    }
    if (number_in(level, "cpu_share") < LOW_CPU_SHARE) {
        fprintf(out,
                "At %.0f %s, the cluster ran for only %s of its ticks' time: the machine is busy, or a "
                "service waits.\n",
                count, kind, percentage(number_in(level, "cpu_share")).text);
    }
    if (number_in(level, "restarts") > 0) {
        fprintf(out, "At %.0f %s, services were restarted %.0f times.\n", count, kind,
                number_in(level, "restarts"));
    }
}

static void print_capacity(const json_t *answer, FILE *out) {
    const json_t *levels = json_object_get(answer, "levels");
    const char *kind = text_in(answer, "capacity_of");
    double capacity = number_in(answer, "capacity");
    const json_t *next = NULL, *level;
    bool any_passes = false;
    size_t row;
    json_array_foreach(levels, row, level) {
        if (number_in(level, kind) > capacity && (!next || number_in(level, kind) < number_in(next, kind))) {
            next = level;
        }
        any_passes |= result_passes(level);
    }
    if (isnan(capacity)) {
        fputs(any_passes ? "Capacity  unknown: dispatch is starved at each level that passes"
                         : "Capacity  none: no level passes",
              out);
    } else if (!next) {
        fprintf(out, "Capacity  at least %.0f %s, the most that was tried", capacity, kind);
    } else if (result_passes(next)) {
        fprintf(out, "Capacity  at least %.0f %s; at %.0f dispatch is starved", capacity, kind,
                number_in(next, kind));
    } else {
        fprintf(out, "Capacity  %.0f %s; %.0f fail", capacity, kind, number_in(next, kind));
    }
    fprintf(out, "\nLimit     at %.0f %s, the %s service takes the most time%s\n",
            number_in(answer, "limited_at"), kind, text_in(answer, "limited_by"),
            flag_in(answer, "stock_players") ? ", the bots aside" : "");
}

void load_print_table(const json_t *answer, FILE *out) {
    const json_t *levels = json_object_get(answer, "levels");
    print_table(levels,
                flag_in(answer, "realtime") ? "Tick times in ms, paced, from when each tick was due"
                                            : "Tick times in ms, flat out",
                "  bodies wanted units  ticks/s    mean     p50     p99     max   late", print_times, out);
    if (json_object_get(json_array_get(levels, 0), "input_to_frame_ms")) {
        print_table(levels, "From when a control was due to the view that shows it, in ms",
                    "    mean     p50     p99     max", print_delays, out);
    }
    print_table(levels, "Where a tick goes, in ms; `server` is all but the bots",
                "     sim  police     npc transport hashing  server    bots  kB/tick  RSS MB", print_costs,
                out);
    if (json_object_get(json_array_get(levels, 0), "spread")) {
        print_table(levels, "Spread between repeats",
                    " ticks/s: min      max       sd  p99 ms: min      max       sd", print_spread, out);
    }
    for (size_t row = 0; row < json_array_size(levels); row++) {
        print_notes(json_array_get(levels, row), text_in(answer, "capacity_of"), out);
        print_comparison(json_array_get(levels, row), text_in(answer, "capacity_of"), out);
    }
    print_capacity(answer, out);
}
