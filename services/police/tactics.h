// How a squad shares out the chase of a player whom it sees.
#pragma once

#include "services/police/book.h"

// Gives each of the suspect's units this tick's order: to pursue, to take a junction ahead, or to box in.
void tactics_direct(Book *book, const Frame *frame, uint32_t suspect);
