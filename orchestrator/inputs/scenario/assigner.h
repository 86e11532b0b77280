// What the files that give settings their values share.
#pragma once

#include "common/model/ladder.h"
#include "common/model/profiles.h"
#include "orchestrator/inputs/scenario/parts.h"

// Where a setting was last given. One that was not has no place, and turn 0.
typedef struct {
    const Node *place;
    uint32_t turn;
    const Node *word; // the name of a profile, which is read once all the profiles are there
} Given;

// One pass over a file and the flags on top of it.
typedef struct {
    Settings *settings;
    Given *givens; // beside the settings
    size_t given_count;
    uint32_t turns;
    bool is_file;       // which may give a setting once; of flags, the last wins
    bool skips_unknown; // in a built-in scenario, which the user cannot fit to a swapped service
    Error *error;

    bool ladder_is_given; // whole or in part, by that name
    // Every name that a `profile` was given, replaced or not.
    const Node **profile_words;
    size_t profile_word_count, profile_word_capacity;
    // For each profile that this pass adds: its first key. For any: its `like`.
    const Node *added[PROFILES], *like[PROFILES];
} Assigner;

// Lasts until a setting is added.
Given *assigner_given(Assigner *assigner, const Setting *setting);
// `place` is the node that holds the name.
bool assign_setting(Assigner *assigner, const char *name, const Node *place, const Node *value);
// Of a pair that is out of order, blames the one that was given last.
bool check_setting_order(Assigner *assigner);

// `police.ladder`, or a name under it.
bool is_ladder_key(const char *name);
bool assign_ladder(Assigner *assigner, const char *name, const Node *place, const Node *value);
// Whether heat_max is its default, or what a ladder would make it.
bool cap_follows_ladder(const Settings *settings);
// Refuses rows that are lacking or of no effect, and puts the cap above the top row if it `follows`.
bool finish_ladder(Assigner *assigner, bool cap_follows);
// Refuses a player's `stars` above the top row.
bool check_players_stars(const Node *players, const Settings *settings, Error *error);

// If the name is a key of a profile that is not there yet, adds the profile.
bool add_profile_for(Assigner *assigner, const char *name, const Node *place);
// If the name is a profile's `like`, takes its value and gives true.
bool take_profile_base(Assigner *assigner, const char *name, const Node *value);
// Gives the profiles that are `like` another its values, and each `profile` its number.
bool finish_profiles(Assigner *assigner);
