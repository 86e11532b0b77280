// Cars enter and leave where roads end, so that every open road carries traffic.
#include "common/city/roads.h"
#include "common/memory.h"
#include "common/model/capacity.h"
#include "services/npc/npc.h"
#include "tests/services/npc/survey.h"
#include "tests/support/trials.h"

#include <criterion/criterion.h>
#include <stdlib.h>
#include <unistd.h>

#define MOTORWAY "{points: [[-1000, 0], [1000, 0]], oneway: true, lanes: 2, limit: 33}"
#define BLOCK "{points: [[0, 300], [400, 300], [400, 700], [0, 700], [0, 300]]}"

static uint32_t cars_south_of(const Scene *scene, float y) {
    const Bodies *bodies = &scene_frame(scene)->bodies;
    Rows cars = bodies_cars_of(bodies, ROLE_NPC);
    uint32_t count = 0;
    for (uint32_t row = cars.first; row < cars.end; row++) {
        count += bodies->y[row] < y;
    }
    return count;
}

// The share, by length, of the roads that are open to traffic on which a car is seen to move.
static double share_with_traffic(Scene *scene, int seconds) {
    const Frame *frame = scene_frame(scene);
    const Roads *roads = &frame->city->roads;
    bool *driven = memory_zeroed(roads->count, sizeof *driven);
    for (int second = 0; second < seconds; second++) {
        scene_run(scene, 1);
        Rows cars = bodies_cars_of(&frame->bodies, ROLE_NPC);
        for (uint32_t row = cars.first; row < cars.end; row++) {
            RoadSpot spot;
            if (body_speed(&frame->bodies, row) > 1 &&
                road_nearest(frame->city, body_position(&frame->bodies, row), frame->bodies.layer[row], 15,
                             &spot)) {
                driven[spot.road] = true;
            }
        }
    }
    double open = 0, used = 0;
    for (uint32_t road = 0; road < roads->count; road++) {
        open += road_carries_traffic(frame->city, road) ? roads->length[road] : 0;
        used += road_carries_traffic(frame->city, road) && driven[road] ? roads->length[road] : 0;
    }
    free(driven);
    return used / open;
}

Test(edges, a_motorway_across_the_extract_carries_traffic_that_comes_and_goes_at_its_ends) {
    Scene *scene =
        scene_from("{map: '%s/tests/services/npc/motorway.osm', tick_rate: 15, traffic: {cars: 60}}",
                   getenv("DRAGNET_SOURCE"));
    scene_step(scene);
    const Frame *frame = scene_frame(scene);
    float middle = (frame->city->facts.min_y[0] + frame->city->facts.max_y[0]) / 2;
    uint32_t in_town = cars_south_of(scene, middle + 200), at_ends = 0;
    cr_assert(in_town > 5 && in_town < 30, "%u", in_town);
    Survey survey = survey_run(scene, 240);
    cr_expect_eq(survey.fewest_cars, 60);
    cr_expect_eq(survey.hurt, 0);
    cr_expect_gt(survey.car_speed, 18);
    cr_expect_eq(cars_south_of(scene, middle + 200), in_town, "each part keeps its cars");
    uint32_t added = 0;
    for (; added < 30 && scene_time(scene) < 400; scene_step(scene)) {
        for (uint32_t row = 0; row < frame->npc_requests.count; row++) {
            bool adds = frame->npc_requests.type[row] == REQUEST_ADD;
            float x = frame->npc_requests.x[row];
            added += adds;
            at_ends +=
                adds && float_min(x - frame->city->facts.min_x[0], frame->city->facts.max_x[0] - x) < 20;
        }
    }
    cr_expect_geq(at_ends, 25);
    cr_expect_eq(share_with_traffic(scene, 10), 1);
    scene_free(scene);
}

static void expect_nothing_to_pop_up_near(float x) {
    Scene *scene = scene_from("{map: {roads: [" MOTORWAY "]}, tick_rate: 15, traffic: {cars: 80},"
                              " players: [{at: [%g, 30]}]}",
                              x);
    scene_step(scene);
    const Frame *frame = scene_frame(scene);
    static Vec2 last[80]; // by slot
    uint32_t replaced = 0;
    while (scene_time(scene) < 240) {
        Rows cars = bodies_cars_of(&frame->bodies, ROLE_NPC);
        cr_assert_eq(cars.end - cars.first, 80);
        for (uint32_t row = cars.first; row < cars.end; row++) {
            last[id_slot(frame->bodies.id[row])] = body_position(&frame->bodies, row);
        }
        scene_step(scene);
        const Requests *requests = &frame->npc_requests;
        for (uint32_t row = 0; row < requests->count; row++) {
            bool adds = requests->type[row] == REQUEST_ADD;
            Vec2 place = adds ? vec(requests->x[row], requests->y[row]) : last[id_slot(requests->id[row])];
            cr_assert_gt(vec_distance(place, vec(x, 30)), 200);
            replaced += adds && scene_time(scene) > 180;
        }
    }
    cr_expect_gt(replaced, 5, "the traffic still comes and goes");
    cr_expect_eq(survey_run(scene, 1).hurt, 0);
    scene_free(scene);
}

Test(edges, no_car_vanishes_at_an_exit_that_is_watched) {
    expect_nothing_to_pop_up_near(1000);
}

Test(edges, no_car_appears_at_an_entry_that_is_watched) {
    expect_nothing_to_pop_up_near(-1000);
}

static void expect_both_to_stay_alive(const char *street) {
    Scene *scene = scene_from("{map: {roads: [" BLOCK ", {points: %s, oneway: true}]}, tick_rate: 10,"
                              " traffic: {cars: 30}}",
                              street);
    scene_run(scene, 600);
    cr_expect_eq(share_with_traffic(scene, 20), 1, "%s", street);
    scene_free(scene);
}

Test(edges, a_circuit_with_only_a_way_in_or_only_a_way_out_neither_fills_nor_empties) {
    expect_both_to_stay_alive("[[0, -500], [0, 300]]");
    expect_both_to_stay_alive("[[0, 300], [0, -500]]");
}

Test(edges, patrols_keep_off_roads_that_leave_the_map) {
    Scene *scene = scene_from("{map: {roads: [" BLOCK ", {points: [[0, 300], [0, -500]], oneway: true},"
                              " {points: [[400, -500], [400, 300]], oneway: true}]}, tick_rate: 10,"
                              " traffic: {cars: 10, patrols: 4}}");
    scene_run(scene, 600);
    Survey survey = survey_run(scene, 120);
    cr_expect_gt(survey.removed, 0, "the other cars take them");
    const Bodies *bodies = &scene_frame(scene)->bodies;
    Rows patrols = bodies_cars_of(bodies, ROLE_POLICE);
    cr_assert_eq(patrols.end - patrols.first, 4);
    for (uint32_t row = patrols.first; row < patrols.end; row++) {
        cr_expect_gt(bodies->y[row], 280);
    }
    scene_free(scene);
}

// The post holds up the cars of the northern road, so they leave at other times.
Test(edges, a_hold_up_on_one_road_changes_nothing_on_another) {
    static const char FORMAT[] = "{map: {roads: [" MOTORWAY ", {points: [[-500, 900], [500, 900]], oneway: "
                                 "true}]}, tick_rate: 15, traffic: {cars: 50}, posts: [%s]}";
    Scene *without = scene_from(FORMAT, ""), *with = scene_from(FORMAT, "{at: [480, 900]}");
    scene_run(without, 200);
    scene_run(with, 200);
    const Bodies *a = &scene_frame(without)->bodies, *b = &scene_frame(with)->bodies;
    uint32_t differing = 0;
    for (uint32_t row = 0; row < a->count; row++) {
        uint32_t twin = body_row(b, a->id[row]);
        bool same = twin != NO_ROW && a->x[row] == b->x[twin] && a->y[row] == b->y[twin];
        cr_expect(same || a->y[row] > 800);
        differing += !same;
    }
    cr_expect_gt(differing, 0);
    scene_free(without);
    scene_free(with);
}

Test(edges, a_restored_world_goes_on_the_same_while_cars_come_and_go) {
    static const char YAML[] = "{map: {roads: [" BLOCK ", {points: [[0, 300], [0, 0]], oneway: true},"
                               " {points: [[400, 0], [400, 300]], oneway: true}]}, traffic: {cars: 40}}";
    Scene *warm = scene_from("%s", YAML), *cold = scene_from("%s", YAML);
    while (scene_time(warm) < 120) {
        scene_run(warm, 0.7);
        scene_run(cold, 0.7);
        cr_assert_eq(scene_hash(warm, ROLE_NPC), scene_hash(cold, ROLE_NPC));
        scene_restore(cold);
    }
    scene_free(warm);
    scene_free(cold);
}

// Each road runs east from x = -300, and may not be driven past x = 0.
static void expect_traffic_to_turn_back(const char *map) {
    Scene *scene = scene_from("{map: %s, tick_rate: 15, traffic: {cars: 8}}", map);
    scene_step(scene);
    const Bodies *bodies = &scene_frame(scene)->bodies;
    while (scene_time(scene) < 180) {
        scene_step(scene);
        for (uint32_t row = 0; row < bodies->count; row++) {
            cr_assert_gt(fabsf(bodies->x[row]), CAR_HALF_LENGTH, "%s", map);
            cr_assert_eq(bodies->health[row], 100);
        }
    }
    cr_expect_gt(survey_run(scene, 30).car_speed, 6);
    cr_expect_eq(share_with_traffic(scene, 10), 1);
    scene_free(scene);
}

Test(edges, traffic_turns_back_before_a_barrier_and_a_road_for_the_police) {
    expect_traffic_to_turn_back("{roads: [{points: [[-300, 0], [0, 0], [300, 0]]}], barriers: [[0, 0]]}");
    expect_traffic_to_turn_back(
        "{roads: [{points: [[-300, 0], [0, 0]]}, {points: [[0, 0], [300, 0]], police_only: true}]}");
}

Test(edges, each_direction_keeps_its_own_limit_and_lanes) {
    Scene *scene = scene_from("{map: {roads: [{points: [[-600, 0], [600, 0]], limit: 20, limit_backward: 8,"
                              " lanes: 1, lanes_backward: 2}]}, tick_rate: 15, traffic: {cars: 12}}");
    scene_step(scene);
    Survey survey = survey_run(scene, 180);
    cr_expect_lt(survey.most_over_limit, 0.1);
    cr_expect_gt(survey.car_speed, 8);
    cr_expect_eq(survey.hurt, 0);
    scene_free(scene);
}

// With a car to 150 m of lane. The roads are watched for `seconds`, after as long again.
static void expect_traffic_all_over(const char *name, int seconds) {
    static const char FORMAT[] = "{map: '%s/%s', tick_rate: 6, traffic: {cars: %u}}";
    const char *folder = getenv("DRAGNET_MAPS");
    char *path = memory_format("%s/%s", folder ? folder : ".", name);
    bool found = access(path, R_OK) == 0;
    free(path);
    if (!found) {
        cr_skip_test("DRAGNET_MAPS has no %s", name);
    }
    if (seconds == 0) {
        cr_skip_test("%s is too large for the sanitizers", name);
    }
    Scene *empty = scene_from(FORMAT, folder, name, 0U);
    scene_step(empty);
    uint32_t cars = 2 + capacity_flowing(scene_frame(empty)->city).cars / 3;
    scene_free(empty);
    Scene *scene = scene_from(FORMAT, folder, name, cars);
    scene_run(scene, seconds);
    double share = share_with_traffic(scene, seconds);
    cr_log_info("%s: %.1f%% of the open roads carry traffic, with %u cars", name, 100 * share, cars);
    cr_expect_geq(share, 0.9, "%s: %.3f", name, share);
    cr_expect_eq(npc_cars(scene), cars);
    scene_free(scene);
}

Test(coverage, manhattan) {
    expect_traffic_all_over("manhattan.osm.pbf", 180);
}

Test(coverage, london) {
    expect_traffic_all_over("london.osm.pbf", 180);
}

Test(coverage, skopje) {
    expect_traffic_all_over("skopje.osm", 180);
}

Test(coverage, west_oakland) {
    expect_traffic_all_over("west-oakland.osm.bz2", 180);
}

Test(coverage, one_junction) {
    expect_traffic_all_over("josm-deleted.osm", 180);
}

Test(coverage, monaco) {
    expect_traffic_all_over("monaco.osm.pbf", TRIALS(60, 0));
}

Test(coverage, bad_hersfeld) {
    expect_traffic_all_over("bad-hersfeld.osm.xml.gz", TRIALS(60, 0));
}

Test(coverage, malta) {
    expect_traffic_all_over("malta.osm.pbf", TRIALS(30, 0));
}
