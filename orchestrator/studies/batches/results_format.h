// The tables of an experiment's file (docs/format.md), and the way to them from format 1.
#pragma once

#include "orchestrator/store/database.h"

typedef enum { RESULTS_FACTS, RESULTS_RUNS, RESULTS_CHASES, RESULTS_TABLES } ResultsTable;

enum { FACT_NAME, FACT_VALUE };
enum {
    RESULT_NUMBER,
    RESULT_ARM,
    RESULT_SEED,
    RESULT_CODE,
    RESULT_FAILURE,
    RESULT_DIGEST,
    RESULT_OUTPUTS,
    RESULT_PURPOSE,
    RESULT_SUMS
};
enum {
    ENDING_NUMBER,
    ENDING_ARM,
    ENDING_CHASE,
    ENDING_OUTCOME,
    ENDING_STARS,
    ENDING_SECONDS,
    ENDING_X,
    ENDING_Y
};

extern const DatabaseFormat RESULTS_DATABASE;

// Gives an open file of format 1 today's tables. One that is only read is left as it is.
bool results_format_upgrade(Database *database, Error *error);
