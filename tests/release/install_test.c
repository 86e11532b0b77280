// `make install` and `make uninstall`, the man page and the completion.
#include "tests/support/shell.h"

#include <criterion/criterion.h>

// The build is taken as it is, whatever flags it was made with: other tests are using it.
#define MAKE                                                                  \
    "make -s -C \"$DRAGNET_SOURCE\" BUILD=\"$DRAGNET_MAKE_BUILD\" -o always " \
    "DESTDIR=\"$PWD/a root\" PREFIX=/opt/x "

TestSuite(install, .timeout = 240);

Test(install, an_installed_copy_runs_from_any_folder_and_uninstalls_to_nothing) {
    shell_ok(MAKE "install");
    json_t *summary =
        shell_json("mkdir elsewhere; ln -s \"$PWD/a root/opt/x/bin/dragnet\" elsewhere/link; cd elsewhere\n"
                   "PATH=/usr/bin:/bin ./link run chase --duration 5 --json");
    cr_assert_eq(json_integer_value(json_object_get(summary, "ticks")), 150);
    shell_ok("ln -s \"$PWD/a root/opt/x/bin/dragnet-python\" python; cp 'a "
             "root'/opt/x/share/doc/dragnet/sdk/examples/* .\n"
             "elsewhere/link run standstill.yaml --set 'expect=[]' --duration 1 --service 'sim=./python "
             "minimal_sim.py'");
    const char *page = shell_ok("cat 'a root/opt/x/share/man/man1/dragnet.1'");
    cr_assert(contains(page, ".SS dragnet sweep") && contains(page, "\\-\\-until\\-decided"));
    cr_assert_str_empty(shell_ok(MAKE "uninstall >/dev/null; find 'a root' -type f"));
}

Test(install, all_links_in_the_installed_manual_lead_somewhere) {
    shell_ok(MAKE "install");
    const char *dead_ends = shell_ok("/usr/bin/python3 \"$DRAGNET_SOURCE/tests/release/links.py\" "
                                     "'a root/opt/x/share/doc/dragnet' \"$DRAGNET_SOURCE\"");
    cr_assert_str_empty(dead_ends, "%.1000s", dead_ends);
}

static const char *completed(const char *words) {
    return shell_ok("bash -c '. \"$DRAGNET_SOURCE/packaging/completion.bash\"; COMP_WORDS=(dragnet %s)\n"
                    "COMP_CWORD=$((${#COMP_WORDS[@]} - 1)); _dragnet dragnet \"${COMP_WORDS[-1]}\" "
                    "\"${COMP_WORDS[-2]}\"\n"
                    "echo \"${COMPREPLY[*]}\"'",
                    words);
}

Test(install, bash_completes_commands_options_and_settings) {
    cr_expect_str_eq(completed("sw"), "sweep\n");
    cr_expect_str_eq(completed("ab --unt"), "--until-decided\n");
    cr_expect_str_eq(completed("run --set police.sight_rea"), "police.sight_reach=\n");
    cr_expect_str_eq(completed("run do"), "downtown\n");
}
