// Chooses the streets by which a driver gets away: it grows a small tree of the quickest routes from the car,
// and scores each by where it ends and what it passes.
#include "services/players/getaway.h"

#include "services/players/wander.h"

enum { MOST_BRANCHES = 96, MOST_OBSTACLES = 8, NO_BRANCH = UINT8_MAX };

// Routes are grown this far, and are compared by metres of length with bends and wrong ways added.
#define HORIZON 320.0F
#define BEND_METRES 60.0F
#define WRONG_WAY_FACTOR 1.4F
#define TURN_ROUND_METRES 400.0F
#define TURN_ROUND_SECONDS 6.0F
// The goal is far enough on that there is time to brake for whatever turn follows it.
#define LEAST_LEAD 60.0F
#define LEAD_SECONDS 1.5F
#define BRAKING 6.0F
#define LATEST_BRAKING 0.7F // the least share of its braking distance in which it can still make a corner
#define CORNER_SPEED 12.0F
#define SHORT_OF_JUNCTION 8.0F

// Scores are in metres gained on the police.
#define WARY_WITHIN 70.0F
#define PASSING_POLICE 420.0F
#define CROSSING_STRIP 700.0F
#define RUNNING_ROADBLOCK 600.0F
#define EACH_METRE_OF_TUNNEL 3.0F
// A corner counts for less the further off it is, and for half at this distance, or it would be put off for
// ever.
#define CORNER_SOON 100.0F
#define CORNER_MERIT 320.0F
#define INTO_ALLEY 60.0F
#define TOO_FAST_TO_TURN 400.0F
#define AT_BARRIER 400.0F
#define KEEPING_TO_PLAN 45.0F
#define WORST_JUDGEMENT 160.0F
#define LOITERING 100.0F // each stretch this long counts its distance from a scene that pulls
#define FAR_ENOUGH 300.0F
#define OBSTACLE_SIGHT 160.0F
// The cosine of the least bend that takes a car out of the sight of one behind it.
#define REAL_TURN 0.6F

static const Talent DARING = {0.1F, 1.15F};
// With the police close, a driver of no skill overrates its tyres in this share of spells.
#define WORST_MISTAKES 0.5F
#define SPELL_SECONDS 4.0F
#define RECKLESS_DARING 2.5F

// A route, by its last way.
typedef struct {
    Way way;
    float length, cost, merit;
    uint8_t parent;
    bool has_plan, goes_on;
} Branch;

typedef struct {
    const Player *player;
    const City *city;
    const Getaway *getaway;
    RoadSpot obstacles[MOST_OBSTACLES]; // strips and roadblocks
    float obstacle_risks[MOST_OBSTACLES];
    uint32_t obstacle_count;
    Branch branches[MOST_BRANCHES];
    uint32_t count;
    uint8_t buds[MOST_BRANCHES]; // from `grown` on: the branches that are still to grow, by rising cost
    uint32_t grown, bud_count;
    uint32_t reached[MOST_BRANCHES], reached_count; // junctions
} Tree;

static void spot_obstacle(Tree *tree, Vec2 position, int layer, float half_length, float risk) {
    const Player *player = tree->player;
    if (tree->obstacle_count < MOST_OBSTACLES &&
        vec_distance_squared(position, player->position) < OBSTACLE_SIGHT * OBSTACLE_SIGHT &&
        city_can_see(tree->city, player->position, player->layer, position, layer)) {
        tree->obstacle_risks[tree->obstacle_count] = risk;
        tree->obstacle_count +=
            road_nearest(tree->city, position, layer, half_length, &tree->obstacles[tree->obstacle_count]);
    }
}

// It takes sense to notice a strip, but no one misses a roadblock.
static void spot_obstacles(Tree *tree) {
    const RoadblockCars *cars = &tree->player->frame->roadblock_cars;
    for (uint32_t row = 0; row < cars->count; row++) {
        if (row == 0 || cars->roadblock[row] != cars->roadblock[row - 1]) {
            spot_obstacle(tree, vec(cars->x[row], cars->y[row]), cars->layer[row], cars->half_length[row],
                          RUNNING_ROADBLOCK);
        }
    }
    const Strips *strips = &tree->player->frame->strips;
    for (uint32_t row = 0; tree->getaway->avoids_strips && row < strips->count; row++) {
        spot_obstacle(tree, vec(strips->x[row], strips->y[row]), strips->layer[row], strips->half_length[row],
                      CROSSING_STRIP);
    }
}

// What it risks to drive the rest of a way, from a point on it.
static float risk_of(const Tree *tree, WayPlace place, Vec2 from) {
    const Threats *threats = &tree->getaway->threats;
    Vec2 to = junction_position(tree->city, way_end(tree->city, place.way));
    float risk = 0, length = tree->city->roads.length[way_road(place.way)];
    for (uint32_t i = 0; i < threats->count; i++) {
        Vec2 threat = threats->positions[i];
        // One that is behind the start is not passed.
        if (vec_dot(vec_sub(threat, from), vec_sub(to, from)) <= 0) {
            continue;
        }
        float share = segment_nearest_share(from, to, threat);
        float closeness = float_max(1 - vec_distance(vec_mix(from, to, share), threat) / WARY_WITHIN, 0);
        risk += PASSING_POLICE * closeness * closeness;
    }
    for (uint32_t i = 0; i < tree->obstacle_count; i++) {
        float at = way_is_backward(place.way) ? length - tree->obstacles[i].along : tree->obstacles[i].along;
        risk += tree->obstacles[i].road == way_road(place.way) && at > place.travelled
                    ? tree->obstacle_risks[i]
                    : 0;
    }
    return risk;
}

static void add_branch(Tree *tree, Branch branch, WayPlace place, Vec2 from) {
    const MindsRow *mind = &tree->player->mind;
    float length = tree->city->roads.length[way_road(place.way)] - place.travelled;
    branch.way = place.way;
    branch.length += length;
    branch.cost += length * (way_lanes(tree->city, place.way) > 0 ? 1 : WRONG_WAY_FACTOR);
    branch.merit -= risk_of(tree, place, from);
    if (tree->getaway->seeks_tunnels && tree->city->roads.layer[way_road(place.way)] < 0) {
        branch.merit += EACH_METRE_OF_TUNNEL * float_min(length, HORIZON);
    }
    branch.has_plan |=
        (mind->goal_kind == GOAL_GETAWAY || mind->goal_kind == GOAL_BARRIER) && mind->goal_way == place.way;
    Vec2 end = junction_position(tree->city, way_end(tree->city, place.way));
    branch.merit -= float_max(tree->getaway->scene_pull, 0) *
                    vec_distance(end, vec(mind->scene_x, mind->scene_y)) * float_min(length / LOITERING, 1);
    if (branch.length < HORIZON) {
        uint32_t bud = tree->bud_count++;
        for (; bud > tree->grown && tree->branches[tree->buds[bud - 1]].cost > branch.cost; bud--) {
            tree->buds[bud] = tree->buds[bud - 1];
        }
        tree->buds[bud] = (uint8_t)tree->count;
    }
    tree->branches[tree->count++] = branch;
}

static void plant(Tree *tree, WayPlace place) {
    const Player *player = tree->player;
    WayPlace back = {way_reversed(place.way),
                     tree->city->roads.length[way_road(place.way)] - place.travelled};
    float turning = TURN_ROUND_METRES + TURN_ROUND_SECONDS * player_speed(player);
    add_branch(tree, (Branch){.parent = NO_BRANCH}, place, player->position);
    add_branch(tree,
               (Branch){.parent = NO_BRANCH,
                        .cost = turning,
                        .merit = -turning * float_max(tree->getaway->scene_pull, 0)},
               back, player->position);
}

static bool reach_first(Tree *tree, uint32_t junction) {
    for (uint32_t i = 0; i < tree->reached_count; i++) {
        if (tree->reached[i] == junction) {
            return false;
        }
    }
    tree->reached[tree->reached_count++] = junction;
    return true;
}

static float metres_to_slow(const Player *player) {
    float speed = player_speed(player);
    return float_max(speed * speed - CORNER_SPEED * CORNER_SPEED, 0) / (2 * BRAKING);
}

// What it gains to turn sharply into a way, `distance` from here.
static float corner_merit(const Tree *tree, Way way, float distance) {
    const Player *player = tree->player;
    if (distance < metres_to_slow(player) * LATEST_BRAKING) {
        return -TOO_FAST_TO_TURN;
    }
    bool is_alley = tree->city->roads.rank[way_road(way)] == RANK_ALLEY;
    float merit = CORNER_MERIT + (is_alley ? INTO_ALLEY * player->setup.skill : 0);
    return tree->getaway->seeks_corners ? merit * CORNER_SOON / (CORNER_SOON + distance) : 0;
}

static void grow(Tree *tree, uint32_t index) {
    const City *city = tree->city;
    Branch stem = tree->branches[index];
    uint32_t junction = way_end(city, stem.way);
    if (!reach_first(tree, junction)) {
        return;
    }
    Vec2 arriving = way_last_direction(city, stem.way);
    for (uint32_t exit = city->first_exit[junction]; exit < city->first_exit[junction + 1]; exit++) {
        Way way = city->exits[exit];
        if (way != way_reversed(stem.way) && tree->count < MOST_BRANCHES) {
            float straightness = vec_dot(arriving, way_first_direction(city, way));
            Branch branch = stem;
            tree->branches[index].goes_on = true;
            branch.parent = (uint8_t)index;
            branch.cost += BEND_METRES * (1 - straightness);
            branch.merit += straightness < REAL_TURN ? corner_merit(tree, way, stem.length) : 0;
            add_branch(tree, branch, (WayPlace){way, 0}, junction_position(city, junction));
        }
    }
}

static bool is_dead_end(const City *city, Way way) {
    uint32_t junction = way_end(city, way);
    return city->first_exit[junction + 1] - city->first_exit[junction] == 1;
}

static bool ends_at_sought_barrier(const Tree *tree, const Branch *branch) {
    return tree->getaway->seeks_barrier &&
           junction_barrier(tree->city, way_end(tree->city, branch->way)) != NO_ROW;
}

static float score_of(const Tree *tree, const Branch *branch) {
    const Player *player = tree->player;
    const Threats *threats = &tree->getaway->threats;
    float skill = player->setup.skill, length = tree->city->roads.length[way_road(branch->way)];
    // A long last way is judged at the horizon, or it would win by its length alone.
    float beyond = float_clamp(branch->length - HORIZON, 0, length);
    Vec2 end = vec_mix(junction_position(tree->city, way_end(tree->city, branch->way)),
                       junction_position(tree->city, way_start(tree->city, branch->way)), beyond / length);
    float score = branch->merit + float_min(branch->length, HORIZON) - (branch->cost - branch->length);
    score += float_min(threats_distance(threats, end), FAR_ENOUGH);
    score -= tree->getaway->scene_pull * vec_distance(end, vec(player->mind.scene_x, player->mind.scene_y));
    score -= tree->getaway->scene_pull > 0 && branch->length < HORIZON ? 2 * HORIZON : 0;
    score += branch->has_plan ? KEEPING_TO_PLAN : 0;
    if (ends_at_sought_barrier(tree, branch)) {
        score += AT_BARRIER;
    } else if (is_dead_end(tree->city, branch->way)) {
        score -= float_max(2 * HORIZON - branch->length, 0);
    }
    uint64_t whim = player->frame->seed + player->mind.phase_tick;
    return score + WORST_JUDGEMENT * (1 - skill) * random_share(whim, DRAW_WHIM, player->number, branch->way);
}

static const Branch *best_branch(const Tree *tree) {
    const Branch *best = tree->branches;
    float best_score = -INFINITY;
    for (uint32_t i = 0; i < tree->count; i++) {
        float score = score_of(tree, &tree->branches[i]);
        // Judged by its first part, a route into a dead end would look as good as any.
        if (score > best_score && !tree->branches[i].goes_on) {
            best = &tree->branches[i];
            best_score = score;
        }
    }
    return best;
}

void getaway_plan(Player *player, const Getaway *getaway) {
    const City *city = player->frame->city;
    WayPlace place;
    if (!wander_place(player, &place)) {
        Vec2 from = getaway->threats.count > 0 ? getaway->threats.positions[0]
                                               : vec(player->mind.scene_x, player->mind.scene_y);
        Vec2 away = vec_along(player->position, vec_unit(vec_sub(player->position, from)), HORIZON);
        player_set_goal(player, GOAL_GETAWAY, away, player->layer);
        return;
    }
    Tree tree = {.player = player, .city = city, .getaway = getaway};
    spot_obstacles(&tree);
    plant(&tree, place);
    while (tree.grown < tree.bud_count && tree.count < MOST_BRANCHES) {
        grow(&tree, tree.buds[tree.grown++]);
    }
    const Branch *branch = best_branch(&tree);
    float lead = float_max(LEAST_LEAD, LEAD_SECONDS * player_speed(player) + metres_to_slow(player));
    while (branch->parent != NO_BRANCH && tree.branches[branch->parent].length >= lead) {
        branch = &tree.branches[branch->parent];
    }
    uint32_t road = way_road(branch->way);
    float length = city->roads.length[road];
    RoadSpot spot = way_spot(city, branch->way, length - float_min(SHORT_OF_JUNCTION, length / 2));
    player->mind.goal_way = branch->way;
    player_set_goal(player, ends_at_sought_barrier(&tree, branch) ? GOAL_BARRIER : GOAL_GETAWAY,
                    spot.position, city->roads.layer[road]);
}

DriveOrder getaway_order(const Player *player) {
    float skill = player->setup.skill;
    float speed = player->model->top_speed;
    uint32_t spell = player->frame->tick / (frame_ticks(player->frame, SPELL_SECONDS) + 1);
    bool misjudges = lookout_gap(player) < WARY_WITHIN &&
                     player_draw(player, DRAW_MISTAKE, spell) < WORST_MISTAKES * (1 - skill);
    return (DriveOrder){.goal = player_goal(player),
                        .goal_layer = player->mind.goal_layer,
                        .mode = ROUTE_URGENT,
                        .top_speed = speed,
                        .arrive_speed = speed,
                        .daring = misjudges ? RECKLESS_DARING : player_talent(player, DARING),
                        .turn_round_seconds = TURN_ROUND_SECONDS};
}
