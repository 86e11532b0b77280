// Fuzzes what a caller may say on a server's control socket, as far as the settings and words that it gives.
#include "common/service/host.h"
#include "orchestrator/cluster/command_line.h"
#include "orchestrator/inputs/scenario/scenario.h"
#include "orchestrator/runs/serve/control.h"
#include "tests/fuzz/fuzz.h"

#include <stdlib.h>

static void try_settings(const Texts *assignments) {
    Host host;
    Settings settings = {0};
    Error error;
    host_init(&host, &POLICE_SERVICE);
    host_declare_settings(&host, &settings);
    settings_assign(&settings, assignments->items, assignments->count, "set", &error);
    for (const Setting *setting = settings.items; setting < settings.items + settings.count; setting++) {
        INVARIANT(setting->value >= setting->minimum && setting->value <= setting->maximum);
    }
    settings_free(&settings);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    ControlRequest request;
    Error error;
    if (!control_parse((const char *)data, size, &request, &error)) {
        INVARIANT(error.code == EXIT_USAGE);
    } else if (request.verb == CONTROL_SET) {
        try_settings(&request.arguments);
    } else if (request.verb == CONTROL_SWAP || request.verb == CONTROL_SHADOW) {
        INVARIANT(request.role < ROLE_COUNT);
        free(command_line_split(request.command, &error));
    }
    control_request_free(&request);
    return 0;
}
