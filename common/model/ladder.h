// The ladder: a row of settings for each star, which says what the star takes and what it sends.
//
// The police declare the stock rows, and a scenario adds the settings of any others.
#pragma once

#include "common/model/settings.h"

enum { MOST_STARS = 8, STOCK_STARS = 3, MOST_CREW = 2, MOST_ROADBLOCKS = 4, MOST_HELICOPTERS = 4 };

#define LADDER_FIELDS(X)    \
    X(float, heat)          \
    X(float, lose)          \
    X(uint32_t, fine)       \
    X(uint32_t, units)      \
    X(uint32_t, crew)       \
    X(uint32_t, profile)    \
    X(bool, pursuit_tune)   \
    X(bool, strips)         \
    X(uint32_t, roadblocks) \
    X(uint32_t, helicopters)

#define LADDER_ENUM(type, name) LADDER_##name,
typedef enum { LADDER_FIELDS(LADDER_ENUM) LADDER_FIELD_COUNT } LadderField;

#define LADDER_MEMBER(type, name) type name;
typedef struct {
    LADDER_FIELDS(LADDER_MEMBER)
} LadderRow;

typedef struct {
    uint32_t top;
    // By stars. With none, nothing is sent. Above the top, which only another police reports, it is the
    // top's.
    LadderRow at[MOST_STARS + 1];
} Ladder;

#define MAX_STARS_SETTING "police.max_stars"
#define HEAT_MAX_SETTING "police.heat_max"

// `max_stars` and the stock rows, for a SettingGroup under "police." at a Ladder.
const SettingSpec *ladder_specs(void);
// What the settings lack is as in the stock row, or in a higher row as in the row below.
Ladder ladder_from(const Settings *settings);

// Such as "police.units_two" or "police.ladder.3.units", where rows are numbered from 0.
SettingName ladder_setting_name(uint32_t stars, LadderField field);
// NULL if there is none.
Setting *ladder_setting(const Settings *settings, uint32_t stars, LadderField field);
// Adds what is lacking of the settings of a row above the stock ones.
void ladder_add_row(Settings *settings, uint32_t stars);
// Such as "two stars".
const char *stars_in_words(uint32_t stars);
// For a rerun: adds the rows and profiles that a scenario added to `from`, where `settings` can have such.
void ladder_add_like(Settings *settings, const Settings *from);
