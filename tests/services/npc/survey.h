// A traffic survey: steps a scene, and notes what an onlooker would see of the NPC service's bodies.
#pragma once

#include "tests/support/scene.h"

typedef struct {
    double car_speed, walking_speed, patrol_speed; // means
    double paved_share;                            // of the pedestrians' time, spent off any carriageway
    float most_over_limit;
    uint32_t wrong_side; // sightings of a car, away from junctions, on the wrong side or going the wrong way
    uint32_t hurt;       // the most bodies at once that were not in full health
    uint32_t added, removed;
    uint32_t stuck; // of those removed: all but the cars that left in the ordinary way
    uint32_t fewest_cars, fewest_people;
} Survey;

// The scene must have had its first step.
Survey survey_run(Scene *scene, double seconds);

uint32_t npc_cars(const Scene *scene);
uint32_t npc_people(const Scene *scene);
