// Garages: a car that a player brings into one, and stops, is repainted once in that visit.
#pragma once

#include "common/city/cells.h"
#include "services/sim/world.h"

void garages_index(Cells *cells, const City *city);
void garages_serve(SimWorld *world);
