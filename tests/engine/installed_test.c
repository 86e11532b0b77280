// The library as it is installed, used from outside the checkout.
#include "tests/support/shell.h"

#include <criterion/criterion.h>

TestSuite(installed, .timeout = 120);

Test(installed, the_game_loop_builds_shared_and_static_and_earns_a_star) {
    shell_ok("cp -a \"$DRAGNET_BUILD/sdk\" prefix && cp \"$DRAGNET_SOURCE/sdk/examples/game_loop.cpp\" . && "
             "export PKG_CONFIG_PATH=prefix/lib/pkgconfig && "
             "$CXX -Wall -Wextra -Werror -c game_loop.cpp $(pkg-config --cflags dragnet-engine) && "
             "$CXX -o shared game_loop.o $(pkg-config --libs dragnet-engine) && "
             "LD_LIBRARY_PATH=prefix/lib ./shared >shared.txt && rm prefix/lib/*.so* && "
             "$CXX -o static game_loop.o $(pkg-config --static --libs dragnet-engine)");
    Outcome outcome = shell("./static | cmp - shared.txt && cat shared.txt");
    cr_assert(outcome.code == 0 && contains(outcome.out, "stars 1") && !*outcome.err, "%s%s", outcome.out,
              outcome.err);
}

Test(installed, it_exports_one_prefix_and_calls_nothing_that_changes_the_process) {
    shell_ok(
        "lib=\"$DRAGNET_BUILD/sdk/lib/libdragnet-engine\" && nm -gj --defined-only \"$lib.a\" >exported && "
        "nm -Dj --defined-only \"$lib.so\" >>exported && nm -uj \"$lib.a\" >imported && "
        "grep -q dragnet_open exported && grep -q calloc imported");
    cr_assert_str_empty(shell("grep -vE '^(dragnet_|_|$)|:$' exported").out);
    cr_assert_str_empty(
        shell("grep -E 'mallopt|affinity|^sig|^GOMP|^__kmpc|^zmq|^setlocale|^setenv' imported").out);
}
