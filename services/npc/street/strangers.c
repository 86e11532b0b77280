// The memory and the grid of the strangers.
#include "services/npc/street/strangers.h"

#define GRID_CELL 100.0F

void strangers_init(Strangers *strangers) {
    table_init(&strangers->bodies.table, bodies_schema());
}

void strangers_free(Strangers *strangers) {
    table_free(&strangers->bodies.table);
    grid_free(&strangers->grid);
}

void strangers_index(Strangers *strangers) {
    if (strangers->bodies.count) {
        grid_build(&strangers->grid, &strangers->bodies, (Rows){0, strangers->bodies.count}, GRID_CELL);
    }
}
