// Faults that `make test-sanitized` plants, to see that the sanitizers fail the suite.
#include "common/memory.h"

#include <criterion/criterion.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

static bool is_planted(const char *fault) {
    const char *planted = getenv("DRAGNET_PLANT");
    return planted && strcmp(planted, fault) == 0;
}

Test(planted, a_number_is_formatted_and_its_text_freed) {
    // Several times, as a stale pointer on the stack can hide the last leak.
    for (int step = 0; step < 4; step++) {
        char *text = memory_format("%d", INT_MAX - 3 + step + is_planted("overflow"));
        cr_assert_eq(strtol(text, NULL, 10), INT_MAX - 3L + step);
        if (!is_planted("leak")) {
            free(text);
        }
    }
}
