// What tags mean: limits, lanes, access, barriers and what is underground.
#include "common/memory.h"
#include "orchestrator/inputs/maps/osm/tags.h"

#include <criterion/criterion.h>
#include <string.h>

TestSuite(tags, .timeout = 600);

// Tags are written as "lanes=2&oneway=yes", and come after `highway`.
static uint16_t uses_of(const char *highway, const char *text, RoadStyle *style) {
    Tags tags;
    tags_clear(&tags);
    tags_put(&tags, "highway", strlen("highway"), highway, strlen(highway));
    for (const char *tag = text; *tag; tag += strspn(tag, "&")) {
        size_t key = strcspn(tag, "="), whole = strcspn(tag, "&");
        tags_put(&tags, tag, key, tag + key + 1, whole - key - 1);
        tag += whole;
    }
    *style = (RoadStyle){0};
    return tags_uses(&tags, style);
}

Test(tags, limits_go_by_country_direction_and_lane) {
    static const struct {
        const char *tags;
        long forward, backward; // km/h
    } CASES[] = {
        {"maxspeed=DE:rural", 100, 100},
        {"maxspeed=de:Urban", 50, 50},
        {"maxspeed=RU:living_street", 20, 20},
        {"maxspeed=BE:urban", 50, 50},
        {"maxspeed=BE-VLG:rural", 70, 70},
        {"maxspeed=CA-ON:rural", 80, 80},
        {"maxspeed=UK:nsl_single", 97, 97},
        {"maxspeed=GB:zone20", 32, 32},
        {"maxspeed=DE:zone:30", 30, 30},
        {"maxspeed=AT:walk", 7, 7},
        {"maxspeed=10 knots", 19, 19},
        {"maxspeed=50; 70", 70, 70},
        {"maxspeed=20 mph;40", 40, 40},
        {"maxspeed=50&maxspeed:forward=70", 70, 50},
        {"maxspeed:backward=30", 60, 30},
        {"maxspeed:forward=70&maxspeed:backward=30&oneway=-1", 30, 0},
        {"maxspeed:lanes=|60|80&oneway=yes", 80, 0},
        {"maxspeed=100&maxspeed:lanes=|80&oneway=yes", 100, 0},
        {"maxspeed:lanes:forward=90|70&maxspeed:lanes:backward=40", 90, 40},
        {"maxspeed:type=GB:nsl_dual", 113, 113},
        {"maxspeed:type=DE:urban&zone:maxspeed=DE:30", 30, 30},
        {"source:maxspeed=FR:rural", 80, 80},
        {"maxspeed=70&maxspeed:type=DE:rural", 70, 70},
        {"maxspeed:type=sign&source:maxspeed=30", 60, 60},
    };
    for (size_t row = 0; row < COUNT_OF(CASES); row++) {
        RoadStyle style;
        cr_expect_not(uses_of("primary", CASES[row].tags, &style) & USE_UNKNOWN_LIMIT, "%s", CASES[row].tags);
        cr_expect(lround(style.limit * 3.6) == CASES[row].forward &&
                      lround(style.limit_backward * 3.6) == CASES[row].backward,
                  "%s gave %g and %g", CASES[row].tags, style.limit * 3.6, style.limit_backward * 3.6);
    }
}

Test(tags, a_limit_that_is_not_understood_is_marked_and_the_class_decides) {
    static const char *const CASES[] = {
        "maxspeed=fast",        "maxspeed=XX:urban",    "maxspeed=BE:rural", "maxspeed=DEU:rural",
        "maxspeed=50 furlongs", "maxspeed=nan",         "maxspeed=-30",      "maxspeed=signals",
        "maxspeed:forward=900", "zone:maxspeed=DE:slow"};
    for (size_t row = 0; row < COUNT_OF(CASES); row++) {
        RoadStyle style;
        cr_expect(uses_of("primary", CASES[row], &style) & USE_UNKNOWN_LIMIT, "%s", CASES[row]);
        cr_expect_eq(lround(style.limit * 3.6), 60, "%s", CASES[row]);
    }
}

Test(tags, each_direction_has_its_lanes) {
    static const struct {
        const char *tags;
        int forward, backward;
    } CASES[] = {{"lanes=3&lanes:forward=2&lanes:backward=1", 2, 1},
                 {"lanes=3&lanes:backward=2", 1, 2},
                 {"lanes=4&lanes:forward=1", 1, 3},
                 {"lanes:forward=2", 2, 1},
                 {"lanes=4&lanes:both_ways=1&lanes:forward=2", 2, 1},
                 {"lanes=3&lanes:backward=1&oneway=yes", 2, 0},
                 {"lanes:backward=3&oneway=-1", 3, 0},
                 {"lanes=-99999999999999999999&lanes:forward=1", 1, 1}};
    for (size_t row = 0; row < COUNT_OF(CASES); row++) {
        RoadStyle style;
        uses_of("primary", CASES[row].tags, &style);
        cr_expect(style.lanes == CASES[row].forward && style.lanes_backward == CASES[row].backward, "%s",
                  CASES[row].tags);
    }
}

Test(tags, a_road_is_open_to_all_to_the_police_or_to_none) {
    enum { ALL, POLICE, NONE };
    static const struct {
        const char *tags;
        int open_to;
    } CASES[] = {{"access=emergency", POLICE},
                 {"access=no&emergency=yes", POLICE},
                 {"motor_vehicle=agricultural;emergency", POLICE},
                 {"service=emergency_access", POLICE},
                 {"oneway=reversible", POLICE},
                 {"oneway=alternating", ALL},
                 {"emergency=yes", ALL},
                 {"access=private;delivery", ALL},
                 {"access=emergency&motorcar=yes", ALL},
                 {"access=psv", NONE},
                 {"access=forestry; agricultural", NONE},
                 {"access=no&motorcar=unknown", NONE}};
    for (size_t row = 0; row < COUNT_OF(CASES); row++) {
        RoadStyle style;
        bool is_road = uses_of("service", CASES[row].tags, &style) & USE_ROAD;
        cr_expect_eq(is_road ? style.police_only : NONE, CASES[row].open_to, "%s", CASES[row].tags);
    }
}

static void expect_use(uint16_t use, bool is_expected, const char *const *cases) {
    for (RoadStyle style; *cases; cases++) {
        cr_expect_eq((uses_of("", *cases, &style) & use) != 0, is_expected, "%s", *cases);
    }
}

Test(tags, bollards_stop_cars_and_gates_do_if_they_are_closed) {
    expect_use(USE_BARRIER, true,
               (const char *[]){"barrier=bollard", "barrier=block&foot=yes", "barrier=cycle_barrier",
                                "barrier=bollard&bollard=removable&emergency=yes",
                                "barrier=gate&access=private", "barrier=lift_gate&motor_vehicle=no",
                                "barrier=gate&locked=yes", "barrier=bollard&bollard=rising&access=no", NULL});
    expect_use(USE_BARRIER, false,
               (const char *[]){"barrier=gate", "barrier=toll_booth", "barrier=cattle_grid", "barrier=kerb",
                                "barrier=no", "barrier=bollard&bollard=rising", "barrier=block&motorcar=yes",
                                "barrier=gate&access=no&motor_vehicle=destination", "access=no", NULL});
}

Test(tags, a_car_park_underground_is_open_but_the_house_above_one_stands) {
    expect_use(USE_BUILDING, false,
               (const char *[]){"building=yes&amenity=parking&parking=underground",
                                "building=parking&parking=underground",
                                "building=yes&building:levels=0&layer=-1", NULL});
    expect_use(USE_BUILDING, true,
               (const char *[]){"building=apartments&parking=underground", "building=yes&layer=-1",
                                "building=yes&amenity=parking&parking=underground&building:levels=4",
                                "building=parking&parking=multi-storey", NULL});
}
