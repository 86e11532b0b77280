// libdragnet-engine: a Dragnet world, stepped in your own process. See docs/engine.md.
//
// One thread at a time may use a world, and worlds share nothing. What a world lends (tables, events and
// texts) lasts until its next step, reset, restore or close.
#ifndef DRAGNET_H
#define DRAGNET_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct dragnet_world dragnet_world;

// After either of the last two, the world refuses all but dragnet_close.
typedef enum {
    DRAGNET_OK,
    DRAGNET_BAD_INPUT, // nothing was changed
    DRAGNET_OUT_OF_MEMORY,
    DRAGNET_BUG, // in Dragnet
} dragnet_status;

// Written only by a call that fails. Any call takes NULL in its place.
typedef struct {
    char message[1024];
} dragnet_error;

// Give one of `scenario` and `text`.
typedef struct {
    const char *scenario;         // a file, or a built-in name
    const char *text;             // a scenario in YAML
    const char *const *overrides; // KEY=VALUE as for `--set`, ending with NULL; or NULL
    bool skip_digest;             // saves hashing each tick; the digest is then 0
} dragnet_options;

const char *dragnet_version(void);

// Makes a world that has had no tick, and so has no bodies yet. After a failure `*world` is NULL.
dragnet_status dragnet_open(const dragnet_options *options, dragnet_world **world, dragnet_error *error);
// Takes NULL too.
void dragnet_close(dragnet_world *world);
// What the `dragnet` command would have warned of when the world was opened, a line each.
const char *dragnet_warnings(const dragnet_world *world);
// As if opened anew with this seed, but without making the city again.
dragnet_status dragnet_reset(dragnet_world *world, uint64_t seed, dragnet_error *error);

// In a car the first four are the pedals and the wheel. On foot they are north, south, west and east.
enum {
    DRAGNET_KEY_UP = 1,
    DRAGNET_KEY_DOWN = 2,
    DRAGNET_KEY_LEFT = 4,
    DRAGNET_KEY_RIGHT = 8,
    DRAGNET_KEY_USE = 16, // enter, steal or leave a car
    DRAGNET_KEY_PUNCH = 32,
    DRAGNET_KEY_SHOOT = 64,
    DRAGNET_KEY_HANDBRAKE = 128,
    DRAGNET_KEY_WALK = 256,
};

// For a player with `bot: human`, who holds these keys until told otherwise.
dragnet_status dragnet_set_keys(dragnet_world *world, uint32_t player, uint32_t keys, dragnet_error *error);
// Makes any player a `bot: human`, for good. They keep their start, their stars and their script.
dragnet_status dragnet_take_over(dragnet_world *world, uint32_t player, dragnet_error *error);
dragnet_status dragnet_step(dragnet_world *world, uint32_t ticks, dragnet_error *error);

typedef struct {
    uint64_t seed;
    uint64_t digest;    // of the ticks so far, as `dragnet run` gives it
    uint32_t ticks;     // so far
    uint32_t duration;  // the scenario's, in ticks. The world may be stepped past it
    uint32_t tick_rate; // ticks a second
    uint32_t players;
} dragnet_info;

dragnet_status dragnet_read_info(dragnet_world *world, dragnet_info *info, dragnet_error *error);

// In metres and seconds, with x east and y north. All is zero for a player who is not in the game.
typedef struct {
    uint32_t body, car; // ids in sim.bodies; the car is 0 on foot
    float x, y, heading_x, heading_y, vx, vy, heat;
    int32_t layer;
    uint32_t health, stars;
    bool seen;
} dragnet_player;

dragnet_status dragnet_read_player(dragnet_world *world, uint32_t number, dragnet_player *player,
                                   dragnet_error *error);

// Something near the player, in the player's own axes. All is zero if there is no such thing.
typedef struct {
    float present;                 // 1
    float ahead, left;             // where it is, over 200 m
    float going_ahead, going_left; // its velocity over 50 m/s; for a road or a strip, the road's direction
    float is_car;
} dragnet_sight;

// What a player could know, for an agent that learns: their own state, the map, and what is in their sight.
// It is all floats from -1 to 1, and so may be read as an array.
typedef struct {
    float in_car;
    float speed_ahead, speed_left; // over 50 m/s
    float heading_east, heading_north;
    float health, car_health; // over 100
    float punctured;
    float stars; // over 8
    float seen;
    float walls[16]; // the free way over 100 m: first straight ahead, then anticlockwise
    // Each of these is the nearest, or nearest first. A garage further than 200 m is shown at that distance.
    dragnet_sight road, garage, strip;
    dragnet_sight police[6];  // officers on foot, and cars that one drives
    dragnet_sight traffic[4]; // all other cars
} dragnet_observation;

// All is zero for a player who is not in the game.
dragnet_status dragnet_observe(dragnet_world *world, uint32_t number, dragnet_observation *observation,
                               dragnet_error *error);

typedef enum { DRAGNET_U8, DRAGNET_I8, DRAGNET_U16, DRAGNET_U32, DRAGNET_I32, DRAGNET_F32 } dragnet_type;
enum { DRAGNET_MAX_COLUMNS = 64 };

typedef struct {
    const char *name;
    const void *values; // an array, with one for each row
    dragnet_type type;
} dragnet_column;

typedef struct {
    uint32_t rows, column_count;
    dragnet_column columns[DRAGNET_MAX_COLUMNS];
} dragnet_table;

// A public table after the last tick, such as "sim.bodies", or one of the city's, such as "city.roads".
dragnet_status dragnet_read_table(dragnet_world *world, const char *name, dragnet_table *table,
                                  dragnet_error *error);
// NULL unless the table has a column of this name and type.
const void *dragnet_column_values(const dragnet_table *table, const char *name, dragnet_type type);

// proto/sim.md and proto/police.md say what the fields hold for each type.
typedef struct {
    const char *type; // such as "arrest"
    const char *kind; // such as the crime or the cause; "" if the type has none
    uint32_t tick;
    int32_t player; // or -1
    uint32_t actor, target;
    float x, y, a, b, c, d;
} dragnet_event;

// The events of all the ticks of the last dragnet_step, in order.
dragnet_status dragnet_read_events(dragnet_world *world, const dragnet_event **events, size_t *count,
                                   dragnet_error *error);

// Gives bytes of your own, to release with dragnet_free.
dragnet_status dragnet_snapshot(dragnet_world *world, void **bytes, size_t *size, dragnet_error *error);
// Into any world with the same map, population, settings and version. It brings its seed and held keys.
dragnet_status dragnet_restore(dragnet_world *world, const void *bytes, size_t size, dragnet_error *error);
void dragnet_free(void *bytes);

#ifdef __cplusplus
}
#endif
#endif
