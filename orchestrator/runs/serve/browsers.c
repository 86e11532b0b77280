// Keeps each page's ticket for it.
#include "orchestrator/runs/serve/browsers.h"

#include "common/memory.h"

#include <stdlib.h>

typedef struct {
    uint32_t page; // 0 for none
    Ticket ticket;
} PageSeat;

typedef struct PageSeats {
    Seats *seats;
    uint32_t match, player_count;
    PageSeat *by_player;
} PageSeats;

// NULL if the page has none, or no longer. A page hears of arrests as events, so it has had them all.
static PageSeat *seat_of(PageSeats *match, uint32_t page) {
    for (PageSeat *seat = match->by_player; seat < match->by_player + match->player_count; seat++) {
        SeatNews news;
        if (seat->page == page && seats_acknowledge(match->seats, &seat->ticket, UINT32_MAX) &&
            seats_news(match->seats, &seat->ticket, &news) && !news.has_left) {
            return seat;
        }
    }
    return NULL;
}

static int32_t player_of(void *context, uint32_t page, bool joins) {
    PageSeats *match = context;
    const PageSeat *seat = seat_of(match, page);
    if (seat) {
        return (int32_t)seat->ticket.player;
    }
    Ticket ticket;
    Error unused;
    if (!joins || !seats_join(match->seats, match->match, &ticket, &unused)) {
        return NO_PLAYER;
    }
    match->by_player[ticket.player] = (PageSeat){page, ticket};
    return (int32_t)ticket.player;
}

static bool hold_keys(void *context, uint32_t page, uint32_t keys) {
    PageSeats *match = context;
    const PageSeat *seat = seat_of(match, page);
    return seat && seats_control(match->seats, &seat->ticket, keys, 0);
}

static void leave(void *context, uint32_t page) {
    PageSeats *match = context;
    PageSeat *seat = seat_of(match, page);
    if (seat) {
        seats_leave(match->seats, &seat->ticket);
        *seat = (PageSeat){0};
    }
}

static void close_browsers(void *context) {
    Browsers *browsers = context;
    live_stop(browsers->live);
    for (uint32_t match = 0; match < browsers->match_count; match++) {
        free(browsers->matches[match].by_player);
    }
    free(browsers->matches);
    free(browsers->seatings);
}

static bool open_browsers(void *context, const Served *served, Error *error) {
    Browsers *browsers = context;
    uint32_t count = served->match_count, players = served->setup->players.count;
    *browsers = (Browsers){.match_count = count,
                           .matches = memory_zeroed(count, sizeof(PageSeats)),
                           .seatings = memory_zeroed(count, sizeof(Seating))};
    for (uint32_t match = 0; match < count; match++) {
        browsers->matches[match] =
            (PageSeats){served->seats, match, players, memory_zeroed(players, sizeof(PageSeat))};
        browsers->seatings[match] = (Seating){&browsers->matches[match], player_of, hold_keys, leave};
    }
    LiveRun run = {.name = served->name,
                   .other_map = served->other_map,
                   .city = served->city,
                   .setup = served->setup,
                   .settings = served->settings,
                   .ticks = INT32_MAX,
                   .check = served->check,
                   .match_count = count,
                   .seatings = browsers->seatings};
    browsers->live = live_start(&run, error);
    if (!browsers->live) {
        close_browsers(browsers);
        return false;
    }
    json_object_set_new(served->addresses, "play", json_string(live_address(browsers->live)));
    return true;
}

static void publish(void *context, const ServedTick *tick) {
    live_publish(((Browsers *)context)->live, tick->match, tick->frame, tick->hashes, tick->timing);
}

FrontEnd browsers_front_end(Browsers *browsers) {
    return (FrontEnd){
        .context = browsers, .open = open_browsers, .publish = publish, .close = close_browsers};
}
