// dragnet gate: judges every case of a suite.
#include "orchestrator/cli/commands.h"
#include "orchestrator/cli/suite_command.h"

static bool judge(SuiteCommand *command, Error *error) {
    SuiteGate *gate = &command->gate;
    if (!stored_answer_open(gate->study, &GATE_STUDY, error) ||
        !gate_judge(gate, &(GateTrial){.risk = GATE_RISK, .purpose = PURPOSE_MAIN}, error)) {
        return false;
    }
    json_t *answer = gate_verdicts_json(gate);
    json_object_set_new(answer, "pass", json_boolean(gate_passes(gate)));
    return stored_answer_finish(gate->study, &GATE_STUDY, json_pack("{so}", "answer", answer), command->form,
                                error);
}

bool command_gate(int argc, char **argv, Error *error) {
    const Usage usage = {
        .examples = "dragnet gate suite.yaml\n"
                    "dragnet gate suite.yaml --service police=./my-police --junit results.xml",
        .about = "Plays each case of SUITE, a YAML file, on more and more seeds, until the interval of every "
                 "check lies on one side of its bound or the seeds run out. Exits 1 unless all pass. --map, "
                 "--seed, --duration and --set change every case."};
    SuiteCommand command;
    Study *study = &command.flags.study;
    bool ok = suite_command_start(&command, usage, (const Option[]){{0}}, argc, argv, error) &&
              (study_is_task(study) ? study_run_task(study, error) : judge(&command, error));
    suite_command_end(&command);
    return ok;
}
