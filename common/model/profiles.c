// Finds profiles among the settings.
#include "common/model/profiles.h"

#include "common/memory.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static bool is_number_of(const Setting *setting, uint32_t profile) {
    return setting->value == profile &&
           strncmp(setting->name, PROFILES_PREFIX, strlen(PROFILES_PREFIX)) == 0 &&
           strcmp(setting->name + strlen(PROFILES_PREFIX) +
                      strcspn(setting->name + strlen(PROFILES_PREFIX), "."),
                  PROFILE_NUMBER) == 0;
}

SettingName profile_name(const Settings *settings, uint32_t profile) {
    static const SettingName STOCK[FIRST_ADDED_PROFILE] = {
        {"tail"}, {"ram"}, {"shoot"}, {"patrol"}, {"leave"}};
    if (profile < FIRST_ADDED_PROFILE) {
        return STOCK[profile];
    }
    SettingName name = {""};
    for (size_t index = 0; settings && index < settings->count; index++) {
        if (is_number_of(&settings->items[index], profile)) {
            const char *rest = settings->items[index].name + strlen(PROFILES_PREFIX);
            snprintf(name.text, sizeof name.text, "%.*s", (int)strspn(rest, PROFILE_LETTERS), rest);
        }
    }
    return name;
}

SettingName profile_prefix(const Settings *settings, uint32_t profile) {
    SettingName name = profile_name(settings, profile), prefix;
    snprintf(prefix.text, sizeof prefix.text, PROFILES_PREFIX "%.64s.", name.text);
    return prefix;
}

const char *profile_key(const Setting *setting, const SettingName *prefix) {
    size_t length = strlen(prefix->text);
    return strncmp(setting->name, prefix->text, length) == 0 ? setting->name + length : NULL;
}

bool profiles_are_declared(const Settings *settings) {
    SettingName tail = profile_prefix(settings, PROFILE_TAIL);
    for (size_t index = 0; index < settings->count; index++) {
        if (profile_key(&settings->items[index], &tail)) {
            return true;
        }
    }
    return false;
}

void profile_add(Settings *settings, const char *name, uint32_t number) {
    SettingName tail = profile_prefix(settings, PROFILE_TAIL);
    for (size_t index = 0, count = settings->count; index < count; index++) {
        Setting model = settings->items[index];
        if (profile_key(&model, &tail)) {
            char *full = memory_format(PROFILES_PREFIX "%s.%s", name, profile_key(&model, &tail));
            settings_add(settings, &(SettingSpec){full, model.unit, model.meaning, model.default_value,
                                                  model.minimum, model.maximum, 0});
            free(full);
        }
    }
    char *full = memory_format(PROFILES_PREFIX "%s" PROFILE_NUMBER, name);
    settings_add(settings,
                 &(SettingSpec){full, "count", "Its number in units and briefs", number, number, number, 0});
    free(full);
}

static bool is_on(const Settings *settings, uint32_t profile, const char *flag) {
    SettingName prefix = profile_prefix(settings, profile), name;
    snprintf(name.text, sizeof name.text, "%.96s%.16s", prefix.text, flag);
    const Setting *setting = settings_find(settings, name.text);
    return setting && setting->value != 0;
}

// A swapped NPC service need declare nothing for the stock profiles to mean what their names say.
bool profile_may_ram(const Settings *settings, uint32_t profile) {
    return profile == PROFILE_RAM || profile == PROFILE_SHOOT || is_on(settings, profile, "rams");
}

bool profile_may_shoot(const Settings *settings, uint32_t profile) {
    return profile == PROFILE_SHOOT || is_on(settings, profile, "shoots");
}
