// Fills the blocks of the street plan with buildings, parks, garages and spawns.
#include "orchestrator/inputs/maps/generate.h"

#include "orchestrator/inputs/maps/compile.h"
#include "orchestrator/inputs/maps/generator/lots.h"
#include "orchestrator/inputs/maps/generator/plan.h"

#define STREET_SETBACK 3.5F // from the kerb to the walls
#define ALLEY_SETBACK 1.25F
#define GARAGE_RADIUS 8.0F
#define FORECOURT_REACH 12.0F
#define PARK_SHARE 0.06F
#define UNDIVIDED_PARK_SHARE 0.7F
// Beyond this distance from the middle a block has few buildings, so that the widest city fits one message.
#define FINE_REACH 7000.0F
// A district has one garage and one spawn.
enum { DISTRICT_CELLS = 6 };
enum { TRY_PARK, TRY_ZONE };
typedef enum { PLACE_GARAGE, PLACE_SPAWN } LotUse;

// The cells from (column, row) up to, but not, (end_column, end_row).
typedef struct {
    uint32_t column, row, end_column, end_row;
} Block;

static float kerb_of(EdgeKind kind) {
    return road_style_half_width(edge_style(kind));
}

static float building_line(EdgeKind kind) {
    return kerb_of(kind) + (kind == EDGE_ALLEY ? ALLEY_SETBACK : STREET_SETBACK);
}

static Plot land_of(const Plan *plan, Block block) {
    Vec2 first = plan_node(plan, block.column, block.row);
    Vec2 last = plan_node(plan, block.end_column, block.end_row);
    first.x += plan->mirror.x * building_line(plan_edge(plan, RUNS_NORTH, block.column, block.row));
    first.y += plan->mirror.y * building_line(plan_edge(plan, RUNS_EAST, block.row, block.column));
    last.x -= plan->mirror.x * building_line(plan_edge(plan, RUNS_NORTH, block.end_column, block.row));
    last.y -= plan->mirror.y * building_line(plan_edge(plan, RUNS_EAST, block.end_row, block.column));
    return (Plot){{first, vec(last.x, first.y), last, vec(first.x, last.y)}, 4};
}

// Each district gives the place to one of its quarters, and that to its first block or, on the diagonal,
// the block beside it. Either way the block's first edge is on a line that runs right across the city.
static bool has_place(const Plan *plan, Block block, LotUse kind) {
    uint32_t quarters = plan->cells / 2;
    uint32_t districts = (plan->cells + DISTRICT_CELLS - 1) / DISTRICT_CELLS;
    uint32_t at[] = {block.column / 2, block.row / 2};
    uint32_t district[] = {at[0] * districts / quarters, at[1] * districts / quarters};
    for (uint32_t axis = 0; axis < 2; axis++) {
        uint32_t first = (district[axis] * quarters + districts - 1) / districts;
        uint32_t end = ((district[axis] + 1) * quarters + districts - 1) / districts;
        uint32_t key = district[1] * districts + district[0];
        if (at[axis] != first + random_below(plan->seed, DRAW_PLACE, key, 2 * kind + axis, end - first)) {
            return false;
        }
    }
    return block.row % 2 == 0 && block.column % 2 == plan_is_diagonal(plan, 2 * at[0], block.row);
}

// A point `depth` behind the kerb of the block's first edge, `share` of the way along it.
static Vec2 frontage(const Plan *plan, Block block, float share, float depth) {
    Vec2 on_road = vec_mix(plan_node(plan, block.column, block.row),
                           plan_node(plan, block.column + 1, block.row), share);
    float kerb = kerb_of(plan_edge(plan, RUNS_EAST, block.row, block.column));
    return vec(floorf(on_road.x), on_road.y + plan->mirror.y * (kerb + depth));
}

// Returns the ground that must stay open.
static Bounds add_places(const Plan *plan, Block block, Draft *draft) {
    if (has_place(plan, block, PLACE_SPAWN)) {
        Vec2 spawn = frontage(plan, block, 0.25F, STREET_SETBACK / 2);
        city_points_add(&draft->spawns, (CityPointsRow){spawn.x, spawn.y});
    }
    if (!has_place(plan, block, PLACE_GARAGE)) {
        return NO_BOUNDS;
    }
    Vec2 garage = frontage(plan, block, 0.55F, PAVEMENT_WIDTH + GARAGE_RADIUS);
    garages_add(&draft->garages, (GaragesRow){garage.x, garage.y, GARAGE_RADIUS});
    return bounds_grown((Bounds){garage, garage}, FORECOURT_REACH);
}

static Zoning zoning_of(const Plan *plan, Block block) {
    static const Zoning TERRACES = {.longest = 42, .gap = 1, .vacancy = 0.03F};
    static const Zoning TOWERS = {.longest = 75, .gap = 6};
    static const Zoning HOUSES = {.longest = 34, .gap = 6, .vacancy = 0.1F};
    static const Zoning SHEDS = {.longest = 130, .gap = 6};
    uint32_t key = block.row * plan->cells + block.column;
    float distance = vec_length(plan_node(plan, block.column, block.row));
    float outward = distance / plan->lines[plan->cells] + random_share(plan->seed, DRAW_USE, key, TRY_ZONE);
    Zoning zoning = outward < 0.9F ? TOWERS : TERRACES;
    zoning = outward > 1.65F ? HOUSES : zoning;
    zoning = distance > FINE_REACH ? SHEDS : zoning;
    zoning.seed = plan->seed;
    zoning.block = key;
    return zoning;
}

// One block by the middle is always a park, so that no city lacks one.
static bool is_park(const Plan *plan, Block block) {
    uint32_t column = plan->cells / 2 - 1, row = plan->cells / 2;
    if (block.column <= column && column < block.end_column && block.row <= row && row < block.end_row) {
        return true;
    }
    bool is_undivided = block.end_column - block.column == 2 && block.end_row - block.row == 2;
    return random_share(plan->seed, DRAW_USE, block.row * plan->cells + block.column, TRY_PARK) <
           (is_undivided ? UNDIVIDED_PARK_SHARE : PARK_SHARE);
}

static void fill_block(const Plan *plan, Block block, Draft *draft) {
    Plot land = land_of(plan, block);
    Zoning zoning = zoning_of(plan, block);
    zoning.forecourt = add_places(plan, block, draft);
    if (plan_is_diagonal(plan, block.column, block.row)) {
        Vec2 across = vec_unit(vec_left(plan->mirror));
        for (uint32_t side = 0; side < 2; side++) {
            Plot wedge = plot_clip(&land, plan_node(plan, block.column, block.row),
                                   vec_scale(across, side ? 1 : -1), building_line(EDGE_DIAGONAL));
            lots_build(&wedge, &zoning, draft);
        }
    } else if (bounds_are_empty(zoning.forecourt) && is_park(plan, block)) {
        draft_add_park(draft, land.corners, land.count);
    } else {
        lots_build(&land, &zoning, draft);
    }
}

void generate_city(Draft *draft, float size, uint64_t seed) {
    Plan plan = plan_make(size, seed);
    plan_add_roads(&plan, draft);
    for (uint32_t row = 0; row < plan.cells; row++) {
        for (uint32_t column = 0; column < plan.cells; column++) {
            if (plan_edge(&plan, RUNS_NORTH, column, row) == EDGE_NONE ||
                plan_edge(&plan, RUNS_EAST, row, column) == EDGE_NONE) {
                continue;
            }
            Block block = {column, row, column + 1, row + 1};
            block.end_column += plan_edge(&plan, RUNS_NORTH, column + 1, row) == EDGE_NONE;
            block.end_row += plan_edge(&plan, RUNS_EAST, row + 1, column) == EDGE_NONE;
            fill_block(&plan, block, draft);
        }
    }
    plan_free(&plan);
}
