// What hides a place from the air (R2).
#pragma once

#include "common/city/city.h"

typedef enum { SKY_OPEN, SKY_TUNNEL, SKY_BRIDGE, SKY_GARAGE } SkyCover;

SkyCover sky_cover(const City *city, Vec2 point, int layer);
