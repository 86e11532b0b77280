// R2: helicopters.
#include "tests/services/police/stage.h"

TestSuite(helicopters, .fini = stage_strike);

#define WORLD                                                                                      \
    "map:\n  roads: [{points: [[-3000, 0], [3000, 0]]}, {points: [[0, 20], [0, 90]], layer: 1}]\n" \
    "  garages: [{at: [30, -20], radius: 8}]\n"                                                    \
    "police: {helicopter_delay: 1, ladder: [{heat: 50, lose: 40, units: 0, helicopters: 1}]}\n"

static AirUnitsRow helicopter(void) {
    cr_assert_eq(stage_frame()->air_units.count, 1);
    return air_units_get(&stage_frame()->air_units, 0);
}

static EventsRow call_a_helicopter(void) {
    stage_set(0, 0, WORLD);
    stage_heat(PLAYER(0), 60);
    return await(EVENT_HELICOPTER, 1.1).row;
}

Test(helicopters, r2_it_comes_from_out_of_sight_and_stays_over_a_player_whom_it_does_not_arrest) {
    EventsRow start = call_a_helicopter();
    cr_assert_gt(vec_length(vec(start.x, start.y)), 200);
    cr_assert_eq(await(EVENT_SEEN, 10).row.actor, start.actor);
    stage_wait(15);
    cr_assert(vec_length(vec(helicopter().x, helicopter().y)) < 10 && helicopter().speed < 1);
    stage_push(PLAYER(0), 25, 0);
    stage_wait(20);
    cr_assert(suspect_of(0).seen && count_of(EVENT_ARREST) == 0);
}

Test(helicopters, r2_it_sees_neither_under_a_bridge_nor_into_a_garage) {
    call_a_helicopter();
    stage_wait(20);
    const struct {
        float x, y;
        bool is_seen;
    } places[] = {{0, 30, false}, {12, 30, true}, {30, -20, false}, {30, -10, true}};
    for (size_t i = 0; i < sizeof places / sizeof *places; i++) {
        stage_put(PLAYER(0), places[i].x, places[i].y);
        stage_settle();
        cr_assert_eq(suspect_of(0).seen, places[i].is_seen, "place %zu", i);
    }
}

static Vec2 search_for_one_at(float x, float y) {
    call_a_helicopter();
    stage_put(PLAYER(0), x, y);
    await(EVENT_STARS, 45);
    cr_assert_gt(helicopter().legs, 1, "it has searched");
    Vec2 end = vec(helicopter().x, helicopter().y);
    stage_settle();
    cr_assert_eq(stage_frame()->air_units.count, 0, "out of sight, it goes with the stars");
    return end;
}

Test(helicopters, s4_its_search_does_not_depend_on_where_the_player_is) {
    Vec2 first = search_for_one_at(900, 0), second = search_for_one_at(-700, 400);
    cr_assert(first.x == second.x && first.y == second.y);
}
