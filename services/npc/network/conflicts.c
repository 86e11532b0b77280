// Finds which turns come too close to be driven at the same time. Only their shapes decide.
#include "common/memory.h"
#include "common/model/grid.h"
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
// So few samples of one turn are compared one by one with as few of another.
enum { FEW_SAMPLES = 12 };

// The turns as rows of discs.
typedef struct {
    Network *network;
    uint32_t turns;
    uint32_t *first; // by turn, and one more
    float *x, *y, *room;
    Bodies centres; // only x and y, for the grid
    float *radius;
} TurnDiscs;

typedef struct {
    uint32_t turn; // counted from the first
    Conflict conflict;
} TurnConflict;

typedef struct {
    TurnConflict *items;
    size_t count, capacity;
} ConflictList;

static NetworkPiece *turn_at(const TurnDiscs *discs, uint32_t turn) {
    return &discs->network->pieces[discs->network->lane_count + turn];
}

static void sample_turn(TurnDiscs *discs, uint32_t turn) {
    const PathPoints *points = &discs->network->points;
    const Path *path = &turn_at(discs, turn)->path;
    Vec2 centre = vec_mix(path_start(points, path), path_end(points, path), 0.5F);
    uint32_t segment = 0;
    for (uint32_t i = discs->first[turn]; i < discs->first[turn + 1]; i++) {
        float along = float_min((float)(i - discs->first[turn]) * SAMPLE_STEP, path->length);
        segment = path_segment_at(points, path, segment, along - CAR_HALF_LENGTH);
        Vec2 position = path_position(points, path, segment, along, 0);
        Vec2 tail = path_position(points, path, segment, along - CAR_HALF_LENGTH, 0);
        Vec2 nose = path_position(points, path, segment, along + CAR_HALF_LENGTH, 0);
        discs->x[i] = position.x;
        discs->y[i] = position.y;
        discs->room[i] =
            STRAIGHT_ROOM + float_min(vec_distance(position, vec_mix(tail, nose, 0.5F)), MOST_SWING);
        discs->radius[turn] = float_max(discs->radius[turn], vec_distance(position, centre) + discs->room[i]);
    }
    bodies_add(&discs->centres, (BodiesRow){.x = centre.x, .y = centre.y});
}

static void turn_discs_open(TurnDiscs *discs, Network *network) {
    uint32_t turns = network->piece_count - network->lane_count;
    *discs = (TurnDiscs){network, turns, .first = memory_zeroed(turns + 1, sizeof(uint32_t)),
                         .radius = memory_zeroed(turns + 1, sizeof(float))};
    for (uint32_t turn = 0; turn < turns; turn++) {
        const NetworkPiece *piece = turn_at(discs, turn);
        discs->first[turn + 1] =
            discs->first[turn] +
            (piece->flags & PIECE_UNUSED ? 0 : (uint32_t)(piece->path.length / SAMPLE_STEP) + 2);
    }
    size_t samples = discs->first[turns] + 1;
    discs->x = memory_zeroed(3 * samples, sizeof(float));
    discs->y = discs->x + samples;
    discs->room = discs->y + samples;
    table_init(&discs->centres.table, bodies_schema());
    for (uint32_t turn = 0; turn < turns; turn++) {
        sample_turn(discs, turn);
    }
}

static void turn_discs_free(TurnDiscs *discs) {
    free(discs->first);
    free(discs->x);
    free(discs->radius);
    table_free(&discs->centres.table);
}

// The discs of a run of samples lie within this of the middle one's centre.
static float run_radius(Rows run) {
    uint32_t half = (run.end - run.first) / 2;
    return (float)half * SAMPLE_STEP + STRAIGHT_ROOM + MOST_SWING + 0.1F;
}

static Vec2 sample_position(const TurnDiscs *discs, uint32_t sample) {
    return vec(discs->x[sample], discs->y[sample]);
}

static bool sample_touches(const TurnDiscs *discs, uint32_t sample, Rows other) {
    int touches = 0;
    for (uint32_t i = other.first; i < other.end; i++) {
        float room = discs->room[sample] + discs->room[i];
        touches |=
            vec_distance_squared(sample_position(discs, sample), sample_position(discs, i)) < room * room;
    }
    return touches;
}

// One more than the last sample of `run` that touches `other`, or `found` if that is more. Long runs are
// the logarithm of the turns' lengths
static uint32_t last_touch(const TurnDiscs *discs, Rows run, Rows other, uint32_t found) {
    uint32_t middle = (run.first + run.end) / 2, other_middle = (other.first + other.end) / 2;
    float reach = run_radius(run) + run_radius(other);
    if (run.end <= found || vec_distance_squared(sample_position(discs, middle),
                                                 sample_position(discs, other_middle)) > reach * reach) {
        return found;
    }
    uint32_t count = run.end - run.first, other_count = other.end - other.first;
    if (count > FEW_SAMPLES && count >= other_count) {
        found = last_touch(discs, (Rows){middle, run.end}, other, found);
        return last_touch(discs, (Rows){run.first, middle}, other, found);
    }
    if (other_count > FEW_SAMPLES) {
        found = last_touch(discs, run, (Rows){other_middle, other.end}, found);
        return last_touch(discs, run, (Rows){other.first, other_middle}, found);
    }
    for (uint32_t end = run.end; end > run.first && end > found; end--) {
        if (sample_touches(discs, end - 1, other)) {
            return end;
        }
    }
    return found;
}

// How far along `turn` a car is clear of `other` for good; 0 if they never touch.
static float clear_after(const TurnDiscs *discs, uint32_t turn, uint32_t other) {
    const uint32_t *first = discs->first;
    uint32_t end =
        last_touch(discs, (Rows){first[turn], first[turn + 1]}, (Rows){first[other], first[other + 1]}, 0);
    return end ? (float)(end - 1 - first[turn]) * SAMPLE_STEP + TAIL_ROOM : 0;
}

static void add_conflict(const TurnDiscs *discs, ConflictList *pairs, uint32_t turn, uint32_t other,
                         float until) {
    pairs->items = memory_reserve(pairs->items, &pairs->capacity, pairs->count + 1, sizeof(TurnConflict));
    pairs->items[pairs->count++] = (TurnConflict){turn, {discs->network->lane_count + other, until}};
}

static void lengthen_fork(NetworkPiece *turn, float until) {
    turn->fork = (uint8_t)float_clamp(until + 1, turn->fork, UINT8_MAX);
}

// Cars from one lane just follow each other, unless their turns part and meet again.
static void note_touch(TurnDiscs *discs, ConflictList *pairs, uint32_t a, uint32_t b, float b_until) {
    float a_until = clear_after(discs, a, b);
    bool forks = turn_at(discs, a)->source == turn_at(discs, b)->source;
    if (forks) {
        lengthen_fork(turn_at(discs, a), a_until);
        lengthen_fork(turn_at(discs, b), b_until);
    }
    if (!forks || fabsf(a_until - b_until) > FORK_SLACK) {
        add_conflict(discs, pairs, a, b, b_until);
        add_conflict(discs, pairs, b, a, a_until);
    }
}

static void compare_turns(TurnDiscs *discs, ConflictList *pairs, uint32_t a, uint32_t b) {
    const Path *first = &turn_at(discs, a)->path, *second = &turn_at(discs, b)->path;
    float apart = vec_distance(body_position(&discs->centres, a), body_position(&discs->centres, b));
    if (apart > discs->radius[a] + discs->radius[b] || first->low_layer > second->high_layer ||
        second->low_layer > first->high_layer) {
        return;
    }
    float until = clear_after(discs, b, a);
    if (until > 0) {
        note_touch(discs, pairs, a, b, until);
    }
}

// Of two turns, the larger looks for the smaller, so one long turn does not widen every search.
static void find_pairs(TurnDiscs *discs, ConflictList *pairs) {
    Grid grid = {0};
    grid_build(&grid, &discs->centres, (Rows){0, discs->turns}, GRID_CELL);
    uint32_t *near = memory_zeroed(discs->turns + 1, sizeof *near);
    for (uint32_t turn = 0; turn < discs->turns; turn++) {
        float radius = discs->radius[turn];
        uint32_t count =
            grid_near(&grid, body_position(&discs->centres, turn), 2 * radius, near, discs->turns);
        for (uint32_t i = 0; i < count; i++) {
            float other = discs->radius[near[i]];
            if (other > 0 && (other < radius || (other == radius && near[i] < turn))) {
                compare_turns(discs, pairs, turn, near[i]);
            }
        }
    }
    free(near);
    grid_free(&grid);
}

void network_find_conflicts(Network *network) {
    TurnDiscs discs;
    ConflictList pairs = {0};
    turn_discs_open(&discs, network);
    find_pairs(&discs, &pairs);
    uint32_t *first = network->first_conflict = memory_zeroed(discs.turns + 1, sizeof(uint32_t));
    network->conflicts = memory_zeroed(pairs.count + 1, sizeof(Conflict));
    for (size_t i = 0; i < pairs.count; i++) {
        first[pairs.items[i].turn]++;
    }
    for (uint32_t turn = 0; turn < discs.turns; turn++) {
        first[turn + 1] += first[turn];
    }
    for (size_t i = 0; i < pairs.count; i++) {
        network->conflicts[--first[pairs.items[i].turn]] = pairs.items[i].conflict;
    }
    free(pairs.items);
    turn_discs_free(&discs);
}
