// The views that make a stored run easy to query with SQL. Dragnet itself reads none of them.
#pragma once

#include "common/model/own_rules.h"
#include "orchestrator/store/database.h"

bool views_create(Database *database, uint32_t tick_rate, const OwnRules *own, Error *error);
