// The real cluster and the stock services in one process, with no socket between them, for a few ticks.
#pragma once

#include <stddef.h>
#include <stdint.h>

typedef enum { WIRE_REQUESTS, WIRE_REPLIES } Direction;

// Makes a seed of each envelope that goes this way.
void wire_start(Direction direction);
// Holds the same talk with one envelope replaced. The input is its number, then frames, each after two bytes
// that give its size.
void wire_talk(const uint8_t *input, size_t size);
