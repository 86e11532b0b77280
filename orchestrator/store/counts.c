// Keeps a world's counts and chases, and turns them into bytes and back (docs/format.md).
#include "orchestrator/store/counts.h"

#include "common/memory.h"
#include "orchestrator/store/by_name.h"

#include <stdlib.h>
#include <string.h>

static const TableSlot TABLES[] = {TABLE_SLOT(Metrics, chases, chases),
                                   TABLE_SLOT(Metrics, recent_places, recent_places)};

const char *chase_outcome_name(ChaseOutcome outcome) {
#define OUTCOME_NAME(constant, word) word,
    static const char *const names[] = {CHASE_OUTCOMES(OUTCOME_NAME)};
    return names[outcome];
}

Metrics *metrics_with_counts(json_t *counts) {
    Metrics *metrics = memory_zeroed(1, sizeof *metrics);
    tables_init(metrics, TABLES, COUNT_OF(TABLES));
    metrics->counts = counts;
    metrics->tick_rate = 1;
    return metrics;
}

void metrics_free(Metrics *metrics) {
    if (metrics) {
        json_decref(metrics->counts);
        tables_free(metrics, TABLES, COUNT_OF(TABLES));
        free(metrics->latest);
        free(metrics);
    }
}

static void index_chase(Metrics *metrics, uint32_t row) {
    uint32_t player = metrics->chases.player[row];
    metrics->latest =
        memory_reserve(metrics->latest, &metrics->player_capacity, player + 1, sizeof *metrics->latest);
    while (metrics->player_count <= player) {
        metrics->latest[metrics->player_count++] = NO_ROW;
    }
    metrics->latest[player] = row;
    metrics->ended_chases += metrics->chases.outcome[row] != CHASE_UNFINISHED;
}

uint32_t metrics_add_chase(Metrics *metrics, ChasesRow chase) {
    uint32_t row = chases_add(&metrics->chases, chase);
    index_chase(metrics, row);
    return row;
}

Metrics *metrics_copy(const Metrics *metrics) {
    Metrics *copy = metrics_with_counts(json_deep_copy(metrics->counts));
    copy->ticks = metrics->ticks;
    copy->tick_rate = metrics->tick_rate;
    copy->missing = metrics->missing;
    table_copy(&copy->recent_places.table, &metrics->recent_places.table);
    for (uint32_t row = 0; row < metrics->chases.count; row++) {
        metrics_add_chase(copy, chases_get(&metrics->chases, row));
    }
    return copy;
}

uint8_t *metrics_encode(const Metrics *metrics, size_t *size) {
    json_t *head = json_pack("{sI sI sI sO}", "ticks", (json_int_t)metrics->ticks, "tick_rate",
                             (json_int_t)metrics->tick_rate, "missing", (json_int_t)metrics->missing,
                             "counts", metrics->counts);
    char *text = json_dumps(head, JSON_COMPACT);
    INVARIANT(text);
    size_t text_size = strlen(text) + 1, tables_size;
    Bundle *bundle = bundle_of(metrics, TABLES, COUNT_OF(TABLES));
    uint8_t *tables = bundle_encode(bundle, &tables_size);
    *size = text_size + tables_size;
    uint8_t *bytes = memory_resize(text, *size, 1);
    memcpy(bytes + text_size, tables, tables_size);
    free(tables);
    bundle_free(bundle);
    json_decref(head);
    return bytes;
}

static bool read_head(Metrics *metrics, const char *text) {
    json_t *head = json_loads(text, 0, NULL), *counts = NULL, *count;
    json_int_t ticks = 0, tick_rate = 0, missing = 0;
    bool ok = json_unpack(head, "{sI sI sI so}", "ticks", &ticks, "tick_rate", &tick_rate, "missing",
                          &missing, "counts", &counts) == 0 &&
              json_object_update(metrics->counts, counts) == 0;
    const char *name;
    json_object_foreach(metrics->counts, name, count) {
        ok &= json_is_real(count) && fabs(json_real_value(count)) < 1e30;
    }
    metrics->ticks = (uint32_t)ticks;
    metrics->tick_rate = (uint32_t)tick_rate;
    metrics->missing = (TableSet)missing;
    json_decref(head);
    return ok;
}

static bool read_named(Metrics *metrics, const uint8_t *bytes, size_t size, Error *error) {
    const uint8_t *end = memchr(bytes, '\0', size);
    Bundle *bundle = end && read_head(metrics, (const char *)bytes)
                         ? bundle_decode(end + 1, size - (size_t)(end + 1 - bytes), error)
                         : NULL;
    bool ok = bundle && bundle_find(bundle, TABLES[0].name) < bundle->n_tables &&
              fill_by_name(bundle, metrics, TABLES, COUNT_OF(TABLES), error);
    bundle_free(bundle);
    return ok;
}

// Format 1 has this, and then a block of the chases.
static const char *const FIRST_COUNTS[] = {
    "body_ticks", "one_star_ticks", "two_star_ticks", "three_star_ticks", "seen_ticks", "crimes", "arrests",
    "dispatches", "rams",           "shots",          "strips",           "punctures",  "fines"};
typedef struct {
    uint32_t ticks, zero;
    uint64_t counts[COUNT_OF(FIRST_COUNTS)];
    uint32_t tick_rate, missing, ended_chases, chase_rows;
} FirstHead;
#define FIRST_CHASE_COLUMNS(X) \
    X(u32, player)             \
    X(u32, first_tick)         \
    X(u32, last_tick)          \
    X(f32, start_x)            \
    X(f32, start_y)            \
    X(f32, end_x)              \
    X(f32, end_y)              \
    X(u8, stars)               \
    X(u8, outcome)
DECLARE_TABLE(FirstChases, first_chases, FIRST_CHASE_COLUMNS);

static bool read_first_format(Metrics *metrics, const FirstHead *head, const uint8_t *block, size_t size,
                              Error *error) {
    if (size != table_block_size(first_chases_schema(), head->chase_rows)) {
        return false;
    }
    metrics->ticks = head->ticks;
    metrics->tick_rate = head->tick_rate;
    metrics->missing = head->missing;
    for (size_t index = 0; index < COUNT_OF(FIRST_COUNTS); index++) {
        json_object_set_new(metrics->counts, FIRST_COUNTS[index], json_real((double)head->counts[index]));
    }
    FirstChases chases;
    table_init(&chases.table, first_chases_schema());
    table_unpack(&chases.table, head->chase_rows, block);
    bool ok = copy_by_name(&metrics->chases.table, &chases.table, error);
    table_free(&chases.table);
    return ok;
}

static bool index_sound_chases(Metrics *metrics) {
    for (uint32_t row = 0; row < metrics->chases.count; row++) {
        ChasesRow chase = chases_get(&metrics->chases, row);
        if (chase.player >= MAX_PLAYERS || chase.outcome >= CHASE_OUTCOME_COUNT || chase.stars > MOST_STARS ||
            chase.first_tick > chase.last_tick || chase.last_tick >= metrics->ticks ||
            !isfinite(chase.start_x + chase.start_y + chase.end_x + chase.end_y)) {
            return false;
        }
        index_chase(metrics, row);
    }
    return true;
}

// The bytes tell their own format, as a resumed run has both: JSON holds no zero byte.
Metrics *metrics_decode(const uint8_t *bytes, size_t size, Error *error) {
    Metrics *metrics = metrics_with_counts(json_object());
    FirstHead head;
    bool ok = size >= sizeof head;
    if (ok) {
        memcpy(&head, bytes, sizeof head);
        ok = head.zero == 0
                 ? read_first_format(metrics, &head, bytes + sizeof head, size - sizeof head, error)
                 : read_named(metrics, bytes, size, error);
    }
    if (!ok || metrics->tick_rate == 0 || !index_sound_chases(metrics)) {
        error_set(error, EXIT_USAGE, "its metrics make no sense");
        metrics_free(metrics);
        return NULL;
    }
    return metrics;
}
