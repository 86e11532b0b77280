// The players service, which stands in for a game's clients: all that it remembers, and one player's view.
#pragma once

#include "common/city/walls.h"
#include "common/driving/driver.h"
#include "common/driving/walker.h"
#include "common/model/ladder.h"
#include "common/random.h"

typedef enum { PRESENCE_AWAITED, PRESENCE_JOINED, PRESENCE_LEFT } Presence;

// Who is in the game, how far their scripts have got, and what their hands are doing.
#define ROSTER_COLUMNS(X)                                                            \
    X(u32, id)                                                                       \
    X(u32, own_car)    /* the car that this service added for them, or NO_ID */      \
    X(u32, steps_done) /* of the script */                                           \
    X(u32, point)      /* the setup's point that `go` is making for */               \
    X(u32, end_point)  /* one past its last; equal to `point` when there is no go */ \
    X(f32, from_x)     /* where the line to that point starts */                     \
    X(f32, from_y)                                                                   \
    X(f32, pace)           /* the speed of `go`, or 0 for the usual one */           \
    X(u32, boarding)       /* the car that they are walking up to, or NO_ID */       \
    X(u32, boarding_until) /* the tick at which they give that up */                 \
    X(u32, shots_owed)     /* scripted, and waiting for the pistol to be ready */    \
    X(u32, punches_owed)   /* the same for the fists */                              \
    X(u32, punching_until) /* the tick at which those count as missed */             \
    X(u32, keys)           /* that a human held in the last tick */                  \
    X(f32, wheel)          /* where a human's keys have turned it */                 \
    X(f32, heat_asked)     /* so far, on the way to `stars_owed` */                  \
    X(u8, stars_owed)      /* that the scenario gives them, until they have them */  \
    X(u8, presence)                                                                  \
    X(u8, motion)
DECLARE_TABLE(Roster, roster, ROSTER_COLUMNS);

// What a script has the player's feet or wheels doing.
typedef enum {
    MOTION_ROLLING,     // as they joined, at their starting speed
    MOTION_STILL,       // stopped, or left to their bot
    MOTION_SETTING_OFF, // `go`, whose first line starts wherever they are next found
    MOTION_GOING,
    MOTION_MENDING, // `go` missed its last point, and is manoeuvring onto it
} Motion;

// What a bot has in mind.
#define MIND_COLUMNS(X)                                                    \
    X(u32, id)                                                             \
    X(u32, car)      /* that it drove in the last tick, or NO_ID */        \
    X(u32, last_car) /* that it got out of, and does not want back */      \
    X(u32, target)   /* the car that it means to take */                   \
    X(u32, victim)                                                         \
    X(u32, phase_tick) /* when the phase began */                          \
    X(u32, goal_tick)  /* when the goal was chosen */                      \
    X(u32, goal_way)   /* the way that the goal is on */                   \
    X(f32, goal_along) /* how far along it, for one who strolls */         \
    X(f32, goal_x)                                                         \
    X(f32, goal_y)                                                         \
    X(f32, scene_x) /* where it believes that the police last placed it */ \
    X(f32, scene_y)                                                        \
    X(f32, threat_x) /* the nearest of the police, when it last saw any */ \
    X(f32, threat_y)                                                       \
    X(u32, threat_tick) /* when that was; 0 if not yet in this chase */    \
    X(f32, stuck)       /* seconds for which its car has got nowhere */    \
    X(u32, car_tick)    /* when it last got into or out of a car */        \
    X(i8, goal_layer)                                                      \
    X(u8, goal_kind)                                                       \
    X(u8, phase)
DECLARE_TABLE(Minds, minds, MIND_COLUMNS);

typedef enum {
    GOAL_NONE,
    GOAL_OUTING,
    GOAL_STROLL,
    GOAL_GETAWAY,
    GOAL_GARAGE,
    GOAL_HIDEOUT, // a quiet place to park
    GOAL_BARRIER, // where it leaves its car, and police cars cannot follow
    GOAL_COVER,
} GoalKind;

// Each table but the public two has a row for every player of the setup, by number.
typedef struct {
    Controls controls;
    Requests requests;
    Roster roster;
    Minds minds;
    Drivers drivers;
    Walkers walkers;

    Ladder ladder; // if the police declare none: no top, and only the Heats that they do declare
    Driving driving;
    Grid police; // their cars and officers, built when a bot first looks for them in a tick
    bool police_are_gridded;
} PlayersWorld;

// One player during a tick. `roster` and `mind` are copies, which are stored when their turn ends.
typedef struct {
    PlayersWorld *world;
    const Frame *frame;
    const Bodies *bodies;
    const CarModel *model;
    uint32_t number;
    SetupPlayersRow setup;
    RosterRow roster;
    MindsRow mind;
    uint32_t body; // their row in `bodies`, or NO_ROW
    uint32_t car;  // the row of the car that they sit in, or NO_ROW
    bool drives;
    Vec2 position;
    int layer;
} Player;

enum {
    DRAW_START_ROAD = DRAWS_PLAYERS,
    DRAW_START_KEEP,
    DRAW_START_ALONG,
    DRAW_WANDER,
    DRAW_WHIM,
    DRAW_MISTAKE,
    DRAW_KNOWLEDGE,
    DRAW_CRIME,
};

static inline float player_draw(const Player *player, uint32_t purpose, uint32_t count) {
    return random_share(player->frame->seed, purpose, player->number, count);
}

// What skill changes: its value at skill 0, then at skill 1.
typedef struct {
    float worst, best;
} Talent;

static inline float player_talent(const Player *player, Talent talent) {
    return talent.worst + (talent.best - talent.worst) * player->setup.skill;
}

// True once in each `period`, on other ticks for other players.
static inline bool player_is_due(const Player *player, float period) {
    uint32_t ticks = frame_ticks(player->frame, period);
    return ticks <= 1 || (player->frame->tick + player->number) % ticks == 0;
}

static inline float player_seconds_since(const Player *player, uint32_t tick) {
    return (float)(player->frame->tick - tick) * player->frame->step;
}

static inline Vec2 player_goal(const Player *player) {
    return vec(player->mind.goal_x, player->mind.goal_y);
}

static inline void player_set_goal(Player *player, GoalKind kind, Vec2 goal, int layer) {
    player->mind.goal_kind = kind;
    player->mind.goal_x = goal.x;
    player->mind.goal_y = goal.y;
    player->mind.goal_layer = (i8)layer;
    player->mind.goal_tick = player->frame->tick;
}

static inline bool player_can_see(const Player *player, uint32_t row) {
    return city_can_see(player->frame->city, player->position, player->layer,
                        body_position(player->bodies, row), player->bodies->layer[row]);
}

static inline bool player_has_rounds(const Player *player) {
    const Pockets *pockets = &player->frame->pockets;
    uint32_t row = table_find(&pockets->table, player->roster.id);
    return row != NO_ROW && pockets->loaded[row] + pockets->spare[row] > 0;
}

static inline float player_speed(const Player *player) {
    return body_speed(player->bodies, player->body);
}

static inline void player_request(const Player *player, RequestsRow request) {
    requests_add(&player->world->requests, request);
}

// Controls that brake or stand, with these actions.
static inline ControlsRow player_halt(const Player *player, uint8_t actions) {
    return (ControlsRow){.id = player->roster.id, .brake = UINT8_MAX, .actions = actions};
}
