// A service's crimes, events and metrics, as its hello holds them.
#pragma once

#include "common/model/declarations.h"
#include "common/wire/envelope.h"
#include "proto/dragnet.pb-c.h"

// The hello borrows their texts, and the rest from the arena.
void declarations_to_wire(const Declarations *declared, Wire__Hello *hello, Arena *arena);
