// Opens, copies and frees scenarios, and reads what concerns the run.
#include "common/base/guard.h"
#include "common/memory.h"
#include "orchestrator/inputs/scenario/parts.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#define DEFAULT_DURATION 180.0
#define DEFAULT_SEED 1

static Scenario *scenario_new(const char *path) {
    Scenario *scenario = memory_zeroed(1, sizeof *scenario);
    scenario->document = document_new(NULL);
    scenario->flag_rank = 1;
    scenario->last_fit = document_take(scenario->document, sizeof *scenario->last_fit);
    const char *file = basename(path), *dot = strrchr(file, '.');
    int length = dot && dot != file ? (int)(dot - file) : (int)strlen(file);
    scenario->name = document_format(scenario->document, "%.*s", length, file);
    return scenario;
}

static Scenario *kept_if(bool ok, Scenario *scenario) {
    if (!ok) {
        scenario_free(scenario);
    }
    return ok ? scenario : NULL;
}

static Scenario *parse(const char *text, size_t size, const char *label, bool is_builtin, Error *error) {
    if (size > MAX_SCENARIO_BYTES) {
        error_set(error, EXIT_USAGE, "%s: past the limit of %d MiB for a scenario", label,
                  MAX_SCENARIO_BYTES >> 20);
        return NULL;
    }
    Scenario *scenario = scenario_new(label);
    Source *source = document_take(scenario->document, sizeof *source);
    *source = (Source){.label = document_format(scenario->document, "%s", label),
                       .folder = "",
                       .has_lines = true,
                       .is_builtin = is_builtin};
    return kept_if(document_parse(scenario->document, source, text, size, &scenario->root, error), scenario);
}

Scenario *scenario_parse(const char *text, size_t size, const char *label, Error *error) {
    return parse(text, size, label, false, error);
}

Scenario *scenario_read(const char *path, const char *what, size_t most_bytes, Error *error) {
    Scenario *scenario = scenario_new(path);
    return kept_if(document_read(scenario->document, path, what, most_bytes, &scenario->root, error),
                   scenario);
}

Scenario *scenario_open(const char *name_or_path, Error *error) {
    const char *text = scenario_builtin(name_or_path, error);
    struct stat status;
    bool exists = stat(name_or_path, &status) == 0;
    if (text) {
        if (exists && S_ISREG(status.st_mode)) {
            fprintf(warning_stream(), "warning: '%s' is the built-in scenario; for the file, write ./%s\n",
                    name_or_path, name_or_path);
        }
        Scenario *scenario = parse(text, strlen(text), name_or_path, true, error);
        INVARIANT(scenario);
        return scenario;
    }
    if (!exists && !strchr(name_or_path, '/')) {
        error_prefix(error, "no such file, and ");
        return NULL;
    }
    Scenario *scenario = scenario_read(name_or_path, "scenario", MAX_SCENARIO_BYTES, error);
    if (scenario && scenario->root.kind == NODE_EMPTY) {
        fprintf(warning_stream(), "warning: %s is empty, which gives a city with no one in it\n",
                name_or_path);
    }
    return scenario;
}

Scenario *scenario_copy(Scenario *scenario) {
    Scenario *copy = memory_zeroed(1, sizeof *copy);
    *copy = *scenario;
    copy->document = document_new(scenario->document);
    copy->flag_rank++;
    return copy;
}

void scenario_free(Scenario *scenario) {
    if (scenario) {
        document_release(scenario->document);
        free(scenario);
    }
}

static bool starts_with_one_of(const char *const *words, const char *key) {
    size_t length = strcspn(key, ".");
    while (*words && (strlen(*words) != length || strncasecmp(*words, key, length) != 0)) {
        words++;
    }
    return *words != NULL;
}

bool is_settings_key(const char *key) {
    static const char *const KEYS[] = {"police", "sim", "npc", "settings", NULL};
    static const char PLAYERS[] = "players.";
    return starts_with_one_of(KEYS, key) || (strncasecmp(key, PLAYERS, strlen(PLAYERS)) == 0 &&
                                             strspn(key + strlen(PLAYERS), "0123456789") == 0);
}

bool is_world_key(const char *key) {
#define KEY_NAME(name) #name,
    static const char *const KEYS[] = {SCENARIO_KEYS(KEY_NAME) NULL};
    return starts_with_one_of(KEYS, key) && !is_settings_key(key);
}

bool scenario_sections(const Scenario *scenario, Sections *sections, Error *error) {
#define SECTION_FIELD(key) {#key, &sections->key},
    const Field fields[] = {SCENARIO_KEYS(SECTION_FIELD){0}};
    const Node *root = &scenario->root;
    *sections = (Sections){0};
    if (!expect_mapping(root, "a scenario", error)) {
        return false;
    }
    for (uint32_t i = 0; i < root->count; i += 2) {
        const char *key = root->items[i].text;
        bool is_dotted_setting = strchr(key, '.') && is_settings_key(key);
        if (!is_dotted_setting && !read_field(root, i, "the scenario", fields, error)) {
            return false;
        }
    }
    return true;
}

static bool read_expectations(Scenario *scenario, const Node *list, ScenarioPlan *plan, Error *error) {
    bool is_single = list && list->kind == NODE_TEXT;
    if (!is_single && !expect_list(list, "expect", error)) {
        return false;
    }
    size_t count = is_single ? 1 : node_count(list);
    const char **texts = document_take(scenario->document, count * sizeof *texts);
    const char **places = document_take(scenario->document, count * sizeof *places);
    for (size_t i = 0; i < count; i++) {
        const Node *item = is_single ? list : &list->items[i];
        if (!read_text(item, "expect", &texts[i], error)) {
            return false;
        }
        Place place = node_place(item);
        places[i] = document_format(scenario->document, "%s", place.text);
    }
    plan->expectations = texts;
    plan->expectation_places = places;
    plan->expectation_count = count;
    return true;
}

static bool read_end(const Sections *sections, uint32_t tick_rate, ScenarioPlan *plan, Error *error) {
    enum { END_DURATION, END_CHASE };
    static const char *const ENDS[] = {"duration", "chase", NULL};
    double duration = DEFAULT_DURATION;
    int32_t end = END_DURATION;
    if (!read_number(sections->duration, "duration", 0, MAX_SECONDS, &duration, error) ||
        !read_word(sections->end, "end", ENDS, &end, error)) {
        return false;
    }
    plan->ticks = ticks_in(duration, tick_rate);
    plan->ends_with_chase = end == END_CHASE;
    return plan->ticks > 0 ||
           node_fail(sections->duration, "duration", error, "%g s is shorter than one tick", duration);
}

static const char *other_map_name(const Scenario *scenario) {
    const Node *map = node_member(&scenario->root, "map");
    bool replaced =
        map && map->kind == NODE_TEXT && map->source->rank > 0 && strcasecmp(map->text, "city") != 0;
    return replaced ? basename(map->text) : NULL;
}

bool scenario_plan(Scenario *scenario, ScenarioPlan *plan, Error *error) {
    *plan =
        (ScenarioPlan){.name = scenario->name, .other_map = other_map_name(scenario), .seed = DEFAULT_SEED};
    Sections sections;
    Setup setup;
    setup_init(&setup);
    bool ok = scenario_sections(scenario, &sections, error) && check_map_keys(&sections, error) &&
              read_seed(sections.seed, "seed", &plan->seed, error) &&
              read_setup(&sections, NULL, &setup, error) &&
              read_end(&sections, setup.world.tick_rate[0], plan, error) &&
              read_expectations(scenario, sections.expect, plan, error);
    setup_free(&setup);
    return ok;
}
