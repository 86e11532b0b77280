// The stock police under another name, with one change:
//   other_police crash|hang SEED TICK    from that tick on, in the world with that seed
//   other_police hot                     adds a little Heat every tenth tick
#include "common/service/service.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>

// A Service's tick has no argument for them.
static char **words;

static void changed_tick(void *world, const Frame *frame) {
    POLICE_SERVICE.tick(world, frame);
    if (strcmp(words[1], "hot") != 0) {
        if (frame->seed == strtoul(words[2], NULL, 10) && frame->tick >= strtoul(words[3], NULL, 10)) {
            raise(strcmp(words[1], "hang") == 0 ? SIGSTOP : SIGKILL);
        }
        return;
    }
    for (size_t index = 0; index < POLICE_SERVICE.table_count; index++) {
        Suspects *suspects = (Suspects *)table_at(world, &POLICE_SERVICE.tables[index]);
        if (strcmp(POLICE_SERVICE.tables[index].name, "suspects") == 0 && suspects->count &&
            frame->tick % 10 == 0) {
            suspects->heat[0] += 1;
        }
    }
}

int main(int argc, char **argv) {
    INVARIANT(argc == 2 || argc == 4);
    words = argv;
    Service service = POLICE_SERVICE;
    service.name = "other-police";
    service.tick = changed_tick;
    return service_main(&service, 1, argv);
}
