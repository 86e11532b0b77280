// The Python SDK's answers about the city, and its numbers, against those of the C code.
#include "common/city/roads.h"
#include "common/city/walls.h"
#include "common/public/events.h"
#include "orchestrator/inputs/scenario/scenario.h"
#include "tests/sdk/python.h"

#include <criterion/criterion.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

TestSuite(city, .timeout = 900);

// The first `count` numbers after `label` in the next line that has it. Gives what follows them, or NULL.
static const char *next_line(const char *text, const char *label, float *numbers, int count) {
    char *at = strstr(text, label);
    at = at ? at + strlen(label) : NULL;
    for (int i = 0; at && i < count; i++) {
        numbers[i] = strtof(at, &at);
    }
    return at;
}

static void check_looks(const char *text, const City *city) {
    int clear = 0, count = 0;
    float look[6];
    for (; (text = next_line(text, "] look ", look, 6)); count++) {
        Vec2 start = vec(look[0], look[1]);
        RoadSpot spot;
        cr_assert_eq(look[4] != 0, city_can_see(city, start, 0, vec(look[2], look[3]), 0), "look %d", count);
        cr_assert(road_nearest(city, start, ANY_LAYER, 1000, &spot));
        cr_assert_float_eq(look[5], spot.distance, 0.001, "look %d", count);
        clear += look[4] != 0;
    }
    cr_assert(count == 300 && clear > 30 && clear < 270, "%d of %d are clear", clear, count);
}

static void expect_word(const char *text, const char *word) {
    cr_assert(word && strncmp(text + 1, word, strlen(word)) == 0 && text[1 + strlen(word)] == '\n', "%.30s",
              text);
}

static void check_numbers(const char *printed) {
    int count = 0;
    float numbers[2];
    for (const char *text = printed; (text = next_line(text, "] event ", numbers, 1)); count++) {
        expect_word(text, event_spec((uint32_t)numbers[0])->name);
    }
    cr_assert_eq(count, SIM_EVENTS_END + POLICE_EVENTS_END - POLICE_EVENTS_BASE - 1);
    for (const char *text = printed; (text = next_line(text, "] kind ", numbers, 2));) {
        expect_word(text, event_word(&(EventsRow){.type = (u8)numbers[0], .kind = (u8)numbers[1]}));
    }
}

Test(city, sight_roads_and_events_agree_with_the_c_code) {
    Error error = {0};
    City city;
    Scenario *scenario =
        scenario_open(scratch_write("town.yaml", "{city: {size: 600}, tick_rate: 5}"), &error);
    cr_assert(scenario && scenario_city(scenario, &city, &error));
    Outcome outcome =
        shell("dragnet run town.yaml --duration 0.2 --deadline none --check chain --no-report" SERVICE(
            "police", "$DRAGNET_SOURCE/tests/sdk/probe.py"));
    cr_assert_eq(outcome.code, 0, "%s", outcome.err);
    check_looks(outcome.err, &city);
    check_numbers(outcome.err);
    city_free(&city);
    scenario_free(scenario);
}

Test(city, routes_mind_one_way_streets_and_spots_lie_in_their_ring) {
    write_police(
        "  def tick(self, frame):\n"
        "    city = frame.city\n"
        "    east, west, bridge = map(city.nearest_road, (150 + 99j, 50 + 99j, 500j))\n"
        "    print('with', city.route(west, east))\n"
        "    print('round', city.route(east, west))\n"
        "    print('against', city.route(east, west, one_way=False))\n"
        "    print('none', city.route(east, bridge), city.nearest_road(0j, 2), city.nearest_road(0j, "
        "1).position)\n"
        "    print('spots', sorted(round(spot.position.real) for spot in city.road_spots(100, 10, 30)))\n");
    EXPECT_FAILURE(run_police(""), 0, "with [(50+100j), (150+100j)]",
                   "round [(150+100j), (200+100j), (200+0j), 0j, 100j, (50+100j)]",
                   "against [(150+100j), (50+100j)]", "none [] None 500j", "spots [75, 85, 115, 125]");
}

Test(city, barriers_and_the_rules_of_roads_can_be_read) {
    write_police("  def tick(self, frame):\n"
                 "    city = frame.city\n"
                 "    print(city.barriers, [(road.limit, road.limit_backward, road.police_only) for road in "
                 "city.roads])\n"
                 "    print('route', city.route(city.nearest_road(10), city.nearest_road(90)))\n");
    scratch_write("ring.yaml", "map: {roads: [{points: [[0, 0], [100, 0]], limit_backward: 8, police_only: "
                               "true}, {points: [[0, 50], [99, 50]]}],"
                               " barriers: [[50, 0]]}\nplayers: [{at: [50, -8]}]\nduration: 0.1\n");
    EXPECT_FAILURE(run_police(""), 0, "(Barrier(start=(50-5j), end=(50+5j), layer=0),)",
                   "[(15.0, 8.0, True), (15.0, 8.0, True), (15.0, 15.0, False)]", "route []");
}
