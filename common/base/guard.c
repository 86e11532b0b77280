// The one way out of a failure that cannot be returned.
#include "common/base/guard.h"

#include <setjmp.h>
#include <stdlib.h>

typedef struct {
    jmp_buf start;
    FILE *warnings;
    Error *error;
    volatile GuardOutcome outcome;
} Guard;

// Allocations and invariants are everywhere, and have no argument that could carry this.
static _Thread_local Guard *current;

GuardOutcome guard_run(void (*work)(void *context), void *context, FILE *warnings, Error *error) {
    Guard guard = {.warnings = warnings, .error = error, .outcome = GUARD_RETURNED};
    Guard *outer = current;
    current = &guard;
    if (setjmp(guard.start) == 0) {
        work(context);
    }
    current = outer;
    return guard.outcome;
}

void guard_give_up(GuardOutcome outcome, const char *message) {
    if (current) {
        error_set(current->error, EXIT_SERVICE, "%s", message);
        current->outcome = outcome;
        longjmp(current->start, 1);
    }
    fprintf(stderr, "%s\n", message);
    if (outcome == GUARD_OUT_OF_MEMORY) {
        _Exit(EXIT_SERVICE);
    }
    abort();
}

FILE *warning_stream(void) {
    return current ? current->warnings : stderr;
}
