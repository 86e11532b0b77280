// A* over the corners of walls. Each corner leads to those beside it, and to those of what hides the goal.
#include "common/driving/corners.h"

#include "common/city/outline.h"
#include "common/city/roads.h"
#include "common/public/bodies.h"

enum { MOST_CORNERS = 600, MOST_LINES = 20, WALLS_BESIDE = 8 };
#define GOAL_KEY UINT32_MAX
#define CLEARANCE (PERSON_RADIUS - 0.01F)
#define CORNER_GAP (PERSON_RADIUS + 0.03F)
#define BESIDE 1.0F
#define KEYS_A_METRE 8.0F
#define LOOKOUT_GAP 25.0F

typedef struct {
    Vec2 from, to;
    bool needs_room_at_end;
    WallHit hit; // its share is over 1 until something is hit
} FootLine;

static void note_hit(FootLine *line, Wall wall, float share) {
    if (share < line->hit.share) {
        line->hit = (WallHit){wall, share};
    }
}

// What is beside or behind the line's start does not hold a person back.
static void try_wall(Wall wall, void *context) {
    FootLine *line = context;
    float share;
    if (segments_cross(line->from, line->to, wall.from, wall.to, &share)) {
        note_hit(line, wall, share);
    }
    const Vec2 ends[] = {wall.from, wall.to};
    for (int end = 0; end < 2; end++) {
        share = segment_nearest_share(line->from, line->to, ends[end]);
        if (share > 0 && share < 1 &&
            vec_distance_squared(vec_mix(line->from, line->to, share), ends[end]) < CLEARANCE * CLEARANCE) {
            note_hit(line, wall, share);
        }
    }
    if (line->needs_room_at_end &&
        point_to_segment_squared(line->to, wall.from, wall.to) < CLEARANCE * CLEARANCE) {
        note_hit(line, wall, 1);
    }
}

static bool is_blocked(const Paths *paths, Vec2 from, Vec2 to, Wall *wall) {
    FootLine line = {from, to, vec_distance_squared(to, paths->goal) > 0, {.share = INFINITY}};
    if (paths->city && !city_first_wall(paths->city, from, to, &line.hit)) {
        line.hit.share = INFINITY;
        city_visit_walls(paths->city, from, to, CLEARANCE, try_wall, &line);
    }
    for (uint32_t i = 0; i < paths->props->count; i++) {
        try_wall(paths->props->sides[i], &line);
    }
    *wall = line.hit.wall;
    return line.hit.share <= 1;
}

bool corners_line_is_free(const Paths *paths, Vec2 from, Vec2 to) {
    Wall wall;
    return !is_blocked(paths, from, to, &wall);
}

static uint32_t key_of(const Paths *paths, Vec2 place) {
    if (vec_distance_squared(place, paths->goal) == 0) {
        return GOAL_KEY;
    }
    Vec2 cell = vec_scale(vec_sub(place, paths->origin), KEYS_A_METRE);
    return ((uint32_t)(int32_t)floorf(cell.x) & 0x7FFFU) << 16 |
           ((uint32_t)(int32_t)floorf(cell.y) & 0xFFFFU);
}

static Vec2 goal_from(const Paths *paths, Vec2 place) {
    RoadSpot spot;
    return paths->seeks_road &&
                   road_nearest_with(paths->city, place, paths->road_flags, WALK_TO_ROAD_REACH, &spot)
               ? spot.position
               : paths->goal;
}

static void offer(Paths *paths, Vec2 place, float cost, uint32_t link) {
    uint32_t count = paths->search.step_count;
    search_offer(&paths->search, key_of(paths, place), cost,
                 cost + CORNER_GREED * vec_distance(place, goal_from(paths, place)), link);
    if (paths->search.step_count > count) {
        paths->places[count] = place;
    }
}

// The places to which lines are drawn from one corner.
typedef struct {
    Vec2 places[MOST_LINES];
    uint32_t count;
} Aims;

static void add_aim(const Paths *paths, Aims *aims, Vec2 place) {
    for (uint32_t i = 0; i < aims->count; i++) {
        if (vec_distance_squared(aims->places[i], place) == 0) {
            return;
        }
    }
    if (aims->count < MOST_LINES &&
        !search_is_settled(&paths->search, search_find(&paths->search, key_of(paths, place)))) {
        aims->places[aims->count++] = place;
    }
}

// An end at an inner corner lies in the building, and the line to it finds the next wall along.
static void add_wall_ends(const Paths *paths, Aims *aims, Wall wall) {
    Vec2 along = vec_scale(vec_unit(vec_sub(wall.to, wall.from)), CORNER_GAP);
    add_aim(paths, aims, vec_sub(vec_sub(wall.from, along), vec_left(along)));
    add_aim(paths, aims, vec_sub(vec_add(wall.to, along), vec_left(along)));
}

// A ramp's mouth that plugs a gap must count wherever the search starts, or a walker would turn back to it.
void corners_look_for_ramps(Paths *paths, Vec2 place) {
    for (uint32_t i = 0; i < paths->lookout_count; i++) {
        if (vec_distance_squared(paths->lookouts[i], place) < LOOKOUT_GAP * LOOKOUT_GAP) {
            return;
        }
    }
    if (paths->props->minds_ramps && paths->lookout_count < MOST_LOOKOUTS) {
        paths->lookouts[paths->lookout_count++] = place;
        props_add_ramps(paths->props, paths->city, place, paths->end);
    }
}

static void look_round(Paths *paths, uint32_t step) {
    Vec2 corner = paths->places[step];
    corners_look_for_ramps(paths, corner);
    paths->goal = goal_from(paths, corner);
    Aims aims = {{paths->goal}, 1};
    Wall walls[WALLS_BESIDE];
    uint32_t count = paths->city ? city_walls_near(paths->city, corner, BESIDE, walls, WALLS_BESIDE) : 0;
    for (uint32_t i = 0; i < count; i++) {
        add_wall_ends(paths, &aims, walls[i]);
    }
    for (uint32_t i = 0; i < paths->props->count; i++) {
        if (point_to_segment_squared(corner, paths->props->sides[i].from, paths->props->sides[i].to) <
            BESIDE * BESIDE) {
            add_wall_ends(paths, &aims, paths->props->sides[i]);
        }
    }
    for (uint32_t i = 0; i < aims.count; i++) {
        Wall wall;
        if (is_blocked(paths, corner, aims.places[i], &wall)) {
            add_wall_ends(paths, &aims, wall);
            continue;
        }
        offer(paths, aims.places[i], paths->search.steps[step].cost + vec_distance(corner, aims.places[i]),
              step);
        if (i == 0) {
            return;
        }
    }
}

uint32_t corners_search(Paths *paths, Vec2 from) {
    search_clear(&paths->search);
    paths->origin = paths->goal;
    offer(paths, from, 0, FIRST_STEP);
    uint32_t nearest = FIRST_STEP;
    while (paths->search.heap_count > 0 && search_settled_count(&paths->search) < MOST_CORNERS) {
        uint32_t step = search_settle(&paths->search);
        if (paths->search.steps[step].way == GOAL_KEY) {
            return step;
        }
        if (vec_distance(paths->places[step], paths->goal) <
            vec_distance(paths->places[nearest], paths->goal)) {
            nearest = step;
        }
        look_round(paths, step);
    }
    return nearest;
}

void corners_begin(Paths *paths, const City *city, Props *props, Vec2 goal) {
    paths->city = city;
    paths->props = props;
    paths->goal = paths->end = goal;
    paths->lookout_count = 0;
    paths->seeks_road = false;
}

float corners_length(const Paths *paths, uint32_t step) {
    return paths->search.steps[step].way == GOAL_KEY ? paths->search.steps[step].cost : INFINITY;
}
