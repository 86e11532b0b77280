// A measurement of a level that has matches: a whole server, which records them, and its clients.
#pragma once

#include "orchestrator/studies/load/measurement.h"

// As measurement_take. It has the histogram `input_to_frame` too, and cannot be replayed.
json_t *served_measurement_take(LevelSetup *level_setup, const LoadMethod *method, Level level,
                                uint32_t repeat, Error *error);
