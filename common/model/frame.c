// The list of public tables.
#include "common/model/frame.h"

#include <string.h>

#define PUBLIC_SPEC(constant, role, name, member, Type, prefix, hashed) \
    {{name, prefix##_schema, offsetof(Frame, member)}, ROLE_##role, hashed},
const PublicSpec PUBLIC_SPECS[PUBLIC_COUNT] = {PUBLIC_TABLES(PUBLIC_SPEC)};

#define WRITER_SIM "sim."
#define WRITER_PLAYERS "players."
#define WRITER_POLICE "police."
#define WRITER_NPC "npc."
#define WRITER_ORCHESTRATOR "orchestrator."
#define PUBLIC_TITLE(constant, role, name, ...) WRITER_##role name,

void frame_init(Frame *frame, const City *city, const Setup *setup, uint64_t seed) {
    uint32_t tick_rate = setup->world.tick_rate[0];
    *frame = (Frame){.tick_rate = tick_rate,
                     .step = 1 / (float)tick_rate,
                     .threads = 1,
                     .seed = seed,
                     .city = city,
                     .setup = setup};
    for (PublicTable table = 0; table < PUBLIC_COUNT; table++) {
        table_init(frame_table(frame, table), PUBLIC_SPECS[table].slot.schema());
    }
}

PublicTable public_table_named(Role writer, const char *name) {
    PublicTable table = 0;
    while (table < PUBLIC_COUNT &&
           (PUBLIC_SPECS[table].writer != writer || strcmp(PUBLIC_SPECS[table].slot.name, name) != 0)) {
        table++;
    }
    return table;
}

const char *public_table_title(PublicTable table) {
    static const char *const TITLES[PUBLIC_COUNT] = {PUBLIC_TABLES(PUBLIC_TITLE)};
    return TITLES[table];
}
