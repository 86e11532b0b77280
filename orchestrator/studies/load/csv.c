// Writes the levels as CSV. Every cell is a number or one of our own words, so none needs quoting.
#include "common/memory.h"
#include "orchestrator/store/file.h"
#include "orchestrator/studies/csv_row.h"
#include "orchestrator/studies/load/answer.h"

#include <math.h>
#include <string.h>

enum { DIGITS = 10 };

// Paths into a level's result. A column is named for its path, with underscores for the dots.
static const char *const COLUMNS[] = {"players",
                                      "cars",
                                      "pedestrians",
                                      "bodies",
                                      "wanted",
                                      "units",
                                      "ticks_per_second",
                                      "tick_ms.mean",
                                      "tick_ms.p50",
                                      "tick_ms.p99",
                                      "tick_ms.max",
                                      "cpu_ms.mean",
                                      "cpu_ms.p50",
                                      "cpu_ms.p99",
                                      "cpu_ms.max",
                                      "cpu_share",
                                      "late_share",
                                      "service_ms.sim",
                                      "service_ms.police",
                                      "service_ms.npc",
                                      "service_ms.players",
                                      "transport_ms",
                                      "hashing_ms",
                                      "server_ms",
                                      "bytes_per_tick",
                                      "socket_bytes_per_tick",
                                      "rss_mb",
                                      "rss_growth_mb",
                                      "repeats",
                                      "spread.ticks_per_second.sd",
                                      "spread.p99_ms.sd",
                                      "city_size",
                                      "warm_up_seconds",
                                      "starved",
                                      "slowest",
                                      "pass",
                                      "core_wait_ms",
                                      "matches",
                                      "clients",
                                      "input_to_frame_ms.p50",
                                      "input_to_frame_ms.p99"};

static void write_cell(const json_t *value, const char *path, CsvRow *out) {
    for (const char *step = path; *step; step += strspn(step, ".")) {
        size_t length = strcspn(step, ".");
        value = json_object_getn(value, step, length);
        step += length;
    }
    if (json_is_boolean(value)) {
        csv_plain(out, "%s", json_is_true(value) ? "true" : "false");
    } else if (json_is_string(value)) {
        csv_plain(out, "%s", json_string_value(value));
    } else {
        csv_number(out, json_is_number(value) ? json_number_value(value) : NAN, DIGITS);
    }
}

bool load_write_csv(const json_t *answer, const char *path, Error *error) {
    const json_t *levels = json_object_get(answer, "levels");
    NewFile file;
    if (!new_file_open(&file, path, error)) {
        return false;
    }
    CsvRow out = {.file = file.stream};
    for (size_t column = 0; column < COUNT_OF(COLUMNS); column++) {
        char name[64];
        snprintf(name, sizeof name, "%s", COLUMNS[column]);
        for (char *dot = name; (dot = strchr(dot, '.'));) {
            *dot = '_';
        }
        csv_plain(&out, "%s", name);
    }
    csv_end_row(&out);
    for (size_t row = 0; row < json_array_size(levels); row++) {
        for (size_t column = 0; column < COUNT_OF(COLUMNS); column++) {
            write_cell(json_array_get(levels, row), COLUMNS[column], &out);
        }
        csv_end_row(&out);
    }
    return new_file_close(&file, error);
}
