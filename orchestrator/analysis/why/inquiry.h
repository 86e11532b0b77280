// What the parts of `why` share: what is remembered of each player, and the question in hand.
#pragma once

#include "common/model/ladder.h"
#include "common/sight.h"
#include "orchestrator/analysis/why/why.h"

typedef struct {
    bool happened;
    uint32_t tick;
    EventsRow event;
} PastEvent;

typedef struct {
    uint32_t times, last_tick;
    float amount;
} CrimeTally;

typedef struct {
    CrimeTally crimes[CRIMES_END];     // since Heat was last 0
    CrimeTally last_chase[CRIMES_END]; // the crimes when the stars were last lost
    PastEvent crime, lift, stars, respray, arrest, down, respawn, teleport, haul;
    PastEvent heard; // since the last sighting
} PlayerPast;

// Indexes of settings by stars, from 0 to MOST_STARS.
typedef int32_t SettingByStars[MOST_STARS + 1];

struct Why {
    const City *city;
    uint32_t tick_rate, player_count;
    PlayerPast *pasts;

    // A swapped police may declare none of these: then they are NAN, false or NO_SETTING.
    float one_star, heat_max, heat_decay, helicopter_reach;
    bool knows_sight;
    Eyesight eyes;
    int32_t crime_settings[CRIMES_END];
    SettingByStars lose_settings, unit_settings, fine_settings;
};

typedef struct {
    const Why *why;
    const Frame *frame;
    uint32_t player;
    uint32_t row; // of the player's body
    Id body;
    bool has_suspect;
    SuspectsRow suspect;
    WhyLines *lines;
} Inquiry;

// `SAY(inquiry, too_far, officer, unit, tenths(distance))` adds a line with its values, in order.
#define SAY(inquiry, ...) SAY_WITH(inquiry, NO_SETTING, __VA_ARGS__)
#define SAY_WITH(inquiry, setting, ...) SAY_PADDED(inquiry, setting, __VA_ARGS__, 0, 0, 0, 0, 0)
#define SAY_PADDED(inquiry, setting, code, a, b, c, d, ...)                                               \
    why_lines_add((inquiry)->lines, (WhyLinesRow){(int32_t)(a), (int32_t)(b), (int32_t)(c), (int32_t)(d), \
                                                  WHY_##code, setting, (inquiry)->player})

static inline int32_t tenths(double value) {
    return (int32_t)fmax(fmin(floor(value * 10 + 0.5), INT32_MAX), INT32_MIN);
}

static inline int32_t whole(float value) {
    return tenths(value) / 10;
}

static inline int32_t tenths_of_ticks(const Inquiry *inquiry, double ticks) {
    return tenths(ticks / inquiry->why->tick_rate);
}

static inline float inquiry_distance(const Inquiry *inquiry, Vec2 point) {
    return vec_distance(body_position(&inquiry->frame->bodies, inquiry->row), point);
}

static inline int32_t setting_for_stars(const SettingByStars settings, float stars) {
    return stars >= 0 && stars <= MOST_STARS ? settings[(int)stars] : NO_SETTING;
}

void why_explain_sight(const Inquiry *inquiry);
// Puts in words those of the police's reasons whose codes are from `first` to `last`.
void why_explain_reasons(const Inquiry *inquiry, ReasonCode first, ReasonCode last);
