// Crimes, events and metrics that a Python service declares.
#include "tests/sdk/python.h"

TestSuite(python_own_rules, .timeout = 900);

static void expect_metrics(const char *service, const char *condition) {
    scratch_write("street.yaml", "map: {roads: [{points: [[-900, 0], [900, 0]]}]}\n"
                                 "players: [{at: [0, 0]}]\nduration: 2\n");
    const char *summary = shell_ok("dragnet run street.yaml --check chain --no-report --json %s", service);
    scratch_write("summary.json", summary);
    cr_expect_eq(shell("jq -e '.metrics | %s' summary.json", condition).code, 0, "%s", summary);
}

Test(python_own_rules, the_manuals_police_runs, .init = need_loadable_libraries) {
    shell_ok("sed -n '/^from dragnet/,/^serve/p' \"$DRAGNET_SOURCE/docs/own-rules.md\" >mine.py");
    expect_metrics(SERVICE("police", "mine.py"), ".dogs_sent == 1 and .crimes == 1 and .chases == 1");
}

Test(python_own_rules, a_subclass_adds_to_the_numbers_of_its_base) {
    scratch_write("mine.py", "from dragnet import *\n"
                             "class Base(Police):\n  siren = OwnEvent()\n"
                             "class Mine(Base):\n  dog = OwnEvent(fields=['speed'])\n"
                             "  speed = OwnMetric(sum='dog.speed', where={'player': 0})\n"
                             "  sirens = OwnMetric(count='siren')\n"
                             "  def tick(self, frame):\n"
                             "    if frame.tick == 5:\n"
                             "      self.events += [Event(self.dog, player=0, a=4), Event(self.dog, a=9)]\n"
                             "      self.events.append(Event(Base.siren))\n"
                             "serve(Mine)\n");
    expect_metrics(SERVICE("police", "mine.py"), ".speed == 4 and .sirens == 1");
}

Test(python_own_rules, the_stock_police_charge_a_crime_that_the_players_declare) {
    scratch_write(
        "mine.py",
        "from dragnet import *\n"
        "class Mine(Players):\n  fraud = OwnCrime()\n"
        "  frauds = OwnMetric(sum='crime.amount', where={'kind': 'fraud', 'seen': False})\n"
        "  def tick(self, frame):\n"
        "    if frame.tick == 0:\n"
        "      self.requests.append(Request(RequestType.ADD, player_id(0), kind=BodyKind.PLAYER))\n"
        "    if frame.tick == 5:\n"
        "      self.requests.append(Request(RequestType.HEAT, player_id(0), amount=70, kind=self.fraud))\n"
        "serve(Mine)\n");
    expect_metrics(SERVICE("players", "mine.py"), ".frauds == 70");
}
