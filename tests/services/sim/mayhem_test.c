// Seeded mayhem: crowds of bodies under random controls and requests, and what must hold all the same.
#include "common/random.h"
#include "tests/services/sim/yard.h"
#include "tests/support/shell.h"
#include "tests/support/trials.h"

// Blocks with sharp, hollow and thin corners, a dead end, and a bridge, all inside a walled court.
#define COURT                                                                                               \
    "map: {spawns: [[0, -55]], roads: [{points: [[-55, 0], [-20, 0]]}, {points: [[-20, 0], [20, 0]], "      \
    "layer: 1}, {points: [[20, 0], [55, 0]]}],"                                                             \
    " garages: [{at: [40, 0], radius: 8}], buildings: ["                                                    \
    "{outline: [[-70, -70], [70, -70], [70, 70], [-70, 70]], holes: [[[-60, -60], [60, -60], [60, 60], "    \
    "[-60, 60]]]},"                                                                                         \
    "[[-40, 10], [-10, 12], [-38, 16]], [[10, 10], [40, 10], [40, 40], [26, 40], [25, 14], [22, 40], [10, " \
    "40]],"                                                                                                 \
    "[[-45, -40], [-5, -20], [-5.1, -19.9], [-45.1, -39.9]], [[-4, -8], [4, -8], [4, 8], [-4, 8]],"         \
    "[[20, -30], [20.4, -30], [20.4, -29.6], [20, -29.6]], [[30, -50], [50, -50], [50, -20], [47, -20], "   \
    "[47, -47], [30, -47]]]}"

typedef struct {
    Yard *yard;
    uint64_t seed;
    uint32_t draws, crowd;
    float extent;
} Mayhem;

static float between(Mayhem *mayhem, float low, float high) {
    return low + (high - low) * random_share(mayhem->seed, DRAWS_USER, 0, mayhem->draws++);
}

static uint32_t below(Mayhem *mayhem, uint32_t bound) {
    return random_below(mayhem->seed, DRAWS_USER, 0, mayhem->draws++, bound);
}

static Vec2 anywhere(Mayhem *mayhem) {
    float x = between(mayhem, -mayhem->extent, mayhem->extent);
    return vec(x, between(mayhem, -mayhem->extent, mayhem->extent));
}

static Id anyone(Mayhem *mayhem) {
    Id (*const kinds[])(uint32_t) = {player, own_car, officer, police_car, civilian, civilian, pedestrian};
    uint32_t kind = below(mayhem, 7);
    return kinds[kind](below(mayhem, kind < 4 ? 8 : mayhem->crowd));
}

static void add_anyone(Mayhem *mayhem) {
    Id id = anyone(mayhem);
    Vec2 at = anywhere(mayhem);
    float degrees = between(mayhem, 0, 360);
    add(mayhem->yard, id, at, degrees, id_is_person(id) ? 0 : between(mayhem, 0, 60));
}

static void ask_anything(Mayhem *mayhem) {
    Vec2 at = anywhere(mayhem);
    RequestsRow request = {.type = (u8)below(mayhem, REQUEST_TYPES), .x = at.x, .y = at.y, .amount = 3};
    request.id = anyone(mayhem);
    request.other = anyone(mayhem);
    request.kind = request.type == REQUEST_ADD ? (u8)below(mayhem, BODY_KINDS) : 0;
    ask(mayhem->yard, below(mayhem, 2) ? id_owner(request.id) : ROLE_POLICE, request);
}

static void change_controls(Mayhem *mayhem, Id id) {
    ControlsRow controls = {.id = id, .stick_x = between(mayhem, -1, 1)};
    controls.stick_y = between(mayhem, -0.7F, 1.5F);
    controls.actions = below(mayhem, 2) ? (u8)(1 << below(mayhem, 7)) : 0;
    controls.target = below(mayhem, 3) ? NO_ID : anyone(mayhem);
    control(mayhem->yard, controls);
}

static void stir(Mayhem *mayhem) {
    const Bodies *bodies = &mayhem->yard->world->bodies;
    for (uint32_t count = bodies->count == 0 ? 3 * mayhem->crowd : 2; count > 0; count--) {
        add_anyone(mayhem);
    }
    ask_anything(mayhem);
    for (uint32_t row = 0; row < bodies->count; row++) {
        if (below(mayhem, 20) == 0) {
            change_controls(mayhem, bodies->id[row]);
        }
        if (body_is_down(bodies, row) && below(mayhem, 30) == 0) {
            ask(mayhem->yard, id_owner(bodies->id[row]),
                (RequestsRow){.type = REQUEST_REMOVE, .id = bodies->id[row]});
        }
    }
    yard_step(mayhem->yard);
}

static Box shrunk(const SimWorld *world, uint32_t row, float by) {
    Box box = world_box(world, row);
    box.half_length -= by;
    box.half_width -= by;
    return box;
}

static void check_walls(const SimWorld *world, uint32_t row) {
    const City *city = world->frame->city;
    Box box = shrunk(world, row, 0.03F);
    Wall walls[64];
    bool is_car = body_is_car(&world->bodies, row), touches = city_building_at(city, box.centre) != NO_ROW;
    for (uint32_t wall = city_walls_near(city, box.centre, is_car ? CAR_RADIUS : box.half_width, walls, 64);
         wall-- > 0;) {
        touches |= box_touches_line(box, walls[wall].from, walls[wall].to);
    }
    MUST(!touches, "body %x is in a building at (%g, %g) in tick %u", world->bodies.id[row], box.centre.x,
         box.centre.y, world->frame->tick);
}

static void check_links(const Bodies *bodies, uint32_t row) {
    uint32_t other = body_row(bodies, bodies->link[row]);
    MUST(other != NO_ROW && !body_is_down(bodies, row) && !body_is_down(bodies, other),
         "a link to nothing, or to a wreck");
    MUST(bodies->x[row] == bodies->x[other] && bodies->layer[row] == bodies->layer[other],
         "a rider is left behind");
    MUST(!body_is_car(bodies, row) || bodies->link[other] == bodies->id[row], "a driver is elsewhere");
    MUST(bodies->kind[row] != BODY_PLAYER || (bodies->flags[other] & BODY_OCCUPIED),
         "a player's car is not marked");
}

static void check_cars_apart(const SimWorld *world, uint32_t car) {
    const Bodies *bodies = &world->bodies;
    for (uint32_t other = 0; other < car; other++) {
        MUST(!body_is_car(bodies, other) || bodies->layer[car] != 0 || bodies->layer[other] != 0 ||
                 vec_distance_squared(body_position(bodies, car), body_position(bodies, other)) > 25 ||
                 world->motions.ramp[car] || world->motions.ramp[other] ||
                 !boxes_touch(shrunk(world, car, 0.15F), shrunk(world, other, 0.15F)),
             "cars %x and %x overlap at (%g, %g) in tick %u", bodies->id[car], bodies->id[other],
             bodies->x[car], bodies->y[car], world->frame->tick);
    }
}

static void check_world(const Yard *yard) {
    const Bodies *bodies = &yard->world->bodies;
    for (uint32_t row = 0; row < bodies->count; row++) {
        MUST(fabsf(vec_length(body_heading(bodies, row)) - 1) < 1e-4F, "a heading is not of length 1");
        MUST(id_owner(bodies->id[row]) == ROLE_PLAYERS ||
                 (fabsf(bodies->x[row]) < 60 && fabsf(bodies->y[row]) < 60),
             "a body is out");
        if (bodies->layer[row] == 0) {
            check_walls(yard->world, row);
        }
        if (bodies->link[row] != NO_ID) {
            check_links(bodies, row);
        }
        if (body_is_car(bodies, row)) {
            check_cars_apart(yard->world, row);
        }
    }
}

Test(mayhem, no_body_is_ever_in_a_building_or_in_another) {
    for (uint64_t seed = 1; seed <= TRIALS(12, 3); seed++) {
        Mayhem mayhem = {yard_open(COURT), seed, 0, 60, 50};
        for (int tick = 0; tick < 900; tick++) {
            stir(&mayhem);
            check_world(mayhem.yard);
        }
        const EventType expected[] = {EVENT_COLLISION, EVENT_WRECKED, EVENT_DOWN,
                                      EVENT_ENTERED,   EVENT_SHOT,    EVENT_PUNCTURE};
        for (int type = 0; type < 6; type++) {
            cr_assert_gt(count_of(mayhem.yard, expected[type]), 0, "no %s: too tame a test",
                         event_spec(expected[type])->name);
        }
        yard_close(mayhem.yard);
    }
}

Test(mayhem, no_chase_in_a_real_city_ends_in_a_building) {
    Scene *scene = scene_from(
        "map: %s\ntraffic: {cars: 100, pedestrians: 100}\nplayers: [{bot: rampage, count: 12, car: true}]",
        real_map("london.osm.pbf"));
    for (int tick = 0; tick < 1800; tick++) {
        scene_step(scene);
        const SimWorld *world = scene_world(scene, ROLE_SIM);
        for (uint32_t row = 0; row < world->bodies.count; row++) {
            if (world->bodies.layer[row] == 0) {
                check_walls(world, row);
            }
        }
    }
    cr_assert_gt(scene_count(scene, EVENT_COLLISION), 10, "too tame a test");
    scene_free(scene);
}

Test(mayhem, cold_caches_change_nothing) {
    Mayhem warm = {yard_open(COURT), 7, 0, 60, 50}, cold = {yard_open(COURT), 7, 0, 60, 50};
    for (int tick = 0; tick < 1500; tick++) {
        stir(&warm);
        stir(&cold);
        MUST(hosted_hash(&warm.yard->hosted) == hosted_hash(&cold.yard->hosted), "they part at tick %d",
             tick);
        yard_restore(cold.yard, false);
    }
    yard_close(warm.yard);
    yard_close(cold.yard);
}

// In mayhem the bodies get new bounds in every step. Here they keep them, and one car alone can leave its
// own.
Test(mayhem, a_lone_car_hits_at_the_same_moment_with_cold_caches) {
    for (int degrees = 0; degrees < 360; degrees += 45) {
        Yard *yards[] = {yard_open(OPEN_GROUND), yard_open(OPEN_GROUND)};
        Vec2 ahead = vec_scale(vec_from_angle((float)degrees * RADIANS_PER_DEGREE), 30);
        for (int side = 0; side < 2; side++) {
            add(yards[side], civilian(0), vec(0, 0), (float)degrees, 20);
            add(yards[side], own_car(0), ahead, 0, 0);
            for (int tick = 0; tick < 90; tick++) {
                drive(yards[side], civilian(0), 1, 0);
                yard_step(yards[side]);
                if (side == 1) {
                    yard_restore(yards[side], false);
                }
            }
        }
        cr_assert_gt(count_of(yards[0], EVENT_COLLISION), 0, "at %d degrees", degrees);
        cr_assert_eq(hosted_hash(&yards[0]->hosted), hosted_hash(&yards[1]->hosted), "at %d degrees",
                     degrees);
        yard_close(yards[0]);
        yard_close(yards[1]);
    }
}

static uint64_t hash_of_a_city_on(uint32_t threads) {
    Mayhem mayhem = {yard_open("city: {size: 1500, seed: 1}"), 3, 0, 40000, 750};
    mayhem.yard->hosted.frame.threads = threads;
    for (int tick = 0; tick < 12; tick++) {
        stir(&mayhem);
    }
    cr_assert_gt(mayhem.yard->world->bodies.count, 3 * 4096, "too few bodies for three threads");
    uint64_t hash = hosted_hash(&mayhem.yard->hosted);
    yard_close(mayhem.yard);
    return hash;
}

Test(mayhem, threads_change_nothing) {
    cr_assert_eq(hash_of_a_city_on(1), hash_of_a_city_on(3));
}

Test(mayhem, a_distant_crowd_changes_nothing) {
    Mayhem alone = {yard_open(COURT), 5, 0, 60, 50}, among = {yard_open(COURT), 5, 0, 60, 50};
    for (int tick = 0; tick < 300; tick++) {
        stir(&alone);
        stir(&among);
    }
    for (uint32_t index = 0; index < 2000; index++) {
        add(among.yard, police_car(100 + index), vec(4096 + 6 * (float)(index % 50), 3 * (float)index / 10),
            0, (float)(index % 90));
    }
    yard_run(alone.yard, 3);
    yard_run(among.yard, 3);
    const Bodies *bodies = &alone.yard->world->bodies;
    for (uint32_t row = 0; row < bodies->count; row++) {
        BodiesRow twin = body(among.yard, bodies->id[row]);
        MUST(twin.x == bodies->x[row] && twin.vy == bodies->vy[row] && twin.health == bodies->health[row],
             "row %u differs", row);
    }
    yard_close(alone.yard);
    yard_close(among.yard);
}

// The same on every compiler, level of optimisation and CPU. When it must change, raise the sim's behaviour.
Test(mayhem, the_golden_hash_holds) {
    Mayhem mayhem = {yard_open(COURT), 1, 0, 60, 50};
    for (int tick = 0; tick < 600; tick++) {
        stir(&mayhem);
    }
    cr_assert_eq(hosted_hash(&mayhem.yard->hosted), 0xE7EA3B61C6DD0187U, "it is 0x%016llXU",
                 (unsigned long long)hosted_hash(&mayhem.yard->hosted));
    yard_close(mayhem.yard);
}
