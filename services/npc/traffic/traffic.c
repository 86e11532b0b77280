// The traffic's tick. Cars think side by side from one view of the street; then, in order of id, they claim.
#include "services/npc/traffic/traffic.h"

#include "common/memory.h"
#include "services/npc/traffic/cruise.h"
#include "services/npc/traffic/fetch.h"
#include "services/npc/traffic/junctions.h"
#include "services/npc/traffic/manoeuvre.h"
#include "services/npc/traffic/tracking.h"

#include <stdlib.h>
#include <string.h>

#define THOUGHT_INTERVAL 0.17F

// A car's row in either table.
typedef struct {
    Motorists *table;
    uint32_t row, occupant, body;
} MotoristRef;

static void list_patrol_cars(RowList *cars, const Frame *frame) {
    const Briefs *briefs = &frame->briefs;
    cars->count = 0;
    for (uint32_t brief = 0; brief < briefs->count; brief++) {
        uint32_t body =
            briefs->task[brief] == TASK_PATROL ? body_row(&frame->bodies, briefs->car[brief]) : NO_ROW;
        if (body == NO_ROW || frame->bodies.link[body] != briefs->id[brief] ||
            id_owner(briefs->car[brief]) != ROLE_POLICE) {
            continue;
        }
        row_list_add(cars, briefs->car[brief]);
        size_t place = cars->count - 1;
        for (; place > 0 && cars->rows[place - 1] > briefs->car[brief]; place--) {
            cars->rows[place] = cars->rows[place - 1];
        }
        cars->rows[place] = briefs->car[brief];
    }
}

// A successor has the row of the car that it replaces, so the rest of the occupancy still holds.
static void swap_in_successors(Motorists *motorists, Occupancy *occupancy, const Id *ids) {
    if (memcmp(motorists->id, ids, motorists->count * sizeof *ids) == 0) {
        return;
    }
    for (uint32_t row = 0; row < motorists->count; row++) {
        if (motorists->id[row] != ids[row] && id_slot(motorists->id[row]) == id_slot(ids[row])) {
            motorists_set(motorists, row, (MotoristsRow){.id = ids[row]});
            occupancy_hold(occupancy, row, &NO_HOLDING);
        }
    }
}

bool traffic_match_bodies(Traffic *traffic, Street *street) {
    const Frame *frame = street->frame;
    Rows cars = bodies_cars_of(&frame->bodies, ROLE_NPC);
    traffic->schedule = schedule_of(frame, THOUGHT_INTERVAL);
    traffic->first_body = cars.first;
    list_patrol_cars(&traffic->patrol_cars, frame);
    bool changed = body_rows_match(&traffic->patrols.table, traffic->patrol_cars.rows,
                                   (uint32_t)traffic->patrol_cars.count);
    const Id *ids = cars.first < cars.end ? frame->bodies.id + cars.first : NULL;
    if (ids && street->occupancy.cells && traffic->motorists.count == cars.end - cars.first) {
        swap_in_successors(&traffic->motorists, &street->occupancy, ids);
    }
    return body_rows_match(&traffic->motorists.table, ids, cars.end - cars.first) || changed;
}

static Holding holding_of(const MotoristsRow *self, const Street *street) {
    if (!self->placed || self->trouble > TROUBLE_BLOCKED) {
        return NO_HOLDING;
    }
    uint32_t turn =
        self->priority ? motorist_wanted_turn(street, self->id, self->reserved_lane, self->route) : NO_ROW;
    return (Holding){self->piece, self->claim, self->far_claim, self->reserved_lane, turn, self->priority};
}

static void occupy(const Motorists *table, uint32_t first_occupant, const ThoughtSchedule *schedule,
                   Street *street) {
    for (uint32_t row = 0; row < table->count; row++) {
        MotoristsRow self = motorists_get(table, row);
        Occupant *occupant = &street->occupancy.occupants[first_occupant + row];
        occupant->along = self.along;
        occupant->speed = self.speed;
        occupant->phase = (uint8_t)schedule_phase_of(schedule, self.id);
        Holding holding = holding_of(&self, street);
        occupancy_hold(&street->occupancy, first_occupant + row, &holding);
    }
}

void traffic_occupy(const Traffic *traffic, Street *street) {
    occupy(&traffic->motorists, 0, &traffic->schedule, street);
    occupy(&traffic->patrols, traffic->motorists.count, &traffic->schedule, street);
}

void traffic_add_obstacles(const Traffic *traffic, Street *street) {
    const Bodies *bodies = &street->frame->bodies;
    const Motorists *motorists = &traffic->motorists, *patrols = &traffic->patrols;
    for (uint32_t body = 0, patrol = 0; body < traffic->first_body; body++) {
        bool is_patrol = patrol < patrols->count && patrols->id[patrol] == bodies->id[body];
        if (is_patrol ? patrols->trouble[patrol++] : !body_is_aboard(bodies, body)) {
            body_list_add(&street->obstacles, bodies, body);
        }
    }
    for (uint32_t row = 0;
         (row = body_rows_next_marked(motorists->trouble, row, motorists->count)) < motorists->count; row++) {
        body_list_add(&street->obstacles, bodies, traffic->first_body + row);
    }
}

static inline Thought thought_of(const Traffic *traffic, const Street *street, MotoristRef car) {
    return (Thought){.street = street,
                     .schedule = &traffic->schedule,
                     .self = motorists_get(car.table, car.row),
                     .occupant = car.occupant,
                     .body = car.body};
}

// Writes only the car's own row.
static Pending think(const Traffic *traffic, const Street *street, MotoristRef car) {
    Thought thought = thought_of(traffic, street, car);
    if (tracking_update(&thought)) {
        return PENDING_MANOEUVRE;
    }
    cruise(&thought);
    motorists_set(car.table, car.row, thought.self);
    if (thought.asks) {
        return PENDING_CLAIM;
    }
    const MotoristsRow *self = &thought.self;
    const Holding *held = &street->occupancy.holdings[car.occupant];
    bool same = held->piece == self->piece && held->claim == self->claim &&
                held->reserved_lane == self->reserved_lane && !held->priority && !self->priority;
    return same ? PENDING_NOTHING : PENDING_HOLDING;
}

static inline void show_progress(Street *street, MotoristRef car) {
    Occupant *occupant = &street->occupancy.occupants[car.occupant];
    occupant->along = car.table->along[car.row];
    occupant->speed = car.table->speed[car.row];
}

static void settle(const Traffic *traffic, Street *street, MotoristRef car, Pending pending) {
    Thought thought = thought_of(traffic, street, car);
    MotoristsRow *self = &thought.self;
    thought.asks = pending == PENDING_CLAIM;
    if (pending == PENDING_MANOEUVRE && tracking_update(&thought) && self->trouble != TROUBLE_ABANDONED) {
        manoeuvre(&thought, &street->driving);
    }
    if (thought.asks) {
        uint32_t turn = motorist_wanted_turn(street, self->id, self->reserved_lane, self->route);
        if (junction_state(street, turn, self->priority) == TURN_FREE) {
            motorist_claim(self, street->network, turn);
        }
    }
    motorists_set(car.table, car.row, *self);
    Holding holding = holding_of(self, street);
    occupancy_hold(&street->occupancy, car.occupant, &holding);
    show_progress(street, car);
}

// A car that skips thoughts only reckons how far it has come, which needs nothing of the network.
static inline void skip_thought(const Traffic *traffic, const Street *street, MotoristRef car) {
    Motorists *table = car.table;
    float speed = car_forward_speed(&street->frame->bodies, car.body);
    table->along[car.row] += (table->speed[car.row] + speed) / 2 * traffic->schedule.interval;
    table->speed[car.row] = speed;
    table->stood[car.row] = fabsf(speed) < STANDING_SPEED ? count_up(table->stood[car.row]) : 0;
    table->skips[car.row]--;
}

static inline MotoristRef motorist_at(Traffic *traffic, uint32_t row) {
    return (MotoristRef){&traffic->motorists, row, row, traffic->first_body + row};
}

// `first` and `end` count in the list of those that are due.
static void think_due(Traffic *traffic, const Street *street, size_t first, size_t end) {
    const uint32_t *rows = traffic->due.rows;
    uint32_t *awake = traffic->awake.rows + first;
    size_t count = 0;
    memset(traffic->pending + first, PENDING_NOTHING, end - first);
    for (size_t index = first; index < end; index++) {
        if (traffic->motorists.skips[rows[index]]) {
            skip_thought(traffic, street, motorist_at(traffic, rows[index]));
        } else {
            awake[count++] = (uint32_t)index;
        }
    }
    // An index that is still under 0 has wrapped round, and so is not under `count`.
    for (size_t ahead = 0; count && ahead < count + 3 * FETCH_LEAD; ahead++) {
        if (ahead < count) {
            fetch_pieces(&traffic->motorists, street, rows[awake[ahead]]);
        }
        if (ahead - FETCH_LEAD < count) {
            fetch_ways(&traffic->motorists, street, rows[awake[ahead - FETCH_LEAD]]);
        }
        if (ahead - 2 * FETCH_LEAD < count) {
            fetch_junction(&traffic->motorists, street, rows[awake[ahead - 2 * FETCH_LEAD]]);
        }
        if (ahead >= 3 * FETCH_LEAD) {
            uint32_t index = awake[ahead - 3 * FETCH_LEAD];
            traffic->pending[index] = think(traffic, street, motorist_at(traffic, rows[index]));
        }
    }
}

static void show_due(Traffic *traffic, Street *street, size_t first, size_t end) {
    for (size_t index = first; index < end; index++) {
        show_progress(street, motorist_at(traffic, traffic->due.rows[index]));
    }
}

static void think_side_by_side(Traffic *traffic, Street *street) {
    size_t count = traffic->due.count, parts = street->frame->threads;
    if (parts == 1 || count < THOUGHTS_FOR_THREADS) {
        think_due(traffic, street, 0, count);
        show_due(traffic, street, 0, count);
        return;
    }
#pragma omp parallel num_threads(parts)
    {
#pragma omp for
        for (size_t part = 0; part < parts; part++) {
            think_due(traffic, street, count * part / parts, count * (part + 1) / parts);
        }
#pragma omp for nowait
        for (size_t part = 0; part < parts; part++) {
            show_due(traffic, street, count * part / parts, count * (part + 1) / parts);
        }
    }
}

static void think_on_patrol(Traffic *traffic, Street *street, uint32_t row) {
    MotoristRef car = {&traffic->patrols, row, traffic->motorists.count + row,
                       body_row(&street->frame->bodies, traffic->patrols.id[row])};
    if (traffic->patrols.skips[row]) {
        skip_thought(traffic, street, car);
        show_progress(street, car);
    } else {
        settle(traffic, street, car, think(traffic, street, car));
    }
}

void traffic_think(Traffic *traffic, Street *street) {
    uint32_t cars = traffic->motorists.count;
    schedule_list_due(&traffic->schedule, traffic->motorists.id, cars, &traffic->due);
    row_list_reserve(&traffic->awake, cars);
    traffic->pending = memory_reserve(traffic->pending, &traffic->pending_capacity, cars + 1, 1);
    think_side_by_side(traffic, street);
    uint32_t count = (uint32_t)traffic->due.count;
    for (uint32_t index = 0; (index = body_rows_next_marked(traffic->pending, index, count)) < count;
         index++) {
        settle(traffic, street, motorist_at(traffic, traffic->due.rows[index]), traffic->pending[index]);
    }
    for (uint32_t row = 0; row < traffic->patrols.count; row++) {
        if (schedule_phase_of(&traffic->schedule, traffic->patrols.id[row]) == traffic->schedule.phase) {
            think_on_patrol(traffic, street, row);
        }
    }
}

void traffic_write_controls(const Traffic *traffic, const Street *street, Controls *controls) {
    const Bodies *bodies = &street->frame->bodies;
    const Motorists *patrols = &traffic->patrols, *motorists = &traffic->motorists;
    for (uint32_t row = 0; row < patrols->count; row++) {
        ControlsRow control = {.id = bodies->link[body_row(bodies, patrols->id[row])],
                               .stick_x = patrols->stick_x[row],
                               .stick_y = patrols->stick_y[row],
                               .brake = patrols->brake[row]};
        controls_insert(controls, table_lower_bound(&controls->table, control.id), control);
    }
    body_rows_append_controls(controls, motorists->id, motorists->stick_x, motorists->stick_y,
                              motorists->brake, motorists->count);
}

void traffic_free(Traffic *traffic) {
    free(traffic->patrol_cars.rows);
    free(traffic->due.rows);
    free(traffic->awake.rows);
    free(traffic->pending);
}
