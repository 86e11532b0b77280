// Finds which turns come too close to be driven at the same time. Only their shapes decide.
#include "common/grid.h"
#include "common/memory.h"
#include "services/npc/network/network.h"

#include <stdlib.h>

#define SAMPLE_STEP 1.5F
// What a car takes on each side of its line: more in a bend, where its corners swing out.
#define STRAIGHT_ROOM (CAR_HALF_WIDTH + 0.4F)
#define MOST_SWING 0.6F
// How far past the last close place a car's centre must be for its tail to be clear.
#define TAIL_ROOM 2.0F
#define FORK_SLACK 3.5F
#define GRID_CELL 40.0F

// The turns as rows of discs.
typedef struct {
    Network *network;
    uint32_t turns;
    uint32_t *first; // by turn, and one more
    float *x, *y, *room;
    Bodies centres; // only x and y, for the grid
    float *radius;
} Sweeps;

typedef struct {
    uint32_t turn; // counted from the first
    Conflict conflict;
} Pair;

typedef struct {
    Pair *items;
    size_t count, capacity;
} Pairs;

static Piece *turn_at(const Sweeps *sweeps, uint32_t turn) {
    return &sweeps->network->pieces[sweeps->network->lane_count + turn];
}

static void sample_turn(Sweeps *sweeps, uint32_t turn) {
    const PathPoints *points = &sweeps->network->points;
    const Path *path = &turn_at(sweeps, turn)->path;
    Vec2 centre = vec_mix(path_start(points, path), path_end(points, path), 0.5F);
    uint32_t segment = 0;
    for (uint32_t i = sweeps->first[turn]; i < sweeps->first[turn + 1]; i++) {
        float along = float_min((float)(i - sweeps->first[turn]) * SAMPLE_STEP, path->length);
        segment = path_segment_at(points, path, segment, along - CAR_HALF_LENGTH);
        Vec2 position = path_position(points, path, segment, along, 0);
        Vec2 tail = path_position(points, path, segment, along - CAR_HALF_LENGTH, 0);
        Vec2 nose = path_position(points, path, segment, along + CAR_HALF_LENGTH, 0);
        sweeps->x[i] = position.x;
        sweeps->y[i] = position.y;
        sweeps->room[i] =
            STRAIGHT_ROOM + float_min(vec_distance(position, vec_mix(tail, nose, 0.5F)), MOST_SWING);
        sweeps->radius[turn] =
            float_max(sweeps->radius[turn], vec_distance(position, centre) + sweeps->room[i]);
    }
    bodies_add(&sweeps->centres, (BodiesRow){.x = centre.x, .y = centre.y});
}

static void sweeps_open(Sweeps *sweeps, Network *network) {
    uint32_t turns = network->piece_count - network->lane_count;
    *sweeps = (Sweeps){network, turns, .first = memory_zeroed(turns + 1, sizeof(uint32_t)),
                       .radius = memory_zeroed(turns + 1, sizeof(float))};
    for (uint32_t turn = 0; turn < turns; turn++) {
        const Piece *piece = turn_at(sweeps, turn);
        sweeps->first[turn + 1] =
            sweeps->first[turn] +
            (piece->flags & PIECE_UNUSED ? 0 : (uint32_t)(piece->path.length / SAMPLE_STEP) + 2);
    }
    size_t samples = sweeps->first[turns] + 1;
    sweeps->x = memory_zeroed(3 * samples, sizeof(float));
    sweeps->y = sweeps->x + samples;
    sweeps->room = sweeps->y + samples;
    table_init(&sweeps->centres.table, bodies_schema());
    for (uint32_t turn = 0; turn < turns; turn++) {
        sample_turn(sweeps, turn);
    }
}

static void sweeps_free(Sweeps *sweeps) {
    free(sweeps->first);
    free(sweeps->x);
    free(sweeps->radius);
    table_free(&sweeps->centres.table);
}

static bool sample_touches(const Sweeps *sweeps, uint32_t sample, uint32_t other) {
    Vec2 position = vec(sweeps->x[sample], sweeps->y[sample]);
    float reach = sweeps->radius[other] + sweeps->room[sample];
    if (vec_distance_squared(position, body_position(&sweeps->centres, other)) > reach * reach) {
        return false;
    }
    int touches = 0;
    for (size_t i = sweeps->first[other]; i < sweeps->first[other + 1]; i++) {
        float room = sweeps->room[sample] + sweeps->room[i];
        touches |= vec_distance_squared(position, vec(sweeps->x[i], sweeps->y[i])) < room * room;
    }
    return touches;
}

// How far along `turn` a car is clear of `other` for good; 0 if they never touch.
static float clear_after(const Sweeps *sweeps, uint32_t turn, uint32_t other) {
    for (uint32_t i = sweeps->first[turn + 1]; i-- > sweeps->first[turn];) {
        if (sample_touches(sweeps, i, other)) {
            return (float)(i - sweeps->first[turn]) * SAMPLE_STEP + TAIL_ROOM;
        }
    }
    return 0;
}

static void add_conflict(const Sweeps *sweeps, Pairs *pairs, uint32_t turn, uint32_t other, float until) {
    pairs->items = memory_reserve(pairs->items, &pairs->capacity, pairs->count + 1, sizeof(Pair));
    pairs->items[pairs->count++] = (Pair){turn, {sweeps->network->lane_count + other, until}};
}

static void lengthen_fork(Piece *turn, float until) {
    turn->fork = (uint8_t)float_clamp(until + 1, turn->fork, UINT8_MAX);
}

// Cars from one lane just follow each other, unless their turns part and meet again.
static void note_touch(Sweeps *sweeps, Pairs *pairs, uint32_t a, uint32_t b, float b_until) {
    float a_until = clear_after(sweeps, a, b);
    bool forks = turn_at(sweeps, a)->source == turn_at(sweeps, b)->source;
    if (forks) {
        lengthen_fork(turn_at(sweeps, a), a_until);
        lengthen_fork(turn_at(sweeps, b), b_until);
    }
    if (!forks || fabsf(a_until - b_until) > FORK_SLACK) {
        add_conflict(sweeps, pairs, a, b, b_until);
        add_conflict(sweeps, pairs, b, a, a_until);
    }
}

static void compare_turns(Sweeps *sweeps, Pairs *pairs, uint32_t a, uint32_t b) {
    const Path *first = &turn_at(sweeps, a)->path, *second = &turn_at(sweeps, b)->path;
    float apart = vec_distance(body_position(&sweeps->centres, a), body_position(&sweeps->centres, b));
    if (apart > sweeps->radius[a] + sweeps->radius[b] || first->low_layer > second->high_layer ||
        second->low_layer > first->high_layer) {
        return;
    }
    float until = clear_after(sweeps, b, a);
    if (until > 0) {
        note_touch(sweeps, pairs, a, b, until);
    }
}

// Of two turns, the larger looks for the smaller, so one long turn does not widen every search.
static void find_pairs(Sweeps *sweeps, Pairs *pairs) {
    Grid grid = {0};
    grid_build(&grid, &sweeps->centres, (Rows){0, sweeps->turns}, GRID_CELL);
    uint32_t *near = memory_zeroed(sweeps->turns + 1, sizeof *near);
    for (uint32_t turn = 0; turn < sweeps->turns; turn++) {
        float radius = sweeps->radius[turn];
        uint32_t count =
            grid_near(&grid, body_position(&sweeps->centres, turn), 2 * radius, near, sweeps->turns);
        for (uint32_t i = 0; i < count; i++) {
            float other = sweeps->radius[near[i]];
            if (other > 0 && (other < radius || (other == radius && near[i] < turn))) {
                compare_turns(sweeps, pairs, turn, near[i]);
            }
        }
    }
    free(near);
    grid_free(&grid);
}

void network_find_conflicts(Network *network) {
    Sweeps sweeps;
    Pairs pairs = {0};
    sweeps_open(&sweeps, network);
    find_pairs(&sweeps, &pairs);
    uint32_t *first = network->first_conflict = memory_zeroed(sweeps.turns + 1, sizeof(uint32_t));
    network->conflicts = memory_zeroed(pairs.count + 1, sizeof(Conflict));
    for (size_t i = 0; i < pairs.count; i++) {
        first[pairs.items[i].turn]++;
    }
    for (uint32_t turn = 0; turn < sweeps.turns; turn++) {
        first[turn + 1] += first[turn];
    }
    for (size_t i = 0; i < pairs.count; i++) {
        network->conflicts[--first[pairs.items[i].turn]] = pairs.items[i].conflict;
    }
    free(pairs.items);
    sweeps_free(&sweeps);
}
