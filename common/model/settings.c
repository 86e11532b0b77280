// Lists of settings at run time, and the structs that they fill.
#include "common/model/settings.h"

#include "common/memory.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { LONGEST_NAME = 128 };

Setting *settings_add(Settings *settings, const SettingSpec *spec) {
    settings->items =
        memory_reserve(settings->items, &settings->capacity, settings->count + 1, sizeof(Setting));
    Setting *setting = &settings->items[settings->count++];
    *setting = (Setting){
        .name = memory_text(spec->name),
        .unit = memory_text(spec->unit ? spec->unit : ""),
        .meaning = memory_text(spec->meaning ? spec->meaning : ""),
        .default_value = spec->default_value,
        .minimum = spec->minimum,
        .maximum = spec->maximum,
        .value = spec->default_value,
    };
    return setting;
}

void settings_add_group(Settings *settings, const SettingGroup *group) {
    for (const SettingSpec *spec = group->specs(); spec->name; spec++) {
        char name[LONGEST_NAME];
        snprintf(name, sizeof name, "%s%s", group->prefix, spec->name);
        SettingSpec named = *spec;
        named.name = name;
        settings_add(settings, &named);
    }
}

void settings_add_all(Settings *settings, const Settings *from) {
    for (size_t index = 0; index < from->count; index++) {
        const Setting *old = &from->items[index];
        SettingSpec spec = {old->name,    old->unit, old->meaning, old->default_value, old->minimum,
                            old->maximum, 0};
        settings_add(settings, &spec)->value = old->value;
    }
}

Setting *settings_find(const Settings *settings, const char *name) {
    for (size_t index = 0; index < settings->count; index++) {
        if (strcmp(settings->items[index].name, name) == 0) {
            return &settings->items[index];
        }
    }
    return NULL;
}

void setting_store(const SettingSpec *spec, double value, void *field) {
    // A swapped owner may allow a wider range than the borrower can take.
    value = value >= spec->minimum ? value : spec->minimum;
    value = value <= spec->maximum ? value : spec->maximum;
    if (strcmp(spec->unit, UNIT_FLAG(SETTING_LABEL)) == 0) {
        *(bool *)field = value != 0;
    } else if (strcmp(spec->unit, UNIT_COUNT(SETTING_LABEL)) == 0 ||
               strcmp(spec->unit, UNIT_PROFILE(SETTING_LABEL)) == 0) {
        *(uint32_t *)field = (uint32_t)value;
    } else {
        *(float *)field = (float)value;
    }
}

void settings_fill(const Settings *settings, const SettingGroup *group, void *owner) {
    char name[LONGEST_NAME];
    for (const SettingSpec *spec = group->specs(); spec->name; spec++) {
        snprintf(name, sizeof name, "%s%s", group->prefix, spec->name);
        const Setting *given = settings_find(settings, name);
        setting_store(spec, given ? given->value : spec->default_value,
                      (char *)owner + group->offset + spec->offset);
    }
}

void settings_free(Settings *settings) {
    for (size_t index = 0; index < settings->count; index++) {
        free(settings->items[index].name);
        free(settings->items[index].unit);
        free(settings->items[index].meaning);
    }
    free(settings->items);
    *settings = (Settings){0};
}

Role setting_role(const Setting *setting) {
    char prefix[16];
    snprintf(prefix, sizeof prefix, "%.*s", (int)strcspn(setting->name, "."), setting->name);
    return role_named(prefix);
}
