// Adds to an error the command that takes the user on from it, ready to paste into a shell.
#pragma once

#include "orchestrator/cluster/cluster.h"

// To a desync or a service's failure: the command that replays `folder` with these services.
void advise_replay(const ClusterOptions *options, const char *folder, Error *error);
// The command that finishes the run in `folder` with these services.
void advise_resume(const ClusterOptions *options, const char *folder, Error *error);
