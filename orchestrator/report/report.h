// The page on which a stored run is watched: one offline file.
#pragma once

#include "common/error.h"

#define REPORT_FILE "report.html"

// Writes REPORT_FILE in a run's folder, from the stored run alone. An unfinished run shows as far as it went.
bool report_write(const char *folder, Error *error);
