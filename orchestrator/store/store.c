// Opens a stored run, and reads the parts that it has once.
#include "common/memory.h"
#include "orchestrator/store/by_name.h"
#include "orchestrator/store/documents.h"
#include "orchestrator/store/layout.h"
#include "orchestrator/store/own_rules.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

bool store_part(Store *store, Cursor *cursor, StoredTable table, const char *name, Error *error) {
    return cursor_open(cursor, &store->database, table, error, "WHERE name = '%s'", name) &&
           ((cursor->has_row && strcmp(cursor->cells[PART_NAME].bytes, name) == 0) ||
            database_damaged(&store->database, error, "it lacks its %s", name));
}

// NULL on failure.
static json_t *read_document(Store *store, const char *name, Error *error) {
    Cursor cursor = {0};
    json_t *json = NULL;
    if (store_part(store, &cursor, STORED_DOCUMENTS, name, error)) {
        json = json_loadb(cursor.cells[PART_VALUE].bytes, cursor.cells[PART_VALUE].size, 0, NULL);
        if (!json) {
            database_damaged(&store->database, error, "its %s are not JSON", name);
        }
    }
    cursor_close(&cursor);
    return json;
}

static bool read_documents(Store *store, Error *error) {
    store->facts_json = read_document(store, "facts", error);
    json_t *progress = store->facts_json ? read_document(store, "progress", error) : NULL;
    json_t *settings = progress ? read_document(store, "settings", error) : NULL;
    bool ok = settings && ((facts_from_json(store->facts_json, &store->facts) &&
                            progress_from_json(progress, &store->progress) &&
                            settings_from_json(settings, &store->settings)) ||
                           database_damaged(&store->database, error, "its facts or settings make no sense"));
    json_decref(progress);
    json_decref(settings);
    return ok;
}

// Only a run that declares something has them.
static bool read_own_rules(Store *store, Error *error) {
    Cursor cursor = {0};
    bool ok = cursor_open(&cursor, &store->database, STORED_DOCUMENTS, error, "WHERE name = 'own_rules'");
    if (ok && cursor.has_row) {
        json_t *json = json_loadb(cursor.cells[PART_VALUE].bytes, cursor.cells[PART_VALUE].size, 0, NULL);
        ok = own_rules_from_json(json, own_rules_made(&store->setup.own)) ||
             database_damaged(&store->database, error, "its own rules make no sense");
        json_decref(json);
    }
    cursor_close(&cursor);
    return ok;
}

// NULL after a failure.
static Bundle *read_bundle(Store *store, const char *name, Error *error) {
    Cursor cursor = {0};
    Bundle *bundle = NULL;
    if (store_part(store, &cursor, STORED_BLOBS, name, error)) {
        bundle = packer_unpack_bundle(&store->packer, &cursor.cells[PART_VALUE], error);
        if (!bundle) {
            database_blame(&store->database, error);
        }
    }
    cursor_close(&cursor);
    return bundle;
}

Bundle *store_live_output(Store *store, Role role, uint32_t tick, Error *error) {
    char name[32];
    snprintf(name, sizeof name, LIVE_OUTPUT_NAME, role_name(role), tick);
    return read_bundle(store, name, error);
}

static bool read_tables(Store *store, const char *name, void *owner, const TableSlot *slots, size_t count,
                        Error *error) {
    Bundle *bundle = read_bundle(store, name, error);
    bool ok = bundle &&
              (fill_by_name(bundle, owner, slots, count, error) || database_blame(&store->database, error));
    bundle_free(bundle);
    return ok;
}

static bool read_metrics(Store *store, Error *error) {
    Cursor cursor = {0};
    if (store_part(store, &cursor, STORED_BLOBS, "metrics", error)) {
        store->metrics = metrics_decode(cursor.cells[PART_VALUE].bytes, cursor.cells[PART_VALUE].size, error);
        if (!store->metrics) {
            database_blame(&store->database, error);
        }
    }
    cursor_close(&cursor);
    return store->metrics;
}

// The count of ticks is what readers size their work by, so it must be one that the file bears out.
static bool check_counts(Store *store, Error *error) {
    const RunFacts *facts = &store->facts;
    const RunProgress *progress = &store->progress;
    TickHashes last;
    if (facts->tick_rate != store->setup.world.tick_rate[0] || progress->ticks > facts->planned_ticks ||
        facts->fork_tick > progress->ticks || progress->frames > progress->ticks ||
        store->metrics->ticks != progress->ticks) {
        return database_damaged(&store->database, error, "its parts disagree about its ticks");
    }
    return progress->ticks == facts->first_tick || store_hashes(store, progress->ticks - 1, &last, error);
}

Store *store_open(const char *folder, Error *error) {
    Store *store = memory_zeroed(1, sizeof *store);
    store->folder = memory_text(folder);
    setup_init(&store->setup);
    city_init(&store->city);
    if (!database_open(&store->database, &RUN_DATABASE, folder, DATABASE_READ, error) ||
        !read_documents(store, error) || !read_own_rules(store, error) ||
        !read_tables(store, "setup", &store->setup, SETUP_TABLES, SETUP_TABLE_COUNT, error) ||
        !(setup_check(&store->setup, error) || database_blame(&store->database, error)) ||
        !read_metrics(store, error) || !check_counts(store, error)) {
        store_close(store);
        return NULL;
    }
    frame_init(&store->frame, NULL, &store->setup, store->facts.seed);
    return store;
}

static bool verify(Store *store, Error *error) {
    const RunProgress *progress = &store->progress;
    uint64_t rows[STORED_TABLES];
    return database_verify(&store->database, rows, error) &&
           ((rows[STORED_TICKS] == progress->ticks - store->facts.first_tick &&
             rows[STORED_EVENTS] == progress->events && rows[STORED_FRAMES] == progress->frames &&
             rows[STORED_NOTICES] == progress->notices) ||
            database_damaged(&store->database, error, "it does not hold as many rows as it says"));
}

Store *store_open_verified(const char *folder, Error *error) {
    Store *store = store_open(folder, error);
    if (store && !verify(store, error)) {
        store_close(store);
        return NULL;
    }
    // Folding the log in by hand leaves the same file, so this cannot be called a fault.
    if (store && store->database.lacks_log && store->progress.state == RUN_UNFINISHED) {
        fprintf(stderr,
                "%s holds %u ticks. If it was copied without " RUN_FILE "-wal, the later ones are in that.\n",
                store->database.path, store->progress.ticks);
    }
    return store;
}

void store_release(Store *store) {
    cursor_close(&store->ticks);
    cursor_close(&store->frames);
    database_close(&store->database);
}

void store_close(Store *store) {
    if (!store) {
        return;
    }
    store_release(store);
    for (PublicTable table = 0; store->frame.setup && table < PUBLIC_COUNT; table++) {
        table_free(frame_table(&store->frame, table));
    }
    codec_free(&store->codec);
    packer_free(&store->packer);
    city_free(&store->city);
    metrics_free(store->metrics);
    settings_free(&store->settings);
    setup_free(&store->setup);
    free((void *)store->facts.expectations);
    json_decref(store->facts_json);
    free(store->folder);
    free(store);
}

const char *store_folder(const Store *store) {
    return store->folder;
}

const RunFacts *store_facts(const Store *store) {
    return &store->facts;
}

const RunProgress *store_progress(const Store *store) {
    return &store->progress;
}

const Setup *store_setup(const Store *store) {
    return &store->setup;
}

const Settings *store_settings(const Store *store) {
    return &store->settings;
}

const Metrics *store_metrics(const Store *store) {
    return store->metrics;
}

const City *store_city(Store *store, Error *error) {
    if (!store->has_city) {
        store->has_city = read_tables(store, "city", &store->city, CITY_TABLES, CITY_TABLE_COUNT, error) &&
                          (city_open(&store->city, error) || database_blame(&store->database, error));
        store->frame.city = store->has_city ? &store->city : NULL;
    }
    return store->frame.city;
}
