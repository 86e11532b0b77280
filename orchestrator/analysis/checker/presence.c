// Follows who is in the game. The police go by the bodies, so where a sim leaves out `joined` or `left`, the
// frames and the police's own events stand in.
#include "orchestrator/analysis/checker/state.h"

static Id body_in(const Bodies *bodies, int32_t player) {
    uint32_t row = table_lower_bound(&bodies->table, person_id(ROLE_PLAYERS, (uint32_t)player, 0));
    return row < bodies->count && id_player(bodies->id[row]) == player ? bodies->id[row] : NO_ID;
}

bool is_gone_by_next_frame(const Checker *checker, int32_t player) {
    return !checker->after || body_in(&checker->after->bodies, player) == NO_ID;
}

static void note_leaving(Account *account) {
    account->body = NO_ID;
    account->heat = 0;
    account->seen = false;
}

static void follow_sim_events(Checker *checker) {
    for (uint32_t row = 0; row < checker->acts.count; row++) {
        EventsRow act = events_get(&checker->acts, row);
        if (act.player != NO_PLAYER && act.type == EVENT_JOINED) {
            checker->accounts[act.player].body = act.actor;
        } else if (act.player != NO_PLAYER && act.type == EVENT_LEFT) {
            note_leaving(&checker->accounts[act.player]);
        }
    }
}

// The frame of the tick before is just what the police had.
static void follow_frame(Checker *checker) {
    const Bodies *bodies = &checker->before.bodies;
    for (int32_t player = 0; player < checker->player_end; player++) {
        Account *account = &checker->accounts[player];
        if (account->body != NO_ID && body_row(bodies, account->body) == NO_ROW) {
            note_leaving(account);
        }
    }
    Rows players = bodies_people_of(bodies, ROLE_PLAYERS);
    for (uint32_t row = players.first; row < players.end; row++) {
        int32_t player = id_player(bodies->id[row]);
        if (player != NO_PLAYER && player < MAX_PLAYERS) {
            checker->accounts[player].body = bodies->id[row];
            checker->player_end = player < checker->player_end ? checker->player_end : player + 1;
        }
    }
}

static void follow_police_events(Checker *checker) {
    for (uint32_t row = 0; row < checker->police.count; row++) {
        EventsRow event = events_get(&checker->police, row);
        Account *account = &checker->accounts[event.player];
        if (event.type == EVENT_CRIME && account->body == NO_ID) {
            account->body = checker->after ? body_in(&checker->after->bodies, event.player) : NO_ID;
        } else if (event.type == EVENT_STARS && event.kind == STARS_LEAVE &&
                   is_gone_by_next_frame(checker, event.player)) {
            note_leaving(account);
        }
    }
}

void note_comings_and_goings(Checker *checker) {
    follow_sim_events(checker);
    if (checker->before.present && checker->tick == checker->before.tick + 1) {
        follow_frame(checker);
    }
    follow_police_events(checker);
}
