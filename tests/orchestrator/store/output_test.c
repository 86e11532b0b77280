// Files and JSON values, as every command writes them.
#include "orchestrator/json.h"
#include "orchestrator/store/file.h"
#include "tests/support/shell.h"

#include <criterion/criterion.h>
#include <string.h>

TestSuite(output, .timeout = 300);

Test(output, a_long_path_that_is_not_utf8_keeps_its_length) {
    char path[1000] = "caf\xe9";
    memset(path + 4, 'a', sizeof path - 5);
    json_t *text = text_json(path);
    path[3] = '?';
    cr_assert_str_eq(json_string_value(text), path);
    json_decref(text);
}

Test(output, a_write_that_fails_leaves_the_earlier_file_and_no_draft) {
    shell_ok("dragnet map --svg city.svg && cp city.svg earlier");
    Outcome outcome = shell("ulimit -f 1; dragnet map --svg city.svg");
    cr_assert_eq(outcome.code, EXIT_STORAGE, "%s", outcome.err);
    cr_assert(contains(outcome.err, "cannot write city.svg: File too large"), "%s", outcome.err);
    shell_ok("cat city.svg* | cmp - earlier");
}

Test(output, a_link_is_written_through) {
    shell_ok("echo earlier >target && ln -s target link");
    Error error;
    cr_assert(file_write_text(scratch_path("link"), "later", &error), "%s", error.message);
    cr_assert_str_eq(shell_ok("test -L link && cat target"), "later");
}

Test(output, an_answer_that_is_lost_fails_but_a_reader_that_leaves_does_not) {
    Outcome lost = shell("dragnet conform players dragnet-players >/dev/full");
    cr_assert(lost.code == EXIT_STORAGE && contains(lost.err, "standard output"), "%d: %s", lost.code,
              lost.err);
    shell_ok("{ dragnet run chase --duration 2 --check chain --no-report; echo $? >code; } | true");
    cr_assert_str_eq(shell_ok("cat code"), "0\n");
}

Test(output, control_codes_in_users_text_are_spelled_out) {
    scratch_write("odd.yaml", "\"\\e]0;title\\a \\x9b2J \\u00e9\": 1\n");
    Outcome refused = shell("dragnet run odd.yaml");
    cr_expect(contains(refused.err, "\\u001b]0;title\\u0007 \\u009b2J \xc3\xa9"), "%s", refused.err);
    const char *told =
        shell_ok("dragnet run chase --duration 0.1 --no-report --out \"$(printf 'a\\033[2Jb')\"");
    cr_expect(contains(told, "a\\u001b[2Jb") && !contains(told, "\033"), "%s", told);
}
