// Writes settings as the `settings` key of a scenario.
#pragma once

#include "common/model/settings.h"

#include <stdio.h>

// Prints those that differ from what the services `declared`, with a game's own ladder and profiles. Prints
// nothing if there are none.
void settings_print_yaml(FILE *out, const Settings *settings, const Settings *declared);
