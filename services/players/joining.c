// Brings players into the game where the scenario says, or else on free spots spread over the city.
#include "services/players/joining.h"

#include "services/players/wander.h"

enum { ROAD_TRIES = 64, SPOT_TRIES = 16, SPOTS_COMPARED = 3 };

// A road this long is always accepted, and a shorter one less often, so that starts go by length of road.
#define LONG_ROAD 120.0F
#define FREE_REACH 7.0F
// With no road at all, players stand in a row, this far apart.
#define OPEN_GROUND_SPACING 10.0F

typedef struct {
    Vec2 position, heading;
    int layer;
} JoinPlace;

static bool suits_a_start(const Roads *roads, uint32_t road) {
    return (roads->flags[road] & ROAD_CONNECTED) && roads->layer[road] == 0 &&
           roads->rank[road] != RANK_ALLEY && roads->rank[road] != RANK_HIGHWAY;
}

static Way draw_way(const Player *player, uint32_t attempt) {
    const Frame *frame = player->frame;
    const Roads *roads = &frame->city->roads;
    Way way = 0;
    for (uint32_t count = attempt * ROAD_TRIES; count < (attempt + 1) * ROAD_TRIES; count++) {
        way = random_below(frame->seed, DRAW_START_ROAD, player->number, count, 2 * roads->count);
        if (suits_a_start(roads, way_road(way)) &&
            player_draw(player, DRAW_START_KEEP, count) * LONG_ROAD < roads->length[way_road(way)]) {
            break;
        }
    }
    return way_lanes(frame->city, way) > 0 ? way : way_reversed(way);
}

// In the kerbside lane, or on foot beside it.
static JoinPlace start_on(const Player *player, Way way, float travelled) {
    const City *city = player->frame->city;
    RoadSpot spot = way_spot(city, way, travelled);
    Vec2 lane = vec_along(spot.position, vec_left(spot.direction), way_lane_offset(city, way, 0));
    return (JoinPlace){player->setup.car ? lane : wander_kerb(city, way, travelled), spot.direction,
                       city->roads.layer[way_road(way)]};
}

// Away from the junctions.
static JoinPlace draw_start(const Player *player, uint32_t attempt) {
    Way way = draw_way(player, attempt);
    float share = 0.2F + 0.6F * player_draw(player, DRAW_START_ALONG, attempt);
    return start_on(player, way, share * way_length(player->frame->city, way));
}

// The squared distance to the nearest player, counting those who join in this tick; 0 if the spot is taken.
static float elbow_room(const Player *player, JoinPlace start) {
    uint32_t near[NEIGHBOUR_ROOM];
    if (driving_look(&player->world->driving, start.position, start.layer, FREE_REACH, near) > 0 ||
        city_building_at(player->frame->city, start.position) != NO_ROW) {
        return 0;
    }
    float nearest = MAX_COORDINATE * MAX_COORDINATE;
    const Requests *requests = &player->world->requests;
    for (uint32_t row = 0; row < requests->count; row++) {
        nearest =
            float_min(nearest, vec_distance_squared(start.position, vec(requests->x[row], requests->y[row])));
    }
    Rows others = bodies_people_of(player->bodies, ROLE_PLAYERS);
    for (uint32_t row = others.first; row < others.end; row++) {
        nearest =
            float_min(nearest, vec_distance_squared(start.position, body_position(player->bodies, row)));
    }
    return nearest;
}

static JoinPlace choose_start(const Player *player) {
    JoinPlace best = {vec(0, (float)player->number * OPEN_GROUND_SPACING), vec(1, 0), 0};
    float best_room = -1;
    for (uint32_t attempt = 0; attempt < SPOT_TRIES && player->frame->city->roads.count > 0; attempt++) {
        if (attempt >= SPOTS_COMPARED && best_room > FREE_REACH * FREE_REACH) {
            break;
        }
        JoinPlace start = draw_start(player, attempt);
        float room = elbow_room(player, start);
        if (room > best_room) {
            best = start;
            best_room = room;
        }
    }
    return best;
}

static JoinPlace given_start(const Player *player) {
    Vec2 position = vec(player->setup.x, player->setup.y);
    double radians = player->setup.heading * (PI / 180);
    return (JoinPlace){position, vec((float)exact_cosine(radians), (float)exact_sine(radians)),
                       road_layer_at(player->frame->city, position)};
}

static RequestsRow addition(Id id, BodyKind kind, JoinPlace start, float speed) {
    return (RequestsRow){.type = REQUEST_ADD,
                         .id = id,
                         .kind = kind,
                         .x = start.position.x,
                         .y = start.position.y,
                         .heading_x = start.heading.x,
                         .heading_y = start.heading.y,
                         .layer = (i8)start.layer,
                         .amount = speed};
}

static void remove_own_car(const Player *player) {
    uint32_t car = body_row(player->bodies, player->roster.own_car);
    if (car != NO_ROW && !(player->bodies->flags[car] & BODY_OCCUPIED)) {
        player_request(player, (RequestsRow){.type = REQUEST_REMOVE, .id = player->roster.own_car});
    }
}

Id joining_add_car(Player *player, Vec2 position, Vec2 heading, int layer, float speed) {
    Id old = player->roster.own_car;
    remove_own_car(player);
    player->roster.own_car = car_id(ROLE_PLAYERS, player->number, old == NO_ID ? 0 : id_generation(old) + 1);
    player_request(player,
                   addition(player->roster.own_car, BODY_CAR, (JoinPlace){position, heading, layer}, speed));
    return player->roster.own_car;
}

void joining_enter_game(Player *player) {
    JoinPlace start = player->setup.placed ? given_start(player) : choose_start(player);
    RequestsRow person = addition(player->roster.id, BODY_PLAYER, start, player->setup.speed);
    if (player->setup.car) {
        person.other =
            joining_add_car(player, start.position, start.heading, start.layer, player->setup.speed);
    }
    player_request(player, person);
    player->roster.presence = PRESENCE_JOINED;
}

void joining_leave_game(Player *player) {
    if (player->roster.presence != PRESENCE_LEFT) {
        player_request(player, (RequestsRow){.type = REQUEST_REMOVE, .id = player->roster.id});
        player->roster.presence = PRESENCE_LEFT;
    } else if (player->roster.own_car != NO_ID) {
        // The sim takes a car before its driver, and refuses one with a player in it: so the car goes later.
        remove_own_car(player);
        if (body_row(player->bodies, player->roster.own_car) == NO_ROW) {
            player->roster.own_car = NO_ID;
        }
    }
}
