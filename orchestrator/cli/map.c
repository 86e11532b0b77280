// dragnet map: says what a map holds and what its import left out, and draws it.
#include "orchestrator/cli/commands.h"
#include "orchestrator/cli/launch.h"
#include "orchestrator/inputs/maps/describe.h"
#include "orchestrator/inputs/maps/warnings.h"
#include "orchestrator/json.h"
#include "orchestrator/store/file.h"
#include "orchestrator/store/named_output.h"

#include <stdlib.h>

// The default of police.spawn_min. No service runs here to declare it.
#define USUAL_SPAWN_MIN 150.0F

static const NamedOutput PICTURE = {"--svg", "an SVG picture",
                                    "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<svg "};

typedef struct {
    const char *map, *svg;
    bool json, geometry;
    Texts sets;
} MapFlags;

static bool parse_flags(MapFlags *flags, int argc, char **argv, Error *error) {
    const Option options[] = {
        {"json", NULL, "Print the summary as one JSON object", .flag = &flags->json},
        {"geometry", NULL, "Print that JSON with the whole map in it, in the drawn form",
         .flag = &flags->geometry},
        {"svg", "FILE", "Draw the map into this file", .text = &flags->svg},
        {"set", "KEY=VALUE", "Set city.size, city.seed or driving_side; repeatable", .texts = &flags->sets},
        {0}};
    const Option *const lists[] = {options, NULL};
    const Usage usage = {
        .examples = "dragnet map london.osm.pbf --svg london.svg\n"
                    "dragnet map --set city.size=3000 --set city.seed=7 --svg city.svg\n"
                    "dragnet map monaco.osm.pbf --json --geometry > monaco.json",
        .operands = "[MAP]",
        .about = "Says what a map holds and what the import left out. MAP is `city` (the generated city, and "
                 "the default), an OpenStreetMap file, a drawn map or a scenario.",
        .options = lists,
        .operand_values = &flags->map,
        .most = 1,
    };
    return arguments_parse(&usage, argc, argv, error) && named_output_check(&PICTURE, flags->svg, error);
}

static bool write_picture(const City *city, const MapFlags *flags, Error *error) {
    NewFile file;
    if (!new_file_open(&file, flags->svg, error)) {
        return false;
    }
    map_write_svg(city, file.stream);
    return new_file_close(&file, error);
}

static void print_json(const City *city, const LeftOut *left_out, bool with_geometry) {
    json_t *summary = map_summary(city, left_out);
    if (with_geometry) {
        json_object_set_new(summary, "map", map_drawing(city));
    }
    print_json_with(summary, JSON_REAL_PRECISION(MAP_JSON_DIGITS) | (with_geometry ? JSON_COMPACT : 0));
}

static bool describe(Scenario *scenario, const MapFlags *flags, Error *error) {
    City city;
    LeftOut left_out;
    bool ok = scenario_survey(scenario, &city, &left_out, error) &&
              (!flags->svg || write_picture(&city, flags, error));
    if (ok) {
        map_warn_of_reach(&city, NULL, 0, USUAL_SPAWN_MIN, stderr);
    }
    if (ok && (flags->json || flags->geometry)) {
        print_json(&city, &left_out, flags->geometry);
    } else if (ok) {
        map_print_summary(&city, &left_out, stdout);
    }
    city_free(&city);
    return ok;
}

bool command_map(int argc, char **argv, Error *error) {
    MapFlags flags = {.map = "city"};
    Scenario *scenario = parse_flags(&flags, argc, argv, error) ? scenario_open_map(flags.map, error) : NULL;
    bool ok = scenario && launch_override(scenario, &flags.sets, "--set", error) &&
              describe(scenario, &flags, error);
    scenario_free(scenario);
    free(flags.sets.items);
    return ok;
}
