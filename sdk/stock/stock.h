// libdragnet-stock: stock services that call back into Python. It is private to the Python SDK, whose
// _stock_police.py and _policy.py mirror this file. A process serves one service, once.
#pragma once

#include "engine/dragnet.h"
#include "services/police/police.h"

// `step` is an index in STEPS, in police.c. `world` is a number that is new for each world and each restore.
typedef void StockStep(uint32_t step, uint64_t world, uint32_t tick);
// Sight is asked many times a tick, so all that it needs is put in memory that Python has ready.
typedef struct {
    uint64_t world;
    uint32_t tick, stock_answer;
    BodiesRow officer, player;
} StockLook;
static_assert(sizeof(StockLook) == 88, "LOOK in _stock_world.py has the same fields");
typedef bool StockSight(void);

// `hello` is an encoded Hello, with the name, behaviour, tables and settings that are added to the stock
// ones. `steps` has a bit for each step to call back for, and `sight` may be NULL. Returns the exit code.
int stock_serve_police(const uint8_t *hello, size_t size, uint32_t steps, StockStep *step, StockSight *sight,
                       StockLook *look);

// All of the following are for a callback, and concern the world whose tick it is.

// Bytes that last until the next such call.
typedef struct {
    const void *bytes;
    size_t size;
    uint32_t rows;
} StockBytes;

// The block of a table that the police read or publish, by its title. NULL bytes if there is no such table.
StockBytes stock_table(const char *title);
StockBytes stock_own_table(uint32_t index);
void stock_set_own_table(uint32_t index, uint32_t rows, const void *block);
// Encoded Tables, and an encoded Load with the seed, the setup and every service's settings.
StockBytes stock_city(void);
StockBytes stock_load(void);

// These take ids, and give NO_SUCH if there is no such player, officer or unit. Otherwise they are
// police.h's.
enum { NO_SUCH = -1 };
void stock_run_step(uint32_t step);
int stock_sight(Id officer, Id player);
int stock_report(Id player, uint32_t type, Id actor, Id target, const float values[MOST_OWN_FIELDS]);
int stock_charge(Id player, CrimeKind kind, float heat, bool seen);
int stock_arrest(Id player, ArrestCause cause);
int stock_unit_is_due(Id player);
int stock_may_appear(Placing placing);
int stock_send_unit(Id player, Placing placing, float speed);
int stock_order(uint32_t unit, Task task, Vec2 goal, int layer, BoxPlace place);
int stock_lay_strip(Id player, Placing placing, float half_length);
int stock_lift_strip(Id player);
// The leader's row in the bodies plus 1, or 0 if the unit has none yet.
int stock_leader(uint32_t unit);

// Gives the keys to hold.
typedef uint32_t StockPolicy(const dragnet_observation *observation);

// The stock players, with one of them played by the policy. Returns the exit code.
int stock_serve_players(StockPolicy *policy, uint32_t player, uint32_t ticks_per_step, char *name,
                        uint32_t behaviour);
