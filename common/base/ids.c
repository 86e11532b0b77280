// The names of the roles.
#include "common/base/ids.h"

#include <strings.h>

static const char *const NAMES[ROLE_COUNT + 1] = {"sim", "players", "police", "npc", "orchestrator"};

const char *role_name(Role role) {
    return NAMES[role];
}

Role role_named(const char *name) {
    Role role = 0;
    while (role < ROLE_COUNT && strcasecmp(NAMES[role], name) != 0) {
        role++;
    }
    return role;
}
