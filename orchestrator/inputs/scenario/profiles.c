// Adds a scenario's own profiles to the settings, and reads the names by which the ladder calls them.
#include "common/memory.h"
#include "orchestrator/inputs/scenario/assigner.h"
#include "orchestrator/suggest.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define LIKE "like"
enum { LONGEST_PROFILE_NAME = 32 };

// PROFILES if there is none.
static uint32_t profile_named(const Settings *settings, const char *name) {
    uint32_t profile = 0;
    for (; profile < PROFILES; profile++) {
        SettingName known = profile_name(settings, profile);
        if (*known.text && strcasecmp(known.text, name) == 0) {
            break;
        }
    }
    return profile;
}

// Of "npc.profiles.NAME.KEY", gives KEY. NULL for any other name.
static const char *split_key(const char *name, SettingName *profile) {
    const char *rest = name + strlen(PROFILES_PREFIX);
    const char *dot =
        strncasecmp(name, PROFILES_PREFIX, strlen(PROFILES_PREFIX)) == 0 ? strchr(rest, '.') : NULL;
    if (!dot) {
        return NULL;
    }
    snprintf(profile->text, sizeof profile->text, "%.*s", (int)(dot - rest), rest);
    for (char *letter = profile->text; *letter; letter++) {
        *letter = (char)tolower((unsigned char)*letter);
    }
    return dot + 1;
}

bool add_profile_for(Assigner *assigner, const char *name, const Node *place) {
    Settings *settings = assigner->settings;
    SettingName own;
    if (!split_key(name, &own) || profile_named(settings, own.text) < PROFILES ||
        !profiles_are_declared(settings)) {
        return true;
    }
    size_t length = strspn(own.text, PROFILE_LETTERS);
    if (!isalpha((unsigned char)*own.text) || own.text[length] != '\0' || length > LONGEST_PROFILE_NAME) {
        return node_fail(
            place, "npc.profiles", assigner->error,
            "'%.40s' is no name for a profile: start with a letter, and use up to %d letters, digits and _",
            own.text, LONGEST_PROFILE_NAME);
    }
    for (uint32_t profile = FIRST_ADDED_PROFILE; profile < PROFILES; profile++) {
        SettingName taken = profile_name(settings, profile);
        if (!*taken.text) {
            profile_add(settings, own.text, profile);
            assigner->added[profile] = place;
            return true;
        }
    }
    return node_fail(place, "npc.profiles", assigner->error, "'%s' is past the limit of %d added profiles",
                     own.text, PROFILES - FIRST_ADDED_PROFILE);
}

bool take_profile_base(Assigner *assigner, const char *name, const Node *value) {
    SettingName own;
    const char *key = split_key(name, &own);
    uint32_t profile =
        key && strcasecmp(key, LIKE) == 0 ? profile_named(assigner->settings, own.text) : PROFILES;
    if (profile < FIRST_ADDED_PROFILE || profile == PROFILES) {
        return false;
    }
    assigner->like[profile] = value;
    return true;
}

// Reads the name of a profile for a chase, with a number under `end`.
static bool read_profile(const Assigner *assigner, const Node *node, const char *key, uint32_t end,
                         double *number) {
    SettingName names[PROFILES];
    const char *words[PROFILES + 1] = {0};
    uint32_t numbers[PROFILES] = {0}, count = 0;
    for (uint32_t profile = 0; profile < end; profile++) {
        names[count] = profile_name(assigner->settings, profile);
        if (*names[count].text && profile != PROFILE_PATROL && profile != PROFILE_LEAVE) {
            words[count] = names[count].text;
            numbers[count++] = profile;
        }
    }
    int32_t chosen = 0;
    bool ok = read_word(node, key, words, &chosen, assigner->error);
    *number = numbers[chosen];
    return ok;
}

static bool take_after_base(Assigner *assigner, uint32_t profile) {
    Settings *settings = assigner->settings;
    double base = 0;
    if (!read_profile(assigner, assigner->like[profile], LIKE, profile, &base)) {
        return false;
    }
    SettingName own = profile_prefix(settings, profile), other = profile_prefix(settings, (uint32_t)base);
    for (Setting *setting = settings->items; setting < settings->items + settings->count; setting++) {
        if (profile_key(setting, &own) && setting->minimum < setting->maximum &&
            !assigner_given(assigner, setting)->place) {
            char *name = memory_format("%s%s", other.text, profile_key(setting, &own));
            const Setting *model = settings_find(settings, name);
            setting->value = model ? model->value : setting->value;
            free(name);
        }
    }
    return true;
}

// A file may keep a profile for flags to choose. But one that a flag adds, or that is one letter from
// another's name, is a slip unless a row calls for it.
static bool expect_use(const Assigner *assigner, uint32_t profile) {
    SettingName own = profile_name(assigner->settings, profile), others[PROFILES];
    for (size_t i = 0; i < assigner->profile_word_count; i++) {
        if (strcasecmp(assigner->profile_words[i]->text, own.text) == 0) {
            return true;
        }
    }
    Suggestion suggestion = {.word = own.text};
    for (uint32_t other = 0; other < profile; other++) {
        others[other] = profile_name(assigner->settings, other);
        suggestion_offer(&suggestion, others[other].text);
    }
    const Node *place = assigner->added[profile];
    return ((!suggestion.best || suggestion.distance > 1) && place->source->rank == 0) ||
           node_fail(place, "npc.profiles", assigner->error,
                     "unknown profile '%s', which no row of police.ladder calls for%s", own.text,
                     suggestion_text(&suggestion));
}

bool finish_profiles(Assigner *assigner) {
    Settings *settings = assigner->settings;
    for (Setting *setting = settings->items; setting < settings->items + settings->count; setting++) {
        const Node *word = assigner_given(assigner, setting)->word;
        if (word && !read_profile(assigner, word, setting->name, PROFILES, &setting->value)) {
            return false;
        }
    }
    for (uint32_t profile = FIRST_ADDED_PROFILE; profile < PROFILES; profile++) {
        if ((assigner->added[profile] && !expect_use(assigner, profile)) ||
            (assigner->like[profile] && !take_after_base(assigner, profile))) {
            return false;
        }
    }
    return true;
}
