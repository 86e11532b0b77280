// Reads the numbers of the rules.
#include "orchestrator/analysis/checker/rulebook.h"

#include "common/model/profiles.h"

#include <math.h>
#include <stdio.h>

static float number(const Settings *settings, const char *group, const char *name, float initial) {
    char key[64];
    snprintf(key, sizeof key, "police.%s%s", group, name);
    const Setting *setting = settings_find(settings, key);
    return setting ? (float)setting->value : initial;
}

static void read_ladder(const Settings *settings, Rulebook *rules) {
    rules->ladder = ladder_from(settings);
    for (uint32_t stars = 1; stars <= MOST_STARS; stars++) {
        rules->may_ram[stars] = profile_may_ram(settings, rules->ladder.at[stars].profile);
        rules->may_shoot[stars] = profile_may_shoot(settings, rules->ladder.at[stars].profile);
    }
}

static void read_crimes(const Settings *settings, Rulebook *rules) {
#define CRIME_HEAT(kind, name, deed, noun, how, initial, meaning) initial,
    static const float HEAT[] = {CRIME_KINDS(CRIME_HEAT)};
    for (CrimeKind kind = 0; kind < CRIME_KIND_COUNT; kind++) {
        const char *word = event_word(&(EventsRow){.type = EVENT_CRIME, .kind = kind});
        rules->crimes[kind] = number(settings, "crimes.", word, HEAT[kind]);
    }
}

Rulebook rulebook_from(const Settings *settings) {
#define RULEBOOK_READ(name, initial) .name = number(settings, "", #name, initial),
    Rulebook rules = {RULEBOOK_NUMBERS(RULEBOOK_READ)};
    read_ladder(settings, &rules);
    read_crimes(settings, &rules);
    return rules;
}

uint32_t rulebook_stars(const Rulebook *rules, double heat) {
    uint32_t stars = heat > 0 ? rules->ladder.top : 0;
    while (stars > 0 && heat < rules->ladder.at[stars].heat) {
        stars--;
    }
    return stars;
}
