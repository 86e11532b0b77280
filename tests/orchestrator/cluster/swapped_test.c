// How a swapped service is started: the words of its command, and its cores.
#include "orchestrator/cluster/command_line.h"
#include "tests/support/small_run.h"

#include <criterion/criterion.h>
#include <stdlib.h>

TestSuite(swapped, .timeout = 300);

static void expect_words(const char *command, const char *const *expected) {
    Error error;
    const char **words = command_line_split(command, &error);
    cr_assert_not_null(words, "%s: %s", command, error.message);
    size_t index = 0;
    for (; expected[index]; index++) {
        cr_assert_str_eq(words[index], expected[index]);
    }
    cr_assert_null(words[index], "%s has too many words", command);
    free(words);
}

Test(swapped, quotes_and_backslashes_protect_what_they_hold) {
    expect_words("a b c", (const char *[]){"a", "b", "c", NULL});
    expect_words(" a\t'b c'd \"it's\"\n", (const char *[]){"a", "b cd", "it's", NULL});
    expect_words("a\\ b 'c\\d' \"e\\\"f\"", (const char *[]){"a b", "c\\d", "e\"f", NULL});
}

Test(swapped, an_empty_argument_reaches_the_service) {
    scratch_write("police.sh", "printf '[%s]' \"$@\" >arguments; exec dragnet-police\n");
    Outcome outcome = small_run("--duration 0.1 --check chain --service \"police=sh police.sh '' a ''\"");
    cr_assert_eq(outcome.code, 0, "%s", outcome.err);
    cr_assert_str_eq(shell_ok("cat arguments"), "[][a][]");
}

Test(swapped, an_unfinished_command_is_refused) {
    EXPECT_FAILURE(small_run("--service \"police=dragnet-police 'a\""), 2, "police", "(') is never closed");
    EXPECT_FAILURE(small_run("--service 'police=dragnet-police a\\'"), 2, "ends with a backslash");
    EXPECT_FAILURE(shell("dragnet ab small.yaml --seeds 2 --b-service 'npc=dragnet-npc \"'"), 2,
                   "never closed");
    EXPECT_FAILURE(shell("dragnet conform npc 'dragnet-npc \"'"), 2, "never closed");
}

Test(swapped, a_service_has_all_the_cores_that_the_user_has) {
    small_scenario();
    scratch_write("police.sh", "grep Cpus_allowed: /proc/self/status >>cores; exec dragnet-police\n");
    shell_ok("dragnet run small.yaml --duration 0.1 --service 'police=sh police.sh' &&\n"
             "dragnet ab small.yaml --duration 0.1 --seeds 2 --jobs 1 --b-service 'police=sh police.sh'");
    cr_assert_str_eq(shell_ok("sort -u cores"), shell_ok("grep Cpus_allowed: /proc/self/status"));
}
