// The stock police service, with some of its steps in Python.
#include "common/memory.h"
#include "common/wire/schema.h"
#include "sdk/stock/serving.h"

#include <stdio.h>
#include <string.h>

#define PREFIX "police."

Serving serving;

static struct {
    StockStep *step;
    StockSight *sight;
    StockLook *look;
    PoliceSteps steps;
    uint64_t worlds;
    Schema schemas[MOST_OWN_TABLES];
    Column columns[MOST_OWN_TABLES][MAX_COLUMNS];
    SettingSpec specs[MOST_OWN_SETTINGS + 1];
} own;

static uint64_t world_number(Police *police) {
    OwnWorld *world = police_own(police);
    world->number = world->number ? world->number : ++own.worlds;
    return world->number;
}

#define STEPS(X)   \
    X(0, crimes)   \
    X(1, arrests)  \
    X(2, dispatch) \
    X(3, goals)    \
    X(4, strips)
#define CALL_BACK(index, name)                                    \
    static void call_##name(Police *police, const Frame *frame) { \
        own.step(index, world_number(police), frame->tick);       \
    }
STEPS(CALL_BACK)

static bool call_sight(Police *police, const Frame *frame, uint32_t officer, uint32_t player) {
    *own.look =
        (StockLook){world_number(police), frame->tick, police_stock_sight(police, frame, officer, player),
                    bodies_get(&frame->bodies, officer), bodies_get(&frame->bodies, player)};
    return own.sight();
}

#define STOCK_STEP(index, name) [index] = police_stock_##name,
void stock_run_step(uint32_t step) {
    static PoliceStep *const stock[] = {STEPS(STOCK_STEP)};
    INVARIANT(step < COUNT_OF(stock));
    stock[step](serving.police, serving.frame);
}

static void tick(void *world, const Frame *frame) {
    serving.police = world;
    serving.frame = frame;
    police_tick(world, frame, &own.steps);
}

// A slot asks for its schema by a function with no arguments.
#define OWN_TABLES(X) \
    X(0)              \
    X(1)              \
    X(2)              \
    X(3)              \
    X(4)              \
    X(5)              \
    X(6)              \
    X(7)
#define SCHEMA_FUNCTION(index)                  \
    static const Schema *schema_##index(void) { \
        return &own.schemas[index];             \
    }
OWN_TABLES(SCHEMA_FUNCTION)
#define SCHEMA_NAME(index) schema_##index,
static const Schema *(*const SCHEMAS[MOST_OWN_TABLES])(void) = {OWN_TABLES(SCHEMA_NAME)};

static bool declare_tables(const Wire__Hello *hello, TableSlot *slots, Error *error) {
    if (hello->n_tables > MOST_OWN_TABLES) {
        return fail(error, EXIT_USAGE, "it may have at most %d tables of its own", MOST_OWN_TABLES);
    }
    for (size_t index = 0; index < hello->n_tables; index++) {
        const Wire__Schema *table = hello->tables[index];
        if (!schema_check(table, error)) {
            return false;
        }
        for (size_t stock = 0; stock < POLICE_SERVICE.table_count; stock++) {
            if (strcmp(table->name, POLICE_SERVICE.tables[stock].name) == 0) {
                return fail(error, EXIT_USAGE, "the stock police have a table `%s`: rename yours",
                            table->name);
            }
        }
        own.schemas[index] = schema_from_wire(table, own.columns[index]);
        slots[index] =
            (TableSlot){table->name, SCHEMAS[index], offsetof(OwnWorld, tables) + index * sizeof(AnyTable)};
    }
    return true;
}

static const SettingSpec *own_specs(void) {
    return own.specs;
}

static bool declare_settings(const Wire__Hello *hello, Error *error) {
    if (hello->n_settings > MOST_OWN_SETTINGS) {
        return fail(error, EXIT_USAGE, "it may have at most %d settings of its own", MOST_OWN_SETTINGS);
    }
    for (size_t index = 0; index < hello->n_settings; index++) {
        const Wire__Setting *setting = hello->settings[index];
        own.specs[index] = (SettingSpec){.name = setting->name + strlen(PREFIX),
                                         .unit = setting->unit,
                                         .meaning = setting->meaning,
                                         .default_value = setting->default_value,
                                         .minimum = setting->minimum,
                                         .maximum = setting->maximum,
                                         .offset = index * sizeof(float)};
    }
    return true;
}

static int serve(Wire__Hello *hello) {
    TableSlot tables[MOST_OWN_TABLES];
    Error error;
    if (!declare_tables(hello, tables, &error) || !declare_settings(hello, &error)) {
        fprintf(stderr, "%s: %s\n", hello->name, error.message);
        return (int)error.code;
    }
    PoliceVariant variant = {.name = hello->name,
                             .behaviour = hello->behaviour,
                             .tick = tick,
                             .own_size = sizeof(OwnWorld),
                             .tables = tables,
                             .table_count = hello->n_tables,
                             .settings = &(SettingGroup){PREFIX, own_specs, offsetof(OwnWorld, settings)},
                             .setting_count = 1,
                             .declares = stock_declarations(hello)};
    return police_main(&variant, 1, &hello->name);
}

#define CHOOSE_STEP(index, name) .name = steps >> (index)&1 ? call_##name : NULL,
int stock_serve_police(const uint8_t *hello, size_t size, uint32_t steps, StockStep *step, StockSight *sight,
                       StockLook *look) {
    own.step = step;
    own.sight = sight;
    own.look = look;
    own.steps = (PoliceSteps){STEPS(CHOOSE_STEP).sight = sight ? call_sight : NULL};
    Wire__Hello *decoded = wire__hello__unpack(NULL, size, hello);
    INVARIANT(decoded);
    int code = serve(decoded);
    wire__hello__free_unpacked(decoded, NULL);
    return code;
}
