// Reads a player's script into the setup's steps and points.
#include "common/memory.h"
#include "orchestrator/inputs/scenario/parts.h"

#include <stdlib.h>

#define MIN_GO_SPEED 0.01
enum { MOST_SCRIPT_POINTS = 4000000 };

// In the order of StepAction; a crime is STEP_HEAT with a kind.
enum { DO_CRIME = STEP_LEAVE + 1 };
static const char *const ACTIONS[] = {"go",    "heat",  "teleport", "stop",  "enter", "exit",
                                      "punch", "shoot", "leave",    "crime", NULL};

typedef struct {
    SetupStepsRow row;
    uint32_t written; // its place in the script, which orders the steps of one tick
    uint8_t crime;    // or 0
} Step;

static bool add_point(const Node *node, Setup *setup, Error *error) {
    Vec2 point = {0};
    if (!read_point(node, "to", &point, error)) {
        return false;
    }
    setup_points_add(&setup->points, (SetupPointsRow){point.x, point.y});
    return true;
}

// One point, or a list of them.
static bool read_path(const Node *to, Setup *setup, SetupStepsRow *step, Error *error) {
    bool is_list = to->kind == NODE_LIST && to->count > 0 && to->items[0].kind == NODE_LIST;
    step->first_point = setup->points.count;
    step->point_count = is_list ? to->count : 1;
    if (step->action == STEP_TELEPORT && step->point_count > 1) {
        return node_fail(to, "to", error, "`teleport` goes to one point, [x, y]");
    }
    for (uint32_t i = 0; i < step->point_count; i++) {
        if (!add_point(is_list ? &to->items[i] : to, setup, error)) {
            return false;
        }
    }
    return true;
}

static bool repeat_path(const Node *node, Setup *setup, SetupStepsRow *step, Error *error) {
    int32_t laps = 1;
    if (!read_integer(node, "laps", 1, MOST_LAPS, &laps, error)) {
        return false;
    }
    if (laps > 1 && step->first_point + (uint64_t)step->point_count * (uint32_t)laps > MOST_SCRIPT_POINTS) {
        return node_fail(node, "laps", error, "past the limit of 4,000,000 points in all scripts");
    }
    for (uint32_t i = 0; i < step->point_count * (uint32_t)(laps - 1); i++) {
        setup_points_add(&setup->points, setup_points_get(&setup->points, step->first_point + i));
    }
    step->point_count *= (uint32_t)laps;
    return true;
}

static bool expect_used(const Node *node, const char *key, bool used, int32_t action, Error *error) {
    return !node || used || node_fail(node, key, error, "`%s` takes no '%s'", ACTIONS[action], key);
}

static bool read_crime_step(const Node *kind, const Setup *setup, Step *step, Error *error) {
    if (!read_crime_kind(kind, setup, &step->crime, error)) {
        return false;
    }
    step->row.action = STEP_HEAT;
    step->row.amount = own_crime(setup->own, step->crime)->heat;
    return true;
}

// `seconds` comes in as the time of the step before, which is the default.
static bool read_step(const Node *node, Setup *setup, double *seconds, Step *read, Error *error) {
    SetupStepsRow *step = &read->row;
    const Node *time = NULL, *kind = NULL, *what = NULL, *to = NULL, *speed = NULL, *amount = NULL,
               *laps = NULL;
    const Field fields[] = {{"time", &time},     {"do", &what},   {"to", &to},     {"speed", &speed},
                            {"amount", &amount}, {"laps", &laps}, {"kind", &kind}, {0}};
    int32_t action = STEP_STOP;
    if (!read_fields(node, "a step", fields, error) || !expect_given(what, node, "a step", "do", error) ||
        !read_word(what, "do", ACTIONS, &action, error) ||
        !read_number(time, "time", 0, MAX_SECONDS, seconds, error)) {
        return false;
    }
    *step = (SetupStepsRow){.tick = ticks_in(*seconds, setup->world.tick_rate[0]), .action = (u8)action};
    bool moves = action == STEP_GO || action == STEP_TELEPORT;
    return expect_used(to, "to", moves, action, error) &&
           expect_used(speed, "speed", action == STEP_GO, action, error) &&
           expect_used(laps, "laps", action == STEP_GO, action, error) &&
           expect_used(amount, "amount", action == STEP_HEAT, action, error) &&
           expect_used(kind, "kind", action == DO_CRIME, action, error) &&
           (action != DO_CRIME || (expect_given(kind, node, "`crime`", "kind", error) &&
                                   read_crime_step(kind, setup, read, error))) &&
           (action != STEP_HEAT || expect_given(amount, node, "`heat`", "amount", error)) &&
           read_float(speed, "speed", MIN_GO_SPEED, MAX_SPEED, &step->amount, error) &&
           read_float(amount, "amount", 0, MAX_SCRIPTED_HEAT, &step->amount, error) &&
           (!moves || (expect_given(to, node, "this step", "to", error) &&
                       read_path(to, setup, step, error) && repeat_path(laps, setup, step, error)));
}

static int compare_steps(const void *first, const void *second) {
    const Step *a = first, *b = second;
    if (a->row.tick != b->row.tick) {
        return a->row.tick < b->row.tick ? -1 : 1;
    }
    return (a->written > b->written) - (a->written < b->written);
}

bool read_script(const Node *script, Setup *setup, Error *error) {
    if (!expect_list(script, "script", error)) {
        return false;
    }
    uint32_t count = node_count(script);
    Step *steps = memory_zeroed(count + 1, sizeof *steps);
    double seconds = 0;
    bool ok = true;
    for (uint32_t i = 0; ok && i < count; i++) {
        steps[i].written = i;
        ok = read_step(&script->items[i], setup, &seconds, &steps[i], error);
    }
    if (ok) {
        qsort(steps, count, sizeof *steps, compare_steps);
    }
    for (uint32_t i = 0; ok && i < count; i++) {
        uint32_t row = setup_steps_add(&setup->steps, steps[i].row);
        if (steps[i].crime) {
            setup_crimes_add(&setup->crimes, (SetupCrimesRow){row, steps[i].crime});
        }
    }
    free(steps);
    return ok;
}
