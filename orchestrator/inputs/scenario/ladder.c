// Reads `police.ladder`, whole or a key at a time, into the settings of its rows.
#include "orchestrator/inputs/scenario/assigner.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define LADDER "police.ladder"
// The cap is to the top row as the stock cap is to the stock top row.
#define STOCK_CAP 875.0
#define STOCK_TOP_HEAT 550.0

#define FIELD_NAME(type, name) #name,
static const char *const FIELDS[] = {LADDER_FIELDS(FIELD_NAME) NULL};

bool is_ladder_key(const char *name) {
    size_t length = strlen(LADDER);
    return strncasecmp(name, LADDER, length) == 0 && (name[length] == '\0' || name[length] == '.');
}

static uint32_t top_of(const Settings *settings) {
    return ladder_from(settings).top;
}

static bool assign_field(Assigner *assigner, uint32_t stars, LadderField field, const Node *value) {
    SettingName name = ladder_setting_name(stars, field);
    return assign_setting(assigner, name.text, value, value);
}

// A row sends only what it names. Its times, counts and profile are those of the row below.
static void leave_out(Assigner *assigner, uint32_t stars, LadderField field) {
    Setting *setting = ladder_setting(assigner->settings, stars, field);
    if (!setting || (assigner->is_file && assigner_given(assigner, setting)->place)) {
        return;
    }
    const Setting *below = stars > 1 ? ladder_setting(assigner->settings, stars - 1, field) : NULL;
    Given given = below && field == LADDER_profile ? *assigner_given(assigner, below) : (Given){0};
    setting->value = field >= LADDER_pursuit_tune ? 0 : below ? below->value : setting->default_value;
    *assigner_given(assigner, setting) = (Given){.word = given.word};
}

static bool assign_row(Assigner *assigner, uint32_t stars, const Node *row, bool is_whole) {
    char what[32];
    snprintf(what, sizeof what, LADDER ".%u", stars - 1);
    const Node *values[LADDER_FIELD_COUNT] = {0};
    Field fields[LADDER_FIELD_COUNT + 1] = {0};
    for (LadderField field = 0; field < LADDER_FIELD_COUNT; field++) {
        fields[field] = (Field){FIELDS[field], &values[field]};
    }
    if (!read_fields(row, what, fields, assigner->error) ||
        (is_whole && !expect_given(values[LADDER_heat], row, what, "heat", assigner->error))) {
        return false;
    }
    for (LadderField field = 0; field < LADDER_FIELD_COUNT; field++) {
        if (values[field] && !assign_field(assigner, stars, field, values[field])) {
            return false;
        }
        if (!values[field] && is_whole) {
            leave_out(assigner, stars, field);
        }
    }
    return true;
}

static bool expect_rising(const Assigner *assigner, uint32_t stars, const Node *row) {
    const Setting *own = ladder_setting(assigner->settings, stars, LADDER_heat),
                  *below = stars > 1 ? ladder_setting(assigner->settings, stars - 1, LADDER_heat) : NULL;
    return !below || own->value > below->value ||
           node_fail(node_member(row, "heat"), NULL, assigner->error,
                     LADDER ".%u.heat: %.9g must be over the heat of the row before, which is %.9g",
                     stars - 1, own->value, below->value);
}

static bool assign_rows(Assigner *assigner, const Node *place, const Node *list) {
    if (!expect_list(list, LADDER, assigner->error)) {
        return false;
    }
    if (list->count < 1 || list->count > MOST_STARS) {
        return node_fail(list->count > 0 ? &list->items[MOST_STARS] : place, LADDER, assigner->error,
                         "expected 1 to %d rows, one for each star, and found %u", MOST_STARS, list->count);
    }
    Node count = {.source = place->source, .line = place->line, .kind = NODE_TEXT};
    char digits[16];
    snprintf(digits, sizeof digits, "%u", list->count);
    count.text = digits;
    if (!assign_setting(assigner, MAX_STARS_SETTING, place, &count)) {
        return false;
    }
    for (uint32_t stars = 1; stars <= list->count; stars++) {
        const Node *row = &list->items[stars - 1];
        if (stars > STOCK_STARS) {
            ladder_add_row(assigner->settings, stars);
        }
        if (!assign_row(assigner, stars, row, true) || !expect_rising(assigner, stars, row)) {
            return false;
        }
    }
    return true;
}

// `rest` is such as "3" or "3.units".
static bool assign_in_row(Assigner *assigner, const char *rest, const Node *place, const Node *value) {
    size_t digits = strspn(rest, "0123456789");
    uint32_t top = top_of(assigner->settings);
    if (digits == 0 || (rest[digits] != '\0' && rest[digits] != '.')) {
        return node_fail(place, NULL, assigner->error,
                         LADDER " is a list: name a row by its number, as in " LADDER ".0.heat");
    }
    unsigned long row = strtoul(rest, NULL, 10);
    if (row >= top || !ladder_setting(assigner->settings, (uint32_t)row + 1, LADDER_heat)) {
        return node_fail(place, NULL, assigner->error, LADDER " has no row %.*s: it has %u, numbered from 0",
                         (int)digits, rest, top);
    }
    if (rest[digits] == '\0') {
        return assign_row(assigner, (uint32_t)row + 1, value, false);
    }
    Node items[] = {
        {.source = place->source, .text = rest + digits + 1, .line = place->line, .kind = NODE_TEXT}};
    int32_t field = 0;
    return read_word(items, "a key of " LADDER, FIELDS, &field, assigner->error) &&
           assign_field(assigner, (uint32_t)row + 1, field, value);
}

bool assign_ladder(Assigner *assigner, const char *name, const Node *place, const Node *value) {
    if (!settings_find(assigner->settings, MAX_STARS_SETTING)) {
        return node_fail(place, LADDER, assigner->error,
                         "this police service has no ladder: it does not declare " MAX_STARS_SETTING);
    }
    assigner->ladder_is_given = true;
    const char *rest = name + strlen(LADDER);
    return *rest ? assign_in_row(assigner, rest + 1, place, value) : assign_rows(assigner, place, value);
}

static double cap_for(const Settings *settings, const Setting *cap) {
    Ladder ladder = ladder_from(settings);
    double top = ladder.at[ladder.top].heat;
    return fmin(ceil(fmax(top * STOCK_CAP / STOCK_TOP_HEAT, top + 1)), cap->maximum);
}

bool cap_follows_ladder(const Settings *settings) {
    const Setting *cap = settings_find(settings, HEAT_MAX_SETTING);
    return cap && (cap->value == cap->default_value || cap->value == cap_for(settings, cap));
}

// What was given for a row before the ladder was cut short has been replaced. What comes after is a mistake.
static bool expect_nothing_above(Assigner *assigner, uint32_t top, Given cut) {
    for (uint32_t stars = top + 1; stars <= STOCK_STARS; stars++) {
        for (LadderField field = 0; field < LADDER_FIELD_COUNT; field++) {
            const Setting *setting = ladder_setting(assigner->settings, stars, field);
            Given given = setting ? *assigner_given(assigner, setting) : (Given){0};
            if (given.place && given.turn > cut.turn) {
                return node_fail(given.place, setting->name, assigner->error,
                                 "this has no effect, as the ladder ends at %s", stars_in_words(top));
            }
        }
    }
    return true;
}

bool finish_ladder(Assigner *assigner, bool cap_follows) {
    Settings *settings = assigner->settings;
    const Setting *rows = settings_find(settings, MAX_STARS_SETTING);
    if (!rows) {
        return true;
    }
    uint32_t top = top_of(settings);
    Given cut = *assigner_given(assigner, rows);
    if (cut.place && !ladder_setting(settings, top, LADDER_heat)) {
        return node_fail(cut.place, MAX_STARS_SETTING, assigner->error,
                         "there is no row for %s: give them all in " LADDER, stars_in_words(top));
    }
    Setting *cap = settings_find(settings, HEAT_MAX_SETTING);
    if (cap_follows && (assigner->ladder_is_given || cut.place) && !assigner_given(assigner, cap)->place) {
        cap->value = cap_for(settings, cap);
    }
    return expect_nothing_above(assigner, top, cut);
}

bool check_players_stars(const Node *players, const Settings *settings, Error *error) {
    int32_t top = settings_find(settings, MAX_STARS_SETTING) ? (int32_t)top_of(settings) : MOST_STARS;
    for (uint32_t i = 0; players && players->kind == NODE_LIST && i < players->count; i++) {
        const Node *node = node_member(&players->items[i], "stars");
        int32_t stars = 0;
        // A built-in scenario's players make do with the stars that there are.
        if (node && !node->source->is_builtin && !read_integer(node, "stars", 1, top, &stars, error)) {
            error_append(error, " (" LADDER " ends at %s)", stars_in_words((uint32_t)top));
            return false;
        }
    }
    return true;
}
