// The players control their own bodies, and the NPC service all others. Any other row is ignored.
#include "services/sim/controls.h"

#include "common/base/vectors.h"
#include "services/sim/scratch.h"
#include "services/sim/seats.h"
#include "services/sim/weapons.h"

#include <string.h>

enum {
    BY_HAND = ACTION_ENTER | ACTION_RIDE | ACTION_EXIT | ACTION_PUNCH | ACTION_SHOOT,
    BRAKED = 255 << MODE_BRAKE_SHIFT,
    RUN_ROWS = 32,
};

static void act(SimWorld *world, ControlsRow controls) {
    uint32_t row = body_row(&world->bodies, controls.id);
    if (row == NO_ROW || body_is_down(&world->bodies, row)) {
        return;
    }
    if ((controls.actions & ACTION_EXIT) && body_is_aboard(&world->bodies, row)) {
        seats_exit(world, row);
    } else if (controls.actions & (ACTION_ENTER | ACTION_RIDE)) {
        seats_enter(world, row, controls.target, controls.actions & ACTION_ENTER);
    }
    if (controls.actions & ACTION_PUNCH) {
        weapons_punch(world, row, controls.target);
    }
    if (controls.actions & ACTION_SHOOT) {
        weapons_shoot(world, row, controls.target);
    }
}

static void act_for_people_of(SimWorld *world, const Controls *controls, Role owner) {
    uint32_t first = table_lower_bound(&controls->table, person_id(owner, 0, 0)), any = 0;
    uint32_t end =
        owner == ROLE_NPC ? controls->count : table_lower_bound(&controls->table, car_id(owner + 1, 0, 0));
    for (size_t row = first; row < end; row++) {
        any |= controls->actions[row];
    }
    for (uint32_t row = first; (any & BY_HAND) && row < end; row++) {
        if (controls->actions[row] & BY_HAND) {
            act(world, controls_get(controls, row));
        }
    }
}

void controls_act(SimWorld *world) {
    act_for_people_of(world, &world->frame->player_controls, ROLE_PLAYERS);
    act_for_people_of(world, &world->frame->npc_controls, ROLE_POLICE);
    act_for_people_of(world, &world->frame->npc_controls, ROLE_NPC);
}

static inline void copy_controls(const SimWorld *world, const Controls *from, size_t given, size_t row,
                                 size_t count) {
    const Steps steps = world->shop->steps;
    const Controls controls = *from;
    const u8 *flags = world->bodies.flags;
    INDEPENDENT_ROWS
    for (size_t i = 0; i < count; i++) {
        steps.stick_x[row + i] = controls.stick_x[given + i];
        steps.stick_y[row + i] = controls.stick_y[given + i];
        steps.mode[row + i] = flags[row + i] | (u32)controls.actions[given + i] << MODE_ACTIONS_SHIFT |
                              (u32)controls.brake[given + i] << MODE_BRAKE_SHIFT;
    }
}

static inline void let_go(const SimWorld *world, uint32_t row) {
    const Steps *steps = &world->shop->steps;
    steps->stick_x[row] = steps->stick_y[row] = 0;
    steps->mode[row] = world->bodies.flags[row] | BRAKED;
}

// Both tables are in order of id, and agree over long runs.
VECTORISED static void match(const SimWorld *world, const Controls *controls, Rows rows) {
    const u32 *ids = world->bodies.id;
    uint32_t given = rows.first < rows.end ? table_lower_bound(&controls->table, ids[rows.first]) : 0;
    for (uint32_t row = rows.first, single_until = 0; row < rows.end;) {
        if (row >= single_until && row + RUN_ROWS <= rows.end && given + RUN_ROWS <= controls->count) {
            if (memcmp(&ids[row], &controls->id[given], RUN_ROWS * sizeof *ids) == 0) {
                copy_controls(world, controls, given, row, RUN_ROWS);
                given += RUN_ROWS;
                row += RUN_ROWS;
                continue;
            }
            single_until = row + RUN_ROWS / 2;
        }
        while (given < controls->count && controls->id[given] < ids[row]) {
            given++;
        }
        if (given < controls->count && controls->id[given] == ids[row]) {
            copy_controls(world, controls, given++, row, 1);
        } else {
            let_go(world, row);
        }
        row++;
    }
}

// A car obeys its own row only while a civilian drives it.
VECTORISED static void park_driverless(const SimWorld *world, Rows cars) {
    const Steps steps = world->shop->steps;
    INDEPENDENT_ROWS
    for (size_t row = cars.first; row < cars.end; row++) {
        u32 mode = steps.mode[row];
        float stick_x = steps.stick_x[row], stick_y = steps.stick_y[row];
        steps.stick_x[row] = mode & BODY_CIVILIAN ? stick_x : 0;
        steps.stick_y[row] = mode & BODY_CIVILIAN ? stick_y : 0;
        steps.mode[row] = mode & BODY_CIVILIAN ? mode : (mode & UINT8_MAX) | BRAKED;
    }
}

static void hand_over_to_cars(SimWorld *world, Rows people) {
    const Steps *steps = &world->shop->steps;
    for (uint32_t row = people.first; row < people.end; row++) {
        uint32_t car = world_link_row(world, row);
        if (car == NO_ROW) {
            continue;
        }
        if (world->bodies.link[car] == world->bodies.id[row]) {
            steps->stick_x[car] = steps->stick_x[row];
            steps->stick_y[car] = steps->stick_y[row];
            steps->mode[car] = (steps->mode[row] & ~(u32)UINT8_MAX) | world->bodies.flags[car];
        }
        steps->mode[row] |= MODE_HELD | MODE_ABOARD;
    }
}

VECTORISED static void switch_sirens(SimWorld *world, Rows cars) {
    const Bodies bodies = world->bodies;
    const u32 *modes = world->shop->steps.mode;
    INDEPENDENT_ROWS
    for (size_t row = cars.first; row < cars.end; row++) {
        bool on =
            (bodies.kind[row] == BODY_POLICE_CAR) & ((modes[row] >> MODE_ACTIONS_SHIFT & ACTION_SIREN) != 0);
        bodies.flags[row] = (bodies.flags[row] & ~BODY_SIREN) | (on ? BODY_SIREN : 0);
    }
}

static void hold_the_placed(SimWorld *world) {
    const KeyList *held = &world->shop->held;
    for (size_t index = 0; index < held->count; index++) {
        uint32_t row = body_row(&world->bodies, (Id)held->items[index]);
        if (row != NO_ROW) {
            world->shop->steps.mode[row] |= MODE_HELD;
        }
    }
}

void controls_gather(SimWorld *world) {
    const SimScratch *shop = world->shop;
    uint32_t others = shop->people[ROLE_PLAYERS].end;
    match(world, &world->frame->player_controls, (Rows){0, others});
    match(world, &world->frame->npc_controls, (Rows){others, world->bodies.count});
    for (Role role = ROLE_PLAYERS; role < ROLE_COUNT; role++) {
        park_driverless(world, shop->cars[role]);
    }
    hand_over_to_cars(world, shop->people[ROLE_PLAYERS]);
    hand_over_to_cars(world, shop->people[ROLE_POLICE]);
    for (Role role = ROLE_PLAYERS; role < ROLE_COUNT; role++) {
        switch_sirens(world, shop->cars[role]);
    }
    hold_the_placed(world);
}
