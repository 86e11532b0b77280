// The built-in scenarios.
#include "common/memory.h"
#include "orchestrator/embed.h"
#include "orchestrator/inputs/scenario/scenario.h"
#include "orchestrator/suggest.h"

#include <strings.h>

EMBED(scenario_text_downtown, "scenarios/downtown.yaml");
EMBED(scenario_text_chase, "scenarios/chase.yaml");
EMBED(scenario_text_rush, "scenarios/rush.yaml");
EMBED(scenario_text_play, "scenarios/play.yaml");
EMBED(scenario_text_five_stars, "scenarios/five-stars.yaml");

static const struct {
    const char *name, *text;
} BUILTINS[] = {
    {"downtown", scenario_text_downtown},
    {"chase", scenario_text_chase},
    {"rush", scenario_text_rush},
    {"play", scenario_text_play},
    {"five-stars", scenario_text_five_stars},
};

const char *scenario_builtin(const char *name, Error *error) {
    Suggestion suggestion = {.word = name};
    for (size_t i = 0; i < COUNT_OF(BUILTINS); i++) {
        if (strcasecmp(name, BUILTINS[i].name) == 0) {
            return BUILTINS[i].text;
        }
        suggestion_offer(&suggestion, BUILTINS[i].name);
    }
    error_set(error, EXIT_USAGE, "no built-in scenario is named '%s'", name);
    for (size_t i = 0; i < COUNT_OF(BUILTINS); i++) {
        error_append(error, "%s%s", i == 0 ? " (there are " : ", ", BUILTINS[i].name);
    }
    error_append(error, ")%s", suggestion_text(&suggestion));
    return NULL;
}
