// Judges arrests, those made and those missed: A1 to A5.
#include "orchestrator/analysis/checker/shoves.h"

// The sim puts a player beside a spawn that is taken.
#define NEAR_SPAWN 30.0F
#define SAME_PLACE 0.05F
// With frames farther apart than this, a standing arrest cannot be called overdue.
#define CLOSE_WATCH 0.11

static uint32_t count_about(const Events *events, EventType type, int32_t player) {
    uint32_t count = 0;
    for (uint32_t row = 0; row < events->count; row++) {
        count += events->type[row] == type && events->player[row] == player;
    }
    return count;
}

// The stars that the police took in this tick for this cause, or 0.
static uint32_t stars_taken(const Checker *checker, int32_t player, StarsCause cause) {
    const Events *events = &checker->police;
    for (uint32_t row = 0; row < events->count; row++) {
        if (events->type[row] == EVENT_STARS && events->player[row] == player && events->kind[row] == cause &&
            events->b[row] == 0) {
            return (uint32_t)float_clamp(events->a[row], 0, MOST_STARS);
        }
    }
    return 0;
}

static bool police_knocked_down(const Checker *checker, int32_t player, bool by_car, bool by_shot) {
    const Events *acts = &checker->acts;
    for (uint32_t row = 0; row < acts->count; row++) {
        HarmCause cause = acts->kind[row];
        if (acts->type[row] == EVENT_DOWN && id_player(acts->target[row]) == player &&
            id_is_officer(acts->actor[row]) &&
            (cause == HARM_WRECK || (cause == HARM_CAR && by_car) || (cause == HARM_SHOT && by_shot))) {
            return true;
        }
    }
    return false;
}

// The sim names the car, or else its driver.
static Answer was_hit_by_what_the_police_pushed(const Checker *checker, int32_t player) {
    const Events *acts = &checker->acts;
    for (uint32_t row = 0; row < acts->count; row++) {
        if (acts->type[row] == EVENT_DOWN && id_player(acts->target[row]) == player &&
            (acts->kind[row] == HARM_CAR || acts->kind[row] == HARM_WRECK) && acts->actor[row] != NO_ID) {
            return was_shoved_by(checker, id_is_person(acts->actor[row]) ? NO_ID : acts->actor[row],
                                 BY_POLICE);
        }
    }
    return SURELY_NOT;
}

// Met head on, the player may have been the faster, and so be blamed for the wreck.
static bool was_wrecked_in_a_ram(const Checker *checker, int32_t player) {
    return checker->accounts[player].rammed_tick == checker->tick &&
           event_about(&checker->acts, EVENT_WRECKED, player) != NO_ROW;
}

static Answer is_fit_for_standing_arrest(const Checker *checker, const Account *account) {
    const Rulebook *rules = &checker->rules;
    JudgedPose pose = pose_for_police(checker, account->body);
    Answer fit = both(at_most(pose.speed, pose.speed_slack, rules->arrest_speed),
                      rules->arrest_in_car != 0 ? SURELY : opposite(pose.is_aboard));
    return fit == SURELY_NOT ? fit
                             : both(fit, any_officer_sees(checker, pose, LOOKING_AHEAD, rules->arrest_reach));
}

static void judge_grounds(Checker *checker, const EventsRow *arrest, uint32_t stars) {
    int32_t player = arrest->player;
    const Account *account = &checker->accounts[player];
    if (arrest->kind != ARREST_STANDING) {
        judge(checker, RULE_A2, player,
              police_knocked_down(checker, player, arrest->kind == ARREST_CAR, arrest->kind == ARREST_SHOT) ||
                  (arrest->kind == ARREST_CAR &&
                   (was_wrecked_in_a_ram(checker, player) ||
                    was_hit_by_what_the_police_pushed(checker, player) != SURELY_NOT)),
              "an arrest by %s, with no such knock-down by the police", event_word(arrest));
        return;
    }
    int64_t since = account->unfit_tick > account->chase_tick ? account->unfit_tick : account->chase_tick;
    judge(checker, RULE_A1, player, stars == 1, "a standing arrest at %u stars", stars);
    judge(checker, RULE_A1, player, has_waited(checker, since, checker->rules.arrest_time),
          "a standing arrest after %.2f s, at most, of standing by an officer with one star",
          seconds_since(checker, since));
}

static void judge_spawn(Checker *checker, const EventsRow *arrest) {
    const CityPoints *spawns = &checker->city->spawns;
    Vec2 chosen = vec(arrest->a, arrest->b), nearest = chosen;
    float least = INFINITY;
    bool is_a_spawn = spawns->count == 0;
    for (uint32_t row = 0; row < spawns->count; row++) {
        float distance = vec_distance(city_point(spawns, row), event_place(arrest));
        nearest = distance < least ? city_point(spawns, row) : nearest;
        least = float_min(least, distance);
        is_a_spawn |= vec_distance(city_point(spawns, row), chosen) < SAME_PLACE;
    }
    bool was_teleported = event_about(&checker->sim, EVENT_TELEPORTED, arrest->player) != NO_ROW;
    judge(checker, RULE_A3, arrest->player,
          is_a_spawn && (was_teleported || vec_distance(chosen, event_place(arrest)) <= least + SAME_PLACE),
          "the player is sent to [%g, %g], and the nearest spawn is [%g, %g]", chosen.x, chosen.y, nearest.x,
          nearest.y);
    JudgedPose pose = pose_at(checker, checker->accounts[arrest->player].body, checker->tick);
    if (!isinf(pose.slack)) {
        judge(
            checker, RULE_A3, arrest->player,
            vec_distance(pose.position, chosen) <= NEAR_SPAWN + pose.slack &&
                (pose.is_down != SURELY || event_about(&checker->sim, EVENT_DOWN, arrest->player) != NO_ROW),
            "after the arrest the player is not standing at the spawn");
    }
}

static void judge_arrest(Checker *checker, const EventsRow *arrest) {
    int32_t player = arrest->player;
    uint32_t stars = stars_taken(checker, player, STARS_ARREST);
    checker->accounts[player].fines += arrest->d;
    if (!judge(checker, RULE_A4, player, stars > 0 && count_about(&checker->sim, EVENT_ARREST, player) == 1,
               "an arrest of a player who is clean, or was arrested already")) {
        return;
    }
    judge_grounds(checker, arrest, stars);
    judge(checker, RULE_A3, player,
          arrest->c == (float)stars && arrest->d == (float)checker->rules.ladder.at[stars].fine,
          "a fine of %g for %g stars, where %u stars cost %g", arrest->d, arrest->c, stars,
          (float)checker->rules.ladder.at[stars].fine);
    judge_spawn(checker, arrest);
}

static void judge_fall(Checker *checker, int32_t player) {
    bool arrested = event_about(&checker->sim, EVENT_ARREST, player) != NO_ROW;
    bool was_wanted = checker->accounts[player].stars > 0 || stars_taken(checker, player, STARS_DEATH) > 0;
    if (was_wanted && (police_knocked_down(checker, player, true, true) ||
                       was_hit_by_what_the_police_pushed(checker, player) == SURELY)) {
        judge(checker, RULE_A2, player, arrested, "the police knock the player down, and make no arrest");
    } else {
        judge(checker, RULE_A2, player,
              arrested || event_about(&checker->sim, EVENT_RESPAWNED, player) != NO_ROW,
              "the player goes down, and does not respawn");
    }
}

static void judge_death_fine(Checker *checker, const EventsRow *respawn) {
    uint32_t stars = stars_taken(checker, respawn->player, STARS_DEATH);
    float due = (float)checker->rules.ladder.at[stars].fine * checker->rules.death_fine;
    checker->accounts[respawn->player].fines += respawn->d;
    judge(checker, RULE_A5, respawn->player, fabsf(respawn->d - due) < 1,
          "a fine of %g for going down at %u stars, not %g", respawn->d, stars, due);
}

static void watch_standing(Checker *checker, Account *account) {
    bool arrested = account->stars == 0;
    if (account->stars > 1 || (!arrested && is_fit_for_standing_arrest(checker, account) == SURELY_NOT)) {
        account->unfit_tick = checker->tick;
    }
}

void judge_arrests(Checker *checker) {
    for (int32_t player = 0; player < checker->player_end; player++) {
        watch_standing(checker, &checker->accounts[player]);
    }
    for (uint32_t row = 0; row < checker->sim.count; row++) {
        EventsRow event = events_get(&checker->sim, row);
        if (event.type == EVENT_ARREST && event.player != NO_PLAYER) {
            judge_arrest(checker, &event);
        } else if (event.type == EVENT_RESPAWNED && event.player != NO_PLAYER) {
            judge_death_fine(checker, &event);
        }
    }
    for (uint32_t row = 0; row < checker->police.count; row++) {
        int32_t player = checker->police.player[row];
        if (checker->police.type[row] == EVENT_STARS && checker->police.kind[row] == STARS_ARREST) {
            judge(checker, RULE_A4, player,
                  event_about(&checker->sim, EVENT_ARREST, player) != NO_ROW ||
                      event_about(&checker->sim, EVENT_LEFT, player) != NO_ROW,
                  "the stars go for an arrest that is not reported");
        }
    }
    for (uint32_t row = 0; row < checker->acts.count; row++) {
        int32_t player = id_player(checker->acts.target[row]);
        if (checker->acts.type[row] == EVENT_DOWN && player != NO_PLAYER && player < checker->player_end &&
            checker->accounts[player].body != NO_ID &&
            event_about(&checker->sim, EVENT_LEFT, player) == NO_ROW) {
            judge_fall(checker, player);
        }
    }
}

static bool stood_still_between_frames(const Checker *checker, Id body) {
    const Bodies *early = &checker->before.bodies, *late = &checker->after->bodies;
    uint32_t first = body_row(early, body), last = body_row(late, body);
    return first != NO_ROW && last != NO_ROW && seconds_since(checker, checker->before.tick) <= CLOSE_WATCH &&
           vec_distance(body_position(early, first), body_position(late, last)) == 0 &&
           body_speed(early, first) == 0 && body_speed(late, last) == 0;
}

static void judge_missed_arrest(Checker *checker, int32_t player) {
    const Rulebook *rules = &checker->rules;
    Account *account = &checker->accounts[player];
    JudgedPose pose = pose_for_police(checker, account->body);
    if (account->stars != 1 || rules->arrest_speed <= 0 ||
        !stood_still_between_frames(checker, account->body) ||
        (pose.is_aboard != SURELY_NOT && rules->arrest_in_car == 0) ||
        any_officer_sees(checker, pose, LOOKING_AHEAD, rules->arrest_reach) != SURELY) {
        account->standing_since = NEVER;
        return;
    }
    account->standing_since = account->standing_since == NEVER ? checker->tick : account->standing_since;
    judge(checker, RULE_A1, player, is_within(checker, account->standing_since, rules->arrest_time),
          "no arrest after %.2f s of standing by an officer",
          seconds_since(checker, account->standing_since));
}

static void judge_money(Checker *checker, int32_t player) {
    Account *account = &checker->accounts[player];
    const Pockets *early = &checker->before.pockets, *late = &checker->after->pockets;
    uint32_t first = table_find(&early->table, account->body), last = table_find(&late->table, account->body);
    if (first != NO_ROW && last != NO_ROW &&
        (account->fines > 0 || early->money[first] != late->money[last])) {
        judge(checker, RULE_A3, player, late->money[last] == fmax(early->money[first] - account->fines, 0),
              "money goes from %u to %u, with fines of %g", early->money[first], late->money[last],
              account->fines);
    }
    account->fines = 0;
}

void judge_arrests_in_frame(Checker *checker) {
    for (int32_t player = 0; player < checker->player_end; player++) {
        judge_missed_arrest(checker, player);
        judge_money(checker, player);
    }
}
