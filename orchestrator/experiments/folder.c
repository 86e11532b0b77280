// Finds or makes an experiment's folder.
#include "common/memory.h"
#include "orchestrator/experiments/experiment.h"
#include "orchestrator/output/results_folder.h"

#include <glob.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static bool fact_is(Ledger *ledger, const char *name, json_t *value) {
    json_t *stored = ledger_fact(ledger, name);
    bool same = json_equal(stored, value);
    json_decref(stored);
    json_decref(value);
    return same;
}

static bool is_unfinished(const char *folder, const Design *design) {
    Error ignored;
    Ledger *ledger = ledger_open(folder, false, &ignored);
    bool found = ledger && fact_is(ledger, "fingerprint", design_fingerprint(design)) &&
                 fact_is(ledger, "finished", json_false());
    ledger_close(ledger);
    return found;
}

static void take_up_unfinished(Experiment *experiment) {
    glob_t found = {0};
    glob("runs/*/" LEDGER_FILE, 0, NULL, &found);
    for (size_t index = found.gl_pathc; index-- > 0 && !experiment->ledger;) {
        char *folder = found.gl_pathv[index];
        *strrchr(folder, '/') = '\0';
        Error busy;
        experiment->ledger =
            is_unfinished(folder, experiment->design) ? ledger_open(folder, true, &busy) : NULL;
        experiment->folder = experiment->ledger ? memory_text(folder) : NULL;
    }
    globfree(&found);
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

static void describe_design(const Design *design, const Question *question, Ledger *ledger) {
    ledger_set_fact(ledger, "fingerprint", design_fingerprint(design));
    json_t *maps = json_array();
    for (uint32_t index = 0; !question->axes && index < design->stage_count; index++) {
        if (design->stages[index].city == &design->stages[index].own_city) {
            json_array_append_new(maps, map_json(design->stages[index].city));
        }
    }
    ledger_set_fact(ledger, "maps", maps);
}

static bool adopt(const Experiment *experiment, const Question *question, Error *error) {
    Ledger *ledger = experiment->ledger;
    json_t *earlier = ledger_fact(ledger, "fingerprint");
    bool is_new = !earlier;
    json_decref(earlier);
    if (is_new) {
        describe_design(experiment->design, question, ledger);
    } else if (!fact_is(ledger, "fingerprint", design_fingerprint(experiment->design))) {
        return fail(
            error, EXIT_USAGE,
            "%s holds another experiment (its scenario, map, settings, first seed or services differ), "
            "and an earlier result is never overwritten; name a new folder",
            experiment->folder);
    }
    ledger_forget_failures(ledger);
    if (!is_new) {
        fprintf(stderr, "Resuming %s, which has %" PRIu64 " of the runs.\n", experiment->folder,
                ledger_count(ledger, question_span(question)));
    }
    question_store(question, ledger);
    ledger_set_fact(ledger, "finished", json_false());
    return ledger_commit(ledger, error);
}

bool experiment_open(Experiment *experiment, const char *out, const Question *question, Error *error) {
    if (!out) {
        take_up_unfinished(experiment);
    }
    if (!experiment->ledger) {
        experiment->folder = out && ledger_exists(out) ? memory_text(out)
                                                       : results_folder_make(out, experiment->argv[0], error);
        experiment->ledger = experiment->folder ? ledger_open(experiment->folder, true, error) : NULL;
    }
    return experiment->ledger && adopt(experiment, question, error);
}

bool experiment_finish(Experiment *experiment, Error *error) {
    ledger_set_fact(experiment->ledger, "finished", json_true());
    return ledger_commit(experiment->ledger, error);
}

void experiment_close(Experiment *experiment) {
    ledger_close(experiment->ledger);
    free(experiment->folder);
}
