// Settings, each declared once. The struct, the defaults, the range checks and the manual come from it.
//
//     #define SIGHT_SETTINGS(X) X(sight_reach, METRES, 80, 0, 1000, "How far an officer sees")
//     DECLARE_SETTINGS(SightSettings, sight_settings, SIGHT_SETTINGS);
//
// makes the struct `SightSettings` and sight_settings_specs(), for a SettingGroup. Pairs of which the first
// may not be over the second are listed beside their settings, and in
// orchestrator/inputs/scenario/setting_order.c.
#pragma once

#include "common/base/ids.h"
#include <assert.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// A unit gives a setting's label and C type. COUNT and PROFILE are uint32_t, FLAG a bool, and any other a
// float.
#define UNIT_METRES(use) use(float, "m")
#define UNIT_SECONDS(use) use(float, "s")
#define UNIT_SPEED(use) use(float, "m/s")
#define UNIT_ACCELERATION(use) use(float, "m/s2")
#define UNIT_DEGREES(use) use(float, "degrees")
#define UNIT_TURN_RATE(use) use(float, "degrees/s")
#define UNIT_KILOGRAMS(use) use(float, "kg")
#define UNIT_HEAT(use) use(float, "Heat")
#define UNIT_HEAT_RATE(use) use(float, "Heat/s")
#define UNIT_HEALTH(use) use(float, "health")
#define UNIT_FACTOR(use) use(float, "factor")
#define UNIT_COUNT(use) use(uint32_t, "count")
#define UNIT_PROFILE(use) use(uint32_t, "profile")
#define UNIT_FLAG(use) use(bool, "flag")

typedef struct {
    const char *name, *unit, *meaning;
    double default_value, minimum, maximum;
    size_t offset;
} SettingSpec;

// Settings that a service keeps at `offset` in its world, named `prefix` + name. A group whose prefix
// is another role's ("sim." in the NPC service) is borrowed: it is filled in, but not declared.
typedef struct {
    const char *prefix;                // "police." or "police.crimes."
    const SettingSpec *(*specs)(void); // ends with one that has no name
    size_t offset;
} SettingGroup;

// A setting at run time, under its full name.
typedef struct {
    char *name, *unit, *meaning;
    double default_value, minimum, maximum, value;
} Setting;

// Owns its settings and their texts. A zeroed list is empty.
typedef struct {
    Setting *items;
    size_t count, capacity;
} Settings;

typedef struct {
    char text[128];
} SettingName;

// Adds a copy, with its default as its value.
Setting *settings_add(Settings *settings, const SettingSpec *spec);
void settings_add_group(Settings *settings, const SettingGroup *group);
// Adds copies of all of `from`, values included.
void settings_add_all(Settings *settings, const Settings *from);
// NULL if there is none.
Setting *settings_find(const Settings *settings, const char *name);
// The role whose name it starts with, or ROLE_COUNT.
Role setting_role(const Setting *setting);
// Writes the group's struct in `owner`, with the default for each setting that `settings` lacks.
void settings_fill(const Settings *settings, const SettingGroup *group, void *owner);
// Writes one field, of the type of its unit, and within its range.
void setting_store(const SettingSpec *spec, double value, void *field);
void settings_free(Settings *settings);

#define SETTING_TYPE(type, label) type
#define SETTING_LABEL(type, label) label
#define SETTING_FIELD(name, unit, initial, low, high, meaning) UNIT_##unit(SETTING_TYPE) name;
#define SETTING_SPEC(name, unit, initial, low, high, meaning) \
    {#name, UNIT_##unit(SETTING_LABEL), meaning, initial, low, high, offsetof(Owner, name)},

// The specs alone: for another list of the same fields with other defaults, such as a row of profiles.
#define DECLARE_SETTING_SPECS(Type, prefix, SETTINGS)                               \
    static inline __attribute__((unused)) const SettingSpec *prefix##_specs(void) { \
        typedef Type Owner;                                                         \
        static const SettingSpec specs[] = {SETTINGS(SETTING_SPEC){0}};             \
        return specs;                                                               \
    }                                                                               \
    static_assert(sizeof(Type) > 0, "a group has settings")

#define DECLARE_SETTINGS(Type, prefix, SETTINGS) \
    typedef struct {                             \
        SETTINGS(SETTING_FIELD)                  \
    } Type;                                      \
    DECLARE_SETTING_SPECS(Type, prefix, SETTINGS)
