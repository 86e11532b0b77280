// Makes a scenario's map from whichever source it names: the generator, OpenStreetMap or a drawing.
#include "common/base/guard.h"
#include "common/memory.h"
#include "orchestrator/inputs/maps/generate.h"
#include "orchestrator/inputs/maps/osm.h"
#include "orchestrator/inputs/maps/warnings.h"
#include "orchestrator/inputs/scenario/parts.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define DEFAULT_CITY_SIZE 1500.0F
enum { DEFAULT_CITY_SEED = 1, MAX_DRAWING_BYTES = 64 << 20 };
enum { SIDE_RIGHT, SIDE_LEFT };

static const char *const SIDES[] = {"right", "left", NULL};
static const char GENERATED[] = "city", DRAWING[] = "drawn map";

typedef struct {
    float size;
    uint64_t seed;
    int32_t side;
} MapChoice;

static bool is_generated(const Node *map) {
    return !map || (map->kind == NODE_TEXT && strcasecmp(map->text, GENERATED) == 0);
}

static bool read_choice(const Sections *sections, MapChoice *choice, Error *error) {
    const Node *size = NULL, *seed = NULL;
    const Field fields[] = {{"size", &size}, {"seed", &seed}, {0}};
    *choice = (MapChoice){DEFAULT_CITY_SIZE, DEFAULT_CITY_SEED, SIDE_RIGHT};
    if (sections->map && sections->map->kind != NODE_TEXT && sections->map->kind != NODE_MAPPING) {
        return node_fail(sections->map, "map", error, "expected `city`, a file or a drawn map, but found %s",
                         node_kind_name(sections->map));
    }
    static const char NOT_GENERATED[] = "the map is not the generated `city`";
    return read_fields(sections->city, "city", fields, error) &&
           (is_generated(sections->map) ||
            (expect_replaced(size, "city.size", sections->map, NOT_GENERATED, error) &&
             expect_replaced(seed, "city.seed", sections->map, NOT_GENERATED, error))) &&
           read_float(size, "city.size", MIN_CITY_SIZE, MAX_MAP_SPAN, &choice->size, error) &&
           read_seed(seed, "city.seed", &choice->seed, error) &&
           read_word(sections->driving_side, "driving_side", SIDES, &choice->side, error);
}

bool check_map_keys(const Sections *sections, Error *error) {
    MapChoice choice;
    return read_choice(sections, &choice, error);
}

// The drawing in a file: all of it, or what is under `map`. NULL, with the cause, if it has none.
static const Node *drawing_in(const Node *root, Error *error) {
    const Node *map = node_member(root, "map");
    if (!map && node_member(root, "road_km")) {
        node_error(root, NULL, error, "this is a summary with no map in it; write it with `map --geometry`");
        return NULL;
    }
    map = map ? map : root;
    if (map->kind != NODE_MAPPING) {
        node_error(map, NULL, error,
                   "neither OpenStreetMap data nor a drawn map: expected keys such as `roads`, "
                   "but found %s",
                   node_kind_name(map));
        return NULL;
    }
    return map;
}

// A file that wraps its drawing may say on which side to drive, unless the scenario does.
static bool read_drawing_file(const char *path, const Sections *sections, MapChoice *choice, Draft *draft,
                              Error *error) {
    Scenario *file = scenario_read(path, DRAWING, MAX_DRAWING_BYTES, error);
    const Node *map = file ? drawing_in(&file->root, error) : NULL;
    bool ok = map && read_drawn_map(map, draft, error) &&
              (sections->driving_side || read_word(node_member(&file->root, "driving_side"), "driving_side",
                                                   SIDES, &choice->side, error));
    scenario_free(file);
    return ok;
}

static bool read_map_file(const Sections *sections, MapChoice *choice, Draft *draft, bool *drawn,
                          Error *error) {
    const Node *map = sections->map;
    char *path = memory_format("%s%s", *map->text == '/' ? "" : map->source->folder, map->text);
    bool ok;
    if (access(path, R_OK) != 0) {
        ok = node_fail(map, NULL, error, "cannot read the map %s: %s", path, strerror(errno));
    } else {
        *drawn = !osm_recognises(path);
        ok = *drawn ? read_drawing_file(path, sections, choice, draft, error)
                    : osm_import_file(path, draft, error);
    }
    free(path);
    return ok;
}

static bool fill_draft(const Sections *sections, Draft *draft, bool *drawn, Error *error) {
    MapChoice choice;
    bool ok = read_choice(sections, &choice, error);
    *drawn = sections->map && sections->map->kind == NODE_MAPPING;
    if (ok && is_generated(sections->map)) {
        generate_city(draft, choice.size, choice.seed);
    } else if (ok) {
        ok = *drawn ? read_drawn_map(sections->map, draft, error)
                    : read_map_file(sections, &choice, draft, drawn, error);
    }
    draft->drives_on_left = choice.side == SIDE_LEFT;
    return ok;
}

static bool compile(const Draft *draft, const Node *place, City *city, Error *error) {
    if (draft_compile(draft, city, error)) {
        return true;
    }
    Place where = node_place(place);
    error_prefix(error, "%s: ", where.text);
    city_free(city);
    city_init(city);
    return false;
}

bool scenario_survey(Scenario *scenario, City *city, LeftOut *left_out, Error *error) {
    Sections sections;
    Draft draft;
    bool drawn = false;
    draft_init(&draft);
    city_init(city);
    bool ok = scenario_sections(scenario, &sections, error) && fill_draft(&sections, &draft, &drawn, error) &&
              compile(&draft, sections.map ? sections.map : &scenario->root, city, error);
    if (ok && drawn) {
        map_warn_of_drawing(city, warning_stream());
    }
    *left_out = draft.left_out;
    draft_free(&draft);
    return ok;
}

bool scenario_city(Scenario *scenario, City *city, Error *error) {
    LeftOut left_out;
    return scenario_survey(scenario, city, &left_out, error);
}

float scenario_generated_size(Scenario *scenario) {
    Sections sections;
    MapChoice choice;
    Error error;
    bool is_sound = scenario_sections(scenario, &sections, &error) && read_choice(&sections, &choice, &error);
    return is_sound && is_generated(sections.map) ? choice.size : 0;
}

bool scenario_same_map(const Scenario *a, const Scenario *b) {
    static const char *const KEYS[] = {"map", "city", "driving_side"};
    for (size_t i = 0; i < COUNT_OF(KEYS); i++) {
        if (!nodes_equal(node_member(&a->root, KEYS[i]), node_member(&b->root, KEYS[i]))) {
            return false;
        }
    }
    const Node *map = node_member(&a->root, "map");
    return is_generated(map) || map->kind != NODE_TEXT ||
           strcmp(map->source->folder, node_member(&b->root, "map")->source->folder) == 0;
}

// A scenario has none of a drawing's keys at its top, and a summary from `map --json` has several.
static bool is_map_file(const Node *root) {
    return node_member(root, "roads") || node_member(root, "buildings") || node_member(root, "garages") ||
           node_member(root, "spawns") || root->kind != NODE_MAPPING;
}

Scenario *scenario_open_map(const char *name_or_path, Error *error) {
    if (scenario_builtin(name_or_path, error)) {
        return scenario_open(name_or_path, error);
    }
    bool generated = strcasecmp(name_or_path, GENERATED) == 0;
    Scenario *scenario;
    if (generated || osm_recognises(name_or_path)) {
        scenario = scenario_parse("", 0, name_or_path, error);
    } else {
        scenario = scenario_read(name_or_path, DRAWING, MAX_DRAWING_BYTES, error);
        if (!scenario || !is_map_file(&scenario->root)) {
            return scenario;
        }
    }
    Node map = {.source = scenario->root.source, .line = 1, .kind = NODE_TEXT};
    map.text = document_format(scenario->document, "%s", name_or_path + strlen(map.source->folder));
    scenario->root = (Node){.source = map.source, .text = "", .line = 1};
    INVARIANT(scenario_put(scenario, "map", map, error));
    return scenario;
}

void scenario_warn(const City *city, const Setup *setup, const Settings *settings) {
    const SetupPlayers *players = &setup->players;
    const Setting *spawn_min = settings_find(settings, "police.spawn_min");
    if (!spawn_min || players->count == 0) {
        return;
    }
    Vec2 *starts = memory_zeroed(players->count, sizeof *starts);
    size_t count = 0;
    for (uint32_t i = 0; i < players->count; i++) {
        if (players->placed[i]) {
            starts[count++] = vec(players->x[i], players->y[i]);
        }
    }
    map_warn_of_reach(city, starts, count, (float)spawn_min->value, warning_stream());
    free(starts);
}
