// Which places are proposed, and what can be done at them.
#include "common/city/walls.h"
#include "common/memory.h"
#include "common/public/bodies.h"
#include "orchestrator/inputs/scenario/scenario.h"
#include "orchestrator/studies/probe/attempts.h"

#include <criterion/criterion.h>
#include <stdlib.h>
#include <string.h>

TestSuite(probe_places, .timeout = 120);

typedef struct {
    City city;
    ProbePlaces places;
} Level;

static void level_open(Level *level, const char *file) {
    Error error;
    char *path = memory_format("%s/tests/orchestrator/studies/probe/%s", getenv("DRAGNET_SOURCE"), file);
    Scenario *scenario = scenario_open(path, &error);
    cr_assert(scenario && scenario_city(scenario, &level->city, &error), "%s", error.message);
    Reach reach;
    reach_init(&reach, &level->city);
    level->places = places_propose(&reach, 1);
    reach_free(&reach);
    scenario_free(scenario);
    free(path);
}

static void level_free(Level *level) {
    free(level->places.items);
    city_free(&level->city);
}

static size_t places_in(const Level *level, Bounds bounds, bool drivable_only) {
    size_t count = 0;
    for (const ProbePlace *place = level->places.items; place < level->places.items + level->places.count;
         place++) {
        count += bounds_hold(bounds, place->position) && (place->is_drivable || !drivable_only);
    }
    return count;
}

Test(probe_places, none_is_where_no_player_can_get) {
    Level level;
    level_open(&level, "town.yaml");
    cr_expect_eq(places_in(&level, (Bounds){{-200, 100}, {-100, 180}}, false), 0,
                 "a sealed court, with a road in it");
    cr_expect_eq(places_in(&level, (Bounds){{-200, -120}, {-100, -60}}, false), 0, "a court behind a slit");
    const Bounds passage = {{48, 10}, {49.5F, 90}};
    cr_expect_gt(places_in(&level, passage, false), 0);
    cr_expect_eq(places_in(&level, passage, true), 0, "no car fits the passage");
    level_free(&level);
}

Test(probe_places, the_way_into_a_maze_passes_no_wall) {
    Level level;
    level_open(&level, "maze.yaml");
    float longest = 0;
    for (const ProbePlace *place = level.places.items; place < level.places.items + level.places.count;
         place++) {
        const ProbeTrack *path = &place->path;
        for (uint32_t point = 1; point < path->count; point++) {
            cr_assert_geq(city_line_clearance(&level.city, path->points[point - 1], path->points[point], 1),
                          PERSON_RADIUS);
        }
        longest = float_max(longest, track_length(path));
    }
    cr_expect_gt(longest, 200);
    level_free(&level);
}

Test(probe_places, every_kind_of_place_and_every_tactic_has_its_turn) {
    Level level;
    level_open(&level, "town.yaml");
    bool kinds[PLACE_KIND_COUNT] = {0}, tactics[TACTIC_COUNT] = {0};
    for (const ProbePlace *place = level.places.items; place < level.places.items + level.places.count;
         place++) {
        kinds[place->kind] = true;
        for (Tactic tactic = 0; tactic < TACTIC_COUNT; tactic++) {
            Trick trick;
            if (tactic_write(&level.city, place, tactic, 120, &trick)) {
                tactics[tactic] = true;
                trick_free(&trick);
            }
        }
    }
    for (PlaceKind kind = 0; kind < PLACE_KIND_COUNT; kind++) {
        cr_expect(kinds[kind], "%s", place_kind_name(kind));
    }
    for (Tactic tactic = 0; tactic < TACTIC_COUNT; tactic++) {
        cr_expect(tactics[tactic], "%s", tactic_name(tactic));
    }
    level_free(&level);
}

// Most of the road is a tunnel, and a post stands on the ground.
Test(probe_places, a_watched_player_starts_where_the_post_can_see_them) {
    Level level;
    level_open(&level, "tunnels.yaml");
    size_t watched = 0;
    for (const ProbePlace *place = level.places.items; place < level.places.items + level.places.count;
         place++) {
        Trick trick;
        if (tactic_write(&level.city, place, TACTIC_CHANGE_LAYER, 120, &trick)) {
            float x = strtof(strchr(trick.start, '[') + 1, NULL);
            cr_expect(x < 0 || x > 600, "%s", trick.start);
            watched++;
            trick_free(&trick);
        }
    }
    cr_expect_gt(watched, 0);
    level_free(&level);
}

Test(probe_places, a_respray_is_a_weakness_only_if_the_police_watched) {
    Tally tally = {.sums = {[SUM_RESPRAYS] = 1, [SUM_WANTED] = 9, [SUM_SEEN] = 7}};
    cr_expect_eq(weakness_in(&tally), WEAKNESS_NONE);
    tally.sums[SUM_SEEN] = 9;
    cr_expect_eq(weakness_in(&tally), WEAKNESS_WATCHED_RESPRAY);
}
