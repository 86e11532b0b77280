// Players, keys and news, as the tick loop and the browsers share them.
#include "orchestrator/web/live/room.h"

#include <criterion/criterion.h>
#include <stdlib.h>

// Players 0 and 1 are human, and player 2 is a bot.
typedef struct {
    Setup setup;
    Inputs inputs;
    Room *room;
    Guest *first, *second;
} Party;

static void party_open(Party *party) {
    setup_init(&party->setup);
    setup_world_add(&party->setup.world, (SetupWorldRow){.tick_rate = 30});
    for (int player = 0; player < 3; player++) {
        setup_players_add(&party->setup.players,
                          (SetupPlayersRow){.bot = player < 2 ? BOT_HUMAN : BOT_OUTLAW});
    }
    table_init(&party->inputs.table, inputs_schema());
    party->room = room_new(&party->setup);
    party->first = room_enter(party->room, 0);
    party->second = room_enter(party->room, 0);
}

static void party_close(Party *party) {
    room_free(party->room);
    table_free(&party->inputs.table);
    setup_free(&party->setup);
}

static void say(Party *party, Guest *guest, MessageKind kind, double value) {
    cr_assert(room_hear(party->room, guest, (Message){kind, value}, 0));
}

// -1 if no one plays the player.
static int keys_of(Party *party, uint32_t player, double now) {
    room_take_keys(party->room, &party->inputs, now);
    uint32_t row = table_find(&party->inputs.table, player);
    return row == NO_ROW ? -1 : (int)party->inputs.keys[row];
}

static json_t *news_for(Party *party, Guest *guest) {
    Bytes frame = {0};
    json_t *news = room_news(party->room, guest, &frame);
    free(frame.data);
    return news;
}

Test(room, each_guest_plays_a_human_of_their_own) {
    Party party;
    party_open(&party);
    say(&party, party.first, MESSAGE_TAKE, 1);
    say(&party, party.first, MESSAGE_KEYS, KEY_UP);
    for (int unavailable = 1; unavailable <= 3; unavailable++) { // taken, a bot, and no player
        say(&party, party.second, MESSAGE_TAKE, unavailable);
        say(&party, party.second, MESSAGE_KEYS, KEY_DOWN);
        cr_expect_eq(keys_of(&party, 1, 0), KEY_UP);
        cr_expect_eq(party.inputs.count, 1);
    }
    say(&party, party.second, MESSAGE_TAKE, 0);
    say(&party, party.second, MESSAGE_KEYS, KEY_LEFT);
    cr_expect(keys_of(&party, 0, 0) == KEY_LEFT && keys_of(&party, 1, 0) == KEY_UP);
    party_close(&party);
}

Test(room, a_tap_between_two_ticks_lasts_for_one) {
    Party party;
    party_open(&party);
    say(&party, party.first, MESSAGE_TAKE, 0);
    say(&party, party.first, MESSAGE_KEYS, KEY_USE);
    say(&party, party.first, MESSAGE_KEYS, 0);
    cr_expect_eq(keys_of(&party, 0, 0), KEY_USE);
    cr_expect_eq(keys_of(&party, 0, 0), 0);
    party_close(&party);
}

Test(room, a_guest_who_falls_silent_or_leaves_holds_no_key) {
    Party party;
    party_open(&party);
    say(&party, party.first, MESSAGE_TAKE, 0);
    say(&party, party.first, MESSAGE_KEYS, KEY_UP);
    cr_expect_eq(keys_of(&party, 0, ROOM_SILENT_SECONDS - 0.1), KEY_UP);
    cr_expect_eq(keys_of(&party, 0, ROOM_SILENT_SECONDS + 0.1), 0);
    room_leave(party.room, party.first, 0);
    cr_expect_eq(keys_of(&party, 0, 0), -1);
    say(&party, party.second, MESSAGE_TAKE, 0);
    cr_expect_eq(keys_of(&party, 0, 0), 0);
    party_close(&party);
}

static bool is_paused_for(Party *party, Guest *guest) {
    json_t *news = news_for(party, guest);
    bool paused = json_is_true(json_object_get(news, "paused"));
    json_decref(news);
    return paused;
}

Test(room, a_pause_outlasts_a_reload_but_not_a_room_that_stays_empty) {
    Party party;
    party_open(&party);
    say(&party, party.first, MESSAGE_PAUSE, 1);
    room_leave(party.room, party.first, 0);
    room_leave(party.room, party.second, 100);
    Guest *reloaded = room_enter(party.room, 101);
    cr_expect(is_paused_for(&party, reloaded));
    room_leave(party.room, reloaded, 200);
    cr_expect_not(is_paused_for(&party, room_enter(party.room, 201 + ROOM_EMPTY_SECONDS)));
    party_close(&party);
}

Test(room, a_page_that_reconnects_gets_its_player_from_its_dead_connection) {
    Party party;
    party_open(&party);
    say(&party, party.first, MESSAGE_PAGE, 7);
    say(&party, party.first, MESSAGE_TAKE, 0);
    say(&party, party.second, MESSAGE_PAGE, 7);
    say(&party, party.second, MESSAGE_TAKE, 0);
    say(&party, party.second, MESSAGE_KEYS, KEY_UP);
    cr_expect_eq(keys_of(&party, 0, 0), KEY_UP);
    party_close(&party);
}

Test(room, bounds_its_guests_and_the_rate_of_their_messages) {
    Party party;
    party_open(&party);
    for (int guests = 2; guests < ROOM_MOST_GUESTS; guests++) {
        cr_assert(room_enter(party.room, 0));
    }
    cr_expect_null(room_enter(party.room, 0));
    Message poll = {MESSAGE_POLL, 0};
    int at_once = 0;
    while (at_once < 10 * ROOM_MESSAGES_A_SECOND && room_hear(party.room, party.first, poll, 100)) {
        at_once++;
    }
    cr_expect_eq(at_once, ROOM_MESSAGES_A_SECOND);
    for (int sent = 0; sent < 10 * ROOM_MESSAGES_A_SECOND; sent++) {
        cr_assert(room_hear(party.room, party.second, poll, (double)sent / ROOM_MESSAGES_A_SECOND));
    }
    party_close(&party);
}

Test(room, a_guest_far_behind_gets_the_latest_events_in_order_and_once) {
    enum { POSTED = ROOM_KEPT_EVENTS + 500 };
    Party party;
    party_open(&party);
    for (uint32_t tick = 0; tick < POSTED; tick++) {
        room_post_event(party.room, tick, &(EventsRow){.type = EVENT_UNSEEN});
    }
    json_int_t last = 0, lost = 0;
    for (size_t count = 1; count > 0;) {
        json_t *news = news_for(&party, party.first), *events = json_object_get(news, "events");
        count = json_array_size(events);
        lost += json_integer_value(json_object_get(news, "eventsLost"));
        for (size_t index = 0; index < count; index++) {
            json_int_t tick = json_integer_value(json_object_get(json_array_get(events, index), "tick"));
            cr_assert(last == 0 || tick == last + 1);
            last = tick;
        }
        json_decref(news);
    }
    cr_expect_eq(last, POSTED - 1);
    cr_expect_eq(lost, 500, "and is told how many it missed");
    party_close(&party);
}
