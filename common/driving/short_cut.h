// Whether open ground will do for a car, in place of the roads.
#pragma once

#include "common/city/city.h"

#define SHORT_CUT_REACH 400.0F
#define SHORT_CUT_REST 3.0F      // seconds before a driver looks again; more after one that failed
#define SHORT_CUT_CLEARANCE 2.0F // a gap that a car only just fits leaves it no room to turn into it

bool short_cut_is_open(const City *city, Vec2 from, Vec2 goal);
