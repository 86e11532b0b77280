// Refuses --serve until the server lands.
#include "orchestrator/live/live.h"

Live *live_start(const LiveRun *run, Error *error) {
    (void)run;
    error_set(error, EXIT_USAGE, "the live view is not built yet");
    return NULL;
}
const char *live_address(const Live *live) {
    (void)live;
    return "";
}
void live_stop(Live *live) {
    (void)live;
}
void live_wait(Live *live) {
    (void)live;
}
const Inputs *live_inputs(Live *live) {
    (void)live;
    return NULL;
}
void live_publish(Live *live, const Frame *frame, const TickHashes *hashes, const StepTiming *timing) {
    (void)live, (void)frame, (void)hashes, (void)timing;
}
