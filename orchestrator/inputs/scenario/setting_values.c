// Puts a scenario's settings, nested or dotted, into the list of those that the services declare.
#include "common/base/guard.h"
#include "common/memory.h"
#include "orchestrator/inputs/scenario/assigner.h"
#include "orchestrator/suggest.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { NAME_LETTERS = 256 };

static const char ANY_ROLE[] = "settings";

// What a flag that names no setting may have meant.
static const char *const WORLD_KEYS[] = {"map",
                                         "city.size",
                                         "city.seed",
                                         "driving_side",
                                         "seed",
                                         "duration",
                                         "end",
                                         "tick_rate",
                                         "expect",
                                         "traffic.cars",
                                         "traffic.patrols",
                                         "traffic.pedestrians",
                                         "players.0.bot",
                                         "players.0.count",
                                         "players.0.stars",
                                         "players.0.skill"};

Given *assigner_given(Assigner *assigner, const Setting *setting) {
    size_t count = assigner->settings->count;
    if (assigner->given_count < count) {
        Given *more = memory_zeroed(count, sizeof *more);
        for (size_t i = 0; i < assigner->given_count; i++) {
            more[i] = assigner->givens[i];
        }
        free(assigner->givens);
        assigner->givens = more;
        assigner->given_count = count;
    }
    return &assigner->givens[setting - assigner->settings->items];
}

// A name that lacks its prefix, or has the wrong one, is nearer than any misspelling.
static void offer(Suggestion *suggestion, const char *candidate, const char **same_ending) {
    const char *word_dot = strrchr(suggestion->word, '.'), *dot = strrchr(candidate, '.');
    if (!*same_ending && dot && strcasecmp(dot + 1, word_dot ? word_dot + 1 : suggestion->word) == 0) {
        *same_ending = candidate;
    }
    suggestion_offer(suggestion, candidate);
}

static bool refuse_name(const Assigner *assigner, const char *name, const Node *place) {
    enum { SLIP = 2 }; // letters that a slip of the fingers changes
    Suggestion suggestion = {.word = name};
    const char *same_ending = NULL;
    for (size_t i = 0; i < assigner->settings->count; i++) {
        offer(&suggestion, assigner->settings->items[i].name, &same_ending);
    }
    for (size_t i = 0; !assigner->is_file && i < COUNT_OF(WORLD_KEYS); i++) {
        offer(&suggestion, WORLD_KEYS[i], &same_ending);
    }
    if (same_ending && (!suggestion.best || suggestion.distance > SLIP)) {
        suggestion.best = same_ending;
    }
    return node_fail(place, NULL, assigner->error, "unknown setting '%s'%s", name,
                     suggestion.best ? suggestion_text(&suggestion) : "; `dragnet settings` lists them");
}

static bool read_setting(const Node *node, Setting *setting, Error *error) {
    if (strcmp(setting->unit, "count") == 0) {
        return read_whole(node, setting->name, setting->minimum, setting->maximum, &setting->value, error);
    }
    if (strcmp(setting->unit, "flag") != 0) {
        return read_number(node, setting->name, setting->minimum, setting->maximum, &setting->value, error);
    }
    bool on = setting->value != 0;
    bool ok = read_flag(node, setting->name, &on, error);
    setting->value = on;
    return ok;
}

static bool keep_profile_word(Assigner *assigner, const Setting *setting, const Node *value) {
    const char *text = NULL;
    if (!read_text(value, setting->name, &text, assigner->error)) {
        return false;
    }
    assigner_given(assigner, setting)->word = value;
    MEMORY_APPEND(assigner->profile_words, assigner->profile_word_count, assigner->profile_word_capacity,
                  value);
    return true;
}

bool assign_setting(Assigner *assigner, const char *name, const Node *place, const Node *value) {
    if (!add_profile_for(assigner, name, place)) {
        return false;
    }
    if (take_profile_base(assigner, name, value)) {
        return true;
    }
    size_t index = 0, count = assigner->settings->count;
    while (index < count && strcasecmp(assigner->settings->items[index].name, name) != 0) {
        index++;
    }
    if (index == count && assigner->skips_unknown) {
        fprintf(warning_stream(), "warning: %s is left out, as its service does not declare it\n", name);
        return true;
    }
    if (index == count) {
        return refuse_name(assigner, name, place);
    }
    Setting *setting = &assigner->settings->items[index];
    Given *given = assigner_given(assigner, setting);
    if (assigner->is_file && given->place) {
        return node_fail(place, NULL, assigner->error, "the key '%s' is given twice, first on line %" PRIu32,
                         name, given->place->line);
    }
    *given = (Given){.place = place, .turn = ++assigner->turns};
    return strcmp(setting->unit, "profile") == 0 ? keep_profile_word(assigner, setting, value)
                                                 : read_setting(value, setting, assigner->error);
}

static const char *without_any_role(const char *name) {
    const char *dot = strncasecmp(name, ANY_ROLE, strlen(ANY_ROLE)) == 0 ? strchr(name, '.') : NULL;
    return dot ? dot + 1 : name;
}

// Such as `police.crimes`.
static bool is_group(const Settings *settings, const char *name) {
    size_t length = strlen(name);
    for (size_t i = 0; i < settings->count; i++) {
        if (strncasecmp(settings->items[i].name, name, length) == 0 &&
            settings->items[i].name[length] == '.') {
            return true;
        }
    }
    return false;
}

// `place` is the node that holds the name.
static bool assign(Assigner *assigner, const char *name, const Node *place, const Node *value) {
    if (is_ladder_key(without_any_role(name))) {
        return assign_ladder(assigner, without_any_role(name), place, value);
    }
    bool is_section = is_settings_key(name) && !strchr(name, '.');
    if (value->kind != NODE_MAPPING) {
        return is_section ? expect_mapping(value, name, assigner->error)
                          : assign_setting(assigner, without_any_role(name), place, value);
    }
    if (value->count == 0 && !is_section && !is_group(assigner->settings, without_any_role(name))) {
        return assign_setting(assigner, without_any_role(name), place, value);
    }
    for (uint32_t i = 0; i < value->count; i += 2) {
        char inner[NAME_LETTERS];
        snprintf(inner, sizeof inner, "%.127s.%.127s", name, value->items[i].text);
        if (!expect_no_decimal_comma(value, i, assigner->error) ||
            !assign(assigner, inner, &value->items[i], &value->items[i + 1])) {
            return false;
        }
    }
    return true;
}

static bool assign_from_file(Assigner *assigner, const Node *root) {
    assigner->is_file = true;
    assigner->skips_unknown = root->source->is_builtin;
    bool ok = true;
    for (uint32_t i = 0; ok && i < root->count; i += 2) {
        const Node *key = &root->items[i];
        ok = !is_settings_key(key->text) || assign(assigner, key->text, key, key + 1);
    }
    assigner->is_file = assigner->skips_unknown = false;
    return ok;
}

static bool assign_from_flags(Assigner *assigner, const Override *override) {
    return !override || (assign_from_flags(assigner, override->earlier) &&
                         assign(assigner, override->name, &override->value, &override->value));
}

static bool assign_all(const Node *root, const Override *overrides, Settings *settings, Error *error) {
    Assigner assigner = {.settings = settings, .error = error};
    bool cap_follows = cap_follows_ladder(settings);
    bool ok = (!root || assign_from_file(&assigner, root)) && assign_from_flags(&assigner, overrides) &&
              finish_profiles(&assigner) && finish_ladder(&assigner, cap_follows) &&
              check_setting_order(&assigner);
    free(assigner.givens);
    free(assigner.profile_words);
    return ok;
}

bool scenario_settings(Scenario *scenario, Settings *settings, Error *error) {
    Sections sections;
    return scenario_sections(scenario, &sections, error) &&
           assign_all(&scenario->root, scenario->overrides, settings, error) &&
           check_players_stars(sections.players, settings, error);
}

bool settings_assign(Settings *settings, const char *const *assignments, size_t count, const char *origin,
                     Error *error) {
    Document *document = document_new(NULL);
    const Override *last = NULL;
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++) {
        Override *override = document_take(document, sizeof *override);
        ok = read_assignment(document, assignments[i], origin, 1, override, error) &&
             (!is_world_key(override->name) ||
              node_fail(&override->value, NULL, error,
                        "'%.60s' is a key of the scenario, and only a setting can change here",
                        override->name));
        override->earlier = last;
        last = override;
    }
    ok = ok && assign_all(NULL, last, settings, error);
    document_release(document);
    return ok;
}
