// A police that declares a crime, an event and a metric. With an argument, it misuses one of them.
#include "services/police/police.h"

#include <string.h>

enum { LOITERING = POLICE_CRIMES, DOG = POLICE_OWN_EVENTS };

static const char *fault = "";

static void charge_loiterers(Police *police, const Frame *frame) {
    police_stock_crimes(police, frame);
    for (uint32_t suspect = 0; frame->tick % 30 == 10 && suspect < police->suspects.count; suspect++) {
        police_charge(police, frame, suspect, strcmp(fault, "invents") == 0 ? SCENARIO_CRIMES : LOITERING, 5,
                      false);
        police_report(police, frame, suspect,
                      (EventsRow){.type = DOG + (strcmp(fault, "undeclared") == 0), .a = 2.5F});
    }
}

static void tick(void *world, const Frame *frame) {
    police_tick(world, frame, &(PoliceSteps){.crimes = charge_loiterers});
}

int main(int argc, char **argv) {
    fault = argc > 1 ? argv[1] : "";
    const CrimeDeclaration crimes[] = {{strcmp(fault, "renamed") == 0 ? "idling" : "loitering", "loiters"},
                                       {0}};
    const EventDeclaration events[] = {
        {strcmp(fault, "bad_name") == 0 ? "=dog" : "dog", "a dog </script>'s after {player} %s", {"speed"}},
        {0}};
    const MetricDeclaration metrics[] = {
        {.name = "dogs", .count = strcmp(fault, "mistyped") == 0 ? "dgo" : "dog"},
        {.name = "loiterers", .count = "crime", .where = {{"kind", crimes[0].name}}},
        {0}};
    PoliceVariant variant = {.name = "dogs", .tick = tick, .declares = {crimes, events, metrics}};
    return police_main(&variant, 1, argv);
}
