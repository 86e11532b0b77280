// The small chase.
#include "tests/support/small_run.h"

#include <criterion/criterion.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

void small_scenario(void) {
    scratch_write("small.yaml", "city: {size: 600}\n"
                                "duration: 40\n"
                                "traffic: {cars: 8, pedestrians: 8, patrols: 1}\n"
                                "players: [{bot: outlaw, stars: 2}]\n");
}

Outcome small_run(const char *flags_format, ...) {
    char flags[1024];
    va_list arguments;
    va_start(arguments, flags_format);
    vsnprintf(flags, sizeof flags, flags_format, arguments);
    va_end(arguments);
    small_scenario();
    return shell("dragnet run small.yaml --json %s", flags);
}

const char *digest_in(const char *text, char digest[17]) {
    json_t *summary = json_loads(text, JSON_DISABLE_EOF_CHECK, NULL);
    const char *found = json_string_value(json_object_get(summary, "digest"));
    cr_assert_not_null(found, "no digest in: %.500s", text);
    snprintf(digest, 17, "%s", found);
    json_decref(summary);
    return digest;
}

void expect_failure(Outcome outcome, int code, const char *const *texts) {
    cr_expect_eq(outcome.code, code, "exit %d: %.1500s", outcome.code, outcome.err);
    for (; *texts; texts++) {
        cr_expect(contains(outcome.err, *texts), "'%s' is not in: %.1500s", *texts, outcome.err);
    }
}
