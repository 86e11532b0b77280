// Garages and hideouts, chosen from the map as a player would.
#include "services/players/refuge.h"

#include "common/city/walls.h"

// The police must be this much further from a garage than the driver is.
#define LEAD_TO_GARAGE 25.0F
// The police make for the scene, so a refuge is no use if the way there leads this near to it.
#define SCENE_ROOM 60.0F
#define HIDEOUT_REACH 120.0F
// Scores are in metres of driving saved.
#define EACH_RANK 120.0F
#define UNUSED_ROAD 150.0F
#define BEHIND 100.0F
#define SHORTEST_HIDEOUT 30.0F
enum { MOST_ROADS = 64 };

static Vec2 scene_of(const Player *player) {
    return vec(player->mind.scene_x, player->mind.scene_y);
}

static bool leads_past_scene(const Player *player, Vec2 goal) {
    float share = segment_nearest_share(player->position, goal, scene_of(player));
    return share > 0 && vec_distance(vec_mix(player->position, goal, share), scene_of(player)) < SCENE_ROOM;
}

bool refuge_plan_garage(Player *player, const Threats *threats, float reach) {
    const Garages *garages = &player->frame->city->garages;
    bool found = false;
    for (uint32_t row = 0; row < garages->count; row++) {
        Vec2 garage = vec(garages->x[row], garages->y[row]);
        float distance = vec_distance(garage, player->position);
        if (distance < reach && threats_distance(threats, garage) > distance + LEAD_TO_GARAGE &&
            !leads_past_scene(player, garage)) {
            player_set_goal(player, GOAL_GARAGE, garage, 0);
            reach = distance;
            found = true;
        }
    }
    return found;
}

static float hideout_score(const Player *player, RoadSpot spot) {
    const Roads *roads = &player->frame->city->roads;
    Vec2 offset = vec_sub(spot.position, player->position);
    return vec_distance(spot.position, scene_of(player)) - vec_length(offset) -
           EACH_RANK * (float)roads->rank[spot.road] +
           (roads->flags[spot.road] & ROAD_CONNECTED ? 0 : UNUSED_ROAD) -
           (vec_dot(offset, body_heading(player->bodies, player->car)) < 0 ? BEHIND : 0);
}

// To stop further down the same road is not to hide.
static bool is_round_a_corner(const Player *player, RoadSpot spot) {
    const City *city = player->frame->city;
    return city->roads.rank[spot.road] == RANK_ALLEY ||
           !city_can_see(city, player->position, player->layer, spot.position, city->roads.layer[spot.road]);
}

bool refuge_plan_hideout(Player *player) {
    const City *city = player->frame->city;
    uint32_t roads[MOST_ROADS];
    uint32_t count = roads_near(city, player->position, HIDEOUT_REACH, roads, MOST_ROADS);
    float best = -INFINITY, from_scene = vec_distance(player->position, scene_of(player));
    for (uint32_t i = 0; i < count; i++) {
        uint32_t road = roads[i];
        RoadSpot spot = road_spot(city, road, city->roads.length[road] / 2);
        if (city->roads.rank[road] <= RANK_STREET && city->roads.length[road] > SHORTEST_HIDEOUT &&
            vec_distance(spot.position, scene_of(player)) > from_scene &&
            hideout_score(player, spot) > best && is_round_a_corner(player, spot)) {
            best = hideout_score(player, spot);
            player_set_goal(player, GOAL_HIDEOUT, spot.position, city->roads.layer[road]);
        }
    }
    return best > -INFINITY;
}
