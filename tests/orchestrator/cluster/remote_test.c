// Services that connect over TCP: on loopback, and from network namespaces that the test makes.
#include "tests/support/small_run.h"

#include <criterion/criterion.h>
#include <stdio.h>

TestSuite(remote, .timeout = 600);

// Starts a run that waits for the police, and sets $start to the printed line, less the program.
#define WAITING_RUN(flags)                                                                                  \
    SHELL_HELPERS "dragnet run small.yaml --json --out run --remote police " flags " >out 2>err & run=$!\n" \
                  "trap 'cat out; cat err >&2; kill $run 2>/dev/null' EXIT\n"                               \
                  "await 'grep -q DRAGNET_ENDPOINT err'; start=$(grep -m 1 DRAGNET_ENDPOINT err | sed 's/ " \
                  "[^ ]*$//')\n"                                                                            \
                  "refused() { ! eval \"timeout 60 env $1\" 2>>refusals; }\n"

#define KEYS "--secret-key orchestrator.key --allowed-keys allowed"

static void make_keys(void) {
    small_scenario();
    shell_ok("for name in orchestrator sim police npc players stranger; do dragnet keygen $name; done\n"
             "(printf '\\357\\273\\277# our services\\r\\n\\r\\n'; cat sim.pub police.pub npc.pub "
             "players.pub | sed 's/$/\\r/') >allowed");
}

static void expect_local_digest(Outcome outcome, const char *flags) {
    cr_assert_eq(outcome.code, 0, "exit %d: %s", outcome.code, outcome.err);
    cr_assert_str_eq(DIGEST_IN(outcome.out), DIGEST_IN(small_run("%s", flags).out));
}

Test(remote, the_printed_line_starts_a_service_and_the_digest_is_the_local_one) {
    small_scenario();
    expect_local_digest(shell(WAITING_RUN("") "eval \"$(grep DRAGNET_ENDPOINT err)\" && wait $run"), "");
}

Test(remote, a_service_that_comes_back_is_restored_and_caught_up) {
    small_scenario();
    Outcome outcome = shell(WAITING_RUN("--deadline none") "eval \"$start faulty police kill@1000\"\n"
                                                           "eval \"$start dragnet-police\" && wait $run");
    expect_local_digest(outcome, "");
    cr_expect(contains(outcome.err, "lost its connection during tick 1000"), "%s", outcome.err);
}

Test(remote, a_wrong_role_or_version_is_refused_and_the_run_goes_on) {
    small_scenario();
    Outcome outcome = shell(
        WAITING_RUN("") "refused \"$start dragnet-npc\" && eval \"$start faulty police version@hello\" &&\n"
                        "eval \"$start dragnet-police\" && wait $run");
    expect_local_digest(outcome, "");
    cr_expect(contains(outcome.err, "role 'npc'") && contains(outcome.err, "version 2"), "%s", outcome.err);
    cr_expect(contains(shell_ok("cat refusals"), "refused this service: it has the role 'npc'"));
}

Test(remote, no_key_and_a_wrong_key_are_refused_and_the_run_goes_on) {
    make_keys();
    Outcome outcome = shell(WAITING_RUN(
        KEYS) "refused \"${start%%%% DRAGNET_SERVER_KEY*} dragnet-police\" &&\n"
              "refused \"$start DRAGNET_SECRET_KEY=stranger.key dragnet-police\" && ! ticking run &&\n"
              "eval \"$start dragnet-police\" && wait $run");
    expect_local_digest(outcome, "");
    cr_expect(contains(outcome.err, "not on the allowed list"), "%s", outcome.err);
    cr_expect_str_eq(shell_ok("grep -c 'refused this service' refusals"), "2\n");
}

// It runs a copy, as the build may be in a folder that is closed to others.
#define ANOTHER_USERS_POLICE "setpriv --reuid 65534 --regid 65534 --clear-groups ./police"

static void become_able_to_switch_user(void) {
    if (shell(
            "chmod 755 . && install -m 755 \"$DRAGNET_BUILD/dragnet-police\" police && " ANOTHER_USERS_POLICE
            " --version")
            .code != 0) {
        fputs("skipped a test of another user: it needs root\n", stderr);
        cr_skip_test();
    }
}

Test(remote, another_user_is_refused_on_loopback_and_the_run_goes_on) {
    become_able_to_switch_user();
    small_scenario();
    Outcome outcome = shell(WAITING_RUN("--duration 1") "refused \"$start " ANOTHER_USERS_POLICE "\" &&\n"
                                                        "eval \"$start dragnet-police\" && wait $run");
    expect_local_digest(outcome, "--duration 1");
    cr_expect(contains(outcome.err, "belongs to another user"), "%s", outcome.err);
    cr_expect(contains(shell_ok("cat refusals"), "belongs to another user"));
}

Test(remote, another_user_with_an_allowed_key_is_let_in) {
    become_able_to_switch_user();
    make_keys();
    shell_ok("chown 65534 police.key");
    expect_local_digest(
        shell(WAITING_RUN("--duration 1 " KEYS) "eval \"$start " ANOTHER_USERS_POLICE "\" && wait $run"),
        "--duration 1");
}

// The map is slower than the deadline, and than the 10 s in which either SDK gives up on a dead link.
Test(remote, services_are_kept_while_a_map_is_slow_to_arrive) {
    scratch_write("small.yaml", "{city: {size: 3000}, duration: 0.1}");
    Outcome outcome = shell(WAITING_RUN(
        "--remote npc --deadline 5 --no-recovery --no-report") "slowly() { eval \"$start /usr/bin/python3 "
                                                               "$DRAGNET_SOURCE/tests/orchestrator/cluster/"
                                                               "slow_link.py "
                                                               "$1\"; }\n"
                                                               "began=$(date +%%s); slowly dragnet-police &\n"
                                                               "slowly \"dragnet-python "
                                                               "$DRAGNET_SOURCE/sdk/examples/"
                                                               "minimal_npc.py\" &\n"
                                                               "wait $run && wait && [ $(($(date +%%s) - "
                                                               "began)) -ge 12 ]");
    cr_assert_eq(outcome.code, 0, "exit %d: %s", outcome.code, outcome.err);
}

Test(remote, beyond_loopback_there_is_no_listening_without_keys) {
    make_keys();
    EXPECT_FAILURE(small_run("--remote police --listen '*'"), 2, "--secret-key and --allowed-keys");
    EXPECT_FAILURE(small_run("--remote police --secret-key orchestrator.key"), 2, "--allowed-keys");
    EXPECT_FAILURE(small_run("--remote police --secret-key small.yaml --allowed-keys allowed"), 2,
                   "small.yaml:1: expected a key");
}

Test(remote, a_secret_key_is_private_and_never_overwritten) {
    cr_assert_str_eq(shell_ok("dragnet keygen a >/dev/null; cp a.key copy; stat -c %%a a.key"), "600\n");
    EXPECT_FAILURE(shell("dragnet keygen a"), 2, "never overwritten");
    shell_ok("cmp a.key copy");
}

Test(remote, services_on_hosts_of_their_own_give_the_local_digest_after_a_cut_link) {
    if (shell("command -v ip && unshare --net true").code != 0) {
        fputs("skipped the test of network namespaces: it needs root and iproute2\n", stderr);
        cr_skip_test();
    }
    make_keys();
    Outcome outcome = shell("unshare --net sh $DRAGNET_SOURCE/tests/orchestrator/cluster/four-hosts.sh "
                            "small.yaml --json --duration 8 " KEYS);
    expect_local_digest(outcome, "--duration 8");
    cr_expect(contains(outcome.err, "police service missed its deadline"), "%s", outcome.err);
}
