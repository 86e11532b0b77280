// Explains how things stand for a player, from public tables, events, the map and the settings alone.
#pragma once

#include "common/model/frame.h"
#include "common/model/settings.h"
#include "orchestrator/analysis/why/lines.h"

typedef struct Why Why;

// All is borrowed until why_free.
Why *why_new(const City *city, const Setup *setup, const Settings *settings);
void why_free(Why *why);

// Takes every event, in order, up to the moment that is to be explained.
void why_note(Why *why, uint32_t tick, const EventsRow *event);
// Adds the player's lines, by topic. With no frame (NULL), they are what the events alone can tell.
void why_explain(const Why *why, const Frame *frame, uint32_t player, WhyLines *lines);
// If the player has just started again at `tick`, explains the arrest or the fall and gives true. It needs no
// frame: there the body is already at its spawn, while the police's tables still speak of the old place.
bool why_explain_restart(const Why *why, uint32_t tick, uint32_t player, WhyLines *lines);
