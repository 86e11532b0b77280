// Keeps its own count of each player's Heat and clocks, and holds the police to it: H1, H3, H6, H7 and S3.
#include "orchestrator/analysis/checker/evidence.h"

#define HEAT_ROUNDING 0.01

static double slack_of(const Account *account) {
    return account->heat_slack + HEAT_ROUNDING + account->heat * 1e-6;
}

static bool is_about(const Account *account, double heat, double expected) {
    return fabs(heat - expected) <= slack_of(account) + expected * 1e-6;
}

static void take_heat(Account *account, double heat) {
    account->heat = heat;
    account->heat_slack = 0;
}

static void judge_added_heat(Checker *checker, const EventsRow *crime) {
    const Rulebook *rules = &checker->rules;
    Account *account = &checker->accounts[crime->player];
    double plain = fmin(account->heat + crime->a, rules->heat_max);
    double lifted =
        crime->kind == CRIME_HIT_CAR ? plain : fmin(fmax(plain, rules->ladder.at[1].heat), rules->heat_max);
    if (judge(checker, RULE_H1, crime->player,
              is_about(account, crime->b, plain) || is_about(account, crime->b, lifted),
              "a crime of %g takes Heat from %.1f to %.1f", crime->a, account->heat, crime->b) &&
        !is_about(account, lifted, plain)) {
        Answer seen =
            crime->kind == CRIME_SPEEDING
                ? SURELY
                : any_officer_sees(checker, pose_for_police(checker, account->body), LOOKING_AHEAD, INFINITY);
        judge(checker, RULE_H3, crime->player,
              seen == UNSURE || is_about(account, crime->b, seen == SURELY ? lifted : plain),
              seen == SURELY ? "a crime that an officer sees gives no star"
                             : "a crime that no officer sees lifts Heat to a star");
    }
}

// Heat right at a threshold leaves it to the police's own word whether the stars rose.
static void note_crime(Checker *checker, const EventsRow *crime) {
    const Rulebook *rules = &checker->rules;
    Account *account = &checker->accounts[crime->player];
    judge_added_heat(checker, crime);
    uint32_t stars = rulebook_stars(rules, crime->b);
    if (stars > account->stars || (stars > 0 && (crime->c != 0 || rules->crime_reveals != 0))) {
        account->clock_tick = checker->tick;
    }
    take_heat(account, crime->b);
}

static void note_garage_entries(Checker *checker) {
    Entries *entries = &checker->entries;
    for (uint32_t act = 0; act < checker->acts.count; act++) {
        if (checker->acts.type[act] != EVENT_GARAGE_ENTERED) {
            continue;
        }
        Id car = checker->acts.target[act];
        if (table_find(&entries->table, car) == NO_ROW) {
            entries_insert(entries, table_lower_bound(&entries->table, car), (EntriesRow){.id = car});
        }
        entries->seen[table_find(&entries->table, car)] =
            checker->tick < checker->first_tick
                ? UNSURE
                : any_officer_sees(checker, pose_for_police(checker, car), LOOKING_AHEAD, INFINITY);
    }
}

static Answer rode_in(const Checker *checker, int32_t player, Id car) {
    Id body = checker->accounts[player].body;
    if (pose_for_police(checker, body).is_aboard == UNSURE || !frames_are_close(checker)) {
        return UNSURE;
    }
    uint32_t row = body_row(&checker->before.bodies, body);
    return row != NO_ROW && checker->before.bodies.link[row] == car ? SURELY : SURELY_NOT;
}

static void note_respray(Checker *checker, const EventsRow *respray) {
    bool cleared = respray->a != 0, is_right = false, was_painted = false;
    for (uint32_t act = 0; act < checker->acts.count; act++) {
        Id car = checker->acts.target[act];
        if (checker->acts.type[act] == EVENT_REPAINTED &&
            rode_in(checker, respray->player, car) != SURELY_NOT) {
            uint32_t entry = table_find(&checker->entries.table, car);
            was_painted = true;
            is_right |= entry == NO_ROW || checker->entries.seen[entry] != (cleared ? SURELY : SURELY_NOT);
        }
    }
    const char *wrong = cleared ? "a respray clears Heat, though an officer saw the car go in"
                                : "a respray fails, though no officer saw the car go in";
    judge(checker, RULE_H6, respray->player, is_right, "%s",
          was_painted ? wrong : "a respray with no car repainted");
    if (cleared) {
        take_heat(&checker->accounts[respray->player], 0);
    }
}

static void judge_missed_resprays(Checker *checker) {
    for (uint32_t act = 0; act < checker->acts.count; act++) {
        for (int32_t player = 0; checker->acts.type[act] == EVENT_REPAINTED && player < checker->player_end;
             player++) {
            if (checker->accounts[player].stars > 0 &&
                rode_in(checker, player, checker->acts.target[act]) == SURELY) {
                judge(checker, RULE_H6, player,
                      event_about(&checker->police, EVENT_RESPRAY, player) != NO_ROW,
                      "the car is repainted, and the police take no note");
            }
        }
    }
}

static void let_fall(Checker *checker, Account *account, double rate, double floor) {
    account->heat = fmax(account->heat - rate / checker->tick_rate, floor);
    account->heat_slack = (TICK_SLACK + 0.5) * rate / checker->tick_rate;
}

// When the clocks would have started, had they never waited.
static int64_t clock_start(const Account *account) {
    return account->clock_tick + account->held_ticks;
}

static void run_clocks(Checker *checker, int32_t player) {
    Account *account = &checker->accounts[player];
    const Rulebook *rules = &checker->rules;
    uint32_t stars = rulebook_stars(rules, account->heat);
    if (stars == 0) {
        let_fall(checker, account, account->heat > 0 ? rules->heat_decay : 0, 0);
        return;
    }
    account->held_ticks += judge_response(checker, player, stars);
    if (account->seen || account->clock_tick == checker->tick) {
        account->held_ticks = 0;
        account->clock_tick = checker->tick;
        account->lose_stars = stars;
    } else if (checker->tick - clock_start(account) > ticks_in(checker, rules->cool_delay)) {
        let_fall(checker, account, rules->cool_rate, rules->ladder.at[1].heat);
    } else if (has_waited(checker, clock_start(account), rules->cool_delay)) {
        account->heat_slack = rules->cool_rate / (float)checker->tick_rate;
    }
}

static void judge_cause(Checker *checker, const EventsRow *change) {
    int32_t player = change->player;
    const Account *account = &checker->accounts[player];
    float lose = checker->rules.ladder.at[account->lose_stars].lose;
    if (change->kind == STARS_ESCAPE) {
        judge(checker, RULE_S3, player, !account->seen && has_waited(checker, clock_start(account), lose),
              "an escape after %.2f s unseen, not %g", seconds_since(checker, clock_start(account)), lose);
    } else if (change->kind == STARS_DEATH) {
        judge(checker, RULE_A2, player, event_about(&checker->sim, EVENT_RESPAWNED, player) != NO_ROW,
              "the stars go for a death, with no respawn");
    } else if (change->kind == STARS_LEAVE) {
        judge(checker, RULE_U7, player,
              event_about(&checker->acts, EVENT_LEFT, player) != NO_ROW ||
                  is_gone_by_next_frame(checker, player),
              "the stars go as if the player had left");
    }
}

static void note_stars(Checker *checker, const EventsRow *change) {
    Account *account = &checker->accounts[change->player];
    judge(checker, RULE_H3, change->player,
          change->a == (float)account->stars && change->b >= 0 && change->b <= MOST_STARS,
          "the stars go from %g to %g, but there were %u", change->a, change->b, account->stars);
    judge_cause(checker, change);
    if (account->stars == 0) {
        account->chase_tick = checker->tick;
        account->turn_tick = NEVER;
    }
    account->stars = (uint32_t)float_clamp(change->b, 0, MOST_STARS);
    if (change->kind != STARS_CRIME && change->kind != STARS_COOLING && change->kind != STARS_RESPRAY) {
        take_heat(account, 0);
    }
    account->seen_ticks = 0;
    account->seen &= account->stars > 0;
}

static void judge_standing(Checker *checker, int32_t player) {
    const Rulebook *rules = &checker->rules;
    Account *account = &checker->accounts[player];
    if (account->stars == 0 && account->heat == 0) {
        return;
    }
    double slack = account->heat > 0 ? slack_of(account) : 0;
    judge(checker, RULE_H3, player,
          account->stars >= rulebook_stars(rules, account->heat - slack) &&
              account->stars <= rulebook_stars(rules, account->heat + slack),
          "%u stars at %.1f Heat", account->stars, account->heat);
    if (account->stars > 0) {
        judge(checker, RULE_S3, player,
              is_within(checker, clock_start(account), rules->ladder.at[account->lose_stars].lose),
              "no escape after %.2f s unseen, where %g is enough",
              seconds_since(checker, clock_start(account)), rules->ladder.at[account->lose_stars].lose);
    }
    account->ram_stars_tick = rules->may_ram[account->stars] ? checker->tick : account->ram_stars_tick;
}

static void note_news(Checker *checker, const EventsRow *event) {
    Account *account = &checker->accounts[event->player];
    if (event->type == EVENT_CRIME) {
        note_crime(checker, event);
    } else if (event->type == EVENT_RESPRAY) {
        note_respray(checker, event);
    } else if ((event->type == EVENT_SEEN || event->type == EVENT_UNSEEN) && account->body != NO_ID) {
        bool seen = event->type == EVENT_SEEN;
        judge(checker, RULE_S2, event->player,
              !seen || (!account->seen && rulebook_stars(&checker->rules, account->heat) > 0),
              "a sighting of a player who is clean, or was seen already");
        account->seen = seen;
    }
}

void judge_heat(Checker *checker) {
    note_garage_entries(checker);
    judge_missed_resprays(checker);
    for (uint32_t row = 0; row < checker->police.count; row++) {
        EventsRow event = events_get(&checker->police, row);
        note_news(checker, &event);
    }
    judge_hearing(checker);
    for (int32_t player = 0; player < checker->player_end; player++) {
        judge_time_seen(checker, player);
        run_clocks(checker, player);
    }
    for (uint32_t row = 0; row < checker->police.count; row++) {
        EventsRow event = events_get(&checker->police, row);
        if (event.type == EVENT_STARS) {
            note_stars(checker, &event);
        }
    }
    for (uint32_t row = 0; row < checker->sim.count; row++) {
        if (checker->sim.type[row] == EVENT_RESPAWNED && checker->sim.player[row] != NO_PLAYER) {
            take_heat(&checker->accounts[checker->sim.player[row]], 0);
        }
    }
    for (int32_t player = 0; player < checker->player_end; player++) {
        judge_standing(checker, player);
    }
}

void judge_heat_in_frame(Checker *checker) {
    const Suspects *suspects = &checker->after->suspects;
    for (uint32_t row = 0; row < suspects->count; row++) {
        int32_t player = id_player(suspects->id[row]);
        if (player == NO_PLAYER || player >= checker->player_end) {
            continue;
        }
        Account *account = &checker->accounts[player];
        if (account->heat == 0 && suspects->heat[row] == 0 && suspects->stars[row] == 0) {
            continue;
        }
        if (!judge(checker, account->stars > 0 ? RULE_S3 : RULE_H7, player,
                   is_about(account, suspects->heat[row], account->heat),
                   "Heat is %.2f, where the crimes and the clocks give %.2f", suspects->heat[row],
                   account->heat)) {
            take_heat(account, suspects->heat[row]);
        }
        judge(checker, RULE_H3, player, suspects->stars[row] == account->stars,
              "the frame shows %u stars, and the events %u", suspects->stars[row], account->stars);
    }
}
