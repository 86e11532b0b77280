// A police that breaks S4: its units steer for where an unseen player really is.
#include "services/police/police.h"

static void steer_to_the_truth(Police *police, const Frame *frame) {
    police_stock_goals(police, frame);
    for (uint32_t suspect = 0; suspect < police->suspects.count; suspect++) {
        uint32_t body = body_row(&frame->bodies, police->suspects.id[suspect]);
        Order order = {.task = TASK_RESPOND,
                       .goal = body_position(&frame->bodies, body),
                       .layer = frame->bodies.layer[body]};
        Squad squad = police_squad(police, suspect);
        for (uint32_t i = 0; i < squad.count && !police->suspects.seen[suspect]; i++) {
            police_order(police, frame, squad.units[i], order);
        }
    }
}

static void tick(void *world, const Frame *frame) {
    police_tick(world, frame, &(PoliceSteps){.goals = steer_to_the_truth});
}

int main(int argc, char **argv) {
    return police_main(&(PoliceVariant){.name = "police-cheats", .behaviour = 1, .tick = tick}, argc, argv);
}
