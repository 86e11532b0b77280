// The seats of a served match, with the stock services in a real server.
#include "orchestrator/runs/serve/serve.h"

#include "common/base/clock.h"
#include "tests/support/brief_chase.h"

#include <string.h>

TestSuite(seats, .timeout = 600);

// A human who is wanted on joining, beside an officer.
static const char SCENARIO[] =
    "map: {roads: [{points: [[-600, 0], [600, 0]]}], spawns: [[-500, 8]]}\n"
    "duration: 120\n"
    "posts: [{at: [-12, -6], heading: 0}]\n"
    "players: [{bot: human, at: [0, -6], script: [{time: 0, do: heat, amount: 60}]}]\n";

typedef struct Visit {
    Seats *seats;
    Ticket ticket;
    uint32_t ticks, players;
    bool is_done;
    void (*act)(struct Visit *visit);
} Visit;

static bool open_visit(void *context, const Served *served, Error *error) {
    (void)error;
    ((Visit *)context)->seats = served->seats;
    return true;
}

static void see_tick(void *context, const ServedTick *tick) {
    Visit *visit = context;
    Rows people = bodies_people_of(&tick->frame->bodies, ROLE_PLAYERS);
    visit->players = people.end - people.first;
    visit->act(visit);
    visit->ticks++;
}

static void close_visit(void *context) {
    (void)context;
}

static bool is_done(void *context) {
    return ((Visit *)context)->is_done;
}

static void serve(Visit *visit, void (*act)(Visit *visit)) {
    *visit = (Visit){.ticket = visit->ticket, .act = act};
    const FrontEnd front_end = {visit, open_visit, NULL, see_tick, close_visit, is_done};
    const ServeOptions options = {.out = scratch_path("s"),
                                  .matches = 1,
                                  .checkpoint_seconds = 10,
                                  .run_seconds = 60,
                                  .most_bytes = 1 << 30,
                                  .flat_out = true,
                                  .ends = true,
                                  .quiet = true,
                                  .front_ends = &front_end,
                                  .front_end_count = 1};
    Error error;
    Scenario *scenario = scenario_parse(SCENARIO, strlen(SCENARIO), "seats", &error);
    cr_assert(scenario && serve_scenario(scenario, &options, &error), "%s", error.message);
    scenario_free(scenario);
    cr_assert(visit->is_done);
}

static void stand_until_arrested(Visit *visit) {
    Error error;
    if (visit->ticks == 5) {
        cr_assert_eq(visit->players, 0);
        cr_assert(seats_join(visit->seats, ANY_MATCH, &visit->ticket, &error));
        cr_assert_not(seats_join(visit->seats, 0, &(Ticket){0}, &error), "the match has one seat");
        Ticket forged = visit->ticket;
        forged.secret[1] ^= 1;
        cr_assert_not(seats_control(visit->seats, &forged, KEY_UP, 1));
    }
    SeatNews news;
    if (visit->ticks > 5) {
        cr_assert(seats_acknowledge(visit->seats, &visit->ticket, 0) &&
                  seats_news(visit->seats, &visit->ticket, &news));
        visit->is_done = news.arrest_count > 0;
    }
}

static void hear_of_it_and_leave(Visit *visit) {
    SeatNews news;
    cr_assert(seats_news(visit->seats, &visit->ticket, &news));
    if (visit->ticks == 0) {
        cr_assert_eq(visit->players, 1);
        cr_assert(news.arrest_count == 1 && news.arrests[0].number == 1 && news.arrests[0].fine > 0);
        cr_assert(seats_acknowledge(visit->seats, &visit->ticket, 1) &&
                  seats_leave(visit->seats, &visit->ticket));
    } else {
        cr_assert_eq(news.arrest_count, 0);
        visit->is_done = news.has_left;
    }
}

Test(seats, an_arrest_waits_for_its_client_across_a_restart_of_the_server) {
    Visit visit = {0};
    serve(&visit, stand_until_arrested);
    serve(&visit, hear_of_it_and_leave);
    cr_expect_eq(visit.players, 0);
    EXPECT_JSON(
        "for run in s/match-0/*; do dragnet replay $run >/dev/null && dragnet events $run; done",
        "map(.type | select(IN(\"joined\", \"arrest\", \"left\"))) == [\"joined\", \"arrest\", \"left\"]");
}

Test(seats, a_tap_between_two_ticks_counts_and_silence_lets_go_of_the_keys_and_then_the_seat) {
    Setup setup;
    setup_init(&setup);
    setup_players_add(&setup.players, (SetupPlayersRow){.bot = BOT_OUTLAW});
    setup_players_add(&setup.players, (SetupPlayersRow){.bot = BOT_HUMAN, .join_tick = JOIN_BY_INPUT});
    Seats *seats = seats_new(&setup, 1);
    Inputs inputs;
    table_init(&inputs.table, inputs_schema());
    Ticket ticket;
    Error error;
    cr_assert(seats_join(seats, 0, &ticket, &error) && ticket.player == 1);
    seats_control(seats, &ticket, KEY_USE, 1);
    double now = clock_seconds();
    seats_control(seats, &ticket, KEY_UP, 2);
    seats_fill_inputs(seats, 0, now, &inputs);
    cr_expect_eq(inputs.keys[0], KEY_USE | KEY_UP);
    seats_fill_inputs(seats, 0, now, &inputs);
    cr_expect_eq(inputs.keys[0], KEY_UP);
    seats_fill_inputs(seats, 0, clock_seconds() + SEAT_KEYS_SECONDS + 0.1, &inputs);
    cr_expect(inputs.count == 1 && inputs.keys[0] == 0);
    seats_fill_inputs(seats, 0, clock_seconds() + SEAT_HOLD_SECONDS + 0.1, &inputs);
    cr_expect_eq(inputs.count, 0);
    table_free(&inputs.table);
    seats_free(seats);
    setup_free(&setup);
}
