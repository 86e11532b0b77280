// The street plan of the generated city: an uneven square grid, with avenues and a diagonal.
//
// The even lines of the grid run from edge to edge, and bound quarters of two cells by two. Each
// quarter draws for itself which of its four inner edges are streets, alleys or built over.
#pragma once

#include "common/random.h"
#include "orchestrator/inputs/maps/draft.h"

enum { DRAW_LINE = DRAWS_MAP, DRAW_TURN, DRAW_QUARTER, DRAW_PLACE, DRAW_USE, DRAW_LOT };

typedef enum { EDGE_NONE, EDGE_ALLEY, EDGE_STREET, EDGE_AVENUE, EDGE_DIAGONAL } EdgeKind;
typedef enum { RUNS_EAST, RUNS_NORTH } Axis;

typedef struct {
    uint64_t seed;
    uint32_t cells; // along a side; even
    float *lines;   // the same for both axes, which keeps the diagonal straight
    Vec2 mirror;    // 1 or -1 for each axis, so that the diagonal may run either way
} Plan;

Plan plan_make(float size, uint64_t seed);
void plan_free(Plan *plan);

Vec2 plan_node(const Plan *plan, uint32_t column, uint32_t row);
// What lies on grid line `line`, which runs along `axis`, beside the cell numbered `cell`.
EdgeKind plan_edge(const Plan *plan, Axis axis, uint32_t line, uint32_t cell);
// Whether the diagonal crosses the cell, from its first corner to its last.
bool plan_is_diagonal(const Plan *plan, uint32_t column, uint32_t row);
RoadStyle edge_style(EdgeKind kind);

void plan_add_roads(const Plan *plan, Draft *draft);
