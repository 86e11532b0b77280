// The page of an A/B test or a sweep, whose scripts are in viewer/experiment.
#pragma once

#include "common/base/error.h"

#include <jansson.h>

bool experiment_page_write(bool is_sweep, const json_t *data, const char *path, Error *error);
