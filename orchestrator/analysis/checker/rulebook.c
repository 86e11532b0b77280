// Reads the numbers of the rules.
#include "orchestrator/analysis/checker/rulebook.h"

#include <math.h>
#include <stdio.h>

static float number(const Settings *settings, const char *group, const char *name, float initial) {
    char key[64];
    snprintf(key, sizeof key, "police.%s%s", group, name);
    const Setting *setting = settings_find(settings, key);
    return setting ? (float)setting->value : initial;
}

static void read_by_stars(const Settings *settings, Rulebook *rules) {
    static const struct {
        const char *word;
        float lose, units, fine;
    } BY_STARS[MOST_STARS] = {{"one", 30, 1, 100}, {"two", 37.5F, 2, 200}, {"three", 45, 4, 400}};
    for (int row = 0; row < MOST_STARS; row++) {
        rules->lose[row + 1] = number(settings, "lose_", BY_STARS[row].word, BY_STARS[row].lose);
        rules->units[row + 1] = number(settings, "units_", BY_STARS[row].word, BY_STARS[row].units);
        rules->fine[row + 1] = number(settings, "fine_", BY_STARS[row].word, BY_STARS[row].fine);
    }
}

static bool is_on(const Settings *settings, const char *name) {
    const Setting *setting = settings_find(settings, name);
    return setting && setting->value != 0;
}

// A profile may be given what belongs to a higher one.
static void read_profiles(const Settings *settings, Rulebook *rules) {
    rules->may_ram[1] = is_on(settings, "npc.profiles.tail.rams");
    rules->may_ram[2] = rules->may_ram[3] = true;
    rules->may_shoot[1] = is_on(settings, "npc.profiles.tail.shoots");
    rules->may_shoot[2] = is_on(settings, "npc.profiles.ram.shoots");
    rules->may_shoot[3] = true;
}

static void read_crimes(const Settings *settings, Rulebook *rules) {
    static const float HEAT[CRIME_KIND_COUNT] = {
        [CRIME_HIT_CAR] = 2,           [CRIME_PUNCH] = 5,          [CRIME_STEAL_CAR] = 15,
        [CRIME_SPEEDING] = 15,         [CRIME_RUN_OVER] = 18,      [CRIME_SHOOT] = 30,
        [CRIME_PUNCH_OFFICER] = 45,    [CRIME_RAM_POLICE] = 45,    [CRIME_KILL] = 50,
        [CRIME_WRECK_CAR] = 70,        [CRIME_SHOOT_OFFICER] = 80, [CRIME_RUN_OVER_OFFICER] = 80,
        [CRIME_STEAL_POLICE_CAR] = 80, [CRIME_KILL_OFFICER] = 200};
    for (CrimeKind kind = 0; kind < CRIME_KIND_COUNT; kind++) {
        const char *word = event_word(&(EventsRow){.type = EVENT_CRIME, .kind = kind});
        rules->crimes[kind] = number(settings, "crimes.", word, HEAT[kind]);
    }
}

Rulebook rulebook_from(const Settings *settings) {
#define RULEBOOK_READ(name, initial) .name = number(settings, "", #name, initial),
    Rulebook rules = {RULEBOOK_NUMBERS(RULEBOOK_READ)};
    read_by_stars(settings, &rules);
    read_profiles(settings, &rules);
    read_crimes(settings, &rules);
    return rules;
}

uint32_t rulebook_stars(const Rulebook *rules, double heat) {
    if (heat <= 0 || heat < rules->one_star) {
        return 0;
    }
    if (heat >= rules->three_stars) {
        return 3;
    }
    return heat >= rules->two_stars ? 2 : 1;
}
