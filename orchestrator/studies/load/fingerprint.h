// Hashes of what a load test measures, so that measurements of two different things are never put together.
#pragma once

#include "orchestrator/cluster/cluster.h"

uint64_t fingerprint_of_world(const Setup *setup, const City *city, float size, uint64_t seed);
// Takes in the settings, what the services say they are, and the programs and scripts that their commands
// name. It cannot see what those load in turn.
uint64_t fingerprint_add_services(uint64_t hash, const Cluster *cluster, const ClusterOptions *options,
                                  const Settings *settings);
