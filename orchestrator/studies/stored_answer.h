// A study whose answer is stored whole, as one fact with all that its page needs, so that `report` gives it
// again from the folder alone.
#pragma once

#include "orchestrator/studies/batches/study.h"

typedef struct {
    const char *folder; // the study's
    bool as_json;
    const char *junit; // for a suite: a further place for that file, or NULL
} AnswerForm;

typedef struct {
    const char *command;        // which also names the fact
    const char *runs;           // its word for them
    const char *title, *script; // of the page
    bool withdraws_answer;      // when it is resumed, as its flags may then ask something else
    // Follows the page: writes any other files, and prints the answer. False unless the answer passes.
    bool (*give)(json_t *answer, AnswerForm form, Error *error);
} StudyKind;

// Opens a prepared study, and marks it as one of this kind.
bool stored_answer_open(Study *study, const StudyKind *kind, Error *error);
// Takes `data`, which has the `answer`, and adds the `command`. Stores it, gives the answer with its folder
// as `out`, and finishes the study. It fills in the form's folder.
bool stored_answer_finish(Study *study, const StudyKind *kind, json_t *data, AnswerForm form, Error *error);
bool stored_answer_is_in(ResultsDb *results, const StudyKind *kind);
// An unfinished study is EXIT_UNMET.
bool stored_answer_give(ResultsDb *results, const StudyKind *kind, AnswerForm form, Error *error);
