// Whom the live view lets in, and that no visitor changes a run.
#include "orchestrator/web/live/room.h"
#include "tests/orchestrator/web/visitor.h"
#include "tests/support/shell.h"

#include <criterion/criterion.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#define KERBSIDE                                                                                    \
    "\"$DRAGNET_SOURCE/tests/orchestrator/web/scenes/kerbside.yaml\" --duration 120 --check chain " \
    "--no-report"

TestSuite(server, .timeout = 300);

static void expect_gate(const Served *served, const char *path, bool upgrade, int welcome) {
    char origin[64], named[64], rebound[64], lookalike[80], wrong[64];
    snprintf(origin, sizeof origin, "http://127.0.0.1:%d", served->port);
    snprintf(named, sizeof named, "http://localhost:%d", served->port);
    snprintf(rebound, sizeof rebound, "http://example.org:%d", served->port);
    snprintf(lookalike, sizeof lookalike, "%s.example.org", origin);
    snprintf(wrong, sizeof wrong, "x%s", served->token + 1);
    size_t scheme = strlen("http://");
    const char *token = served->token, *host = origin + scheme;
    const Visit refused[] = {
        {path, NULL, host, origin, upgrade},
        {path, "", host, origin, upgrade},
        {path, wrong, host, origin, upgrade},
        {path, token, host, "http://example.org", upgrade},
        {path, token, host, "http://127.0.0.1:1", upgrade},
        {path, token, host, lookalike, upgrade},
        {path, token, host, "null", upgrade},
        {path, token, rebound + scheme, rebound, upgrade},
        {path, token, NULL, NULL, upgrade},
    };
    for (size_t index = 0; index < sizeof refused / sizeof *refused; index++) {
        cr_expect_eq(visit_status(served, refused[index], NULL), 403, "%s, visit %zu", path, index);
    }
    cr_expect_eq(visit_status(served, (Visit){path, token, host, origin, upgrade}, NULL), welcome);
    cr_expect_eq(visit_status(served, (Visit){path, token, named + scheme, named, upgrade}, NULL), welcome);
}

Test(server, refuses_a_missing_token_and_a_foreign_origin_or_host) {
    Served served = served_start(KERBSIDE);
    expect_gate(&served, "/", false, 200);
    expect_gate(&served, "/socket", true, 101);
    expect_gate(&served, "/served.log", false, 404);
    cr_expect_eq(served_finish(true), 130);
}

Test(server, hangs_up_on_nonsense_and_on_a_long_message) {
    Served served = served_start(KERBSIDE);
    int babbler = visitor_join(&served), bore = visitor_join(&served);
    visitor_send(babbler, "{\"do\": \"poll\"}");
    visitor_send(babbler, "hello");
    cr_expect_eq(visitor_close_code(babbler), 1008);
    char long_text[500];
    snprintf(long_text, sizeof long_text, "%400s", "{\"do\": \"poll\"}");
    visitor_send(bore, long_text);
    cr_expect_eq(visitor_close_code(bore), 1009);
    cr_expect_eq(served_finish(true), 130);
}

Test(server, refuses_a_long_frame_by_its_declared_length, .timeout = 60) {
    Served served = served_start(KERBSIDE);
    const unsigned char heads[][14] = {
        {0x81, 0xff, 0, 0, 0, 0, 0x40, 0, 0, 0},                      // 1 GiB of text
        {0x82, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff}, // the most that can be declared
        {0x89, 0xfe, 0xff, 0xff},                                     // a ping of 64 KiB
    };
    for (size_t index = 0; index < sizeof heads / sizeof *heads; index++) {
        int visitor = visitor_join(&served);
        visitor_send(visitor, "{\"do\": \"poll\"}");
        cr_assert_eq(write(visitor, heads[index], sizeof *heads), (ssize_t)sizeof *heads);
        cr_expect_eq(visitor_close_code(visitor), 1009);
    }
    cr_expect_eq(served_finish(true), 130);
}

Test(server, hangs_up_on_a_flood) {
    Served served = served_start(KERBSIDE);
    int flooder = visitor_join(&served);
    for (int sent = 0; sent < 20 * ROOM_MESSAGES_A_SECOND; sent++) {
        visitor_send(flooder, "{\"do\": \"keys\"}");
    }
    cr_expect_eq(visitor_close_code(flooder), 1008);
    cr_expect_eq(served_finish(true), 130);
}

Test(server, a_paused_run_can_be_interrupted) {
    Served served = served_start(KERBSIDE);
    int visitor = visitor_join(&served);
    visitor_send(visitor, "{\"do\": \"pause\", \"value\": 1}");
    visitor_join(&served);
    cr_expect_eq(served_finish(true), 130);
    close(visitor);
}

// One visitor asks for megabytes and reads none, one says nothing, and one leaves at once.
Test(server, a_stalled_or_closed_viewer_changes_nothing) {
    const char *scenario = "downtown --duration 6 --set traffic.pedestrians=3000 --check chain --no-report";
    Served served = served_start(scenario);
    int stalled = visitor_join(&served), mute = visitor_join(&served);
    close(visitor_join(&served));
    visitor_send(stalled, "{\"do\": \"speed\", \"value\": 2}");
    for (int asked = 0; asked < ROOM_MESSAGES_A_SECOND - 1; asked++) {
        visitor_send(stalled, "{\"do\": \"poll\"}");
        usleep(15000);
    }
    cr_assert_eq(served_finish(false), 0);
    close(stalled);
    close(mute);
    shell_ok("dragnet run %s --out alone --json >alone.json", scenario);
    cr_assert_str_eq(shell_ok("jq -c '[.ticks, .digest]' served.json"),
                     shell_ok("jq -c '[.ticks, .digest]' alone.json"));
}
