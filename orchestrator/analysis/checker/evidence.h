// What the frames show of where bodies were and what they could see, and how surely.
#pragma once

#include "orchestrator/analysis/checker/state.h"

// In this order, so that the lesser of two is their "and" and the greater their "or".
typedef enum { SURELY_NOT, UNSURE, SURELY } Answer;

static inline Answer both(Answer a, Answer b) {
    return a < b ? a : b;
}
static inline Answer either(Answer a, Answer b) {
    return a > b ? a : b;
}
static inline Answer opposite(Answer a) {
    return SURELY - a;
}
// Whether `value`, which may be out by `slack`, is at most `limit`.
static inline Answer at_most(float value, float slack, float limit) {
    if (value - slack > limit) {
        return SURELY_NOT;
    }
    return value + slack < limit ? SURELY : UNSURE;
}

// A body at one tick. Each slack bounds how far out the value may be, and is infinite if it is not known.
typedef struct {
    Vec2 position, heading;
    Vec2 velocity; // out by at most the speed's slack
    float speed;
    float slack, heading_slack, speed_slack; // the heading's is in radians
    int layer;
    Answer is_down, is_aboard, is_driving;
} JudgedPose;

// `tick` is the one being judged or the one before.
JudgedPose pose_at(const Checker *checker, Id body, uint32_t tick);
// As the police of this tick found it.
static inline JudgedPose pose_for_police(const Checker *checker, Id body) {
    return pose_at(checker, body, checker->tick - 1);
}

// A collision, from the side (0 or 1) of one of the two in it.
typedef struct {
    Id car, other;
    float closing, other_closing;
} Impact;

static inline Impact impact_of(const Events *acts, uint32_t row, int side) {
    return side ? (Impact){acts->target[row], acts->actor[row], acts->b[row], acts->a[row]}
                : (Impact){acts->actor[row], acts->target[row], acts->a[row], acts->b[row]};
}

// Whether `car` closed faster than the other, and the gap closed at over crash_speed.
static inline bool impact_is_hard(const Checker *checker, Impact impact) {
    return impact.closing > impact.other_closing &&
           float_min(impact.closing, impact.closing + impact.other_closing) > checker->rules.crash_speed;
}

typedef enum { LOOKING_AHEAD, LOOKING_AROUND } Looking;

// Whether the officer is on duty and sees the target, from no farther than `reach` (S1).
Answer officer_sees(const Checker *checker, Id officer, JudgedPose target, Looking looking, float reach);
Answer any_officer_sees(const Checker *checker, JudgedPose target, Looking looking, float reach);
// Only on the tick of a frame.
Answer any_helicopter_sees(const Checker *checker, JudgedPose target);
// For S4, on the tick of a frame: whether the police have had no news of the player since the frame before,
// and whether a point of theirs has kept to the player's true position all the same.
bool has_had_no_news(const Checker *checker, const Account *account);
bool is_on_the_player(const Checker *checker, Id body, Vec2 point, Vec2 earlier_point);
// Whether an officer on duty is within `reach` of the place, cover or not.
Answer any_officer_within(const Checker *checker, Vec2 place, float slack, float reach);
// Whether the person was at the wheel of the car in the last step.
Answer drove(const Checker *checker, Id person, Id car);
// Whether a player sees the spot, as the police of this tick found them. `slack` is the spot's.
// `watcher` may be NULL.
Answer any_player_sees(const Checker *checker, Vec2 spot, float slack, int32_t *watcher);
// Whether the frames about this tick are near enough together to say what happened between them.
bool frames_are_close(const Checker *checker);
