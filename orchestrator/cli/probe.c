// dragnet probe: searches a map for cheap ways to beat the police.
#include "orchestrator/studies/probe/probe.h"
#include "orchestrator/cli/commands.h"
#include "orchestrator/cli/study_flags.h"

// The scenario's own duration was meant for its own players, so only a flag changes a probe's.
static Scenario *open_scenario(const ScenarioFlags *flags, const char *name, Error *error) {
    Scenario *scenario = scenario_flags_open(flags, name, error);
    if (scenario && !(scenario_override(scenario, "duration=" PROBE_SECONDS, "probe", error) &&
                      scenario_flags_apply(flags, scenario, error))) {
        scenario_free(scenario);
        return NULL;
    }
    return scenario;
}

bool command_probe(int argc, char **argv, Error *error) {
    ProbeOptions probe = {.budget = DEFAULT_PROBE_CHASES};
    const char *name = "chase";
    const Option options[] = {{"budget", "N", "How many chases to search with (default 1000)",
                               .integer = &probe.budget, .minimum = 1, .maximum = MOST_PROBE_CHASES},
                              {"uniform", NULL, "Choose attempts at random, for a fair sample of the map",
                               .flag = &probe.is_uniform},
                              {0}};
    const Usage usage = {
        .examples = "dragnet probe --map london.osm.pbf\n"
                    "dragnet probe level.yaml --service police=./my-police",
        .operands = "[SCENARIO]",
        .about = "Tries tactics that take no skill, at places that a player can reach, at each star. Exits 1 "
                 "if one "
                 "gives a stalemate or a free escape, and writes a scenario that shows it. SCENARIO gives "
                 "the map, "
                 "traffic, posts and settings: it is a YAML file or a built-in name (default: chase).",
        .options = (const Option *const[]){options, NULL},
        .operand_values = &name,
        .most = 1};
    StudyFlags flags;
    Study *study = &flags.study;
    Scenario *scenario = study_flags_parse(&flags, usage, NULL, argc, argv, error)
                             ? open_scenario(&flags.scenario_flags, name, error)
                             : NULL;
    probe.as_json = flags.json;
    bool ok = scenario && probe_add_base(study, scenario, &flags.cluster, &probe, error) &&
              study_flags_prepare(&flags, error) &&
              (study_is_task(study) ? study_run_task(study, error) : probe_run(study, &probe, error));
    study_flags_free(&flags);
    return ok;
}
