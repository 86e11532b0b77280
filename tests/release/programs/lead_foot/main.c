#include "common/service/service.h"

typedef struct {
    Controls controls;
} World;

static void tick(void *state, const Frame *frame) {
    World *world = state;
    world->controls.count = 0;
    for (uint32_t row = 0; row < frame->briefs.count; row++) {
        if (body_row(&frame->bodies, frame->briefs.id[row]) != NO_ROW) {
            controls_add(&world->controls, (ControlsRow){.id = frame->briefs.id[row], .stick_y = 1});
        }
    }
}

int main(int argc, char **argv) {
    const TableSlot tables[] = {TABLE_SLOT(World, controls, controls)};
    const Service service = {.role = ROLE_NPC,
                             .name = "lead-foot",
                             .behaviour = 1,
                             .reads = TABLE_BIT(BODIES) | TABLE_BIT(BRIEFS),
                             .world_size = sizeof(World),
                             .tables = tables,
                             .table_count = 1,
                             .tick = tick};
    return service_main(&service, argc, argv);
}
