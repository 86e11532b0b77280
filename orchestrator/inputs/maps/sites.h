// Numbers the distinct positions among many points, in the order in which they first come.
#pragma once

#include "common/geometry.h"

#include <stddef.h>
#include <stdint.h>

// Gives each point's number, in an array that the caller frees. No number is as high as `count`.
uint32_t *sites_number(const Vec2 *points, size_t count);
