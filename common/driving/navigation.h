// Navigation: where a driver is on the roads, which route it takes, and when it leaves them.
#pragma once

#include "common/driving/course.h"

// Chooses the driver's mode, and lays the course that goes with it.
void navigate(const Situation *situation, Course *course);
// Turns the driver round from a street that it cannot get through, and keeps it from turning back at once.
void navigate_detour(const Situation *situation);
