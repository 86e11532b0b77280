// A* over the corners of walls. Each corner leads to those beside it, and to those of what hides the goal.
#include "common/driving/footpath.h"

#include "common/city/outline.h"
#include "common/driving/search.h"
#include "common/driving/ways.h"
#include "common/public/bodies.h"

enum { MOST_CORNERS = 600, MOST_LINES = 20, WALLS_BESIDE = 8, START = 0 };
#define GOAL_KEY UINT32_MAX
#define CLEARANCE (PERSON_RADIUS - 0.01F)
#define CORNER_GAP (PERSON_RADIUS + 0.03F)
#define BESIDE 1.0F
#define KEYS_A_METRE 8.0F
#define GREED 1.15F // trades the shortest path for fewer corners
#define ROAD_REACH 400.0F
#define STRIDE 8.0F
#define KERB_REACH 40.0F
#define AT_RAMP 2.0F

typedef struct {
    const City *city;
    const Wall *props;
    uint32_t prop_count;
    Vec2 goal;
    Search search;
    Vec2 places[SEARCH_ROOM]; // by step
} Paths;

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
    for (uint32_t i = 0; i < paths->prop_count; i++) {
        try_wall(paths->props[i], &line);
    }
    *wall = line.hit.wall;
    return line.hit.share <= 1;
}

static uint32_t key_of(const Paths *paths, Vec2 place) {
    if (vec_distance_squared(place, paths->goal) == 0) {
        return GOAL_KEY;
    }
    Vec2 cell = vec_scale(vec_sub(place, paths->goal), KEYS_A_METRE);
    return ((uint32_t)(int32_t)floorf(cell.x) & 0x7FFFU) << 16 |
           ((uint32_t)(int32_t)floorf(cell.y) & 0xFFFFU);
}

static void offer(Paths *paths, Vec2 place, float cost, uint32_t link) {
    uint32_t count = paths->search.step_count;
    search_offer(&paths->search, key_of(paths, place), cost, cost + GREED * vec_distance(place, paths->goal),
                 link);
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

static void look_round(Paths *paths, uint32_t step) {
    Vec2 corner = paths->places[step];
    Aims aims = {{paths->goal}, 1};
    Wall walls[WALLS_BESIDE];
    uint32_t count = paths->city ? city_walls_near(paths->city, corner, BESIDE, walls, WALLS_BESIDE) : 0;
    for (uint32_t i = 0; i < count; i++) {
        add_wall_ends(paths, &aims, walls[i]);
    }
    for (uint32_t i = 0; i < paths->prop_count; i++) {
        if (point_to_segment_squared(corner, paths->props[i].from, paths->props[i].to) < BESIDE * BESIDE) {
            add_wall_ends(paths, &aims, paths->props[i]);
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

// The furthest corner of the path to `step` that is in the clear from its start, or else its first but for
// one that the person is already at.
static Vec2 first_corner(const Paths *paths, uint32_t step) {
    const SearchStep *steps = paths->search.steps;
    Wall wall;
    while (step != START && steps[steps[step].link].cost > PERSON_RADIUS &&
           is_blocked(paths, paths->places[START], paths->places[step], &wall)) {
        step = steps[step].link;
    }
    return paths->places[step];
}

// The goal's step, or else that of the corner nearest to it.
static uint32_t search_paths(Paths *paths, Vec2 from) {
    search_clear(&paths->search);
    offer(paths, from, 0, START);
    uint32_t nearest = START;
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

GroundPath footpath_find(const City *city, const Wall *props, uint32_t prop_count, Vec2 from, Vec2 to) {
    Paths paths; // too large to zero for each walker
    paths.city = city;
    paths.props = props;
    paths.prop_count = prop_count;
    paths.goal = to;
    Wall wall;
    if (vec_distance_squared(from, to) == 0 || !is_blocked(&paths, from, to, &wall)) {
        return (GroundPath){to, true};
    }
    uint32_t step = search_paths(&paths, from);
    return (GroundPath){first_corner(&paths, step), paths.search.steps[step].way == GOAL_KEY};
}

float footpath_length(const City *city, Vec2 from, Vec2 to) {
    Paths paths = {.city = city, .goal = to};
    uint32_t last = search_paths(&paths, from);
    return paths.search.steps[last].way == GOAL_KEY ? paths.search.steps[last].cost : INFINITY;
}

static bool is_by_road(const City *city, Vec2 place, RoadSpot *spot) {
    return road_nearest(city, place, 0, KERB_REACH + MAX_LANES * LANE_WIDTH / 2, spot) &&
           spot->distance < city->roads.half_width[spot->road] + KERB_REACH &&
           city_line_is_clear(city, place, spot->position);
}

Vec2 footpath_first_road(const City *city, Vec2 from, Vec2 to) {
    Paths paths = {.city = city, .goal = to};
    uint32_t step = search_paths(&paths, from);
    Vec2 first = to;
    for (; step != START; step = paths.search.steps[step].link) {
        Vec2 end = paths.places[step], start = paths.places[paths.search.steps[step].link];
        int samples = 1 + (int)(vec_distance(start, end) / STRIDE);
        for (int sample = 0; sample < samples; sample++) {
            RoadSpot spot;
            if (is_by_road(city, vec_mix(end, start, (float)sample / (float)samples), &spot)) {
                first = spot.position;
            }
        }
    }
    return first;
}

// Along the roads the search runs back from the goal. A step is a way to walk, and its cost counts from the
// way's end.
static void offer_ways_into(const City *city, Search *search, uint32_t junction, float cost, Vec2 walker,
                            uint32_t link) {
    float priority = cost + vec_distance(junction_position(city, junction), walker);
    for (uint32_t exit = city->first_exit[junction]; exit < city->first_exit[junction + 1]; exit++) {
        search_offer(search, way_reversed(city->exits[exit]), cost, priority, link);
    }
}

static void offer_ways_before(const City *city, Search *search, Way way, float cost, Vec2 walker,
                              uint32_t link) {
    uint32_t junction = way_start(city, way);
    if (junction_barrier(city, junction) == NO_ROW) {
        offer_ways_into(city, search, junction, cost, walker, link);
        return;
    }
    for (uint32_t row = 0; row < city->barriers.count; row++) {
        uint32_t end = city->barriers.junction[row];
        if (vec_distance_squared(junction_position(city, end), junction_position(city, junction)) == 0) {
            offer_ways_into(city, search, end, cost, walker, link);
        }
    }
}

static FootPlace place_on(const City *city, Way way, float travelled) {
    return (FootPlace){way_spot(city, way, travelled).position, city->roads.layer[way_road(way)]};
}

// It goes right up to a ramp before it turns onto it: to cut the corner would be to pass underneath.
static FootPlace stride_on(const City *city, const Search *search, uint32_t step, float travelled,
                           FootPlace from) {
    float ahead = travelled + STRIDE;
    Way way = search->steps[step].way;
    while (ahead > way_length(city, way) && search->steps[step].link != step) {
        step = search->steps[step].link;
        Way next = search->steps[step].way;
        Vec2 beyond = vec_sub(from.position, junction_position(city, way_end(city, way)));
        bool is_short = vec_length(beyond) > AT_RAMP &&
                        (vec_length(beyond) > STRIDE ||
                         vec_dot(beyond, way_first_direction(city, next)) < vec_length(beyond) - AT_RAMP / 2);
        if (city->roads.layer[way_road(next)] != from.layer && is_short) {
            break;
        }
        ahead -= way_length(city, way);
        way = next;
    }
    return place_on(city, way, ahead);
}

bool footpath_along_roads(const City *city, FootPlace from, FootPlace to, FootPlace *next) {
    RoadSpot start, goal;
    if (!road_spot_near(city, from.position, from.layer, ROAD_REACH, &start) ||
        !road_spot_near(city, to.position, to.layer, ROAD_REACH, &goal)) {
        return false;
    }
    if (start.road == goal.road) {
        *next = place_on(city, 2 * goal.road,
                         float_clamp(goal.along, start.along - STRIDE, start.along + STRIDE));
        return true;
    }
    Search search;
    search_clear(&search);
    for (uint32_t side = 0; side < 2; side++) {
        Way way = 2 * goal.road + side;
        search_offer(&search, way, way_travelled(city, way, goal.along) - way_length(city, way), 0, side);
    }
    uint32_t best = NO_STEP;
    float least = INFINITY;
    while (search.heap_count > 0) {
        uint32_t step = search_settle(&search);
        SearchStep found = search.steps[step];
        if (found.priority >= least) {
            break;
        }
        float whole = found.cost + way_length(city, found.way);
        if (way_road(found.way) != start.road) {
            offer_ways_before(city, &search, found.way, whole, start.position, step);
        } else if (whole - way_travelled(city, found.way, start.along) < least) {
            least = whole - way_travelled(city, found.way, start.along);
            best = step;
        }
    }
    if (best != NO_STEP) {
        *next =
            stride_on(city, &search, best, way_travelled(city, search.steps[best].way, start.along), from);
    }
    return best != NO_STEP;
}
