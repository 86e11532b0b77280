// Keeps the seats, under one lock that no one holds for long.
#include "orchestrator/runs/serve/seats.h"

#include "common/base/clock.h"
#include "common/memory.h"
#include "orchestrator/runs/serve/log.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

// The police must see a player gone before another has the number.
enum { EMPTY_TICKS = 3 };
#define FAREWELL_SECONDS 1.0

typedef enum { SEAT_NONE, SEAT_FREE, SEAT_TAKEN, SEAT_LEAVING } SeatState;

typedef struct {
    SeatState state;
    uint64_t secret[2];
    double heard;             // when its ticket was last used
    uint32_t keys, pressed;   // held now; and at any time since the last tick
    uint64_t sequence, used;  // of the latest controls, and of those in the tick under way
    uint32_t empty_ticks;     // for which it has had neither an input nor a body
    uint32_t received, noted; // the numbers of the last arrests that were acknowledged, and that happened
    uint32_t announced;
    uint64_t shown;
    SeatArrest *arrests; // those after `received`; room for MOST_PENDING_ARRESTS once there has been one
} Seat;

typedef struct {
    Seat *seats; // by player
    bool has_changed;
} MatchSeats;

struct Seats {
    pthread_mutex_t lock;
    uint32_t match_count, player_count;
    MatchSeats *matches;
    bool is_closed;
};

Seats *seats_new(const Setup *setup, uint32_t match_count) {
    Seats *seats = memory_zeroed(1, sizeof *seats);
    *seats = (Seats){.lock = PTHREAD_MUTEX_INITIALIZER,
                     .match_count = match_count,
                     .player_count = setup->players.count,
                     .matches = memory_zeroed(match_count, sizeof(MatchSeats))};
    for (MatchSeats *match = seats->matches; match < seats->matches + match_count; match++) {
        match->seats = memory_zeroed(seats->player_count + 1, sizeof(Seat));
        for (uint32_t player = 0; player < seats->player_count; player++) {
            match->seats[player].state =
                setup->players.join_tick[player] == JOIN_BY_INPUT ? SEAT_FREE : SEAT_NONE;
            match->seats[player].empty_ticks = EMPTY_TICKS;
        }
    }
    return seats;
}

void seats_free(Seats *seats) {
    for (uint32_t match = 0; seats && match < seats->match_count; match++) {
        for (uint32_t player = 0; player < seats->player_count; player++) {
            free(seats->matches[match].seats[player].arrests);
        }
        free(seats->matches[match].seats);
    }
    free(seats ? seats->matches : NULL);
    free(seats);
}

static void lock(Seats *seats) {
    pthread_mutex_lock(&seats->lock);
}

static bool unlock(Seats *seats, bool result) {
    pthread_mutex_unlock(&seats->lock);
    return result;
}

static void log_seat(const char *event, uint32_t match, uint32_t player, const char *what) {
    serve_log(LOG_INFO, event, json_pack("{si si}", "match", match, "player", player), "Player %u %s.",
              player, what);
}

static bool take_free_seat(Seats *seats, uint32_t match, Ticket *ticket) {
    for (uint32_t player = 0; player < seats->player_count; player++) {
        Seat *seat = &seats->matches[match].seats[player];
        if (seat->state == SEAT_FREE && seat->empty_ticks >= EMPTY_TICKS) {
            *seat = (Seat){.state = SEAT_TAKEN,
                           .secret = {ticket->secret[0], ticket->secret[1]},
                           .heard = clock_seconds(),
                           .arrests = seat->arrests};
            ticket->match = match;
            ticket->player = player;
            return seats->matches[match].has_changed = true;
        }
    }
    return false;
}

bool seats_join(Seats *seats, uint32_t match, Ticket *ticket, Error *error) {
    if (match != ANY_MATCH && match >= seats->match_count) {
        return fail(error, EXIT_USAGE, "there is no match %u: they are 0 to %u", match,
                    seats->match_count - 1);
    }
    INVARIANT(getentropy(ticket->secret, sizeof ticket->secret) == 0);
    lock(seats);
    bool is_closed = seats->is_closed, joined = false;
    for (uint32_t each = 0; !is_closed && !joined && each < seats->match_count; each++) {
        joined = (match == ANY_MATCH || match == each) && take_free_seat(seats, each, ticket);
    }
    if (unlock(seats, joined)) {
        log_seat("join", ticket->match, ticket->player, "has joined");
        return true;
    }
    return fail(error, EXIT_USAGE, "%s",
                is_closed            ? "the server is stopping"
                : match == ANY_MATCH ? "every match is full"
                                     : "that match is full");
}

// Locks. NULL unless the ticket is good.
static Seat *seat_of(Seats *seats, const Ticket *ticket) {
    lock(seats);
    if (ticket->match >= seats->match_count || ticket->player >= seats->player_count) {
        return NULL;
    }
    Seat *seat = &seats->matches[ticket->match].seats[ticket->player];
    uint64_t differences = (seat->secret[0] ^ ticket->secret[0]) | (seat->secret[1] ^ ticket->secret[1]);
    return seat->state >= SEAT_TAKEN && differences == 0 ? seat : NULL;
}

bool seats_control(Seats *seats, const Ticket *ticket, uint32_t keys, uint64_t sequence) {
    Seat *seat = seat_of(seats, ticket);
    if (seat && seat->state == SEAT_TAKEN) {
        keys &= 2 * KEY_WALK - 1;
        seat->pressed |= keys & ~seat->keys;
        seat->keys = keys;
        seat->sequence = sequence;
        seat->heard = clock_seconds();
    }
    return unlock(seats, seat);
}

bool seats_acknowledge(Seats *seats, const Ticket *ticket, uint32_t received) {
    Seat *seat = seat_of(seats, ticket);
    if (seat && seat->state == SEAT_TAKEN) {
        seat->heard = clock_seconds();
    }
    received = seat && received > seat->announced ? seat->announced : received;
    if (seat && received > seat->received) {
        memmove(seat->arrests, seat->arrests + (received - seat->received),
                (seat->noted - received) * sizeof(SeatArrest));
        seat->received = received;
        seats->matches[ticket->match].has_changed = true;
    }
    return unlock(seats, seat);
}

bool seats_news(Seats *seats, const Ticket *ticket, SeatNews *news) {
    const Seat *seat = seat_of(seats, ticket);
    if (seat) {
        news->has_left =
            seat->state == SEAT_LEAVING && seat->empty_ticks >= EMPTY_TICKS && seat->announced == seat->noted;
        news->sequence = seat->shown;
        news->arrest_count = seat->announced - seat->received;
        for (uint32_t index = 0; index < news->arrest_count; index++) {
            news->arrests[index] = seat->arrests[index];
        }
    }
    return unlock(seats, seat);
}

static void begin_leaving(Seats *seats, uint32_t match, uint32_t player, const char *how) {
    Seat *seat = &seats->matches[match].seats[player];
    if (seat->state == SEAT_TAKEN) {
        seat->state = SEAT_LEAVING;
        seat->empty_ticks = 0;
        seats->matches[match].has_changed = true;
        log_seat("leave", match, player, how);
    }
}

bool seats_leave(Seats *seats, const Ticket *ticket) {
    Seat *seat = seat_of(seats, ticket);
    if (seat && seat->state == SEAT_TAKEN) {
        seat->heard = clock_seconds();
        begin_leaving(seats, ticket->match, ticket->player, "has left");
    }
    return unlock(seats, seat);
}

void seats_close(Seats *seats) {
    lock(seats);
    seats->is_closed = true;
    unlock(seats, true);
}

uint32_t seats_taken(Seats *seats, uint32_t match) {
    uint32_t taken = 0;
    lock(seats);
    for (uint32_t player = 0; player < seats->player_count; player++) {
        taken += seats->matches[match].seats[player].state == SEAT_TAKEN;
    }
    unlock(seats, true);
    return taken;
}

void seats_fill_inputs(Seats *seats, uint32_t match, double now, Inputs *inputs) {
    inputs->count = 0;
    lock(seats);
    for (uint32_t player = 0; player < seats->player_count; player++) {
        Seat *seat = &seats->matches[match].seats[player];
        double silence = now - seat->heard;
        if (silence > SEAT_HOLD_SECONDS) {
            begin_leaving(seats, match, player, "was silent for too long, and is gone");
        }
        if (seat->state == SEAT_LEAVING && seat->empty_ticks >= EMPTY_TICKS &&
            silence > (seat->received == seat->noted ? FAREWELL_SECONDS : SEAT_HOLD_SECONDS)) {
            seat->state = SEAT_FREE;
            seats->matches[match].has_changed = true;
        }
        if (seat->state == SEAT_TAKEN) {
            seat->keys = silence > SEAT_KEYS_SECONDS ? 0 : seat->keys;
            inputs_add(inputs, (InputsRow){player, seat->keys | seat->pressed});
            seat->pressed = 0;
            seat->used = seat->sequence;
        }
    }
    unlock(seats, true);
}

static bool add_arrest(Seat *seat, SeatArrest arrest) {
    if (seat->noted - seat->received >= MOST_PENDING_ARRESTS) {
        return false;
    }
    seat->arrests = seat->arrests ? seat->arrests : memory_zeroed(MOST_PENDING_ARRESTS, sizeof arrest);
    arrest.number = ++seat->noted;
    seat->arrests[arrest.number - seat->received - 1] = arrest;
    return true;
}

static bool note_arrest(Seats *seats, uint32_t match, uint32_t tick, EventsRow event) {
    uint32_t player = (uint32_t)event.player;
    Seat *seat = player < seats->player_count ? &seats->matches[match].seats[player] : NULL;
    if (!seat || seat->state < SEAT_TAKEN) {
        return false;
    }
    add_arrest(seat, (SeatArrest){.tick = tick,
                                  .stars = (uint32_t)float_max(event.c, 0),
                                  .fine = (uint32_t)float_max(event.d, 0),
                                  .cause = event.kind,
                                  .died = event.type == EVENT_RESPAWNED});
    // One place is kept for an arrest in the tick in which they go.
    if (seat->noted - seat->received >= MOST_PENDING_ARRESTS - 1) {
        begin_leaving(seats, match, player, "acknowledges no arrests, and is gone");
    }
    return seats->matches[match].has_changed = true;
}

static bool has_body(const Bodies *bodies, uint32_t player) {
    uint32_t row = table_lower_bound(&bodies->table, person_id(ROLE_PLAYERS, player, 0));
    return row < bodies->count && id_player(bodies->id[row]) == (int32_t)player;
}

bool seats_note_frame(Seats *seats, uint32_t match, const Frame *frame) {
    bool has_arrest = false;
    lock(seats);
    for (uint32_t row = 0; row < frame->sim_events.count; row++) {
        EventsRow event = events_get(&frame->sim_events, row);
        if (event.type == EVENT_ARREST || (event.type == EVENT_RESPAWNED && event.d > 0)) {
            has_arrest |= note_arrest(seats, match, frame->tick, event);
        }
    }
    for (uint32_t player = 0; player < seats->player_count; player++) {
        Seat *seat = &seats->matches[match].seats[player];
        seat->shown = seat->used;
        if (seat->state != SEAT_NONE && seat->state != SEAT_TAKEN) {
            seat->empty_ticks =
                has_body(&frame->bodies, player) ? 0 : seat->empty_ticks + (seat->empty_ticks < EMPTY_TICKS);
        }
    }
    return unlock(seats, has_arrest);
}

void seats_announce(Seats *seats, uint32_t match) {
    lock(seats);
    for (uint32_t player = 0; player < seats->player_count; player++) {
        seats->matches[match].seats[player].announced = seats->matches[match].seats[player].noted;
    }
    unlock(seats, true);
}

static json_t *seat_json(const Seat *seat, uint32_t player) {
    json_t *arrests = json_array();
    for (uint32_t index = 0; index < seat->noted - seat->received; index++) {
        const SeatArrest *arrest = &seat->arrests[index];
        json_array_append_new(arrests,
                              json_pack("[IIIib]", (json_int_t)arrest->tick, (json_int_t)arrest->stars,
                                        (json_int_t)arrest->fine, arrest->cause, arrest->died));
    }
    return json_pack("{si s[II] sb sI so}", "player", player, "secret", (json_int_t)seat->secret[0],
                     (json_int_t)seat->secret[1], "leaving", seat->state == SEAT_LEAVING, "received",
                     (json_int_t)seat->received, "arrests", arrests);
}

json_t *seats_changes(Seats *seats, uint32_t match) {
    lock(seats);
    json_t *list = seats->matches[match].has_changed ? json_array() : NULL;
    seats->matches[match].has_changed = false;
    for (uint32_t player = 0; list && player < seats->player_count; player++) {
        if (seats->matches[match].seats[player].state >= SEAT_TAKEN) {
            json_array_append_new(list, seat_json(&seats->matches[match].seats[player], player));
        }
    }
    unlock(seats, true);
    return list;
}

static void restore_seat(Seats *seats, uint32_t match, json_t *json) {
    json_int_t player, secret[2], received, tick, stars, fine;
    int leaving, cause, died;
    json_t *arrests;
    if (json_unpack(json, "{sI s[II] sb sI so}", "player", &player, "secret", &secret[0], &secret[1],
                    "leaving", &leaving, "received", &received, "arrests", &arrests) != 0 ||
        player < 0 || player >= seats->player_count ||
        seats->matches[match].seats[player].state != SEAT_FREE) {
        return;
    }
    Seat *seat = &seats->matches[match].seats[player];
    *seat = (Seat){.state = leaving ? SEAT_LEAVING : SEAT_TAKEN,
                   .secret = {(uint64_t)secret[0], (uint64_t)secret[1]},
                   .heard = clock_seconds(),
                   .received = (uint32_t)received,
                   .noted = (uint32_t)received};
    for (size_t index = 0; index < json_array_size(arrests); index++) {
        if (json_unpack(json_array_get(arrests, index), "[IIIib]", &tick, &stars, &fine, &cause, &died) ==
                0 &&
            cause >= ARREST_STANDING && cause <= ARREST_CAR) {
            add_arrest(seat, (SeatArrest){0, (uint32_t)tick, (uint32_t)stars, (uint32_t)fine,
                                          (ArrestCause)cause, died});
        }
    }
    seat->announced = seat->noted;
}

void seats_restore(Seats *seats, uint32_t match, json_t *saved) {
    lock(seats);
    for (size_t index = 0; index < json_array_size(saved); index++) {
        restore_seat(seats, match, json_array_get(saved, index));
    }
    unlock(seats, true);
}
