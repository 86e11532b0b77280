// The stock ladder, and the names of every row's settings.
#include "common/model/ladder.h"

#include "common/model/profiles.h"

#include <stdio.h>
#include <string.h>

#define ROW_SPEC(stars, field, name, unit, initial, low, high, meaning) \
    {name, UNIT_##unit(SETTING_LABEL), meaning, initial, low, high, offsetof(Ladder, at[stars].field)},
#define LISTED_SPEC(stars, row, field, ...) ROW_SPEC(stars, field, "ladder." #row "." #field, __VA_ARGS__)

// In the order of LADDER_FIELDS. Each meaning ends with the row's words.
#define STOCK_ROW(stars, row, number, heat_name, words, heat_, lose_, fine_, units_, crew_, profile_,      \
                  is_armed)                                                                                \
    ROW_SPEC(stars, heat, heat_name, HEAT, heat_, 0, 1e6, "Heat for " words)                               \
    ROW_SPEC(stars, lose, "lose_" number, SECONDS, lose_, 0, 1e6, "Time unseen for an escape at " words)   \
    ROW_SPEC(stars, fine, "fine_" number, COUNT, fine_, 0, 1e6, "The fine for an arrest at " words)        \
    ROW_SPEC(stars, units, "units_" number, COUNT, units_, 0, 1000, "Police cars sent at " words)          \
    LISTED_SPEC(stars, row, crew, COUNT, crew_, 1, MOST_CREW, "Officers in each car sent at " words)       \
    LISTED_SPEC(stars, row, profile, PROFILE, profile_, 0, PROFILES - 1, "The profile of units at " words) \
    LISTED_SPEC(stars, row, pursuit_tune, FLAG, is_armed, 0, 1,                                            \
                "Units' cars have the pursuit tune at " words)                                             \
    LISTED_SPEC(stars, row, strips, FLAG, is_armed, 0, 1, "Nail strips are laid at " words)                \
    LISTED_SPEC(stars, row, roadblocks, COUNT, 0, 0, MOST_ROADBLOCKS, "Roadblocks at a time at " words)    \
    LISTED_SPEC(stars, row, helicopters, COUNT, 0, 0, MOST_HELICOPTERS, "Helicopters sent at " words)

// clang-format off
static const SettingSpec SPECS[] = {
    {"max_stars", UNIT_COUNT(SETTING_LABEL), "How many rows the ladder has", STOCK_STARS, 1, MOST_STARS,
     offsetof(Ladder, top)},
    STOCK_ROW(1, 0, "one",   "one_star",    "one star",     50, 30,   100, 1, 1, PROFILE_TAIL,  false)
    STOCK_ROW(2, 1, "two",   "two_stars",   "two stars",   180, 37.5, 200, 2, 1, PROFILE_RAM,   false)
    STOCK_ROW(3, 2, "three", "three_stars", "three stars", 550, 45,   400, 4, 2, PROFILE_SHOOT, true)
    {0},
};
// clang-format on

const SettingSpec *ladder_specs(void) {
    return SPECS;
}

const char *stars_in_words(uint32_t stars) {
    static const char *const WORDS[MOST_STARS + 1] = {"no stars",    "one star",    "two stars",
                                                      "three stars", "four stars",  "five stars",
                                                      "six stars",   "seven stars", "eight stars"};
    return WORDS[stars < MOST_STARS ? stars : MOST_STARS];
}

// A higher row has the units and ranges of the last stock one.
static const SettingSpec *stock_spec(uint32_t stars, LadderField field) {
    return &SPECS[1 + ((stars < STOCK_STARS ? stars : STOCK_STARS) - 1) * LADDER_FIELD_COUNT + field];
}

SettingName ladder_setting_name(uint32_t stars, LadderField field) {
#define FIELD_NAME(type, name) #name,
    static const char *const FIELDS[] = {LADDER_FIELDS(FIELD_NAME)};
    SettingName name;
    if (stars <= STOCK_STARS) {
        snprintf(name.text, sizeof name.text, "police.%s", stock_spec(stars, field)->name);
    } else {
        snprintf(name.text, sizeof name.text, "police.ladder.%u.%s", stars - 1, FIELDS[field]);
    }
    return name;
}

Setting *ladder_setting(const Settings *settings, uint32_t stars, LadderField field) {
    SettingName name = ladder_setting_name(stars, field);
    return settings_find(settings, name.text);
}

void ladder_add_row(Settings *settings, uint32_t stars) {
    for (LadderField field = 0; field < LADDER_FIELD_COUNT; field++) {
        SettingSpec spec = *stock_spec(stars, field);
        SettingName name = ladder_setting_name(stars, field);
        char meaning[128];
        snprintf(meaning, sizeof meaning, "%.*s%s",
                 (int)(strlen(spec.meaning) - strlen(stars_in_words(STOCK_STARS))), spec.meaning,
                 stars_in_words(stars));
        spec.name = name.text;
        spec.meaning = meaning;
        if (!settings_find(settings, name.text)) {
            settings_add(settings, &spec);
        }
    }
}

Ladder ladder_from(const Settings *settings) {
    Ladder ladder = {.at[0] = {.crew = 1, .profile = PROFILE_PATROL}};
    settings_fill(settings, &(SettingGroup){"police.", ladder_specs, 0}, &ladder);
    for (uint32_t stars = (ladder.top < STOCK_STARS ? ladder.top : STOCK_STARS) + 1; stars <= MOST_STARS;
         stars++) {
        ladder.at[stars] = ladder.at[stars - 1];
        for (LadderField field = 0; stars <= ladder.top && field < LADDER_FIELD_COUNT; field++) {
            const Setting *given = ladder_setting(settings, stars, field);
            const SettingSpec *spec = stock_spec(stars, field);
            if (given) {
                setting_store(spec, given->value,
                              (char *)&ladder.at[stars] + spec->offset - offsetof(Ladder, at[STOCK_STARS]));
            }
        }
    }
    return ladder;
}

void ladder_add_like(Settings *settings, const Settings *from) {
    for (uint32_t stars = STOCK_STARS + 1; stars <= MOST_STARS; stars++) {
        if (settings_find(settings, MAX_STARS_SETTING) && ladder_setting(from, stars, LADDER_heat)) {
            ladder_add_row(settings, stars);
        }
    }
    for (uint32_t profile = FIRST_ADDED_PROFILE; profile < PROFILES; profile++) {
        SettingName name = profile_name(from, profile), known = profile_name(settings, profile);
        if (*name.text && !*known.text && profiles_are_declared(settings)) {
            profile_add(settings, name.text, profile);
        }
    }
}
