// Who may have set a car moving, and which cars have changed sides: H4 and A2.
#pragma once

#include "orchestrator/analysis/checker/evidence.h"

// Takes in the last step's exits and collisions. It comes before the tick's crimes are judged.
void shoves_note(Checker *checker);
// Takes in who got into which car. It comes after them.
void shoves_note_borrowed_cars(Checker *checker);

// Whether `by`, a player or BY_POLICE, set the car moving within blame_time. NO_ID stands for any car.
Answer was_shoved_by(const Checker *checker, Id car, int32_t by);
// Whether a player other than this one may have.
bool may_be_shoved_by_another(const Checker *checker, Id car, int32_t player);
// Whether the car may be one that the player has jumped out of.
bool may_have_left(const Checker *checker, Id car, int32_t player);
// Who surely answers for the car: a player, BY_POLICE, or else NO_PLAYER.
int32_t sure_shover_of(const Checker *checker, Id car);
bool was_borrowed(const Checker *checker, Id car);
// Whether the police may just have sent the player flying, so that nothing is their doing.
bool may_be_excused(const Checker *checker, int32_t player);
