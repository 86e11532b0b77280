// How many players, cars, pedestrians and patrols suit a map.
#include "orchestrator/inputs/scenario/fit.h"

#include "common/base/guard.h"
#include "common/base/ids.h"
#include "common/memory.h"
#include "common/model/capacity.h"

#include <inttypes.h>
#include <stdio.h>

#define ROAD_FOR_A_PLAYER 100.0
enum { CARS_FOR_A_PATROL = 20 };

Counts fit_room(const City *city) {
    double length = 0;
    for (uint32_t road = 0; road < city->roads.count; road++) {
        length += city->roads.length[road];
    }
    Capacity flowing = capacity_flowing(city);
    uint32_t patrols = (flowing.cars + CARS_FOR_A_PATROL - 2) / CARS_FOR_A_PATROL; // never the only car
    return (Counts){.players = (uint32_t)fmin(fmax(length / ROAD_FOR_A_PLAYER, 1), MAX_PLAYERS),
                    .cars = flowing.cars - patrols,
                    .pedestrians = flowing.pedestrians,
                    .patrols = patrols};
}

void fit_tell(const char *subject, Counts wanted, Counts chosen) {
    const struct {
        const char *name;
        uint32_t wanted, chosen;
    } kinds[] = {{"players", wanted.players, chosen.players},
                 {"cars", wanted.cars, chosen.cars},
                 {"pedestrians", wanted.pedestrians, chosen.pedestrians},
                 {"patrols", wanted.patrols, chosen.patrols}};
    bool has_begun = false;
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        if (kinds[i].chosen == kinds[i].wanted) {
            continue;
        }
        if (!has_begun) {
            fprintf(warning_stream(), "note: to fit this map, %s has", subject);
        }
        fprintf(warning_stream(), "%s %" PRIu32 " of its %" PRIu32 " %s", has_begun ? "," : "",
                kinds[i].chosen, kinds[i].wanted, kinds[i].name);
        has_begun = true;
    }
    if (has_begun) {
        fputc('\n', warning_stream());
    }
}
