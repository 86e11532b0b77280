// A hash of all that decides a study's results, so that results of two different things are never put
// together. Each function gives `hash` with something more taken in.
#pragma once

#include "orchestrator/cluster/cluster.h"

uint64_t fingerprint_add_number(uint64_t hash, uint64_t number);
uint64_t fingerprint_add_text(uint64_t hash, const char *text);
uint64_t fingerprint_add_city(uint64_t hash, const City *city);
uint64_t fingerprint_add_setup(uint64_t hash, const Setup *setup);
uint64_t fingerprint_add_settings(uint64_t hash, const Settings *settings);
// What the services say they are, their commands, and the programs and scripts that those name. It cannot see
// what these load in turn.
uint64_t fingerprint_add_services(uint64_t hash, const Cluster *cluster, const ClusterOptions *options);
