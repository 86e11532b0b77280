// Gives the bodies their bounds, sees that they keep to them, and tries the pairs.
#include "services/sim/neighbours.h"

#include "common/base/vectors.h"
#include "services/sim/scratch.h"

#include <stdlib.h>

// Bounds are meant to last for at most so many more steps.
enum { MOST_STEPS_AHEAD = 8 };
// The room that they leave for a change of course: in metres, and in metres a second.
#define LEAST_ROOM 0.1F
#define SWERVE_SPEED 2.0F
// More than the rounding of any coordinate.
#define ROUNDING 0.0625F
// Widths are compared as whole numbers of these parts of a metre, which vectors can do.
#define WIDTH_PARTS 16.0F
// No swept box reaches this far from its centre, however a crash has turned it since.
#define WIDEST_SWEEP 6.0F

Neighbours *neighbours_open(void) {
    Neighbours *neighbours = memory_zeroed(1, sizeof *neighbours);
    table_init(&neighbours->grid.bounds.table, row_bounds_schema());
    return neighbours;
}

void neighbours_close(Neighbours *neighbours) {
    bounds_grid_free(&neighbours->grid);
    free(neighbours->pairs.items);
    free(neighbours);
}

// As the step began.
static inline bool is_solid(const Bodies *bodies, const Steps *steps, size_t row) {
    return !(steps->mode[row] & (MODE_ABOARD | (bodies->id[row] >> 29 & BODY_DOWN)));
}

static inline RowBoundsRow swept_bounds(const Bodies *bodies, const Steps *steps, size_t row) {
    float east = fabsf(bodies->heading_x[row]), north = fabsf(bodies->heading_y[row]);
    float across = steps->half_length[row] * east + steps->half_width[row] * north + ROUNDING;
    float up = steps->half_length[row] * north + steps->half_width[row] * east + ROUNDING;
    float x = steps->swept_x[row], y = steps->swept_y[row];
    return (RowBoundsRow){.west = x - across, .south = y - up, .east = x + across, .north = y + up};
}

VECTORISED static bool any_is_outside(const SimWorld *world, Rows rows) {
    const Steps steps = world->shop->steps;
    const Bodies bodies = world->bodies;
    const RowBounds bounds = world->neighbours->grid.bounds;
    int any = 0;
    for (size_t row = rows.first; row < rows.end; row++) {
        RowBoundsRow swept = swept_bounds(&bodies, &steps, row);
        any |= is_solid(&bodies, &steps, row) &
               ((swept.west < bounds.west[row]) | (swept.south < bounds.south[row]) |
                (swept.east > bounds.east[row]) | (swept.north > bounds.north[row]));
    }
    return any;
}

void neighbours_check(SimWorld *world, Rows rows, ImpactFindings *findings) {
    findings->out_of_bounds = findings->out_of_bounds ||
                              world->neighbours->grid.bounds.count != world->bodies.count ||
                              any_is_outside(world, rows);
}

// Where bounds are soon broken, as in a large chase, wide ones would only add pairs.
static float seconds_ahead(const SimWorld *world) {
    uint32_t steps = 2 * world->neighbours->age;
    return (float)(steps < MOST_STEPS_AHEAD ? steps : MOST_STEPS_AHEAD) * world->shop->step;
}

VECTORISED static void give_bounds(SimWorld *world, Rows rows, ImpactFindings *findings) {
    const Steps steps = world->shop->steps;
    const Bodies bodies = world->bodies;
    const RowBounds bounds = world->neighbours->grid.bounds;
    const f32 *spins = world->motions.spin;
    const float seconds = seconds_ahead(world);
    int32_t widest = 0;
    INDEPENDENT_ROWS
    for (size_t row = rows.first; row < rows.end; row++) {
        RowBoundsRow swept = swept_bounds(&bodies, &steps, row);
        Vec2 run = vec(bodies.vx[row] * seconds, bodies.vy[row] * seconds);
        float room = LEAST_ROOM + (SWERVE_SPEED + fabsf(spins[row]) * CAR_RADIUS) * seconds;
        float west = swept.west + float_min(run.x, 0) - room, east = swept.east + float_max(run.x, 0) + room;
        float south = swept.south + float_min(run.y, 0) - room,
              north = swept.north + float_max(run.y, 0) + room;
        bounds.west[row] = west;
        bounds.south[row] = south;
        bounds.east[row] = is_solid(&bodies, &steps, row) ? east : NO_BOUNDS_EAST;
        bounds.north[row] = north;
        int32_t width = (int32_t)(float_max(east - west, north - south) * WIDTH_PARTS) + 1;
        widest = width > widest ? width : widest;
    }
    findings->widest = float_max(findings->widest, (float)widest / WIDTH_PARTS);
}

static void renew_bounds(SimWorld *world) {
    SimScratch *shop = world->shop;
    Neighbours *neighbours = world->neighbours;
    table_resize(&neighbours->grid.bounds.table, world->bodies.count);
    sim_scratch_share(world, world->bodies.count, give_bounds);
    float widest = 0;
    for (uint32_t thread = 0; thread < shop->threads; thread++) {
        widest = float_max(widest, shop->findings[thread].widest);
    }
    bounds_grid_build(world, widest, &neighbours->pairs);
    neighbours->age = 0;
}

bool neighbours_can_collide(const SimWorld *world, uint32_t one, uint32_t other) {
    const Bodies *bodies = &world->bodies;
    return (body_is_car(bodies, one) || body_is_car(bodies, other)) &&
           (bodies->layer[one] == bodies->layer[other] || layers_share_ramp(world, one, other));
}

static void try_pairs(SimWorld *world, Rows pairs, ImpactFindings *findings) {
    const Steps *steps = &world->shop->steps;
    for (uint32_t index = pairs.first; index < pairs.end; index++) {
        uint64_t pair = world->neighbours->pairs.items[index];
        uint32_t low = (uint32_t)(pair >> 32), high = (uint32_t)pair;
        if (neighbours_can_collide(world, low, high) &&
            boxes_touch(swept_box(world, low), swept_box(world, high)) &&
            is_solid(&world->bodies, steps, low) && is_solid(&world->bodies, steps, high)) {
            key_list_add(&findings->meetings, pair);
        }
    }
}

void neighbours_find(SimWorld *world) {
    bool out_of_bounds = false;
    for (uint32_t thread = 0; thread < world->shop->threads; thread++) {
        out_of_bounds |= world->shop->findings[thread].out_of_bounds;
    }
    if (out_of_bounds) {
        renew_bounds(world);
    }
    world->neighbours->age += world->neighbours->age < MOST_STEPS_AHEAD;
    sim_scratch_share(world, (uint32_t)world->neighbours->pairs.count, try_pairs);
}

const KeyList *neighbours_in(SimWorld *world, Box box) {
    KeyList *found = &world->shop->found;
    Vec2 reach = vec(box_reach(box, vec(1, 0)) + WIDEST_SWEEP, box_reach(box, vec(0, 1)) + WIDEST_SWEEP);
    bounds_grid_list(&world->neighbours->grid, vec_sub(box.centre, reach), vec_add(box.centre, reach), found);
    size_t kept = 0;
    for (size_t index = 0; index < found->count; index++) {
        uint32_t row = (uint32_t)found->items[index];
        if (boxes_touch(box, swept_box(world, row)) && is_solid(&world->bodies, &world->shop->steps, row)) {
            found->items[kept++] = row;
        }
    }
    found->count = kept;
    key_list_sort(found);
    return found;
}
