// A corridor only saves searches: what is found is the same with any corridor, or with none.
#include "services/sim/corridors.h"

#include "common/base/vectors.h"
#include "common/city/barriers.h"

enum { CHECKED_ROWS = 64, WIDE = 0, NARROW = 1, WIDTHS = 2 };

// In metres: what a corridor leaves for rounding, how far it looks ahead, and its room on each side.
#define ROUNDING 0.03F
#define LONG_LOOK 48.0F
#define SHORT_LOOK 8.0F
#define LOOK_BEHIND 1.5F
#define WIDE_ROOM 2.0F
#define NARROW_ROOM 0.25F
// In radians a second: a car that turns faster soon leaves any corridor.
#define TURNING_SPIN 0.1F

// Distances are from the swept box's centre, along its heading.
typedef struct {
    Box swept;
    bool touches;
    float half_width[WIDTHS], back[WIDTHS], front[WIDTHS];
} CorridorSurvey;

static void shorten(CorridorSurvey *survey, int width, Vec2 a, Vec2 b) {
    float limit = survey->half_width[width], rise = b.y - a.y;
    if (float_min(a.y, b.y) > limit || float_max(a.y, b.y) < -limit) {
        return;
    }
    float one = a.x, other = b.x;
    if (fabsf(rise) > ROUNDING) {
        float slope = (b.x - a.x) / rise;
        one += (float_clamp(a.y, -limit, limit) - a.y) * slope;
        other += (float_clamp(b.y, -limit, limit) - b.y) * slope;
    }
    float nearest = float_min(one, other), farthest = float_max(one, other);
    if (farthest < 0) {
        survey->back[width] = float_max(survey->back[width], farthest);
    } else {
        survey->front[width] = float_min(survey->front[width], nearest);
    }
}

static void survey_wall(Wall wall, void *context) {
    CorridorSurvey *survey = context;
    Vec2 back_turn = vec(survey->swept.heading.x, -survey->swept.heading.y);
    Vec2 a = vec_rotate(vec_sub(wall.from, survey->swept.centre), back_turn);
    Vec2 b = vec_rotate(vec_sub(wall.to, survey->swept.centre), back_turn);
    if (float_min(a.y, b.y) <= survey->half_width[WIDE] && float_max(a.y, b.y) >= -survey->half_width[WIDE]) {
        survey->touches |= box_touches_line(survey->swept, wall.from, wall.to);
        shorten(survey, WIDE, a, b);
        shorten(survey, NARROW, a, b);
    }
}

static float look_ahead(const SimWorld *world, uint32_t row) {
    bool goes_far = body_is_car(&world->bodies, row) && fabsf(world->motions.spin[row]) < TURNING_SPIN;
    return goes_far ? LONG_LOOK : SHORT_LOOK;
}

// Whether the swept box touches a wall.
static bool renew_corridor(SimWorld *world, uint32_t row) {
    Box swept = swept_box(world, row);
    float back = -swept.half_length - LOOK_BEHIND, front = swept.half_length + look_ahead(world, row);
    CorridorSurvey survey = {swept,
                             false,
                             {swept.half_width + WIDE_ROOM, swept.half_width + NARROW_ROOM},
                             {back, back},
                             {front, front}};
    Vec2 from = vec_along(swept.centre, swept.heading, back),
         to = vec_along(swept.centre, swept.heading, front);
    if (body_is_car(&world->bodies, row)) {
        city_visit_obstacles(world->frame->city, from, to, 0, survey.half_width[WIDE], survey_wall, &survey);
    } else {
        city_visit_walls(world->frame->city, from, to, survey.half_width[WIDE], survey_wall, &survey);
    }
    bool roomy = survey.back[WIDE] < -swept.half_length - NARROW_ROOM &&
                 survey.front[WIDE] > swept.half_length + WIDE_ROOM;
    int width = roomy ? WIDE : NARROW;
    Vec2 middle = vec_along(swept.centre, swept.heading, (survey.back[width] + survey.front[width]) / 2);
    // Far from the origin, floats are coarser.
    float margin = ROUNDING + 2e-7F * (fabsf(middle.x) + fabsf(middle.y));
    Hints *hints = &world->hints;
    hints->x[row] = middle.x;
    hints->y[row] = middle.y;
    hints->heading_x[row] = swept.heading.x;
    hints->heading_y[row] = swept.heading.y;
    hints->half_length[row] = (survey.front[width] - survey.back[width]) / 2 - margin;
    hints->half_width[row] = survey.half_width[width] - margin;
    return survey.touches;
}

// A bit for each of at most CHECKED_ROWS rows that is not wholly in its corridor.
VECTORISED static uint64_t find_strays(const SimWorld *world, size_t first, size_t count) {
    const Steps steps = world->shop->steps;
    const Hints hints = world->hints;
    const Bodies bodies = world->bodies;
    int32_t strays[CHECKED_ROWS], any = 0;
    for (size_t index = 0; index < count; index++) {
        size_t row = first + index;
        Box swept = {.heading = vec(bodies.heading_x[row], bodies.heading_y[row]),
                     .half_length = steps.half_length[row],
                     .half_width = steps.half_width[row]};
        Vec2 along = vec(hints.heading_x[row], hints.heading_y[row]);
        Vec2 offset = vec(steps.swept_x[row] - hints.x[row], steps.swept_y[row] - hints.y[row]);
        float past_end = fabsf(vec_dot(along, offset)) + box_reach(swept, along) - hints.half_length[row];
        float past_side =
            fabsf(vec_cross(along, offset)) + box_reach(swept, vec_left(along)) - hints.half_width[row];
        strays[index] = (float_max(past_end, past_side) >= 0) & !(steps.mode[row] & MODE_HELD);
        any |= strays[index];
    }
    uint64_t bits = 0;
    for (size_t index = 0; index < (any ? count : 0); index++) {
        bits |= (uint64_t)strays[index] << index;
    }
    return bits;
}

// Corridors are of the ground alone. On the other layers there are only barriers to meet.
static void check_other_layers(const SimWorld *world, Rows rows, ImpactFindings *findings) {
    for (uint32_t row = rows.first; row < rows.end; row++) {
        int layer = (int)world->bodies.layer[row];
        if (layer != 0 && body_is_car(&world->bodies, row) && !(world->shop->steps.mode[row] & MODE_HELD) &&
            !places_clear_of_obstacles(world->frame->city, swept_box(world, row), layer)) {
            key_list_add(&findings->meetings, meeting_of(row, row));
        }
    }
}

void corridors_check(SimWorld *world, Rows rows, ImpactFindings *findings) {
    if (world->frame->city->barriers.count > 0 && world->shop->levels.any) {
        check_other_layers(world, rows, findings);
    }
    uint32_t listed[PIECE_ROWS], count = 0;
    for (uint32_t first = rows.first; first < rows.end; first += CHECKED_ROWS) {
        uint64_t strays =
            find_strays(world, first, rows.end - first < CHECKED_ROWS ? rows.end - first : CHECKED_ROWS);
        for (; strays; strays &= strays - 1) {
            uint32_t row = first + (uint32_t)__builtin_ctzll(strays);
            if (world->bodies.layer[row] == 0) {
                Box swept = swept_box(world, row);
                city_fetch_line(world->frame->city, swept.centre,
                                vec_along(swept.centre, swept.heading, look_ahead(world, row)));
                listed[count++] = row;
            }
        }
    }
    for (const uint32_t *row = listed; row < listed + count; row++) {
        if (renew_corridor(world, *row)) {
            key_list_add(&findings->meetings, meeting_of(*row, *row));
        }
    }
}
