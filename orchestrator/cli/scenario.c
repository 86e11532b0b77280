// dragnet scenario: prints a built-in scenario.
#include "orchestrator/inputs/scenario/scenario.h"
#include "orchestrator/cli/arguments.h"
#include "orchestrator/cli/commands.h"

#include <stdio.h>

bool command_scenario(int argc, char **argv, Error *error) {
    const char *name = NULL;
    const Usage usage = {
        .examples = "dragnet scenario downtown\n"
                    "dragnet scenario chase > mine.yaml && dragnet run mine.yaml",
        .operands = "NAME",
        .about = "Prints a built-in scenario, to start your own from: downtown, chase, rush or play.",
        .operand_values = &name,
        .least = 1,
        .most = 1,
    };
    const char *text = arguments_parse(&usage, argc, argv, error) ? scenario_builtin(name, error) : NULL;
    if (text) {
        fputs(text, stdout);
    }
    return text != NULL;
}
