// The page on which a stored run is watched: one offline file.
#pragma once

#include "common/base/error.h"
#include "orchestrator/web/report/page.h"

// Writes REPORT_FILE in a run's folder, from the stored run alone. An unfinished run shows as far as it went.
bool report_write(const char *folder, Error *error);

#define PAIR_FILE "compare.html"

// Two stored runs side by side, on one timeline.
typedef struct {
    const char *folders[2];
    const char *labels[2]; // such as "B: police.sight_reach=60"
    double at;             // the second at which the page opens; NAN for the start of the first chase
} ReportPair;

bool report_write_pair(const ReportPair *pair, const char *path, Error *error);
