// Cuts a city's drawing down to what is near a place, and prints it with the player and the settings.
#include "orchestrator/studies/probe/excerpt.h"

#include "common/memory.h"
#include "orchestrator/inputs/maps/describe.h"
#include "orchestrator/json.h"
#include "orchestrator/studies/probe/settings_yaml.h"
#include "orchestrator/texts.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

char *finding_sentence(const ProbeLead *finding) {
    const Trick *trick = finding->attempt.trick;
    return memory_format("With %u star%s, a player %s %s, %s", finding->attempt.stars,
                         finding->attempt.stars == 1 ? "" : "s", place_kind_words(trick->place->kind),
                         tactic_words(trick->tactic), weakness_words(finding->weakness));
}

static Vec2 point_of(const json_t *point) {
    return vec((float)json_number_value(json_array_get(point, 0)),
               (float)json_number_value(json_array_get(point, 1)));
}

static bool comes_within(const json_t *points, Vec2 centre, float distance) {
    Bounds bounds = NO_BOUNDS;
    for (size_t index = 0; index < json_array_size(points); index++) {
        bounds = bounds_with(bounds, point_of(json_array_get(points, index)));
    }
    return bounds_hold(bounds_grown(bounds, distance), centre);
}

// By road: those among the buildings that are kept, and all that they lead to within the extent. So no unit
// starts on a road that the cut has parted from the rest.
static bool *choose_roads(const City *city, const json_t *roads, const ProbePlace *place, Extent extent) {
    bool *kept = memory_zeroed(city->roads.count + 1, sizeof *kept);
    uint32_t *queue = memory_zeroed(city->roads.count + 1, sizeof *queue), count = 0;
    for (uint32_t road = 0; road < city->roads.count; road++) {
        kept[road] = road == way_road(place->way) ||
                     comes_within(json_object_get(json_array_get(roads, road), "points"), place->position,
                                  extent.buildings);
        queue[count] = road;
        count += kept[road];
    }
    for (uint32_t taken = 0; taken < 2 * count; taken++) {
        uint32_t junction = way_end(city, 2 * queue[taken / 2] + taken % 2);
        bool is_inside = vec_distance(junction_position(city, junction), place->position) < extent.roads;
        for (uint32_t exit = city->first_exit[junction]; is_inside && exit < city->first_exit[junction + 1];
             exit++) {
            uint32_t road = way_road(city->exits[exit]);
            if (!kept[road]) {
                kept[road] = true;
                queue[count++] = road;
            }
        }
    }
    free(queue);
    return kept;
}

static bool ends_a_road(const City *city, const bool *roads, Vec2 point) {
    for (uint32_t row = 0; row < city->barriers.count; row++) {
        uint32_t junction = city->barriers.junction[row];
        if (vec_distance(junction_position(city, junction), point) < 1 &&
            roads[way_road(city->exits[city->first_exit[junction]])]) {
            return true;
        }
    }
    return false;
}

static size_t nearest_point(const json_t *points, Vec2 centre) {
    size_t nearest = 0;
    for (size_t index = 1; index < json_array_size(points); index++) {
        if (vec_distance(point_of(json_array_get(points, index)), centre) <
            vec_distance(point_of(json_array_get(points, nearest)), centre)) {
            nearest = index;
        }
    }
    return nearest;
}

typedef struct {
    const City *city;
    Vec2 centre;
    Extent extent;
    bool *roads;
} MapExcerpt;

static bool is_kept(const MapExcerpt *cut, const char *key, const json_t *list, size_t index) {
    const json_t *item = json_array_get(list, index);
    if (isinf(cut->extent.roads)) {
        return true;
    }
    if (strcmp(key, "roads") == 0) {
        return cut->roads[index];
    }
    if (strcmp(key, "buildings") == 0) {
        return comes_within(json_is_object(item) ? json_object_get(item, "outline") : item, cut->centre,
                            cut->extent.buildings);
    }
    if (strcmp(key, "garages") == 0) {
        return vec_distance(point_of(json_object_get(item, "at")), cut->centre) < cut->extent.buildings;
    }
    if (strcmp(key, "barriers") == 0) {
        return ends_a_road(cut->city, cut->roads, point_of(item));
    }
    return strcmp(key, "spawns") == 0 && index == nearest_point(list, cut->centre);
}

// JSON is YAML.
static void print_value(FILE *out, const json_t *value) {
    json_dumpf(value, out, JSON_ENCODE_ANY | JSON_REAL_PRECISION(MAP_JSON_DIGITS));
}

static void print_map(FILE *out, const City *city, const Trick *trick, Extent extent) {
    json_t *drawing = map_drawing(city), *value = NULL;
    extent.roads += trick->reach;
    extent.buildings += trick->reach;
    MapExcerpt cut = {city, trick->place->position, extent,
                      choose_roads(city, json_object_get(drawing, "roads"), trick->place, extent)};
    const char *key = NULL;
    fputs(city->facts.from_osm[0] ? "# " OSM_CREDIT "\nmap:\n  openstreetmap: true\n" : "map:\n", out);
    json_object_foreach(drawing, key, value) {
        for (size_t index = 0, printed = 0; index < json_array_size(value); index++) {
            if (is_kept(&cut, key, value, index)) {
                if (printed++ == 0) {
                    fprintf(out, "  %s:\n", key);
                }
                fputs("    - ", out);
                print_value(out, json_array_get(value, index));
                fputc('\n', out);
            }
        }
    }
    free(cut.roads);
    json_decref(drawing);
}

static void print_heading(FILE *out, const Arm *base, const ProbeLead *finding) {
    char *sentence = finding_sentence(finding);
    fprintf(
        out,
        "# %s.\n# `dragnet probe` saw it on %u of %u fresh seeds. `dragnet run` exits 1 while it is so.\n",
        sentence, finding->hits, finding->seeds);
    free(sentence);
    for (Role role = 0; role < ROLE_COUNT; role++) {
        if (base->options.commands[role]) {
            fprintf(out, "# It needs --service %s=", role_name(role));
            json_t *command = text_json(base->options.commands[role]);
            json_dumpf(command, out, JSON_ENCODE_ANY | JSON_ENSURE_ASCII); // so that it stays on its line
            json_decref(command);
            fputc('\n', out);
        }
    }
}

char *excerpt_scenario(const Design *design, const ProbeLead *finding, Extent extent, uint32_t seed) {
    const Arm *base = &design->arms[0];
    const City *city = design->groups[0].city;
    SetupWorldRow world = setup_world_get(&base->setup.world, 0);
    char *player = attempt_player(finding->attempt);
    char *posts = attempt_posts(finding->attempt, extent.has_traffic ? &base->setup : NULL);
    PrintedText scenario;
    FILE *out = text_stream(&scenario);
    print_heading(out, base, finding);
    fprintf(out, "expect: [\"%s\"]\nseed: %" PRIu64 "\nduration: %.15g\nend: chase\ntick_rate: %u\n",
            weakness_expectation(finding->weakness), design->first_seed + seed,
            (double)base->plan.ticks / world.tick_rate, world.tick_rate);
    fprintf(out, "players:\n  - %s\nposts: %s\n", player, posts);
    if (extent.has_traffic) {
        fprintf(out, "traffic: {cars: %u, pedestrians: %u, patrols: %u}\n", world.cars, world.pedestrians,
                world.patrols);
    }
    settings_print_yaml(out, &base->settings, &design->groups[0].defaults);
    fputs(city->facts.drives_on_left[0] ? "driving_side: left\n" : "", out);
    print_map(out, city, finding->attempt.trick, extent);
    fclose(out);
    free(player);
    free(posts);
    return scenario.text;
}
