// A world that is large enough to be stepped, packed and hashed on threads.
#include "tests/support/shell.h"

#include <criterion/criterion.h>

static const char *digest_on(int threads) {
    json_t *summary = shell_json("dragnet run %s --threads %d --check chain --no-report --json --out on-%d",
                                 scratch_path("large.yaml"), threads, threads);
    return json_string_value(json_object_get(summary, "digest"));
}

Test(threads, a_large_world_has_the_same_digest_on_any_number) {
    scratch_write("large.yaml",
                  "city: {size: 4000}\ntraffic: {cars: 5000, pedestrians: 22000}\nduration: 0.4\n");
    cr_assert_str_eq(digest_on(1), digest_on(3));
}
