// Among many players, the quick ways to tell what they see give the plain way's answers: U2.
#include "common/city/roads.h"
#include "common/random.h"
#include "common/sight.h"
#include "tests/support/scene.h"
#include "tests/support/trials.h"

#include <criterion/criterion.h>

#define CROWD "{map: city, city: {size: 1000}, players: [{bot: rampage, count: %d, car: true}]}"

static void expect_the_same_along_a_road(PlayerView *view, uint32_t draw, uint32_t counts[2]) {
    const City *city = view->frame->city;
    uint32_t road = (uint32_t)random_below(1, 0, 0, draw, city->roads.count);
    float radius = draw % 2 ? 0 : 4, aside = 12 * random_share(1, 1, 0, draw) - 6;
    RoadSpot start = road_spot(city, road, 0);
    // The line runs on past the road's end, and so through buildings too.
    Vec2 from = vec_along(start.position, vec_left(start.direction), aside);
    Vec2 end = vec_along(from, start.direction, 200);
    SightWalk walk = {0};
    for (int step = 0; step <= 40; step++) {
        Vec2 point = vec_mix(from, end, (float)step / 40);
        bool is_watched = player_view_watcher(view, point, 0, radius) != NO_ID;
        if (player_view_is_watched(view, point, 0, radius) != is_watched ||
            player_view_is_watched_on(view, &walk, point, end, 0, radius) != is_watched) {
            cr_assert_fail("draw %u, at (%g, %g)", draw, point.x, point.y);
        }
        counts[is_watched]++;
    }
}

Test(crowd, u2_the_quick_looks_agree_with_asking_every_player) {
    for (int players = 10; players <= 40; players += 30) {
        Scene *scene = scene_from(CROWD, players);
        PlayerView view = {0};
        uint32_t counts[2] = {0};
        for (uint32_t draw = 0; draw < TRIALS(1000, 200); draw++) {
            if (draw % 200 == 0) {
                scene_run(scene, 1);
                player_view_open(&view, scene_frame(scene), 200);
            }
            expect_the_same_along_a_road(&view, draw, counts);
        }
        cr_expect(counts[false] > 200 && counts[true] > 200, "%u hidden, %u seen", counts[false],
                  counts[true]);
        player_view_free(&view);
        scene_free(scene);
    }
}

Test(crowd, u2_what_was_asked_before_changes_no_dispatch) {
    Scene *warm = scene_from(CROWD, 60), *cold = scene_from(CROWD, 60);
    while (scene_time(warm) < 9) {
        scene_run(warm, 1);
        scene_run(cold, 1);
        cr_assert_eq(scene_hash(warm, ROLE_POLICE), scene_hash(cold, ROLE_POLICE), "at %g s",
                     scene_time(warm));
        scene_restore(cold);
    }
    cr_expect_gt(scene_count(warm, EVENT_DISPATCH), 60);
    scene_free(warm);
    scene_free(cold);
}
