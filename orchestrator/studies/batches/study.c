// Finds or makes a study's folder, and keeps its variants.
#include "orchestrator/studies/batches/study.h"

#include "common/memory.h"
#include "orchestrator/interrupt.h"
#include "orchestrator/json.h"
#include "orchestrator/store/results_folder.h"
#include "orchestrator/studies/batches/pool.h"
#include "orchestrator/studies/batches/recheck.h"
#include "orchestrator/studies/fingerprint.h"
#include "orchestrator/terminal.h"

#include <glob.h>
#include <stdlib.h>
#include <string.h>

bool study_prepare(Study *study, Error *error) {
    bool may_resume = study_is_task(study) || (study->out && results_db_exists(study->out));
    if (!(may_resume || results_folder_check(study->out, error)) || !design_prepare(&study->design, error)) {
        return false;
    }
    study->design.fingerprint = fingerprint_add_text(study->design.fingerprint, study->argv[0]);
    interrupt_catch();
    return true;
}

typedef struct {
    char text[32];
} VariantFact;

static VariantFact variant_fact(size_t arm) {
    VariantFact name;
    snprintf(name.text, sizeof name.text, "arm %zu", arm);
    return name;
}

static bool find_or_add_variant(Study *study, json_t *variant, uint32_t *arm, Error *error) {
    char *key = json_dumps(variant, JSON_COMPACT);
    const json_t *known = json_object_get(study->variants, key);
    *arm = known ? (uint32_t)json_integer_value(known) : (uint32_t)study->design.arm_count;
    bool ok = known || design_vary(&study->design, variant, error);
    if (ok && !known) {
        json_object_set_new(study->variants, key, json_integer(*arm));
    }
    free(key);
    return ok;
}

bool study_vary(Study *study, uint32_t base, const char *const *changes, size_t count, uint32_t *arm,
                Error *error) {
    INVARIANT(study->results && base < study->design.arm_count && !study->design.arms[base].variant);
    json_t *variant = json_pack("[i]", base);
    for (size_t index = 0; index < count; index++) {
        json_array_append_new(variant, text_json(changes[index]));
    }
    size_t next = study->design.arm_count;
    bool ok = find_or_add_variant(study, variant, arm, error);
    if (ok && *arm == next) {
        results_db_set_fact(study->results, variant_fact(next).text, json_incref(variant));
    }
    json_decref(variant);
    return ok;
}

static bool restore_variants(Study *study, Error *error) {
    bool ok = true;
    for (size_t next = study->design.arm_count; ok; next++) {
        json_t *variant = results_db_fact(study->results, variant_fact(next).text);
        if (!variant) {
            break;
        }
        uint32_t arm = 0;
        ok = find_or_add_variant(study, variant, &arm, error) &&
             (arm == next || fail(error, EXIT_USAGE, RESULTS_DB_FILE " is damaged: it has an arm twice"));
        json_decref(variant);
    }
    return ok;
}

static bool plays_the_same(Study *study, Error *error) {
    // On Slurm this machine is one that others share.
    uint32_t jobs = study->on_slurm ? 1 : study->jobs ? study->jobs : pool_default_jobs(&study->design);
    if (restore_variants(study, error) && recheck_runs(&study->design, study->results, jobs, error)) {
        return true;
    }
    design_drop_variants(&study->design);
    json_object_clear(study->variants);
    return false;
}

// One that is busy, damaged or played otherwise now is left as it is. False only if the search must end.
static bool try_to_take_up(Study *study, const char *folder, StudyFilter *suits, const void *context,
                           Error *error) {
    Error cause;
    study->results = results_db_open(folder, true, &cause);
    if (study->results && (!suits || suits(context, study->results, &cause)) &&
        plays_the_same(study, &cause)) {
        study->folder = memory_text(folder);
        return true;
    }
    results_db_close(study->results);
    study->results = NULL;
    if (cause.code == EXIT_INTERRUPTED) {
        return fail(error, cause.code, "%s", cause.message);
    }
    fprintf(stderr, "Not resuming %s: %s.\n", folder, cause.message);
    return true;
}

static bool take_up_unfinished(Study *study, StudyFilter *suits, const void *context, Error *error) {
    glob_t found = {0};
    glob("runs/*/" RESULTS_DB_FILE, 0, NULL, &found);
    bool ok = true;
    for (size_t index = found.gl_pathc; ok && index-- > 0 && !study->results;) {
        char *folder = found.gl_pathv[index];
        *strrchr(folder, '/') = '\0';
        ok = !results_db_is_unfinished(folder, study->design.fingerprint) ||
             try_to_take_up(study, folder, suits, context, error);
    }
    globfree(&found);
    return ok;
}

static bool is_the_same_study(Study *study, const json_t *stored, Error *error) {
    json_t *ours = design_fingerprint(&study->design);
    bool is_same = json_equal(stored, ours);
    json_decref(ours);
    if (!is_same) {
        error_set(error, EXIT_DESYNC,
                  "its scenario, map, settings, first seed or services differ, as the stock ones may after "
                  "an upgrade");
    } else if (plays_the_same(study, error)) {
        return true;
    }
    if (error->code == EXIT_DESYNC) {
        error->code = EXIT_USAGE;
        error_prefix(error, "%s holds another experiment (", study->folder);
        error_append(error, "), and an earlier result is never overwritten; name a new folder");
    }
    return false;
}

static bool open_folder(Study *study, Error *error) {
    const char *out = study->out;
    study->folder =
        out && results_db_exists(out) ? memory_text(out) : results_folder_make(out, study->argv[0], error);
    study->results = study->folder ? results_db_open(study->folder, true, error) : NULL;
    if (!study->results) {
        return false;
    }
    json_t *stored = results_db_fact(study->results, "fingerprint");
    study->is_new = !stored;
    if (study->is_new) {
        results_db_set_fact(study->results, "fingerprint", design_fingerprint(&study->design));
        results_db_set_fact(study->results, "finished", json_false());
    }
    bool ok = study->is_new || is_the_same_study(study, stored, error);
    json_decref(stored);
    return ok;
}

bool study_open(Study *study, StudyFilter *suits, const void *context, Error *error) {
    study->variants = json_object();
    return (study->out || take_up_unfinished(study, suits, context, error)) &&
           (study->results || open_folder(study, error));
}

static bool add_to_total(void *context, RunId id, const RunResult *run) {
    (void)id;
    StudyTotal *total = context;
    total->runs++;
    total->failed += run->code != EXIT_DONE;
    if (run->code == EXIT_DONE) {
        tally_add(&total->tally, &run->tally);
    }
    return true;
}

StudyTotal study_total(const Study *study, Span span) {
    StudyTotal total = {0};
    results_db_visit_runs(study->results, span, add_to_total, &total);
    return total;
}

json_t *study_command_json(const Study *study) {
    return texts_json((const char *const *)study->argv, (size_t)study->argc);
}

bool study_finish(Study *study, Error *error) {
    if (!terminal_flush(error)) {
        return false;
    }
    results_db_set_fact(study->results, "finished", json_true());
    return results_db_commit(study->results, error);
}

void study_close(Study *study) {
    results_db_close(study->results);
    design_free(&study->design);
    json_decref(study->variants);
    free(study->folder);
}
