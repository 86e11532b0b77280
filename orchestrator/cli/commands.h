// The commands. Each takes its own arguments, with its name as argv[0]. On failure it sets `error`,
// whose code becomes the exit code and whose message, if any, main prints.
#pragma once

#include "common/base/error.h"

#define COMMANDS(X)                                                          \
    X(run, "Launch the cluster, tell the chase and store the run")           \
    X(report, "Write a stored run's report.html again")                      \
    X(why, "Explain a player's stars, clocks, sightings and units")          \
    X(events, "Print a stored run's events")                                 \
    X(trace, "Print a stored run's positions")                               \
    X(hashes, "Print a stored run's hashes")                                 \
    X(check, "Check a stored run against the rules")                         \
    X(replay, "Run a stored run again, checking every hash")                 \
    X(diff, "Find the field at which two runs part")                         \
    X(fork, "Go on from a moment of a run, with other settings or services") \
    X(ab, "Compare two services or settings over paired seeds")              \
    X(sweep, "Run a grid of settings over many seeds")                       \
    X(gate, "Judge every case of a suite, for CI")                           \
    X(tune, "Search settings until a suite passes")                          \
    X(probe, "Search a map for cheap ways to beat the police")               \
    X(load, "Measure tick times as the load grows")                          \
    X(serve, "Hold matches in real time, for clients to join")               \
    X(ctl, "Look at a running server, or change it")                         \
    X(conform, "Test a service against the protocol and the rules")          \
    X(map, "Say what a map holds, or draw it")                               \
    X(scenario, "Print a built-in scenario")                                 \
    X(settings, "List every setting")                                        \
    X(keygen, "Make a key pair for services on other hosts")

#define COMMAND_FUNCTION(name, summary) bool command_##name(int argc, char **argv, Error *error);
COMMANDS(COMMAND_FUNCTION)
