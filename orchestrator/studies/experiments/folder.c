// Finds or makes an experiment's folder.
#include "common/memory.h"
#include "orchestrator/store/results_folder.h"
#include "orchestrator/studies/experiments/csv.h"
#include "orchestrator/studies/experiments/experiment.h"
#include "orchestrator/studies/experiments/pool.h"
#include "orchestrator/studies/experiments/recheck.h"

#include <glob.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static bool fact_is(ResultsDb *results, const char *name, json_t *value) {
    json_t *stored = results_db_fact(results, name);
    bool same = json_equal(stored, value);
    json_decref(stored);
    json_decref(value);
    return same;
}

static bool plays_the_same(const Experiment *experiment, Error *error) {
    // On Slurm this machine is one that others share.
    uint32_t jobs = experiment->on_slurm ? 1
                    : experiment->jobs   ? experiment->jobs
                                         : pool_default_jobs(experiment->design);
    return recheck_runs(experiment->design, experiment->results, jobs, error);
}

// Whether the stored question has runs of seeds past this one's.
static bool has_further_seeds(ResultsDb *results, const Question *question) {
    json_t *stored = results_db_fact(results, "question");
    Span further = {question->seeds, (uint32_t)json_integer_value(json_object_get(stored, "seeds")), 0,
                    MOST_ARMS};
    json_decref(stored);
    return results_db_count(results, further) > 0;
}

// One that is busy, damaged or played otherwise now is left as it is. False only if the search must end.
static bool try_to_take_up(Experiment *experiment, const Question *question, const char *folder,
                           Error *error) {
    Error cause;
    experiment->results = results_db_open(folder, true, &cause);
    if (experiment->results && has_further_seeds(experiment->results, question)) {
        error_set(&cause, EXIT_USAGE, "it has more seeds than are asked for");
    } else if (experiment->results && plays_the_same(experiment, &cause)) {
        experiment->folder = memory_text(folder);
        return true;
    }
    results_db_close(experiment->results);
    experiment->results = NULL;
    if (cause.code == EXIT_INTERRUPTED) {
        return fail(error, cause.code, "%s", cause.message);
    }
    fprintf(stderr, "Not resuming %s: %s.\n", folder, cause.message);
    return true;
}

static bool take_up_unfinished(Experiment *experiment, const Question *question, Error *error) {
    glob_t found = {0};
    glob("runs/*/" RESULTS_DB_FILE, 0, NULL, &found);
    bool ok = true;
    for (size_t index = found.gl_pathc; ok && index-- > 0 && !experiment->results;) {
        char *folder = found.gl_pathv[index];
        *strrchr(folder, '/') = '\0';
        ok = !results_db_is_unfinished(folder, experiment->design->fingerprint) ||
             try_to_take_up(experiment, question, folder, error);
    }
    globfree(&found);
    return ok;
}

// Each road is its half width, then x and y of each point, in whole metres.
static json_t *map_json(const City *city) {
    json_t *roads = json_array();
    for (uint32_t road = 0; road < city->roads.count; road++) {
        json_t *line = json_pack("[I]", (json_int_t)lroundf(city->roads.half_width[road]));
        for (uint32_t point = 0; point < city->roads.point_count[road]; point++) {
            Vec2 place = road_point_position(&city->points, city->roads.first_point[road] + point);
            json_array_append_new(line, json_integer(lroundf(place.x)));
            json_array_append_new(line, json_integer(lroundf(place.y)));
        }
        json_array_append_new(roads, line);
    }
    return json_pack("{so sb}", "roads", roads, "from_osm", city->facts.from_osm[0]);
}

static void describe_design(const Design *design, const Question *question, ResultsDb *results) {
    results_db_set_fact(results, "fingerprint", design_fingerprint(design));
    json_t *maps = json_array();
    for (uint32_t index = 0; !question->axes && index < design->group_count; index++) {
        if (design->groups[index].city == &design->groups[index].own_city) {
            json_array_append_new(maps, map_json(design->groups[index].city));
        }
    }
    results_db_set_fact(results, "maps", maps);
}

static bool is_the_same_experiment(const Experiment *experiment, Error *error) {
    if (!fact_is(experiment->results, "fingerprint", design_fingerprint(experiment->design))) {
        error_set(error, EXIT_DESYNC,
                  "its scenario, map, settings, first seed or services differ, as the stock ones may after "
                  "an upgrade");
    } else if (plays_the_same(experiment, error)) {
        return true;
    }
    if (error->code == EXIT_DESYNC) {
        error->code = EXIT_USAGE;
        error_prefix(error, "%s holds another experiment (", experiment->folder);
        error_append(error, "), and an earlier result is never overwritten; name a new folder");
    }
    return false;
}

// The stored question stays if it has seeds that this one would leave out.
static bool resume(Experiment *experiment, const Question *question, Error *error) {
    ResultsDb *results = experiment->results;
    Question earlier;
    bool ok = question_read(&earlier, results, error);
    if (ok) {
        experiment->asks_for_part = has_further_seeds(results, question);
        csv_keep_rows(&earlier, results);
        fprintf(stderr, "Resuming %s, which has %" PRIu64 " of the runs.\n", experiment->folder,
                results_db_count(results, question_span(question)));
    }
    if (experiment->asks_for_part) {
        fprintf(stderr,
                "It keeps its further seeds, and `dragnet report` gives the answer that counts them.\n");
    } else if (ok) {
        question_store(question, results);
        results_db_set_purpose(results, question_span(question), PURPOSE_MAIN);
    }
    question_free(&earlier);
    return ok;
}

static bool open_folder(Experiment *experiment, const char *out, Error *error) {
    experiment->folder = out && results_db_exists(out) ? memory_text(out)
                                                       : results_folder_make(out, experiment->argv[0], error);
    experiment->results = experiment->folder ? results_db_open(experiment->folder, true, error) : NULL;
    return experiment->results;
}

bool experiment_open(Experiment *experiment, const char *out, const Question *question, Error *error) {
    if (!out && !take_up_unfinished(experiment, question, error)) {
        return false;
    }
    bool taken_up = experiment->results;
    if (!taken_up && !open_folder(experiment, out, error)) {
        return false;
    }
    ResultsDb *results = experiment->results;
    json_t *earlier = results_db_fact(results, "fingerprint");
    bool is_new = !earlier;
    json_decref(earlier);
    if (is_new) {
        describe_design(experiment->design, question, results);
        question_store(question, results);
        results_db_set_fact(results, "finished", json_false());
    }
    return (is_new || ((taken_up || is_the_same_experiment(experiment, error)) &&
                       resume(experiment, question, error))) &&
           results_db_commit(results, error);
}

bool experiment_finish(Experiment *experiment, Error *error) {
    if (!experiment->asks_for_part) {
        results_db_set_fact(experiment->results, "finished", json_true());
    }
    return results_db_commit(experiment->results, error);
}

void experiment_close(Experiment *experiment) {
    results_db_close(experiment->results);
    free(experiment->folder);
}
