// Puts the lines of an explanation in words.
#pragma once

#include "common/model/own_rules.h"
#include "common/model/settings.h"
#include "orchestrator/analysis/why/lines.h"

#include <jansson.h>

// An object with `topic`, `code`, `text`, `values` (by name) and `settings` (by name; null for one that
// no service declares). The caller owns it.
json_t *why_line_json(WhyLinesRow line, const Settings *settings, const OwnRules *own);
// Such as "police.sight_reach = 80 m", which the caller frees.
char *why_setting_text(const Settings *settings, const char *name);
// What the page needs to word lines itself: `lines` by code, each with `topic`, `code`, `text` and
// `settings` in words; and `words`, by kind, among which `setting` is by index.
json_t *why_phrasebook(const Settings *settings, const OwnRules *own);
