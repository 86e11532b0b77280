// A suite's verdicts as JUnit XML: a <testsuite> for each case, and a <testcase> for each check.
#pragma once

#include "common/base/error.h"

#include <jansson.h>

bool junit_write(const json_t *answer, const char *path, Error *error);
