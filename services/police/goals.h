// What the choice of goals remembers, and its settings. The step itself is police_stock_goals.
#pragma once

#include "common/base/table.h"
#include "common/model/settings.h"

// A row for each unit, beside its row in `units`. It is zeroed, but for the id, when the unit is
// given to a player.
#define PLAN_COLUMNS(X)                                                                                \
    X(u32, id)                                                                                         \
    X(u32, news_tick)    /* the file's clock_tick when the unit last set out for the known position */ \
    X(u32, search_tick)  /* when this search began */                                                  \
    X(u32, halted_ticks) /* for which it has stood on the way to its goal */                           \
    X(u32, legs)         /* goals of its searches since the last news */                               \
    X(u32, near_nooks)   /* the NookSet of this search, in two halves */                               \
    X(u32, far_nooks)                                                                                  \
    X(u32, junction)  /* the one that it takes, for TASK_INTERCEPT */                                  \
    X(u8, seeks_nook) /* whether its goal is one */                                                    \
    X(u8, part)       /* its Task while the player is seen; TASK_PARK for none yet */                  \
    X(u8, place)      /* for TASK_BOX */
DECLARE_TABLE(Plans, plans, PLAN_COLUMNS);

#define GOAL_SETTINGS(X)                                                         \
    X(search_time, SECONDS, 45, 0, 1e6,                                          \
      "How long a unit searches before it goes back to the last known position") \
    X(search_reach, METRES, 150, 0, 1000,                                        \
      "How far along the roads from the last known position a unit searches")
DECLARE_SETTINGS(GoalSettings, goal_settings, GOAL_SETTINGS);
