// The journal is one small JSON file, written again after each reading.
#include "orchestrator/load/journal.h"

#include "common/memory.h"
#include "orchestrator/load/reading.h"
#include "orchestrator/output/file.h"
#include "orchestrator/output/json.h"
#include "orchestrator/output/results_folder.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

#define JOURNAL_FILE "readings.json"

static bool save(const Journal *journal, bool is_finished, Error *error) {
    json_t *whole = json_pack("{ss sO sb sO}", "dragnet", DRAGNET_VERSION, "command", journal->command,
                              "finished", is_finished, "readings", journal->readings);
    char *path = memory_format("%s/" JOURNAL_FILE, journal->folder);
    bool ok = file_write_json(path, whole, JSON_COMPACT, error);
    free(path);
    json_decref(whole);
    return ok;
}

// Takes over the readings in --out, if this very command left them there.
static bool adopt(Journal *journal, const JournalRequest *request) {
    char *path = memory_format("%s/" JOURNAL_FILE, request->out);
    json_t *earlier = json_load_file(path, 0, NULL), *command, *readings;
    const char *version;
    int is_finished;
    bool fits = json_unpack(earlier, "{ss so sb so}", "dragnet", &version, "command", &command, "finished",
                            &is_finished, "readings", &readings) == 0 &&
                strcmp(version, DRAGNET_VERSION) == 0 && json_equal(command, journal->command) &&
                (!is_finished || request->takes_finished);
    for (size_t row = 0; fits && row < json_array_size(readings); row++) {
        if (reading_is_sound(json_array_get(readings, row))) {
            json_array_append(journal->readings, json_array_get(readings, row));
        }
    }
    json_decref(earlier);
    free(path);
    return fits;
}

bool journal_open(Journal *journal, const JournalRequest *request, Error *error) {
    *journal = (Journal){.command = json_array(), .readings = json_array(), .lock = -1};
    for (int word = 0; word < request->argc; word++) {
        json_array_append_new(journal->command, text_json(request->argv[word]));
    }
    bool goes_on = request->out && adopt(journal, request);
    journal->folder =
        goes_on ? memory_text(request->out) : results_folder_make(request->out, request->label, error);
    if (!journal->folder) {
        return false;
    }
    journal->lock = open(journal->folder, O_RDONLY | O_CLOEXEC);
    if (flock(journal->lock, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
        return fail(error, EXIT_USAGE, "another load test is writing to %s", journal->folder);
    }
    journal->is_new = !goes_on;
    if (goes_on) {
        fprintf(stderr, "Going on from the %zu readings in %s.\n", json_array_size(journal->readings),
                journal->folder);
    }
    return goes_on || save(journal, false, error);
}

void journal_close(Journal *journal) {
    if (journal->is_new && json_array_size(journal->readings) == 0) {
        unlinkat(journal->lock, JOURNAL_FILE, 0);
        rmdir(journal->folder);
    }
    if (journal->folder && journal->lock >= 0) {
        close(journal->lock);
    }
    json_decref(journal->command);
    json_decref(journal->readings);
    free(journal->folder);
}

json_t *journal_find(const Journal *journal, Level level, uint32_t repeat) {
    for (size_t row = 0; row < json_array_size(journal->readings); row++) {
        json_t *reading = json_array_get(journal->readings, row);
        if (levels_equal(level_in(reading), level) &&
            json_integer_value(json_object_get(reading, "repeat")) == repeat) {
            return reading;
        }
    }
    return NULL;
}

bool journal_add(Journal *journal, const json_t *reading, Error *error) {
    if (!reading_is_sound(reading)) {
        return fail(error, EXIT_STORAGE, "this is no reading of a load test");
    }
    if (journal_find(journal, level_in(reading),
                     (uint32_t)json_integer_value(json_object_get(reading, "repeat")))) {
        return true;
    }
    json_array_append_new(journal->readings, json_deep_copy(reading));
    return save(journal, false, error);
}

bool journal_finish(Journal *journal, Error *error) {
    return save(journal, true, error);
}
