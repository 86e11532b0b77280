// `dragnet hashes`: prints a stored run's state hashes.
#include "orchestrator/cli/commands.h"
#include "orchestrator/cli/run_operand.h"

#include <inttypes.h>
#include <stdio.h>

#define HASH(name) ", \"" name "\": \"%016" PRIx64 "\""

static bool list_hashes(Store *store, void *context, Error *error) {
    (void)context;
    for (uint32_t tick = store_facts(store)->first_tick;
         tick < store_progress(store)->ticks && !ferror(stdout); tick++) {
        TickHashes hashes;
        if (!store_hashes(store, tick, &hashes, error)) {
            return false;
        }
        printf("{\"tick\": %u" HASH("sim") HASH("police") HASH("npc") HASH("players") HASH("ai") "}\n", tick,
               hashes.state[ROLE_SIM], hashes.state[ROLE_POLICE], hashes.state[ROLE_NPC],
               hashes.state[ROLE_PLAYERS], tick_hashes_ai(&hashes));
    }
    return true;
}

bool command_hashes(int argc, char **argv, Error *error) {
    const Usage usage = {
        .examples = "dragnet hashes RUN\n"
                    "dragnet hashes RUN | jq -r .police",
        .about = "Prints each service's state hash for every tick of a stored run, as JSON Lines. `ai` is "
                 "the hash of the police's and the NPCs' together.",
    };
    return run_operand_list(usage, NULL, argc, argv, list_hashes, NULL, error);
}
