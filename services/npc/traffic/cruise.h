// Ordinary driving: keeping to the lane, following, stopping at junctions and making way for sirens.
#pragma once

#include "services/npc/traffic/outlook.h"

// How far short of an obstacle a car stops, to have room to go round it.
#define OBSTACLE_GAP 5.0F

// Sets the controls of a car that is in no trouble, and whose place is up to date. Any thread may call it.
void cruise(Thought *thought);

// The curvature that takes a car to `aim`, by pure pursuit.
float cruise_curvature(Vec2 position, Vec2 heading, Vec2 aim);
// The fastest from which a car stops calmly within `distance`.
float cruise_stopping_speed(float speed, float distance);
void cruise_set_controls(Thought *thought, float curvature, float acceleration);
