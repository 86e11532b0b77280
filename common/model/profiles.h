// Profiles by number and by name. One that a scenario adds has its number in `npc.profiles.NAME.number`.
#pragma once

#include "common/model/settings.h"
#include "common/public/briefs.h"

#define PROFILES_PREFIX "npc.profiles."
#define PROFILE_LETTERS "abcdefghijklmnopqrstuvwxyz0123456789_"
#define PROFILE_NUMBER ".number"

// Empty if no profile has this number. `settings` may be NULL, for the stock profiles alone.
SettingName profile_name(const Settings *settings, uint32_t profile);
// Such as "npc.profiles.ram.".
SettingName profile_prefix(const Settings *settings, uint32_t profile);
// The key of this setting if it is under the prefix, or NULL.
const char *profile_key(const Setting *setting, const SettingName *prefix);
// Whether the NPC service has its profiles as settings, and so can have more.
bool profiles_are_declared(const Settings *settings);
// It starts with the defaults of `tail`, which does no harm.
void profile_add(Settings *settings, const char *name, uint32_t number);
// Whether a unit with this profile means it when it hits a car, and whether its crew may shoot (U3).
bool profile_may_ram(const Settings *settings, uint32_t profile);
bool profile_may_shoot(const Settings *settings, uint32_t profile);
