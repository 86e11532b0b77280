#include "services/police/police.h"

static void dispatch_on_sight(Police *police, const Frame *frame) {
    if (police->sightings.count > 0) {
        police_stock_dispatch(police, frame);
    }
}

static void tick(void *world, const Frame *frame) {
    police_tick(world, frame, &(PoliceSteps){.dispatch = dispatch_on_sight});
}

int main(int argc, char **argv) {
    return police_main(&(PoliceVariant){.name = "lazy", .behaviour = 1, .tick = tick}, argc, argv);
}
