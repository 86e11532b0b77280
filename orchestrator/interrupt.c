// The flag that signals set.
#include "orchestrator/interrupt.h"

#include <signal.h>
#include <stddef.h>

// A handler can reach nothing but a global.
static volatile sig_atomic_t requested;

static void note_signal(int number) {
    (void)number;
    requested = 1;
}

void interrupt_catch(void) {
    struct sigaction action = {.sa_handler = note_signal, .sa_flags = SA_RESTART};
    sigaction(SIGINT, &action, NULL);
    sigaction(SIGTERM, &action, NULL);

    // A run under nohup is meant to outlive its terminal.
    struct sigaction hangup;
    if (sigaction(SIGHUP, NULL, &hangup) == 0 && hangup.sa_handler != SIG_IGN) {
        sigaction(SIGHUP, &action, NULL);
    }
}

bool interrupt_requested(void) {
    return requested;
}

bool interrupt_check(Error *error) {
    return !requested || fail(error, EXIT_INTERRUPTED, "interrupted");
}
