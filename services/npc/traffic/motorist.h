// A motorist: the driver of a civilian car or of a cruising patrol.
//
// It may enter a turn only when it has *claimed* it. Its *reserved lane* is the lane after its last claim:
// there is room for it there, and it plans to stop at that lane's end until it has claimed the next turn too.
#pragma once

#include "services/npc/street/street.h"

typedef enum {
    TROUBLE_NONE,
    TROUBLE_BLOCKED,   // waits behind an obstacle, or goes round it; keeps its place in the queue
    TROUBLE_ASTRAY,    // makes its way back to `piece`, and holds nothing
    TROUBLE_LOST,      // has found no lane
    TROUBLE_ABANDONED, // wrecked, or without its driver
} Trouble;

// Times count thoughts.
#define MOTORIST_COLUMNS(X)                                                    \
    X(u32, id) /* the car */                                                   \
    X(u32, piece)                                                              \
    X(u32, claim)     /* the next turn, or NO_ROW */                           \
    X(u32, far_claim) /* the one after */                                      \
    X(u32, reserved_lane)                                                      \
    X(f32, along)                                                              \
    X(f32, speed)                                                              \
    X(f32, stick_x)                                                            \
    X(f32, stick_y)                                                            \
    X(u16, segment)                                                            \
    X(u16, route) /* how many turns it has chosen */                           \
    X(u16, stood)                                                              \
    X(u16, troubled)                                                           \
    X(u8, claim_idle) /* has stood this long with a claim */                   \
    X(u8, pushed)     /* and this long with its throttle open */               \
    X(u8, skips)      /* it holds its controls for this many more thoughts */  \
    X(u8, brake)                                                               \
    X(u8, placed) /* the columns above hold */                                 \
    X(u8, trouble)                                                             \
    X(u8, priority)                                                            \
    X(i8, swerve)     /* to pass, it keeps this many decimetres to the left */ \
    X(u8, swerve_for) /* and for this many quarters of a metre */              \
    X(u8, backing)    /* thoughts of reversing left */
DECLARE_TABLE(Motorists, motorists, MOTORIST_COLUMNS);

// Under this speed a car stands.
#define STANDING_SPEED 0.3F
#define STALL_TIME 1.5F

// One motorist, while it thinks.
typedef struct {
    const Street *street;
    const ThoughtSchedule *schedule;
    MotoristsRow self;
    uint32_t occupant, body;
    Vec2 position, heading;
    PathPlace place;
    bool asks; // the turn from its reserved lane looked free
} Thought;

static inline float thought_seconds(const Thought *thought, uint32_t thoughts) {
    return (float)thoughts * thought->schedule->interval;
}

// It presses against something that it has not seen.
static inline bool motorist_is_stalled(const Thought *thought) {
    return thought->self.pushed > 1 &&
           thought_seconds(thought, thought->self.pushed) >
               STALL_TIME + STANDING_SPEED / thought->street->driving.model.acceleration;
}

// The turn that it means to take from its reserved lane, or NO_ROW.
static inline uint32_t motorist_wanted_turn(const Street *street, Id id, uint32_t reserved_lane,
                                            uint32_t route) {
    const Network *network = street->network;
    uint32_t bits = (uint32_t)random_bits(street->frame->seed, DRAW_ROUTE, id, route);
    uint32_t turn = network_choose_turn(network, reserved_lane, bits);
    bool barred =
        id_owner(id) == ROLE_POLICE && turn != NO_ROW && network->pieces[turn].flags & PIECE_NO_PATROLS;
    return barred ? network_choose_patrol_turn(network, reserved_lane, bits) : turn;
}

// Takes a turn from its reserved lane, free or not.
static inline void motorist_claim(MotoristsRow *self, const Network *network, uint32_t turn) {
    *(self->claim == NO_ROW ? &self->claim : &self->far_claim) = turn;
    self->reserved_lane = network->pieces[turn].first_exit;
    self->route++;
    self->priority = 0;
}

// Gives up the turns that it has not entered.
static inline void motorist_release(MotoristsRow *self, const Network *network) {
    self->claim = self->far_claim = NO_ROW;
    self->reserved_lane =
        network_is_lane(network, self->piece) ? self->piece : network->pieces[self->piece].first_exit;
    self->priority = 0;
}
