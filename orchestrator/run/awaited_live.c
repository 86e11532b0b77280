// Stands in until orchestrator/live is there, which the linker then prefers. Delete it then.
#include "orchestrator/live/live.h"
#pragma GCC diagnostic ignored "-Wunused-parameter"
Live *live_start(const LiveRun *run, Error *error) {
    error_set(error, EXIT_USAGE, "the live view is not built");
    return NULL;
}
const char *live_address(const Live *live) {
    return "";
}
void live_stop(Live *live) {}
void live_wait(Live *live) {}
const Inputs *live_inputs(Live *live) {
    return NULL;
}
void live_publish(Live *live, const Frame *frame, const TickHashes *hashes, const StepTiming *timing) {}
