// What the choice of goals remembers, and its settings. The step itself is police_stock_goals.
#pragma once

#include "common/settings.h"
#include "common/table.h"

// A row for each unit, beside its row in `units`. It is zeroed, but for the id, when the unit is
// given to a player.
#define PLAN_COLUMNS(X)                                                                               \
    X(u32, id)                                                                                        \
    X(u32, news_tick)   /* the file's clock_tick when the unit last set out for the known position */ \
    X(u32, search_tick) /* when this search began */                                                  \
    X(u32, leg_tick)    /* when it was given its goal */                                              \
    X(u32, legs)        /* goals of all its searches so far: the count of its random draws */
DECLARE_TABLE(Plans, plans, PLAN_COLUMNS);

#define GOAL_SETTINGS(X)                                                         \
    X(search_time, SECONDS, 15, 0, 1e6,                                          \
      "How long a unit searches before it goes back to the last known position") \
    X(search_reach, METRES, 90, 0, 1000, "How far from the last known position a unit searches")
DECLARE_SETTINGS(GoalSettings, goal_settings, GOAL_SETTINGS);
