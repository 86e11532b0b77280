// What a step in Python may do: the functions of police.h, by id.
#include "sdk/stock/serving.h"

static uint32_t suspect_of(Id player) {
    return table_find(&serving.police->suspects.table, player);
}

int stock_sight(Id officer, Id player) {
    uint32_t from = body_row(&serving.frame->bodies, officer), to = body_row(&serving.frame->bodies, player);
    return from == NO_ROW || to == NO_ROW ? NO_SUCH
                                          : police_stock_sight(serving.police, serving.frame, from, to);
}

int stock_charge(Id player, CrimeKind kind, float heat, bool seen) {
    uint32_t suspect = suspect_of(player);
    if (suspect == NO_ROW) {
        return NO_SUCH;
    }
    police_charge(serving.police, serving.frame, suspect, kind, heat, seen);
    return 0;
}

int stock_report(Id player, uint32_t type, Id actor, Id target, const float values[MOST_OWN_FIELDS]) {
    uint32_t suspect = suspect_of(player);
    if (suspect == NO_ROW) {
        return NO_SUCH;
    }
    police_report(serving.police, serving.frame, suspect,
                  (EventsRow){.type = (u8)type,
                              .actor = actor,
                              .target = target,
                              .a = values[0],
                              .b = values[1],
                              .c = values[2],
                              .d = values[3]});
    return 0;
}

int stock_arrest(Id player, ArrestCause cause) {
    uint32_t suspect = suspect_of(player);
    if (suspect == NO_ROW) {
        return NO_SUCH;
    }
    police_arrest(serving.police, serving.frame, suspect, cause);
    return 0;
}

int stock_send_unit(Id player, Placing placing, float speed) {
    uint32_t suspect = suspect_of(player);
    if (suspect == NO_ROW || serving.police->suspects.stars[suspect] == 0) {
        return NO_SUCH;
    }
    police_send_unit(serving.police, serving.frame, suspect, placing, speed);
    return 0;
}

int stock_lay_strip(Id player, Placing placing, float half_length) {
    uint32_t suspect = suspect_of(player);
    if (suspect == NO_ROW) {
        return NO_SUCH;
    }
    police_lay_strip(serving.police, serving.frame, suspect, placing, half_length);
    return 0;
}

int stock_lift_strip(Id player) {
    uint32_t suspect = suspect_of(player);
    if (suspect == NO_ROW) {
        return NO_SUCH;
    }
    police_lift_strip(serving.police, suspect);
    return 0;
}

int stock_unit_is_due(Id player) {
    uint32_t suspect = suspect_of(player);
    return suspect == NO_ROW ? NO_SUCH : police_unit_is_due(serving.police, serving.frame, suspect);
}

int stock_may_appear(Placing placing) {
    return police_may_appear(serving.police, serving.frame, placing);
}

int stock_order(uint32_t unit, Task task, Vec2 goal, int layer, BoxPlace place) {
    uint32_t row = table_find(&serving.police->units.table, unit);
    if (row == NO_ROW) {
        return NO_SUCH;
    }
    police_order(serving.police, serving.frame, row,
                 (Order){.task = task, .goal = goal, .layer = layer, .place = place});
    return 0;
}

int stock_leader(uint32_t unit) {
    uint32_t row = table_find(&serving.police->units.table, unit);
    if (row == NO_ROW) {
        return NO_SUCH;
    }
    uint32_t leader = police_leader(serving.police, row);
    return leader == NO_ROW ? 0 : (int)leader + 1;
}
