// Trial runs: a slow car's next metres, played out among the bodies and walls around it.
#pragma once

#include "services/npc/traffic/outlook.h"

enum { TRIAL_BOXES = 96 };
// How far ahead a manoeuvring car steers.
#define TRIAL_LOOK 3.5F

typedef struct {
    Vec2 centre, heading;
    float half_length, half_width;
} TrialBox;

typedef struct {
    const Thought *thought;
    const Outlook *outlook;
    uint32_t count;
    TrialBox boxes[TRIAL_BOXES];
    float margins[TRIAL_BOXES]; // how near it may come to each
} Surroundings;

// A way round something: `offset` to the left of the line for `length`, and then back.
typedef struct {
    float offset, length;
} Swerve;

// Gathers what matters to a run of up to `reach`. What moves also takes the ground that it will cover in
// `seconds`. Only one thread may call it.
void surroundings_gather(Surroundings *around, Driving *driving, float reach, float seconds);
// How far, up to `distance`, the car gets with this swerve.
float trial_ahead(const Surroundings *around, Swerve swerve, float distance);
// The same in reverse, with a fixed curvature.
float trial_back(const Surroundings *around, float curvature, float distance);

static inline Vec2 swerve_aim(const Outlook *outlook, Swerve swerve, float progress) {
    return outlook_point(outlook, progress + TRIAL_LOOK, progress < swerve.length ? swerve.offset : 0);
}
