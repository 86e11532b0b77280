// The command line as a whole: help, and what is said of mistakes.
#include "orchestrator/cli/commands.h"
#include "tests/support/shell.h"

#include <criterion/criterion.h>

TestSuite(usage, .timeout = 300);

Test(usage, the_help_of_every_command_starts_with_examples) {
#define CHECK_HELP(name, summary) \
    cr_expect_str_eq(shell_ok("dragnet " #name " --help | head -c 19"), "Examples:\n  dragnet", #name);
    COMMANDS(CHECK_HELP)
}

static void expect_refusal(const char *line, const char *words) {
    Outcome outcome = shell("%s", line);
    cr_expect(outcome.code == 2 && !outcome.out[0] && contains(outcome.err, words), "`%s` gave %d: %s", line,
              outcome.code, outcome.err);
}

Test(usage, a_mistake_is_named_with_its_near_miss) {
    expect_refusal("dragnet rnu", "did you mean 'run'");
    expect_refusal("dragnet run --sede 3", "did you mean '--seed'");
    expect_refusal("dragnet run -xyz", "no option '-xyz'");
    expect_refusal("dragnet run --seed", "--seed needs a value");
    expect_refusal("dragnet run --threads 1,5", "'1,5' is not a whole number");
    expect_refusal("dragnet run chase downtown", "one argument too many");
    expect_refusal("dragnet events", "an argument is missing");
}
