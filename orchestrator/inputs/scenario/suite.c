// Reads a suite, and opens the scenario of each case.
#include "orchestrator/inputs/scenario/suite.h"

#include "orchestrator/inputs/scenario/parts.h"

#include <inttypes.h>
#include <string.h>

enum { DEFAULT_SEEDS = 400, MAX_SUITE_BYTES = 4 << 20, MOST_CHANGES = 1024 };

// What both the suite and a case may give.
typedef struct {
    const Node *scenario, *map, *set, *seeds;
} SharedKeys;

static bool read_seeds(const Node *node, uint32_t *seeds, Error *error) {
    double value = *seeds;
    bool ok = read_whole(node, "seeds", 1, MOST_CASE_SEEDS, &value, error);
    *seeds = (uint32_t)value;
    return ok;
}

static bool open_scenario(Suite *suite, SuiteCase *entry, const Node *node, Error *error) {
    const char *name = "chase";
    if (!read_text(node, "scenario", &name, error)) {
        return false;
    }
    if (node && *name != '/' && !scenario_builtin(name, error)) {
        name = document_format(suite->document, "%s%s", node->source->folder, name);
    }
    entry->scenario = scenario_open(name, error);
    if (!entry->scenario) {
        Place place = node_place(node ? node : entry->place);
        error_prefix(error, "%s: scenario: ", place.text);
        return false;
    }
    entry->scenario->flag_rank++;
    return true;
}

static bool apply_set(Scenario *scenario, const Node *set, Error *error) {
    bool ok = expect_mapping(set, "set", error) &&
              (node_count(set) <= 2 * MOST_CHANGES ||
               node_fail(set, "set", error, "past the limit of %d keys", MOST_CHANGES));
    for (uint32_t index = 0; ok && index < node_count(set); index += 2) {
        const Node *key = &set->items[index], *first = node_member(set, key->text);
        ok = expect_no_decimal_comma(set, index, error) &&
             (first == key + 1 ||
              node_fail(key, "set", error, "the key '%.60s' is given twice, first on line %" PRIu32,
                        key->text, first->line)) &&
             (key[1].kind != NODE_EMPTY || node_fail(key, "set", error, "'%.60s' has no value", key->text)) &&
             scenario_assign(scenario, key->text, key[1], error);
    }
    return ok;
}

static bool apply_changes(Scenario *scenario, const SharedKeys *keys, Error *error) {
    return (!keys->map || scenario_assign(scenario, "map", *keys->map, error)) &&
           apply_set(scenario, keys->set, error);
}

static bool read_expectations(SuiteCase *entry, const Node *list, Error *error) {
    bool is_single = list && list->kind == NODE_TEXT;
    if (!is_single && !expect_list(list, "expect", error)) {
        return false;
    }
    entry->expectation_count = is_single ? 1 : node_count(list);
    entry->expectations = is_single || !entry->expectation_count ? list : list->items;
    bool ok = entry->expectation_count <= MOST_CASE_CHECKS ||
              node_fail(list, "expect", error, "past the limit of %d checks in a case", MOST_CASE_CHECKS);
    for (size_t index = 0; ok && index < entry->expectation_count; index++) {
        const char *text = NULL;
        ok = read_text(&entry->expectations[index], "expect", &text, error);
    }
    return ok;
}

static bool read_name(const Suite *suite, SuiteCase *entry, const Node *name, Error *error) {
    bool ok = expect_given(name, entry->place, "a case", "name", error) &&
              read_text(name, "name", &entry->name, error);
    for (const SuiteCase *earlier = suite->cases; ok && earlier < entry; earlier++) {
        ok = strcmp(earlier->name, entry->name) != 0 ||
             node_fail(name, "name", error, "'%.60s' is also the name of the case on line %" PRIu32,
                       entry->name, earlier->place->line);
    }
    return ok;
}

static bool read_case(Suite *suite, const Node *node, const SharedKeys *all, Error *error) {
    SharedKeys own = {0};
    const Node *name = NULL, *expect = NULL;
    const Field fields[] = {{"name", &name},
                            {"scenario", &own.scenario},
                            {"map", &own.map},
                            {"set", &own.set},
                            {"seeds", &own.seeds},
                            {"expect", &expect},
                            {0}};
    SuiteCase *entry = &suite->cases[suite->count++];
    *entry = (SuiteCase){.place = node, .seeds = DEFAULT_SEEDS};
    return read_fields(node, "a case", fields, error) && read_name(suite, entry, name, error) &&
           read_seeds(all->seeds, &entry->seeds, error) && read_seeds(own.seeds, &entry->seeds, error) &&
           read_expectations(entry, expect, error) &&
           open_scenario(suite, entry, own.scenario ? own.scenario : all->scenario, error) &&
           apply_changes(entry->scenario, all, error) && apply_changes(entry->scenario, &own, error);
}

bool suite_read(Suite *suite, const char *path, Error *error) {
    *suite = (Suite){.document = document_new(NULL)};
    Node *root = document_take(suite->document, sizeof *root);
    if (!document_read(suite->document, path, "suite", MAX_SUITE_BYTES, root, error)) {
        return false;
    }
    // Its changes lie over a scenario's file, as flags do, so its `map` replaces a `city` there.
    ((Source *)root->source)->rank = 1;
    SharedKeys all = {0};
    const Node *cases = NULL;
    const Field fields[] = {{"seeds", &all.seeds}, {"scenario", &all.scenario}, {"map", &all.map},
                            {"set", &all.set},     {"cases", &cases},           {0}};
    if (!read_fields(root, "a suite", fields, error) ||
        !expect_given(cases, root, "a suite", "cases", error) || !expect_list(cases, "cases", error)) {
        return false;
    }
    if (cases->count == 0 || cases->count > MOST_CASES) {
        return node_fail(cases, "cases", error, "expected 1 to %d cases, but found %" PRIu32, MOST_CASES,
                         cases->count);
    }
    suite->cases = document_take(suite->document, cases->count * sizeof *suite->cases);
    bool ok = true;
    for (uint32_t index = 0; ok && index < cases->count; index++) {
        ok = read_case(suite, &cases->items[index], &all, error);
    }
    return ok;
}

void suite_free(Suite *suite) {
    for (size_t index = 0; index < suite->count; index++) {
        scenario_free(suite->cases[index].scenario);
    }
    document_release(suite->document);
}
