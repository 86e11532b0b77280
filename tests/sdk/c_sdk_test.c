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

Test(c_sdk, each_header_compiles_alone_as_c_and_as_cpp) {
    shell_ok("root=\"$DRAGNET_BUILD/sdk/include\" && for header in $(find \"$root\" -name '*.h'); do "
             "echo \"#include \\\"$header\\\"\" >$(echo $header | cksum | cut -d ' ' -f 1).c; done && "
             "flags='-fsyntax-only -Wall -Werror' && $CC -std=c17 $flags -I\"$root/dragnet\" *.c && "
             "$CXX -std=c++17 $flags -I\"$root/dragnet\" -x c++ *.c");
}

Test(c_sdk, the_stock_sim_links_from_cpp_beside_names_that_are_ours_inside) {
    scratch_write("sim.cpp",
                  "#include \"common/service/service.h\"\n"
                  "extern \"C\" { int host_init, bundle_of, seats_exit; }\n"
                  "int main(int argc, char **argv) { return service_main(&SIM_SERVICE, argc, argv); }\n");
    shell_ok("$CXX -o sim sim.cpp $(PKG_CONFIG_PATH=\"$DRAGNET_BUILD/sdk/lib/pkgconfig\" "
             "pkg-config --cflags --libs dragnet) && dragnet run chase --duration 1 --service sim=./sim");
}
