// The manual's links, and the source files that it names.
#include "tests/support/shell.h"

#include <criterion/criterion.h>

#define DEAD_ENDS "/usr/bin/python3 \"$DRAGNET_SOURCE/tests/release/links.py\" "

Test(links, all_in_the_manual_lead_somewhere) {
    const char *dead_ends = shell_ok(DEAD_ENDS "\"$DRAGNET_SOURCE\"");
    cr_assert_str_empty(dead_ends, "%.1000s", dead_ends);
}

Test(links, a_missing_page_anchor_or_source_file_is_found) {
    shell_ok("mkdir docs");
    scratch_write("docs/rules.md", "# Heat, and `stars`\n");
    scratch_write("README.md", "[a](docs/rules.md#heat-and-stars) [b](docs/rules.md#fines) [c](gone.md)\n"
                               "`docs/rules.md` `common/gone.h`\n");
    cr_assert_str_eq(shell_ok(DEAD_ENDS "."),
                     "README.md: docs/rules.md#fines\nREADME.md: gone.md\nREADME.md: common/gone.h\n");
}
