// A whole world as bytes: a head, and a bundle for each service and for the keys that are held.
#pragma once

#include "engine/engine.h"

// A hash of all that a snapshot leaves out and relies on: city, setup, settings and behaviour numbers.
uint64_t snapshot_fingerprint(const Engine *engine);

// What a snapshot carries for its caller.
typedef struct {
    uint64_t fingerprint, digest;
} SnapshotLabel;

// The caller frees the bytes.
uint8_t *snapshot_take(const Engine *engine, SnapshotLabel label, size_t *size);
// Needs the label's fingerprint, and sets its digest. After EXIT_USAGE the world is as it was.
bool snapshot_restore(Engine *engine, const uint8_t *bytes, size_t size, SnapshotLabel *label, Error *error);
