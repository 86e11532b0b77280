// An event as JSON.
#pragma once

#include "common/model/own_rules.h"

#include <jansson.h>

// One line of `dragnet events`. The caller owns it.
json_t *event_json(const OwnRules *own, uint32_t tick, uint32_t tick_rate, const EventsRow *event);
// The time of a tick, in seconds.
json_t *tick_time_json(uint32_t tick, uint32_t tick_rate);
