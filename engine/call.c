// Turns every kind of failure into a status.
#include "engine/call.h"

#include "common/base/guard.h"

#include <fenv.h>
#include <stdarg.h>

typedef struct {
    dragnet_world *world;
    CallWork *work;
    void *arguments;
    Error *error;
    bool done;
} Call;

dragnet_status call_fail(dragnet_error *error, dragnet_status status, const char *format, ...) {
    if (error) {
        va_list arguments;
        va_start(arguments, format);
        vsnprintf(error->message, sizeof error->message, format, arguments);
        va_end(arguments);
    }
    return status;
}

dragnet_status call_check(const dragnet_world *world, dragnet_error *error) {
    if (!world) {
        return call_fail(error, DRAGNET_BAD_INPUT, "the world is NULL");
    }
    return world->broken ? call_fail(error, world->broken, "an earlier call broke this world: close it")
                         : DRAGNET_OK;
}

static void run(void *context) {
    Call *call = context;
    call->done = call->work(call->world, call->arguments, call->error);
}

dragnet_status call_guarded(dragnet_world *world, CallWork *work, void *arguments, dragnet_error *error) {
    dragnet_status status = call_check(world, error);
    if (status) {
        return status;
    }
    Error cause;
    Call call = {world, work, arguments, &cause, false};
    // Games often flush tiny numbers to zero or trap on NaN, and results must not depend on that.
    fenv_t callers;
    fegetenv(&callers);
    fesetenv(FE_DFL_ENV);
    GuardOutcome outcome = guard_run(run, &call, world->warning_stream, &cause);
    fesetenv(&callers);
    if (call.done) {
        return DRAGNET_OK;
    }
    if (cause.code != EXIT_USAGE) {
        world->broken = outcome == GUARD_OUT_OF_MEMORY ? DRAGNET_OUT_OF_MEMORY : DRAGNET_BUG;
    }
    return call_fail(error, world->broken ? world->broken : DRAGNET_BAD_INPUT, "%s", cause.message);
}
