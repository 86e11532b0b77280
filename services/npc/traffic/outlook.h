// A motorist's outlook: the pieces ahead of it, and what is on them. Distances count from the car's centre.
#pragma once

#include "services/npc/traffic/motorist.h"

enum { OUTLOOK_PIECES = 8 };
#define NOTHING_AHEAD 1e6F

typedef struct {
    const Network *network;
    uint32_t count;
    uint32_t pieces[OUTLOOK_PIECES];
    float starts[OUTLOOK_PIECES + 1];
    uint32_t segment; // of the first piece
} Outlook;

// Something to keep behind.
typedef struct {
    float gap;   // from bumper to bumper, or NOTHING_AHEAD
    float speed; // along the way
} Lead;

typedef struct {
    Lead lead;
    bool has_claim;
    bool goes_on; // it will not stop in the reserved lane, so the car behind it may claim
} Leader;

static inline void outlook_add(Outlook *outlook, uint32_t piece) {
    outlook->pieces[outlook->count] = piece;
    outlook->starts[outlook->count + 1] =
        outlook->starts[outlook->count] + outlook->network->pieces[piece].path.length;
    outlook->count++;
}

static inline void outlook_add_turn(Outlook *outlook, uint32_t turn) {
    if (turn != NO_ROW) {
        outlook_add(outlook, turn);
        outlook_add(outlook, outlook->network->pieces[turn].first_exit);
    }
}

// It reaches to the end of the reserved lane, and has room for one more turn.
static inline void outlook_open(Outlook *outlook, const Network *network, const MotoristsRow *self) {
    outlook->network = network;
    outlook->count = 0;
    outlook->starts[0] = -self->along;
    outlook->segment = self->segment;
    if (network_is_lane(network, self->piece)) {
        outlook_add(outlook, self->piece);
    } else {
        outlook_add_turn(outlook, self->piece);
    }
    outlook_add_turn(outlook, self->claim);
    outlook_add_turn(outlook, self->far_claim);
}

static inline float outlook_length(const Outlook *outlook) {
    return outlook->starts[outlook->count];
}

static inline Vec2 outlook_point(const Outlook *outlook, float distance, float offset) {
    INVARIANT(outlook->count > 0);
    uint32_t index = 0;
    while (index + 1 < outlook->count && distance > outlook->starts[index + 1]) {
        index++;
    }
    return path_position(&outlook->network->points, &outlook->network->pieces[outlook->pieces[index]].path,
                         index ? 0 : outlook->segment, distance - outlook->starts[index], offset);
}

// The fastest that a car may go at `distance`, for the bends and lower limits beyond.
float outlook_bend_speed(const Outlook *outlook, float distance);
// How far the way keeps to the straight line through `foot`. It looks no farther than it must to pass
// `reach`.
float outlook_straight(const Outlook *outlook, Vec2 foot, Vec2 direction, float reach);
// The next car in the same stream. It looks into turns that it has not claimed as far as `reach`.
Leader outlook_leader(const Outlook *outlook, const Thought *thought, float reach);
// The nearest of these obstacles that is in the way within `reach`, or is about to be.
Lead outlook_obstacle(const Outlook *outlook, const Thought *thought, const uint32_t *rows, uint32_t count,
                      float reach);
