// A pedestrian: follows walks, waits for a gap at crossings, and runs from violence.
#pragma once

#include "services/npc/street/street.h"

// People keep to their right, so that they pass each other.
#define WALKING_SIDE (-0.36F)

typedef enum {
    GAIT_UNPLACED,
    GAIT_WALKING,
    GAIT_WAITING,   // at the start of `link`
    GAIT_INSISTING, // still there, but no more cars may claim the turns that it cuts
    GAIT_CROSSING,  // along `link`, with those turns still closed
} Gait;

// Times count thoughts.
#define PEDESTRIAN_COLUMNS(X)                                     \
    X(u32, id)                                                    \
    X(u32, walk)                                                  \
    X(u32, link)                                                  \
    X(f32, stick_x)                                               \
    X(f32, stick_y)                                               \
    X(u16, segment)                                               \
    X(u16, stood)                                                 \
    X(u16, fleeing) /* for this much longer */                    \
    X(u8, hindered) /* has been going round cars for this long */ \
    X(u8, gait)                                                   \
    X(u8, stray) /* is down, or where traffic does not expect it */
DECLARE_TABLE(Pedestrians, pedestrians, PEDESTRIAN_COLUMNS);

// One pedestrian, while it thinks.
typedef struct {
    const Street *street;
    const BodyList *alarms; // `health` is how far each carries, in metres
    const ThoughtSchedule *schedule;
    PedestriansRow self;
    uint32_t body;
} PedestrianThought;

// Sets its stick. Any thread may call it.
void pedestrian_think(PedestrianThought *thought);
