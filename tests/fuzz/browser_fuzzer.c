// Fuzzes what a browser may say to the live view.
#include "orchestrator/web/live/message.h"
#include "tests/fuzz/fuzz.h"

#include <math.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    Message message;
    if (message_parse((const char *)data, size, &message)) {
        INVARIANT(size <= MESSAGE_MOST_BYTES && message.kind <= MESSAGE_SPEED && isfinite(message.value));
    }
    return 0;
}
