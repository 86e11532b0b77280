// What a bot knows of the police. It sees no further than a player does, and never through a building.
#include "services/players/lookout.h"

#define WORST_EYES 45.0F
#define BEST_EYES 200.0F
// A siren this near is heard round a corner, by a bot of the highest skill.
#define BEST_EARS 70.0F
#define ROTOR_REACH 150.0F
#define MEMORY_SECONDS 6.0F
#define GRID_CELL 128.0F
enum { CROWD = 256, LOOKS = 8 };

typedef struct {
    uint32_t rows[LOOKS], count;
    float distances[LOOKS];
} NearestOfficers;

static const Grid *police_grid(const Player *player) {
    PlayersWorld *world = player->world;
    if (!world->police_are_gridded) {
        Rows rows = {bodies_cars_of(player->bodies, ROLE_POLICE).first,
                     bodies_people_of(player->bodies, ROLE_POLICE).end};
        grid_build_unseated(&world->police, player->bodies, rows, GRID_CELL);
        world->police_are_gridded = true;
    }
    return &world->police;
}

// An officer on foot, or a car with one at the wheel.
static bool is_threat(const Bodies *bodies, uint32_t row) {
    Id link = bodies->link[row];
    return !body_is_down(bodies, row) && (body_is_car(bodies, row) ? id_is_officer(link) : link == NO_ID);
}

static void keep_if_near(NearestOfficers *nearest, uint32_t row, float distance) {
    uint32_t place = nearest->count < LOOKS ? nearest->count++ : LOOKS;
    for (; place > 0 && nearest->distances[place - 1] > distance; place--) {
        if (place < LOOKS) {
            nearest->rows[place] = nearest->rows[place - 1];
            nearest->distances[place] = nearest->distances[place - 1];
        }
    }
    if (place < LOOKS) {
        nearest->rows[place] = row;
        nearest->distances[place] = distance;
    }
}

static NearestOfficers nearest_police(const Player *player) {
    uint32_t rows[CROWD];
    float eyes = WORST_EYES + (BEST_EYES - WORST_EYES) * player->setup.skill * player->setup.skill;
    uint32_t count = grid_near(police_grid(player), player->position, eyes, rows, CROWD);
    NearestOfficers nearest = {.count = 0};
    for (uint32_t i = 0; i < count; i++) {
        if (is_threat(player->bodies, rows[i])) {
            keep_if_near(&nearest, rows[i],
                         vec_distance(player->position, body_position(player->bodies, rows[i])));
        }
    }
    return nearest;
}

static bool remembers(const Player *player) {
    return player->mind.threat_tick != 0 &&
           player_seconds_since(player, player->mind.threat_tick) < MEMORY_SECONDS;
}

Threats lookout_scan(Player *player) {
    NearestOfficers nearest = nearest_police(player);
    Threats threats = {.count = 0};
    for (uint32_t i = 0; i < nearest.count && threats.count < MOST_THREATS; i++) {
        uint32_t row = nearest.rows[i];
        bool heard =
            player->bodies->flags[row] & BODY_SIREN && nearest.distances[i] < BEST_EARS * player->setup.skill;
        if (heard || player_can_see(player, row)) {
            threats.velocities[threats.count] = body_velocity(player->bodies, row);
            threats.positions[threats.count++] = body_position(player->bodies, row);
        }
    }
    if (threats.count > 0) {
        player->mind.threat_x = threats.positions[0].x;
        player->mind.threat_y = threats.positions[0].y;
        player->mind.threat_tick = player->frame->tick;
    } else if (remembers(player)) {
        threats.positions[threats.count++] = vec(player->mind.threat_x, player->mind.threat_y);
    }
    return threats;
}

bool lookout_sees_police(const Player *player) {
    return remembers(player) && player->mind.threat_tick == player->frame->tick;
}

float lookout_gap(const Player *player) {
    return remembers(player)
               ? vec_distance(player->position, vec(player->mind.threat_x, player->mind.threat_y))
               : INFINITY;
}

bool lookout_hears_helicopter(const Player *player) {
    const AirUnits *air = &player->frame->air_units;
    for (uint32_t row = 0; row < air->count; row++) {
        if (vec_distance(vec(air->x[row], air->y[row]), player->position) < ROTOR_REACH) {
            return true;
        }
    }
    return false;
}

float threats_distance(const Threats *threats, Vec2 point) {
    float nearest = INFINITY;
    for (uint32_t i = 0; i < threats->count; i++) {
        nearest = float_min(nearest, vec_distance_squared(threats->positions[i], point));
    }
    return sqrtf(nearest);
}
