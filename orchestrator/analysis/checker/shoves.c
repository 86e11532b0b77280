// Follows cars that were jumped out of or knocked, from the sim's events.
#include "orchestrator/analysis/checker/shoves.h"

// For so long after a knock, a car cannot have been driven off under its own power.
#define HELPLESS_TIME 0.4F

static Rows shoves_of(const Checker *checker, Id car) {
    const Table *table = &checker->shoves.table;
    return car == NO_ID ? (Rows){0, checker->shoves.count}
                        : (Rows){table_lower_bound(table, car), table_lower_bound(table, car + 1)};
}

static void add_shove(Checker *checker, Id car, int32_t by, bool is_sure) {
    Rows rows = shoves_of(checker, car);
    for (uint32_t row = rows.first; row < rows.end; row++) {
        checker->shoves.is_sure[row] = false;
        if (checker->shoves.by[row] == by && checker->shoves.tick[row] == checker->tick) {
            return;
        }
    }
    shoves_insert(&checker->shoves, rows.end,
                  (ShovesRow){car, by, checker->tick, is_sure && rows.first == rows.end});
}

static int32_t side_of(Id person) {
    return id_is_officer(person) ? BY_POLICE : id_player(person);
}

bool may_be_excused(const Checker *checker, int32_t player) {
    return is_within(checker, checker->accounts[player].rammed_tick, checker->rules.ram_grace);
}

static void pass_on_shoves(Checker *checker, Impact impact) {
    for (uint32_t i = 0;; i++) {
        Rows rows = shoves_of(checker, impact.car);
        if (rows.first + i >= rows.end) {
            return;
        }
        add_shove(checker, impact.other, checker->shoves.by[rows.first + i], false);
    }
}

// The event names one player, and the frames the drivers.
static void note_knock(Checker *checker, Impact impact, int32_t named) {
    if (impact.other == NO_ID || id_is_person(impact.other) || id_is_person(impact.car) ||
        impact.closing < impact.other_closing) {
        return;
    }
    uint32_t row = body_row(&checker->before.bodies, impact.car);
    Id driver = row == NO_ROW ? NO_ID : checker->before.bodies.link[row];
    int32_t by = side_of(driver) < checker->player_end ? side_of(driver) : NO_PLAYER;
    Answer is_driver = driver == NO_ID ? UNSURE : drove(checker, driver, impact.car);
    Rows earlier = shoves_of(checker, impact.car);
    bool is_own_doing = earlier.first == earlier.end && (by < 0 || !may_be_excused(checker, by));
    add_shove(checker, impact.other, by,
              is_driver == SURELY && is_own_doing && impact_is_hard(checker, impact));
    if (is_driver != SURELY) {
        add_shove(checker, impact.other, named, false);
        row = checker->after ? body_row(&checker->after->bodies, impact.car) : NO_ROW;
        add_shove(checker, impact.other,
                  row == NO_ROW ? NO_PLAYER : side_of(checker->after->bodies.link[row]), false);
    }
    if (is_driver != SURELY && id_owner(impact.car) == ROLE_POLICE) {
        add_shove(checker, impact.other, BY_POLICE, false);
    }
    pass_on_shoves(checker, impact);
}

void shoves_note(Checker *checker) {
    Shoves *shoves = &checker->shoves;
    for (uint32_t row = shoves->count; row-- > 0;) {
        if (!is_within(checker, shoves->tick[row], checker->rules.blame_time)) {
            table_remove(&shoves->table, row);
        }
    }
    const Events *acts = &checker->acts;
    for (uint32_t row = 0; checker->rules.blame_time > 0 && row < acts->count; row++) {
        if (acts->type[row] == EVENT_EXITED && acts->target[row] != NO_ID) {
            add_shove(checker, acts->target[row], side_of(acts->actor[row]), true);
        } else if ((acts->type[row] == EVENT_ENTERED || acts->type[row] == EVENT_WRECKED) &&
                   acts->target[row] != NO_ID) {
            add_shove(checker, acts->target[row], NO_PLAYER, false);
        } else if (acts->type[row] == EVENT_COLLISION) {
            note_knock(checker, impact_of(acts, row, 0), acts->player[row]);
            note_knock(checker, impact_of(acts, row, 1), acts->player[row]);
        }
    }
}

void shoves_note_borrowed_cars(Checker *checker) {
    const Events *acts = &checker->acts;
    BorrowedCars *cars = &checker->borrowed_cars;
    for (uint32_t row = 0; row < acts->count; row++) {
        Id car = acts->target[row];
        if (acts->type[row] == EVENT_ENTERED && !was_borrowed(checker, car) &&
            id_is_officer(acts->actor[row]) != (id_owner(car) == ROLE_POLICE)) {
            borrowed_cars_insert(cars, table_lower_bound(&cars->table, car), (BorrowedCarsRow){car});
        }
    }
}

bool was_borrowed(const Checker *checker, Id car) {
    return table_find(&checker->borrowed_cars.table, car) != NO_ROW;
}

static bool is_driverless(const Bodies *bodies, Id car) {
    uint32_t row = body_row(bodies, car);
    return row != NO_ROW && bodies->link[row] == NO_ID && !(bodies->flags[row] & (BODY_CIVILIAN | BODY_DOWN));
}

int32_t sure_shover_of(const Checker *checker, Id car) {
    Rows rows = shoves_of(checker, car);
    if (car == NO_ID || rows.first == rows.end || !checker->shoves.is_sure[rows.first] ||
        !frames_are_close(checker)) {
        return NO_PLAYER;
    }
    ShovesRow shove = shoves_get(&checker->shoves, rows.first);
    bool rolls_freely =
        is_driverless(&checker->before.bodies, car) && is_driverless(&checker->after->bodies, car);
    bool lasts = !has_waited(checker, shove.tick, checker->rules.blame_time) &&
                 (rolls_freely || (shove.by >= 0 && shove.tick < checker->tick &&
                                   is_within(checker, shove.tick, HELPLESS_TIME) &&
                                   drove(checker, checker->accounts[shove.by].body, car) == SURELY_NOT &&
                                   !was_borrowed(checker, car)));
    return lasts && shove.by < checker->player_end ? shove.by : NO_PLAYER;
}

Answer was_shoved_by(const Checker *checker, Id car, int32_t by) {
    Rows rows = shoves_of(checker, car);
    for (uint32_t row = rows.first; row < rows.end; row++) {
        if (checker->shoves.by[row] == by) {
            return by != NO_PLAYER && sure_shover_of(checker, car) == by ? SURELY : UNSURE;
        }
    }
    return SURELY_NOT;
}

bool may_be_shoved_by_another(const Checker *checker, Id car, int32_t player) {
    Rows rows = shoves_of(checker, car);
    for (uint32_t row = rows.first; row < rows.end; row++) {
        if (checker->shoves.by[row] >= 0 && checker->shoves.by[row] != player) {
            return true;
        }
    }
    return false;
}

bool may_have_left(const Checker *checker, Id car, int32_t player) {
    Rows rows = shoves_of(checker, car);
    for (uint32_t row = rows.first; row < rows.end; row++) {
        if (checker->shoves.by[row] == player && checker->shoves.tick[row] < checker->tick) {
            return true;
        }
    }
    return false;
}
