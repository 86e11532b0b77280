// Health: going down, getting up, and wrecks.
#pragma once

#include "services/sim/world.h"

typedef struct {
    Id by;
    HarmCause cause;
    float damage;
    bool knocks_down; // whatever health is left
} Harm;

void harm_person(SimWorld *world, uint32_t row, Harm harm);
// A car with no health left is wrecked, and puts its people out, knocked down.
void harm_car(SimWorld *world, uint32_t row, Harm harm);
// Ends the waits that are over: hands are free again, and the living get up.
void harm_recover(SimWorld *world);
