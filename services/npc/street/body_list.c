// The memory and the grid of a list of bodies.
#include "services/npc/street/body_list.h"

#define GRID_CELL 100.0F

void body_list_init(BodyList *list) {
    table_init(&list->bodies.table, bodies_schema());
}

void body_list_free(BodyList *list) {
    table_free(&list->bodies.table);
    grid_free(&list->grid);
}

void body_list_index(BodyList *list) {
    if (list->bodies.count) {
        grid_build(&list->grid, &list->bodies, (Rows){0, list->bodies.count}, GRID_CELL);
    }
}
