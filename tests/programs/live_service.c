// The stock players or sim, made live by a clock that shakes a body. Each tick that it runs is a line of
// `asked`.
#include "common/base/clock.h"
#include "common/service/service.h"

#include <stdio.h>
#include <string.h>

// A Service's tick has no argument for it.
static const Service *stock;

static void shaken_tick(void *world, const Frame *frame) {
    stock->tick(world, frame);
    float shake = (float)(clock_nanoseconds() % 1000) / 10000;
    for (const TableSlot *slot = stock->tables; slot < stock->tables + stock->table_count; slot++) {
        Table *table = table_at(world, slot);
        if (table->count && strcmp(slot->name, "controls") == 0) {
            ((Controls *)table)->stick_x[0] = shake;
        } else if (table->count && strcmp(slot->name, "bodies") == 0) {
            ((Bodies *)table)->x[0] += shake;
        }
    }
    FILE *asked = fopen("asked", "ae");
    INVARIANT(asked);
    fprintf(asked, "%u %u\n", (unsigned)frame->seed, frame->tick);
    fclose(asked);
}

int main(int argc, char **argv) {
    stock = argc > 1 && strcmp(argv[1], "sim") == 0 ? &SIM_SERVICE : &PLAYERS_SERVICE;
    Service service = *stock;
    service.name = "shaken";
    service.tick = shaken_tick;
    service.live = true;
    return service_main(&service, 1, argv);
}
