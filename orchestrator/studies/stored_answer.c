// Stores a study's answer, and gives it from what is stored.
#include "orchestrator/studies/stored_answer.h"

#include "orchestrator/json.h"
#include "orchestrator/web/report/page.h"

#include <inttypes.h>

bool stored_answer_open(Study *study, const StudyKind *kind, Error *error) {
    if (!study_open(study, NULL, NULL, error)) {
        return false;
    }
    if (!study->is_new) {
        fprintf(stderr, "Resuming %s, which has %" PRIu64 " %s.\n", study->folder,
                results_db_count(study->results, study_span(study)), kind->runs);
    }
    if (study->is_new || kind->withdraws_answer) {
        results_db_set_fact(study->results, kind->command, json_object());
    }
    return results_db_commit(study->results, error);
}

bool stored_answer_finish(Study *study, const StudyKind *kind, json_t *data, AnswerForm form, Error *error) {
    json_object_set_new(data, "command", study_command_json(study));
    results_db_set_fact(study->results, kind->command, data);
    form.folder = study->folder;
    if (!results_db_commit(study->results, error)) {
        return false;
    }
    bool passes = stored_answer_give(study->results, kind, form, error);
    bool is_given = passes || error->code != EXIT_STORAGE;
    return is_given && study_finish(study, error) && passes;
}

bool stored_answer_is_in(ResultsDb *results, const StudyKind *kind) {
    json_t *data = results_db_fact(results, kind->command);
    bool found = data;
    json_decref(data);
    return found;
}

bool stored_answer_give(ResultsDb *results, const StudyKind *kind, AnswerForm form, Error *error) {
    json_t *data = results_db_fact(results, kind->command), *answer = json_object_get(data, "answer");
    json_object_update_new(answer, json_pack("{sf so}", "wall_seconds", results_db_wall_seconds(results),
                                             "out", text_json(form.folder)));
    bool ok = results_db_check(results, error) &&
              (json_is_object(answer) ||
               fail(error, EXIT_UNMET, "%s is unfinished; the same `dragnet %s` command goes on with it",
                    form.folder, kind->command)) &&
              answer_page_write(kind->title, kind->script, data, form.folder, error) &&
              kind->give(answer, form, error);
    json_decref(data);
    return ok;
}
