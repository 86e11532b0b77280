// Puts a load test's answer together, stores it, prints it and judges it.
#include "orchestrator/studies/load/answer.h"

#include "orchestrator/json.h"
#include "orchestrator/path.h"
#include "orchestrator/store/file.h"
#include "orchestrator/store/store.h"
#include "orchestrator/studies/load/load_study.h"
#include "orchestrator/studies/load/result.h"
#include "orchestrator/web/report/page.h"

#include <math.h>

static json_t *make_answer(const LoadStudy *study) {
    const LevelSetup *level_setup = &study->level_setup;
    json_t *results = load_study_results(study), *thresholds = json_array();
    json_t *answer = results_conclude(results, study->levels.varied);
    json_decref(results);
    for (size_t row = 0; row < study->threshold_count; row++) {
        json_array_append_new(thresholds, text_json(study->thresholds[row].text));
    }
    json_object_update_new(
        answer,
        json_pack("{so so sI si so sb ss sO? sb so}", "thresholds", thresholds, "scenario",
                  text_json(level_setup->plan.name), "seed", (json_int_t)level_setup->plan.seed, "tick_rate",
                  (int)level_setup->tick_rate, "hold", number_json(study->method.hold), "realtime",
                  study->method.realtime, "check", run_check_name(level_setup->options.check), "machine",
                  json_object_get(json_array_get(study->db.measurements, 0), "machine"), "openstreetmap",
                  level_setup->least_size == 0 && level_setup->city.facts.from_osm[0], "out",
                  text_json(study->db.folder)));
    json_object_set_new(answer, "stock_players",
                        json_boolean(!level_setup->options.commands[ROLE_PLAYERS] &&
                                     !level_setup->options.remote[ROLE_PLAYERS]));
    if (study->baseline.folder) {
        json_object_set_new(answer, "baseline", text_json(study->baseline.folder));
    }
    json_object_set_new(answer, "map", text_or_null_json(level_setup->plan.other_map));
    return answer;
}

static bool store_answer(const MeasurementsDb *db, json_t *answer, Error *error) {
    json_t *data =
        json_pack("{sO sO sO}", "answer", answer, "command", db->command, "measurements", db->measurements);
    bool ok = answer_file_write(path_in(db->folder, "load.json").text, answer, error) &&
              load_write_csv(answer, path_in(db->folder, "load.csv").text, error) &&
              answer_page_write("Dragnet load test", "viewer/load/main.js", data, db->folder, error);
    json_decref(data);
    return ok;
}

static bool judge_by_baseline(const json_t *answer, Error *error) {
    const json_t *level;
    const char *kind = text_in(answer, "capacity_of");
    size_t row;
    json_array_foreach(json_object_get(answer, "levels"), row, level) {
        const json_t *regression = baseline_regression(json_object_get(level, "baseline"));
        if (regression) {
            return fail(error, EXIT_UNMET, "a regression at %.0f %s: %s is %.4g, and was %.4g in %s",
                        number_in(level, kind), kind, text_in(regression, "figure"),
                        number_in(regression, "now"), number_in(regression, "before"),
                        text_in(answer, "baseline"));
        }
    }
    return true;
}

// A search is meant to meet levels that fail, so it fails only if it finds no capacity.
static bool judge(LoadForm form, const json_t *answer, Error *error) {
    const json_t *levels = json_object_get(answer, "levels");
    const char *kind = text_in(answer, "capacity_of");
    if (!form.has_own_thresholds || (form.is_search && !isnan(number_in(answer, "capacity")))) {
        return true;
    }
    for (size_t row = 0; row < json_array_size(levels); row++) {
        const json_t *level = json_array_get(levels, row),
                     *failure = json_array_get(json_object_get(level, "failed"), 0);
        if (failure) {
            return fail(error, EXIT_UNMET, "the threshold %s does not hold at %.0f %s",
                        text_in(failure, "threshold"), number_in(level, kind), kind);
        }
    }
    return !form.is_search ||
           fail(error, EXIT_UNMET, "no capacity was found, as dispatch is starved at every level");
}

static void show(LoadForm form, json_t *answer) {
    const json_t *levels = json_object_get(answer, "levels");
    if (!form.as_json) {
        load_print_table(answer, stdout);
        printf("Page      %s/" REPORT_FILE ", beside load.json and load.csv\n", text_in(answer, "out"));
        return;
    }
    for (size_t row = 0; row < json_array_size(levels); row++) {
        const json_t *level = json_array_get(levels, row);
        if (*text_in(level, "shortage")) {
            fprintf(stderr, "warning: at %.0f players, %s\n", number_in(level, "players"),
                    text_in(level, "shortage"));
        }
    }
    print_json_line(json_incref(answer));
}

bool load_answer_give(LoadStudy *study, LoadForm form, bool measured, Error *error) {
    json_t *answer = make_answer(study);
    bool ok = measured;
    if (length_in(answer, "levels") > 0) {
        Error later;
        ok = store_answer(&study->db, answer, ok ? error : &later) && ok &&
             measurements_db_finish(&study->db, error);
        show(form, answer);
        if (study->baseline.folder) {
            baseline_warn_of_differences(&study->baseline, answer);
        }
    }
    ok = ok && judge(form, answer, error) && judge_by_baseline(answer, error);
    json_decref(answer);
    return ok;
}
