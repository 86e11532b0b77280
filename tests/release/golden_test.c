// No change alters what a service does unless it means to.
#include "tests/support/shell.h"

#include <criterion/criterion.h>

TestSuite(golden, .timeout = 600);

Test(golden, each_service_has_its_recorded_hashes_on_the_generated_city_and_a_drawn_map) {
    shell_ok("golden=\"$DRAGNET_SOURCE/tests/release/golden\"; \"$golden.sh\" | diff \"$golden.txt\" - >&2");
}
