// What the police publish about their helicopters (R2). A helicopter is no body: nothing can touch it.
#pragma once

#include "common/base/table.h"

// A row for each helicopter, released ones too.
#define AIR_UNIT_COLUMNS(X)                                 \
    X(u32, id)     /* an officer's id, which no body has */ \
    X(i32, player) /* whom it is after, or NO_PLAYER */     \
    X(f32, x)                                               \
    X(f32, y)                                               \
    X(f32, heading_x)                                       \
    X(f32, heading_y)                                       \
    X(f32, speed)                                           \
    X(f32, goal_x)                                          \
    X(f32, goal_y)                                          \
    X(u32, task_tick) /* when the task began */             \
    X(u8, task)                                             \
    X(u8, legs) /* of its searches since the last news */   \
    X(u8, sees) /* a wanted player, in this tick */
DECLARE_TABLE(AirUnits, air_units, AIR_UNIT_COLUMNS);
