// The programs in sdk/c.md build with pkg-config alone, and do what the page says.
#include "tests/support/shell.h"

#include <criterion/criterion.h>

TestSuite(c_sdk, .timeout = 300);

static void build_listing(int number, const char *name, const char *package) {
    shell_ok("awk '/^```/ { inside = ($0 == \"```c\" && ++count == %d); next } inside' "
             "\"$DRAGNET_SOURCE/sdk/c.md\" >%s.c && "
             "$CC -O2 -Wall -Werror -o %s %s.c $(PKG_CONFIG_PATH=\"$DRAGNET_BUILD/sdk/lib/pkgconfig\" "
             "pkg-config --cflags --libs %s)",
             number, name, name, name, package);
}

Test(c_sdk, the_lazy_police_keeps_the_protocol_and_is_found_to_break_u2) {
    build_listing(1, "lazy", "dragnet-police");
    Outcome outcome = shell("dragnet conform police ./lazy");
    cr_assert(outcome.code == 1 && contains(outcome.out, "pass independence") &&
                  contains(outcome.out, "a unit has been due"),
              "%s", outcome.out);
}

Test(c_sdk, the_whole_service_conforms) {
    build_listing(2, "lead_foot", "dragnet");
    shell_ok("dragnet conform npc ./lead_foot");
}
