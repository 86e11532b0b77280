// Judges how the police come to a player and keep up the pressure: H8, H9, S5 and U10. It also lists
// stalemates.
#include "common/memory.h"
#include "orchestrator/analysis/checker/evidence.h"

#include <stdlib.h>

// A police may call a place reached from this far.
#define MAY_BE_THERE 60.0F
// A car faster than this does not stand still.
#define MOVING 1.0F
#define HEAT_ROUNDING 0.01F

static float next_star_heat(const Rulebook *rules, uint32_t stars) {
    return float_min(rules->ladder.at[stars < rules->ladder.top ? stars + 1 : stars].heat, rules->heat_max);
}

// The time seen has not counted this tick yet.
void judge_resisting(Checker *checker, const EventsRow *crime) {
    const Rulebook *rules = &checker->rules;
    Account *account = &checker->accounts[crime->player];
    judge(checker, RULE_H8, crime->player,
          rules->resist_time > 0 && account->stars > 0 && account->stars < rules->ladder.top &&
              account->seen_ticks + 1 + TICK_SLACK >= ticks_in(checker, rules->resist_time),
          "resisting is charged after %.2f s seen at %u stars",
          (double)account->seen_ticks / checker->tick_rate, account->stars);
    judge(checker, RULE_H8, crime->player,
          fabsf(crime->b - next_star_heat(rules, account->stars)) <= HEAT_ROUNDING,
          "resisting lifts Heat to %g, not %g", crime->b, next_star_heat(rules, account->stars));
    account->seen_ticks = 0;
}

void judge_time_seen(Checker *checker, int32_t player) {
    const Rulebook *rules = &checker->rules;
    Account *account = &checker->accounts[player];
    if (rules->resist_time > 0 && account->seen && account->stars > 0 &&
        account->heat < next_star_heat(rules, account->stars)) {
        account->seen_ticks++;
        judge(checker, RULE_H8, player,
              account->seen_ticks <= ticks_in(checker, rules->resist_time) + TICK_SLACK,
              "seen for %.2f s, and not charged with resisting",
              (double)account->seen_ticks / checker->tick_rate);
    }
}

static Answer is_in_earshot(const Checker *checker, const Account *account) {
    JudgedPose pose = pose_for_police(checker, account->body);
    return checker->rules.hearing_reach > 0 && rulebook_stars(&checker->rules, account->heat) > 0
               ? any_officer_within(checker, pose.position, pose.slack, checker->rules.hearing_reach)
               : SURELY_NOT;
}

static bool has_fired(const Checker *checker, int32_t player) {
    for (uint32_t row = 0; row < checker->acts.count; row++) {
        if (checker->acts.type[row] == EVENT_SHOT && id_player(checker->acts.actor[row]) == player) {
            return true;
        }
    }
    return false;
}

void judge_hearing(Checker *checker) {
    for (uint32_t row = 0; row < checker->police.count; row++) {
        int32_t player = checker->police.player[row];
        if (checker->police.type[row] == EVENT_HEARD) {
            judge(checker, RULE_H9, player,
                  has_fired(checker, player) &&
                      is_in_earshot(checker, &checker->accounts[player]) != SURELY_NOT,
                  "the police hear a shot, with none by a wanted player within %g m of an officer",
                  checker->rules.hearing_reach);
            checker->accounts[player].clock_tick = checker->tick;
        }
    }
    for (uint32_t row = 0; row < checker->acts.count; row++) {
        int32_t player =
            checker->acts.type[row] == EVENT_SHOT ? id_player(checker->acts.actor[row]) : NO_PLAYER;
        const Account *account =
            player == NO_PLAYER || player >= checker->player_end ? NULL : &checker->accounts[player];
        if (account && is_in_earshot(checker, account) == SURELY) {
            judge(checker, RULE_H9, player, account->seen || account->clock_tick == checker->tick,
                  "a shot within %g m of an officer goes unheard", checker->rules.hearing_reach);
        }
    }
}

bool judge_response(Checker *checker, int32_t player, uint32_t stars) {
    const Rulebook *rules = &checker->rules;
    Account *account = &checker->accounts[player];
    if (account->stars == 0) {
        account->response_end =
            rules->response_time > 0 ? checker->tick + ticks_in(checker, rules->response_time) : NEVER;
    }
    uint32_t arrival = event_about(&checker->police, EVENT_ARRIVED, player);
    if (arrival != NO_ROW) {
        Vec2 place = vec(checker->police.x[arrival], checker->police.y[arrival]);
        judge(checker, RULE_S5, player, any_officer_within(checker, place, 0, MAY_BE_THERE) != SURELY_NOT,
              "the clocks stop waiting, with no officer near [%.1f, %.1f]", place.x, place.y);
    }
    if (account->seen || arrival != NO_ROW) {
        account->response_end = NEVER;
    }
    return checker->tick <= account->response_end && rules->ladder.at[stars].units > 0 &&
           checker->city->roads.count > 0;
}

static void judge_wait(Checker *checker, int32_t player) {
    const Account *account = &checker->accounts[player];
    const Suspects *suspects = &checker->after->suspects;
    uint32_t row = table_find(&suspects->table, account->body);
    if (row != NO_ROW && checker->rules.response_time > 0 && !account->seen) {
        int64_t run = checker->tick - account->clock_tick - account->held_ticks;
        judge(checker, RULE_S5, player, llabs(suspects->unseen_ticks[row] - run) <= TICK_SLACK,
              "the clocks have run for %.2f s, where the wait for the police leaves %.2f",
              (double)suspects->unseen_ticks[row] / checker->tick_rate, (double)run / checker->tick_rate);
    }
}

static void watch_for_stalemate(Checker *checker, int32_t player, Vec2 position) {
    if (!checker->watches[player]) {
        checker->watches[player] = memory_zeroed(1, sizeof(StalemateWatch));
    }
    StalemateWatch *watch = checker->watches[player];
    if (watch->count > 0 && watch->ticks[0] < checker->accounts[player].chase_tick) {
        *watch = (StalemateWatch){0};
    }
    Findings *findings = &checker->findings;
    if (stalemate_note(watch, checker->tick, checker->tick_rate, position) &&
        findings->stalemate_count++ < STALEMATES_KEPT) {
        findings->stalemates[findings->stalemate_count - 1] =
            (Stalemate){checker->tick, player, watch->centre};
    }
}

void judge_contact_in_frame(Checker *checker) {
    const Bodies *bodies = &checker->after->bodies;
    for (int32_t player = 0; player < checker->player_end; player++) {
        Account *account = &checker->accounts[player];
        uint32_t row = body_row(bodies, account->body);
        if (row != NO_ROW && body_is_aboard(bodies, row) && body_speed(bodies, row) > MOVING) {
            account->moving_tick = checker->tick;
        }
        if (row != NO_ROW && account->stars > 0) {
            judge_wait(checker, player);
            watch_for_stalemate(checker, player, body_position(bodies, row));
        }
    }
}

static void judge_haul(Checker *checker, int32_t player, Id officer) {
    const Account *account = &checker->accounts[player];
    float needed = checker->rules.haul_time;
    judge(checker, RULE_U10, player, account->stars > 0 && needed != 0,
          "an officer hauls out a player who is clean, or with haul_time 0");
    judge(checker, RULE_U10, player, isnan(needed) || has_waited(checker, account->moving_tick, needed),
          "the player is hauled from a car that moved %.2f s ago",
          seconds_since(checker, account->moving_tick));
    uint32_t down = event_about(&checker->sim, EVENT_DOWN, player);
    judge(checker, RULE_U10, player, down == NO_ROW || checker->sim.actor[down] != officer,
          "hauling out knocks the player down");
}

void judge_hauls(Checker *checker) {
    const Events *events = &checker->sim;
    for (uint32_t row = 0; row < events->count; row++) {
        if (events->type[row] == EVENT_ENTERED && id_is_officer(events->actor[row]) &&
            events->player[row] != NO_PLAYER) {
            judge_haul(checker, events->player[row], events->actor[row]);
        }
    }
}
