// Halves a plot, unevenly, until its lots are small enough.
#include "orchestrator/inputs/maps/generator/lots.h"

#include "common/memory.h"
#include "orchestrator/inputs/maps/generator/plan.h"

#define SMALLEST_FOOTPRINT 70.0
#define SHORTEST_WALL 0.05F

static void plot_add(Plot *plot, Vec2 corner) {
    INVARIANT(plot->count < COUNT_OF(plot->corners));
    plot->corners[plot->count++] = corner;
}

Plot plot_clip(const Plot *plot, Vec2 point, Vec2 inward, float margin) {
    Plot kept = {0};
    for (uint32_t corner = 0; corner < plot->count; corner++) {
        Vec2 from = plot->corners[corner];
        Vec2 to = plot->corners[(corner + 1) % plot->count];
        float from_depth = vec_dot(vec_sub(from, point), inward) - margin;
        float to_depth = vec_dot(vec_sub(to, point), inward) - margin;
        if (from_depth >= -SHORTEST_WALL) {
            plot_add(&kept, from);
        }
        if (float_min(from_depth, to_depth) < -SHORTEST_WALL &&
            float_max(from_depth, to_depth) > SHORTEST_WALL) {
            plot_add(&kept, vec_mix(from, to, from_depth / (from_depth - to_depth)));
        }
    }
    return kept;
}

static Bounds plot_bounds(const Plot *plot) {
    Bounds bounds = NO_BOUNDS;
    for (uint32_t corner = 0; corner < plot->count; corner++) {
        bounds = bounds_with(bounds, plot->corners[corner]);
    }
    return bounds;
}

// `lot` numbers the halvings as a heap does.
static void divide(const Plot *plot, const Zoning *zoning, uint32_t lot, Draft *draft) {
    if (fabs(outline_area(plot->corners, plot->count)) < SMALLEST_FOOTPRINT) {
        return;
    }
    Bounds bounds = plot_bounds(plot);
    Vec2 size = bounds_size(bounds);
    float draw = random_share(zoning->seed, DRAW_LOT, zoning->block, lot);
    bool is_in_the_way = bounds_overlap(bounds, zoning->forecourt);
    float longest = is_in_the_way ? bounds_size(zoning->forecourt).x : zoning->longest;
    if (float_max(size.x, size.y) > longest) {
        Vec2 cut = vec_mix(bounds.low, bounds.high, 0.35F + 0.3F * draw);
        Vec2 across = size.x > size.y ? vec(1, 0) : vec(0, 1);
        for (uint32_t half = 0; half < 2; half++) {
            Plot part = plot_clip(plot, vec(floorf(cut.x), floorf(cut.y)), vec_scale(across, half ? 1 : -1),
                                  zoning->gap / 2);
            divide(&part, zoning, 2 * lot + half, draft);
        }
    } else if (!is_in_the_way && draw >= zoning->vacancy) {
        draft_add_building(draft, plot->corners, plot->count);
    }
}

void lots_build(const Plot *plot, const Zoning *zoning, Draft *draft) {
    divide(plot, zoning, 1, draft);
}
