// A police that breaks U2: its cars appear where their player can see them, as far off as that allows.
#include "common/city/roads.h"
#include "common/city/walls.h"
#include "services/police/police.h"

enum { BEARINGS = 64, FARTHEST = 175, NEAREST = 25, STRIDE = 15, ROAD_REACH = 10 };

static bool find_spot_in_view(const City *city, Vec2 player, Placing *placing) {
    for (int distance = FARTHEST; distance >= NEAREST; distance -= STRIDE) {
        for (int bearing = 0; bearing < BEARINGS; bearing++) {
            Vec2 point =
                vec_along(player, vec_from_angle((float)(2 * PI * bearing / BEARINGS)), (float)distance);
            RoadSpot spot;
            if (road_nearest(city, point, 0, ROAD_REACH, &spot) &&
                city_line_is_clear(city, player, spot.position)) {
                *placing = (Placing){spot.position, spot.direction, 0};
                return true;
            }
        }
    }
    return false;
}

static void dispatch_in_view(Police *police, const Frame *frame) {
    for (uint32_t suspect = 0; suspect < police->suspects.count; suspect++) {
        Vec2 player = body_position(&frame->bodies, body_row(&frame->bodies, police->suspects.id[suspect]));
        Placing placing;
        if (police_unit_is_due(police, frame, suspect) && find_spot_in_view(frame->city, player, &placing)) {
            police_send_unit(police, frame, suspect, placing, 0);
        }
    }
}

static void tick(void *world, const Frame *frame) {
    police_tick(world, frame, &(PoliceSteps){.dispatch = dispatch_in_view});
}

int main(int argc, char **argv) {
    return police_main(&(PoliceVariant){.name = "police-spawns-in-view", .behaviour = 1, .tick = tick}, argc,
                       argv);
}
