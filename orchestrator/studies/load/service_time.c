// Weighs a service's own clock, its processor time, and the orchestrator's wait for it.
#include "orchestrator/studies/load/service_time.h"

#include <math.h>

// In nanoseconds.
#define SHORTEST_STALL 1e6

static double wait_for(const TickClocks *clocks, Role role) {
    return (double)(clocks->timing->services[role].received - clocks->timing->services[role].sent);
}

// A swapped service may work where its own clock does not see, as in a launcher. And the clock of a stock one
// runs on while a swapped partner has its core.
static double known_time(const TickClocks *clocks, Role role) {
    if (role == ROLE_COUNT) {
        return 0;
    }
    double own = (double)clocks->timing->services[role].total, cpu = (double)clocks->cpu.services[role];
    if (clocks->is_swapped[role]) {
        own = fmax(own, cpu);
    } else if (tick_partner(role) != ROLE_COUNT && clocks->is_swapped[tick_partner(role)]) {
        own = fmin(own, cpu);
    }
    return fmin(own, wait_for(clocks, role));
}

// A service that does not report its time is charged for all of the wait that its partner does not explain.
static double reported_time(const TickClocks *clocks, Role role) {
    return role == ROLE_COUNT || clocks->timing->services[role].total
               ? known_time(clocks, role)
               : fmax(known_time(clocks, role),
                      wait_for(clocks, role) - known_time(clocks, tick_partner(role)));
}

static double unreported_time(const TickClocks *clocks, Role role) {
    return fmax(0, wait_for(clocks, role) - reported_time(clocks, role) -
                       reported_time(clocks, tick_partner(role)));
}

// A wait far longer than the other services' is no transport: the service was stopped, or is behind a slow
// link.
double service_time(const TickClocks *clocks, Role role) {
    double usual = 0;
    for (Role other = 0; other < ROLE_COUNT; other++) {
        usual = other == role ? usual : fmax(usual, unreported_time(clocks, other));
    }
    double excess = unreported_time(clocks, role) - usual;
    return reported_time(clocks, role) + (excess > usual + SHORTEST_STALL ? excess : 0);
}
