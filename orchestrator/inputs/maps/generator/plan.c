// Lays out the grid, and decides what each of its edges is.
#include "orchestrator/inputs/maps/generator/plan.h"

#include "common/memory.h"

#include <stdlib.h>

#define MEAN_CELL 85.0F
#define CELL_SPREAD 0.28F // either way, as a share of the mean
#define UNDIVIDED_SHARE 0.08F
#define BUILT_OVER_SHARE 0.27F
#define ALLEY_SHARE 0.23F
enum { LINES_PER_AVENUE = 4 };
enum { TRY_UNDIVIDED, TRY_SPINE, TRY_ARM };

Plan plan_make(float size, uint64_t seed) {
    uint32_t quarters = (uint32_t)float_max(1, size / (2 * MEAN_CELL) + 0.5F);
    uint32_t turn = random_below(seed, DRAW_TURN, 0, 0, 4);
    Plan plan = {.seed = seed, .cells = 2 * quarters, .mirror = vec(turn & 1 ? -1 : 1, turn & 2 ? -1 : 1)};
    plan.lines = memory_zeroed(plan.cells + 1, sizeof *plan.lines);
    for (uint32_t line = 1; line <= plan.cells; line++) {
        float spread = 2 * random_share(seed, DRAW_LINE, line, 0) - 1;
        plan.lines[line] = plan.lines[line - 1] + 1 + CELL_SPREAD * spread;
    }
    for (uint32_t line = 0; line <= plan.cells; line++) {
        float place = (plan.lines[line] / plan.lines[plan.cells] - 0.5F) * size;
        plan.lines[line] = line == 0 || line == plan.cells ? place : floorf(place);
    }
    return plan;
}

void plan_free(Plan *plan) {
    free(plan->lines);
}

Vec2 plan_node(const Plan *plan, uint32_t column, uint32_t row) {
    return vec(plan->mirror.x * plan->lines[column], plan->mirror.y * plan->lines[row]);
}

// It stops a quarter short of the corners, where it would only meet the ring road at a sharp angle.
bool plan_is_diagonal(const Plan *plan, uint32_t column, uint32_t row) {
    uint32_t margin = plan->cells >= 8 ? 2 : 0;
    return plan->cells >= 4 && column == row && column >= margin && column + margin < plan->cells;
}

// One street, the spine, crosses the quarter. So an alley off it starts and ends on two-way roads.
static EdgeKind inner_edge(const Plan *plan, Axis axis, uint32_t column, uint32_t row, uint32_t arm) {
    if (plan->cells == 2 || plan_is_diagonal(plan, column & ~1U, row & ~1U)) {
        return EDGE_STREET;
    }
    uint32_t quarter = row / 2 * plan->cells + column / 2;
    if (random_share(plan->seed, DRAW_QUARTER, quarter, TRY_UNDIVIDED) < UNDIVIDED_SHARE) {
        return EDGE_NONE;
    }
    if (random_below(plan->seed, DRAW_QUARTER, quarter, TRY_SPINE, 2) == axis) {
        return EDGE_STREET;
    }
    float draw = random_share(plan->seed, DRAW_QUARTER, quarter, TRY_ARM + arm);
    if (draw < BUILT_OVER_SHARE) {
        return EDGE_NONE;
    }
    return draw < BUILT_OVER_SHARE + ALLEY_SHARE ? EDGE_ALLEY : EDGE_STREET;
}

EdgeKind plan_edge(const Plan *plan, Axis axis, uint32_t line, uint32_t cell) {
    if (line % 2) {
        return axis == RUNS_EAST ? inner_edge(plan, axis, cell, line, cell % 2)
                                 : inner_edge(plan, axis, line, cell, cell % 2);
    }
    uint32_t middle = plan->cells / 4 * 2;
    bool is_inside = line > 0 && line < plan->cells;
    return is_inside && line % LINES_PER_AVENUE == middle % LINES_PER_AVENUE ? EDGE_AVENUE : EDGE_STREET;
}

RoadStyle edge_style(EdgeKind kind) {
    static const RoadStyle STYLES[] = {
        [EDGE_ALLEY] = {.limit = 8, .lanes = 1, .oneway = true, .rank = RANK_ALLEY},
        [EDGE_STREET] = {.limit = 14, .lanes = 1, .rank = RANK_STREET},
        [EDGE_AVENUE] = {.limit = 18, .lanes = 2, .rank = RANK_AVENUE},
        [EDGE_DIAGONAL] = {.limit = 18, .lanes = 1, .rank = RANK_AVENUE},
    };
    return STYLES[kind];
}

static void add_line(const Plan *plan, Axis axis, uint32_t line, Vec2 *nodes, Draft *draft) {
    for (uint32_t node = 0; node <= plan->cells; node++) {
        nodes[node] = axis == RUNS_EAST ? plan_node(plan, node, line) : plan_node(plan, line, node);
    }
    uint32_t first = 0;
    for (uint32_t end = 1; end <= plan->cells; end++) {
        EdgeKind kind = plan_edge(plan, axis, line, first);
        if (kind == EDGE_ALLEY) {
            // Neighbouring alleys run opposite ways.
            uint32_t backward = line / 2 % 2;
            draft_add_road(draft, (Vec2[]){nodes[first + backward], nodes[end - backward]}, 2,
                           edge_style(kind));
        } else if (end < plan->cells && plan_edge(plan, axis, line, end) == kind) {
            continue;
        } else if (kind != EDGE_NONE) {
            draft_add_road(draft, nodes + first, end - first + 1, edge_style(kind));
        }
        first = end;
    }
}

void plan_add_roads(const Plan *plan, Draft *draft) {
    Vec2 *nodes = memory_zeroed(plan->cells + 1, sizeof *nodes);
    for (uint32_t line = 0; line <= plan->cells; line++) {
        add_line(plan, RUNS_EAST, line, nodes, draft);
        add_line(plan, RUNS_NORTH, line, nodes, draft);
    }
    for (uint32_t cell = 0; cell < plan->cells; cell++) {
        if (plan_is_diagonal(plan, cell, cell)) {
            Vec2 ends[] = {plan_node(plan, cell, cell), plan_node(plan, cell + 1, cell + 1)};
            draft_add_road(draft, ends, 2, edge_style(EDGE_DIAGONAL));
        }
    }
    free(nodes);
}
