// A* over the ends of walls, which it learns of only as its lines run into them.
#include "common/driving/ground.h"

#include "common/city/barriers.h"
#include "common/driving/props.h"

enum { NODE_ROOM = 64, LINE_BUDGET = 140, WALLS_BESIDE = 4, START = 0, GOAL = 1 };
#define CORNER_CLEARANCE 1.7F // how wide a corner is taken, in half widths
#define LOOKOUT_GAP 40.0F     // between the places on a path from which ramps are sought
#define SAME_PLACE 0.3F
#define GREED 1.3F // trades the shortest path for fewer lines

static bool first_wall(const Ground *ground, Vec2 from, Vec2 to, WallHit *hit) {
    return ground->city && (ground->on_foot ? city_first_wall(ground->city, from, to, hit)
                                            : city_first_obstacle(ground->city, from, to, 0, hit));
}

static bool first_obstruction(const Ground *ground, Vec2 from, Vec2 to, float half_width, WallHit *hit) {
    if (ground->city && ground->city->barriers.count == 0 &&
        city_is_surely_clear(ground->city, from, to, half_width)) {
        return false;
    }
    if (first_wall(ground, from, to, hit)) {
        return true;
    }
    Vec2 direction = vec_unit(vec_sub(to, from));
    float length = vec_distance(from, to) - 1.5F * half_width;
    for (int side = -1; side <= 1 && length > 0; side += 2) {
        Vec2 edge = vec_along(from, vec_left(direction), (float)side * half_width);
        // An edge that starts in a building that the body is leaving does not hold it back.
        if (first_wall(ground, edge, vec_along(edge, direction, length), hit) &&
            vec_cross(vec_sub(hit->wall.to, hit->wall.from), direction) > 0) {
            return true;
        }
    }
    return false;
}

bool ground_is_clear(const City *city, Vec2 from, Vec2 to, float half_width) {
    WallHit hit;
    return !first_obstruction(&(Ground){.city = city}, from, to, half_width, &hit);
}

typedef struct {
    Vec2 position;
    float cost;     // from the start, by way of `parent`; INFINITY if no line to it is left to try
    float guess;    // from here to the goal
    uint64_t tried; // the reached nodes from which a line to it was blocked
    uint32_t parent;
    bool reached;
} GroundNode;

typedef struct {
    const Ground *ground;
    float half_width;
    uint32_t count;
    GroundNode nodes[NODE_ROOM];
    Props mouths; // of the ramps that an earlier path came near
} Maze;

// One that the car is leaving does not hold it back.
static bool enters_a_mouth(const Props *mouths, Vec2 from, Vec2 to, WallHit *hit) {
    bool enters = false;
    for (uint32_t i = 0; i < mouths->count; i++) {
        Wall side = mouths->sides[i];
        float share;
        if (vec_cross(vec_sub(side.to, side.from), vec_sub(to, from)) > 0 &&
            segments_cross(from, to, side.from, side.to, &share) && (!enters || share < hit->share)) {
            *hit = (WallHit){side, share};
            enters = true;
        }
    }
    return enters;
}

static void offer_parent(Maze *maze, GroundNode *node, uint32_t parent) {
    float cost = maze->nodes[parent].cost + vec_distance(maze->nodes[parent].position, node->position);
    if (cost < node->cost && !(node->tried >> parent & 1)) {
        node->cost = cost;
        node->parent = parent;
    }
}

static void choose_parent(Maze *maze, GroundNode *node) {
    node->cost = INFINITY;
    for (uint32_t i = 0; i < maze->count; i++) {
        if (maze->nodes[i].reached) {
            offer_parent(maze, node, i);
        }
    }
}

static void add_node(Maze *maze, Vec2 position) {
    for (uint32_t i = GOAL + 1; i < maze->count; i++) {
        if (vec_distance_squared(maze->nodes[i].position, position) < SAME_PLACE * SAME_PLACE) {
            return;
        }
    }
    if (maze->count < NODE_ROOM) {
        GroundNode *node = &maze->nodes[maze->count++];
        *node = (GroundNode){.position = position,
                             .guess = GREED * vec_distance(position, maze->nodes[GOAL].position)};
        choose_parent(maze, node);
    }
}

// An end at an inner corner lies in the building, and the line to it finds the next wall along.
static void add_wall_ends(Maze *maze, const Wall *wall) {
    Vec2 along = vec_scale(vec_unit(vec_sub(wall->to, wall->from)), CORNER_CLEARANCE * maze->half_width);
    add_node(maze, vec_sub(vec_sub(wall->from, along), vec_left(along)));
    add_node(maze, vec_sub(vec_add(wall->to, along), vec_left(along)));
}

// From a corner, the way on may lie along a wall that no line has run into.
static void add_walls_beside(Maze *maze, Vec2 corner) {
    const Ground *ground = maze->ground;
    float reach = 2 * CORNER_CLEARANCE * maze->half_width;
    Wall walls[WALLS_BESIDE];
    uint32_t count = 0;
    if (ground->city) {
        count = ground->on_foot ? city_walls_near(ground->city, corner, reach, walls, WALLS_BESIDE)
                                : city_obstacles_near(ground->city, corner, 0, reach, walls, WALLS_BESIDE);
    }
    for (uint32_t i = 0; i < count; i++) {
        add_wall_ends(maze, &walls[i]);
    }
}

// NO_ROW if no line is left to try.
static uint32_t most_hopeful(const Maze *maze) {
    uint32_t best = NO_ROW;
    float lowest = INFINITY;
    for (uint32_t i = GOAL; i < maze->count; i++) {
        const GroundNode *node = &maze->nodes[i];
        if (!node->reached && node->cost + node->guess < lowest) {
            lowest = node->cost + node->guess;
            best = i;
        }
    }
    return best;
}

static void try_line(Maze *maze, uint32_t index) {
    GroundNode *node = &maze->nodes[index];
    Vec2 from = maze->nodes[node->parent].position;
    WallHit hit;
    if (!first_obstruction(maze->ground, from, node->position, maze->half_width, &hit) &&
        !enters_a_mouth(&maze->mouths, from, node->position, &hit)) {
        node->reached = true;
        for (uint32_t i = GOAL; i < maze->count; i++) {
            if (!maze->nodes[i].reached) {
                offer_parent(maze, &maze->nodes[i], index);
            }
        }
        return;
    }
    bool is_first_try = node->tried == 0;
    node->tried |= (uint64_t)1 << node->parent;
    const City *city = maze->ground->city;
    if (is_first_try && index != GOAL && city && city_building_at(city, node->position) != NO_ROW) {
        node->tried = UINT64_MAX;
    }
    uint32_t known = maze->count;
    choose_parent(maze, node);
    add_wall_ends(maze, &hit.wall);
    if (index == GOAL && maze->count == known) {
        add_walls_beside(maze, from);
    }
}

static uint32_t nearest_reached(const Maze *maze) {
    uint32_t best = START;
    for (uint32_t i = GOAL; i < maze->count; i++) {
        if (maze->nodes[i].reached && maze->nodes[i].guess < maze->nodes[best].guess) {
            best = i;
        }
    }
    return best;
}

static void explore(Maze *maze, Vec2 from, Vec2 to) {
    maze->count = 2;
    maze->nodes[START] =
        (GroundNode){.position = from, .guess = GREED * vec_distance(from, to), .reached = true};
    maze->nodes[GOAL] = (GroundNode){.position = to, .cost = vec_distance(from, to)};
    for (int line = 0; line < LINE_BUDGET && !maze->nodes[GOAL].reached; line++) {
        uint32_t next = most_hopeful(maze);
        if (next == NO_ROW) {
            break;
        }
        try_line(maze, next);
    }
}

// Outlines the mouths along a line, and says whether it runs into one.
static bool line_takes_a_ramp(const City *city, Props *mouths, Vec2 from, Vec2 to, Vec2 goal) {
    int places = 1 + (int)(vec_distance(from, to) / LOOKOUT_GAP);
    for (int place = 0; place < places; place++) {
        props_add_ramps(mouths, city, vec_mix(from, to, ((float)place + 0.5F) / (float)places), goal);
    }
    WallHit hit;
    return enters_a_mouth(mouths, from, to, &hit);
}

bool ground_takes_a_ramp(const City *city, Vec2 from, Vec2 to) {
    return line_takes_a_ramp(city, &(Props){0}, from, to, to);
}

static bool path_takes_a_ramp(Maze *maze) {
    const GroundNode *nodes = maze->nodes;
    bool takes = false;
    for (uint32_t at = nearest_reached(maze); at != START; at = nodes[at].parent) {
        takes |= line_takes_a_ramp(maze->ground->city, &maze->mouths, nodes[nodes[at].parent].position,
                                   nodes[at].position, nodes[GOAL].position);
    }
    return takes;
}

GroundPath ground_path(const Ground *ground, Vec2 from, Vec2 to, float half_width) {
    Maze maze = {.ground = ground, .half_width = half_width};
    explore(&maze, from, to);
    if (ground->minds_ramps && path_takes_a_ramp(&maze)) {
        explore(&maze, from, to);
    }
    // A corner that the body is already at is passed over, or it would stay there.
    uint32_t first = nearest_reached(&maze);
    while (maze.nodes[first].parent != START && maze.nodes[maze.nodes[first].parent].cost > half_width) {
        first = maze.nodes[first].parent;
    }
    return (GroundPath){maze.nodes[first].position, maze.nodes[GOAL].reached, maze.nodes[GOAL].cost};
}
