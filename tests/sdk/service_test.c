// What the Python SDK does for a service: settings, state, errors, and the link.
#include "tests/sdk/python.h"

#include <criterion/criterion.h>

TestSuite(service, .timeout = 900);

// Each tick adds a double to a 32-bit float, which drifts unless a restored world rounds as a running one
// does.
static const char DRIFTER[] = "  total: float = 1\n  notes: dict[int, Note]\n"
                              "  def tick(self, frame):\n"
                              "    self.total = self.total * 1.1 % 7 + frame.random(frame.tick)\n"
                              "    self.notes[99 - frame.tick] = Note(99 - frame.tick, int(self.total))\n";

Test(service, settings_have_their_types_and_prints_are_labelled) {
    write_police(
        "  reach = Setting(1.5, 0, 9, 'm')\n  cars = Setting(2, 0, 9, 'count')\n  keen = Setting(False)\n"
        "  def tick(self, frame): print(self.reach, self.cars, self.keen, frame.settings['sim.grip'])");
    Outcome outcome = run_police("--set police.cars=7 --set police.keen=true --set sim.grip=8");
    cr_expect(contains(outcome.err, "[police] 1.5 7 True 8.0\n"), "%s", outcome.err);
    EXPECT_FAILURE(run_police("--set police.raech=3"), 2, "did you mean 'police.reach'");
}

Test(service, a_built_in_scenario_does_without_a_setting_that_the_service_lacks) {
    write_police("  def tick(self, frame): pass");
    EXPECT_FAILURE(shell("dragnet run downtown --duration 0.1 --check chain" SERVICE("police", "mine.py")), 0,
                   "police.sight_reach is left out");
}

Test(service, a_fork_goes_on_from_a_snapshot_with_the_same_hashes) {
    write_police(DRIFTER);
    EXPECT_FAILURE(run_police("--duration 2 --out whole"), 0, "");
    shell_ok("dragnet fork whole --at 1 --check chain --no-report --out fork" SERVICE("police", "mine.py"));
    cr_assert_str_eq(shell_ok("dragnet hashes fork | tail -n 1"),
                     shell_ok("dragnet hashes whole | tail -n 1"));
}

Test(service, a_fork_can_switch_only_to_a_service_with_no_private_state) {
    write_police(
        "  def tick(self, frame): print('wanted', [suspect.stars for suspect in self.suspects.values()])");
    shell_ok("dragnet run " EXAMPLES
             "standstill.yaml --set 'expect=[]' --duration 3 --no-report --out stock");
    const char *fork = "dragnet fork stock --at 2 --check chain --no-report" SERVICE("police", "mine.py");
    EXPECT_FAILURE(shell("%s", fork), 0, "[police] wanted [1]");
    write_police(DRIFTER);
    EXPECT_FAILURE(shell("%s", fork), 2, "it has private state");
}

Test(service, a_mistake_is_named_with_a_traceback) {
    const char *const cases[][2] = {
        {"  def tick(self, frame): 1 / 0", "mine.py\", line 8, in tick"},
        {"  notes: dict[int, Note]\n  def tick(self, frame): self.notes[1] = Note(1, 256)",
         "Note.mark is 256"},
        {"  def tick(self, frame): frame.pockets", "add it to the class's `reads`"},
        {"  notes: list[Note]", "must be a dict"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof cases[0]; i++) {
        write_police(cases[i][0]);
        EXPECT_FAILURE(run_police(""), 4, "[police] Traceback", cases[i][1]);
    }
}

Test(service, every_public_table_has_the_columns_that_the_orchestrator_has) {
#define EVERYTHING(role) SERVICE(role, "$DRAGNET_SOURCE/tests/sdk/everything.py " role)
    shell_ok("dragnet run chase --duration 0.1 --check chain --no-report" EVERYTHING("sim")
                 EVERYTHING("police") EVERYTHING("npc") EVERYTHING("players"));
}

Test(service, with_curve_a_listed_key_gives_the_local_digest_and_another_is_refused) {
    write_police(DRIFTER);
    Outcome outcome = shell(
        SHELL_HELPERS
        "for name in orchestrator police stranger; do dragnet keygen $name >/dev/null; done\n"
        "dragnet run ring.yaml --json --remote police --secret-key orchestrator.key --allowed-keys "
        "police.pub "
        ">out 2>err & run=$!\n"
        "trap 'cat out; cat err >&2; kill $run 2>/dev/null' EXIT\n"
        "await 'grep -q DRAGNET_ENDPOINT err'; start=$(grep -m 1 DRAGNET_ENDPOINT err | sed 's/ [^ ]*$//')\n"
        "! eval \"timeout 90 env $start DRAGNET_SECRET_KEY=stranger.key dragnet-python mine.py\" &&\n"
        "eval \"$start dragnet-python mine.py\" && wait $run");
    cr_assert_eq(outcome.code, 0, "%s", outcome.err);
    cr_expect(contains(outcome.err, "refused this service"), "%s", outcome.err);
    cr_expect_str_eq(DIGEST_IN(outcome.out), DIGEST_IN(run_police("").out));
}

Test(service, pip_installs_a_package_that_serves_though_protoc_is_newer_than_the_runtime) {
    write_police(DRIFTER);
    // The Python that such a protoc writes checks the runtime's version as it is imported.
    scratch_write("protoc",
                  "#!/bin/sh\n/usr/bin/protoc \"$@\" || exit\n"
                  "find . -name '*_pb2.py' -exec sed -i '1i raise ImportError(\"too old\")' {} +\n");
    shell_ok("cp -rL \"$DRAGNET_SOURCE/sdk/python\" source &&\n"
             "/usr/bin/python3 -m venv --system-site-packages --without-pip own &&\n"
             "chmod +x protoc && export PATH=\"$PWD:$PATH\" &&\n"
             "own/bin/python -m pip install -q --no-index --no-build-isolation ./source &&\n"
             "test -f own/lib/*/site-packages/dragnet/py.typed &&\n"
             "dragnet run ring.yaml --check chain --service 'police=own/bin/python mine.py'");
}
