// Clients for a load test: real connections, whose players run about, and some of them commit crimes.
//
// Each control is due at a fixed moment, whatever became of the last, and is timed from then to the view that
// shows it. So a stall counts against every control that it holds up.
#pragma once

#include "common/base/error.h"
#include "orchestrator/studies/load/histogram.h"

typedef struct TestClients TestClients;

// They join the matches in turn, on a thread of their own. NULL on failure.
TestClients *test_clients_start(const char *endpoint, uint32_t count, uint32_t matches, uint32_t tick_rate,
                                Error *error);
bool test_clients_are_playing(TestClients *clients);
bool test_clients_have_failed(TestClients *clients);
// The controls that are timed are those due between these two calls.
void test_clients_begin_timing(TestClients *clients);
void test_clients_end_timing(TestClients *clients);
// Frees them, and gives the times. One that no view has shown counts up to now. Fails if one was refused.
bool test_clients_stop(TestClients *clients, Histogram *times, Error *error);
