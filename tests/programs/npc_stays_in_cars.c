// The stock NPC service, but no officer ever gets out of a car.
#include "common/service/service.h"
#include "services/npc/npc.h"

static void tick(void *world, const Frame *frame) {
    NpcWorld *npc = world;
    NPC_SERVICE.tick(npc, frame);
    for (uint32_t row = 0; row < npc->controls.count; row++) {
        npc->controls.actions[row] &= (uint8_t)~ACTION_EXIT;
    }
}

int main(int argc, char **argv) {
    Service service = NPC_SERVICE;
    service.tick = tick;
    return service_main(&service, argc, argv);
}
