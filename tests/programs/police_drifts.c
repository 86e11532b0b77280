// The stock police, but for one point of Heat: `police_drifts TICK [BEHAVIOUR]` adds it to the first suspect
// in that tick. It has the stock name and tables, as a refactored service with a slip in it would.
#include "services/police/police.h"

#include <stdlib.h>

// A Service's tick has no argument for it.
static uint32_t drift_tick;

static void tick(void *world, const Frame *frame) {
    Police *police = world;
    POLICE_SERVICE.tick(police, frame);
    if (frame->tick == drift_tick && police->suspects.count > 0) {
        police->suspects.heat[0] += 1;
    }
}

int main(int argc, char **argv) {
    Service service = POLICE_SERVICE;
    service.tick = tick;
    drift_tick = argc > 1 ? (uint32_t)strtoul(argv[1], NULL, 10) : 0;
    service.behaviour = argc > 2 ? (uint32_t)strtoul(argv[2], NULL, 10) : service.behaviour;
    return service_main(&service, 1, argv);
}
