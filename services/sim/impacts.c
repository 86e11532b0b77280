// No two bodies close by more than a person's radius between two looks, so nothing is passed through. A body
// that cannot be pushed out of a wall goes back to where it last stood.
#include "services/sim/impacts.h"

#include "common/city/barriers.h"
#include "services/sim/scratch.h"

#include <stdlib.h>

enum { MOST_PASSES = 8, FIRST_WALLS = 32 };

// In metres: the longest move of one body between looks, the overlap that is left alone, and the most that
// a body may be left in a wall.
#define LONGEST_MOVE 0.15F
#define SLOP 0.004F
#define WALL_TOLERANCE 0.02F
#define FRICTION 0.3F
// In m/s: a slower touch does not bounce, and a slower car is not moved by the person whom it touches.
#define GENTLE_SPEED 1.0F
#define PERSON_MASS 80.0F
// The square of a box's radius of gyration.
#define CAR_GYRATION ((CAR_HALF_LENGTH * CAR_HALF_LENGTH + CAR_HALF_WIDTH * CAR_HALF_WIDTH) / 3)

// A body during the solving. Places are from the island's origin, where floats are fine.
struct RowChunk {
    uint32_t row;
    bool is_car, is_held, is_down, is_disturbed, knows_walls;
    Box box, last;
    Vec2 start, velocity;
    Vec2 brace; // the way in which a person was last pushed
    float spin, lightness;
    uint32_t first_wall, wall_count;
};

typedef struct {
    SimWorld *world;
    Solver *solver;
    Touch *touches;
    size_t touch_count;
    uint32_t piece_count, wall_count;
    Vec2 origin;
    float leash; // no body goes farther from its start, so no wall beyond matters
} Island;

// One side of a contact. `lightness` is 1 / mass, or 0 if it does not give way.
typedef struct {
    RowChunk *piece;
    float lightness;
    Vec2 arm;
} Side;

float impacts_mass(const SimWorld *world, uint32_t row) {
    if (!body_is_car(&world->bodies, row)) {
        return PERSON_MASS;
    }
    return world->bodies.kind[row] == BODY_POLICE_CAR ? world->settings.police_car_mass
                                                      : world->settings.car_mass;
}

static Side side_of(RowChunk *piece, Vec2 point) {
    return (Side){piece, piece->lightness, piece->is_car ? vec_sub(point, piece->box.centre) : vec(0, 0)};
}

static Vec2 velocity_at(Side side) {
    return vec_along(side.piece->velocity, vec_left(side.arm), side.piece->spin);
}

// The speed that the point gains along a direction, for a unit of impulse.
static float give(Side side, Vec2 direction) {
    float lever = vec_cross(side.arm, direction);
    return side.lightness * (1 + lever * lever / CAR_GYRATION);
}

static void kick(Side side, Vec2 direction, float impulse) {
    RowChunk *piece = side.piece;
    piece->velocity = vec_along(piece->velocity, direction, impulse * side.lightness);
    piece->spin += vec_cross(side.arm, direction) * impulse * side.lightness / CAR_GYRATION;
}

static void exchange_impulses(Side a, Side b, Vec2 normal, float speed, float bounce) {
    float impulse = speed * (speed > GENTLE_SPEED ? 1 + bounce : 1) / (give(a, normal) + give(b, normal));
    kick(a, normal, -impulse);
    kick(b, normal, impulse);
    Vec2 tangent = vec_left(normal);
    float sliding = vec_dot(vec_sub(velocity_at(a), velocity_at(b)), tangent);
    float most = b.piece->is_car ? FRICTION * impulse : 0;
    float rub = float_clamp(sliding / (give(a, tangent) + give(b, tangent)), -most, most);
    kick(a, tangent, -rub);
    kick(b, tangent, rub);
}

static void push_apart(Side a, Side b, Overlap overlap) {
    float of_a = a.piece->is_held ? 0 : a.lightness, of_b = b.piece->is_held ? 0 : b.lightness;
    if (of_a + of_b > 0) {
        float distance = float_clamp(overlap.depth - SLOP, 0, 2 * LONGEST_MOVE) / (of_a + of_b);
        a.piece->box.centre = vec_along(a.piece->box.centre, overlap.normal, -distance * of_a);
        b.piece->box.centre = vec_along(b.piece->box.centre, overlap.normal, distance * of_b);
    }
}

// Whether there was much to put right. `a` is a car or a wall.
static bool settle(const Island *island, Touch *touch, Side a, Side b, Overlap overlap) {
    float speed = vec_dot(vec_sub(velocity_at(a), velocity_at(b)), overlap.normal);
    if (speed > touch->speed) {
        float of_a = vec_dot(a.piece->velocity, overlap.normal),
              of_b = -vec_dot(b.piece->velocity, overlap.normal);
        bool swapped = b.piece->row == touch->one;
        touch->happened = true;
        touch->point = vec_add(island->origin, overlap.point);
        touch->speed = speed;
        touch->closing = swapped ? of_b : of_a;
        touch->other_closing = swapped ? of_a : of_b;
    }
    if (speed > 0) {
        bool bounces = b.piece->is_car || b.piece->is_down;
        exchange_impulses(a, b, overlap.normal, speed, bounces ? island->world->settings.bounce : 0);
    }
    push_apart(a, b, overlap);
    a.piece->is_disturbed = b.piece->is_disturbed = true;
    return overlap.depth > 2 * SLOP || speed > GENTLE_SPEED;
}

// People do not push cars about, but one who is pinned against something stops a slow car.
static bool settle_car_and_person(const Island *island, Touch *touch, RowChunk *car, RowChunk *person) {
    Overlap overlap;
    if (person->is_down || !overlap_of_box_and_person(car->box, person->box.centre, &overlap)) {
        return false;
    }
    Side a = side_of(car, overlap.point), b = side_of(person, overlap.point);
    float closing = vec_dot(velocity_at(a), overlap.normal);
    person->is_down = closing > island->world->settings.knock_down_speed &&
                      closing > vec_dot(person->velocity, overlap.normal);
    if (!person->is_down && closing > 0 && vec_dot(person->brace, overlap.normal) < -0.5F) {
        b.lightness = 0;
        person->velocity = vec(0, 0);
    } else {
        a.lightness = closing > GENTLE_SPEED ? a.lightness : 0;
        person->brace = overlap.normal;
    }
    touch->knocks_down |= person->is_down;
    return settle(island, touch, a, b, overlap);
}

static bool settle_bodies(const Island *island, Touch *touch) {
    RowChunk *a = &island->solver->pieces[touch->piece], *b = &island->solver->pieces[touch->other_piece];
    if (!a->is_car || !b->is_car) {
        return settle_car_and_person(island, touch, a->is_car ? a : b, a->is_car ? b : a);
    }
    Overlap overlap;
    return overlap_of_boxes(a->box, b->box, &overlap) &&
           settle(island, touch, side_of(a, overlap.point), side_of(b, overlap.point), overlap);
}

static bool overlaps_wall(const RowChunk *piece, Box box, Wall wall, Overlap *overlap) {
    return piece->is_car ? overlap_of_wall_and_box(wall, box, overlap)
                         : overlap_of_wall_and_person(wall, box.centre, overlap);
}

static void learn_walls(Island *island, RowChunk *piece) {
    Solver *solver = island->solver;
    piece->knows_walls = true;
    piece->first_wall = island->wall_count;
    int layer = (int)island->world->bodies.layer[piece->row];
    if (layer != 0 && !piece->is_car) {
        return;
    }
    const City *city = island->world->frame->city;
    Vec2 start = vec_add(island->origin, piece->start);
    float reach = (piece->is_car ? CAR_RADIUS : PERSON_RADIUS) + island->leash + LONGEST_MOVE;
    for (uint32_t room = FIRST_WALLS; room == FIRST_WALLS || piece->wall_count == room / 2; room *= 2) {
        solver->walls =
            memory_reserve(solver->walls, &solver->wall_capacity, island->wall_count + room, sizeof(Wall));
        Wall *walls = solver->walls + piece->first_wall;
        piece->wall_count = piece->is_car ? city_obstacles_near(city, start, layer, reach, walls, room)
                                          : city_walls_near(city, start, reach, walls, room);
    }
    island->wall_count += piece->wall_count;
    for (Wall *wall = solver->walls + piece->first_wall; wall < solver->walls + island->wall_count; wall++) {
        wall->from = vec_sub(wall->from, island->origin);
        wall->to = vec_sub(wall->to, island->origin);
    }
}

static Overlap deepest_in_walls(const Island *island, const RowChunk *piece, Box box) {
    Overlap deepest = {0}, overlap;
    for (uint32_t wall = piece->first_wall; wall < piece->first_wall + piece->wall_count; wall++) {
        if (overlaps_wall(piece, box, island->solver->walls[wall], &overlap) &&
            overlap.depth > deepest.depth) {
            deepest = overlap;
        }
    }
    return deepest;
}

// Only the deepest wall pushes, and right out: so a car that scrapes along walls does not catch on their
// joints.
static bool settle_walls(Island *island, Touch *touch) {
    RowChunk *piece = &island->solver->pieces[touch->piece], ground = {.row = NO_ROW};
    if (!piece->knows_walls && (touch->expected || piece->is_disturbed)) {
        learn_walls(island, piece);
    }
    Overlap overlap = deepest_in_walls(island, piece, piece->box);
    if (overlap.depth < SLOP / 4) {
        return false;
    }
    piece->brace = overlap.normal;
    overlap.depth += SLOP;
    return settle(island, touch, (Side){.piece = &ground}, side_of(piece, overlap.point), overlap);
}

// The walls come last in a pass, so they have the last word.
static void settle_all(Island *island) {
    bool unsettled = true;
    for (int pass = 0; unsettled && pass < MOST_PASSES; pass++) {
        unsettled = false;
        for (Touch *touch = island->touches; touch < island->touches + island->touch_count; touch++) {
            unsettled |= touch->one != touch->other && settle_bodies(island, touch);
        }
        for (Touch *touch = island->touches; touch < island->touches + island->touch_count; touch++) {
            unsettled |= touch->one == touch->other && settle_walls(island, touch);
        }
    }
}

static bool has_crossed_wall(const Island *island, const RowChunk *piece) {
    bool crossed = false;
    for (uint32_t index = piece->first_wall; index < piece->first_wall + piece->wall_count; index++) {
        Wall wall = island->solver->walls[index];
        crossed |= segments_cross(piece->last.centre, piece->box.centre, wall.from, wall.to, NULL);
    }
    return crossed;
}

static void keep_or_undo(const Island *island, RowChunk *piece) {
    float depth = deepest_in_walls(island, piece, piece->box).depth;
    if ((depth > WALL_TOLERANCE && depth >= deepest_in_walls(island, piece, piece->last).depth) ||
        has_crossed_wall(island, piece)) {
        piece->box = piece->last;
        piece->velocity = vec_scale(piece->velocity, 0.5F);
        piece->spin *= 0.5F;
    } else if (vec_distance_squared(piece->box.centre, piece->start) > island->leash * island->leash) {
        piece->box = piece->last;
    }
}

static void move_on(RowChunk *piece, float seconds) {
    piece->last = piece->box;
    if (!piece->is_held) {
        piece->spin = float_clamp(piece->spin, -FASTEST_SPIN, FASTEST_SPIN);
        piece->box.centre = vec_along(piece->box.centre, piece->velocity, seconds);
        piece->box.heading = heading_turned(piece->box.heading, small_turn(piece->spin * seconds));
    }
}

static RowChunk piece_of(const Island *island, uint32_t row) {
    const SimWorld *world = island->world;
    const Steps *steps = &world->shop->steps;
    bool is_car = body_is_car(&world->bodies, row);
    Vec2 start = vec_sub(vec(steps->from_x[row], steps->from_y[row]), island->origin);
    Vec2 heading = is_car ? vec(steps->from_heading_x[row], steps->from_heading_y[row])
                          : body_heading(&world->bodies, row);
    return (RowChunk){.row = row,
                      .is_car = is_car,
                      .is_held = steps->mode[row] & MODE_HELD,
                      .is_down = body_is_down(&world->bodies, row),
                      .box = box_of_body(is_car, start, heading),
                      .start = start,
                      .velocity = body_velocity(&world->bodies, row),
                      .spin = world->motions.spin[row],
                      .lightness = 1 / impacts_mass(world, row)};
}

static uint32_t piece_in_row(const Island *island, uint32_t row) {
    uint32_t first = 0;
    for (uint32_t span = island->piece_count; span > 1; span -= span / 2) {
        first += island->solver->pieces[first + span / 2].row <= row ? span / 2 : 0;
    }
    return first;
}

// Returns the greatest speed of any point of them.
static float take_pieces(Island *island) {
    float fastest = 0;
    for (Touch *touch = island->touches; touch < island->touches + island->touch_count; touch++) {
        if (touch->one == touch->other) {
            RowChunk piece = island->solver->pieces[island->piece_count++] = piece_of(island, touch->one);
            fastest = float_max(fastest, vec_length(piece.velocity) + fabsf(piece.spin) * CAR_RADIUS);
        }
    }
    for (Touch *touch = island->touches; touch < island->touches + island->touch_count; touch++) {
        touch->piece = piece_in_row(island, touch->one);
        touch->other_piece = piece_in_row(island, touch->other);
    }
    return fastest;
}

// A body that touched nothing keeps its free motion, to the bit.
static void put_back(const Island *island, const RowChunk *piece) {
    SimWorld *world = island->world;
    Bodies *bodies = &world->bodies;
    uint32_t row = piece->row;
    if (!piece->is_disturbed) {
        return;
    }
    Vec2 velocity =
        vec_scale(piece->velocity, FASTEST_SPEED / float_max(vec_length(piece->velocity), FASTEST_SPEED));
    bodies->x[row] = world->shop->steps.from_x[row] + (piece->box.centre.x - piece->start.x);
    bodies->y[row] = world->shop->steps.from_y[row] + (piece->box.centre.y - piece->start.y);
    bodies->heading_x[row] = piece->box.heading.x;
    bodies->heading_y[row] = piece->box.heading.y;
    bodies->vx[row] = velocity.x;
    bodies->vy[row] = velocity.y;
    world->motions.spin[row] = float_clamp(piece->spin, -FASTEST_SPIN, FASTEST_SPIN);
    layers_note_jolt(world, row);
}

void impacts_solve(SimWorld *world, Solver *solver, Touch *touches, size_t count) {
    const Steps *steps = &world->shop->steps;
    Island island = {.world = world,
                     .solver = solver,
                     .touches = touches,
                     .touch_count = count,
                     .origin = vec(steps->from_x[touches->one], steps->from_y[touches->one])};
    solver->pieces = memory_reserve(solver->pieces, &solver->piece_capacity, count, sizeof(RowChunk));
    float travel = take_pieces(&island) * world->shop->step;
    uint32_t moves = 1 + (uint32_t)(travel / LONGEST_MOVE);
    island.leash = 1.5F * travel + 4 * LONGEST_MOVE;
    RowChunk *end = solver->pieces + island.piece_count;
    for (uint32_t move = 0; move < moves; move++) {
        for (RowChunk *piece = solver->pieces; piece < end; piece++) {
            move_on(piece, world->shop->step / (float)moves);
        }
        settle_all(&island);
        for (RowChunk *piece = solver->pieces; piece < end; piece++) {
            if (piece->is_disturbed) {
                keep_or_undo(&island, piece);
            }
        }
    }
    for (const RowChunk *piece = solver->pieces; piece < end; piece++) {
        put_back(&island, piece);
    }
}

void impacts_free(Solver *solver) {
    free(solver->pieces);
    free(solver->walls);
}
