// StockPolice: the C police, with steps in Python.
#include "common/memory.h"
#include "tests/sdk/python.h"

#include <stdlib.h>

TestSuite(stock_police, .timeout = 900, .init = need_loadable_libraries);

#define MINE SERVICE("police", "mine.py")

// A wanted driver stands behind a building, 150 m from a parked police car.
static void write_stock_police(const char *body) {
    char *text = memory_format("from dataclasses import dataclass\nfrom dragnet import *\n"
                               "@dataclass\nclass Note:\n  id: u32\n  mark: float\n"
                               "class Mine(StockPolice):\n%s\nserve(Mine)\n",
                               body);
    scratch_write("mine.py", text);
    free(text);
    scratch_write("hidden.yaml", "map:\n"
                                 "  roads: [{points: [[-900, 0], [900, 0]]}]\n"
                                 "  buildings: [[[10, 10], [20, 10], [20, 60], [10, 60]]]\n"
                                 "  spawns: [[-500, -8]]\n"
                                 "posts: [{at: [150, -6], heading: 180}]\n"
                                 "players: [{at: [0, 30], car: true, script: [{do: heat, amount: 60}]}]\n"
                                 "duration: 1\n");
}

// The events of a run of that scene, as one array.
static void expect_events(const char *flags, const char *condition) {
    shell_ok("rm -rf run; dragnet run hidden.yaml --check chain --no-report --out run %s", flags);
    Outcome outcome = shell("dragnet events run --json | tee /dev/stderr | jq -se '%s'", condition);
    cr_expect_eq(outcome.code, 0, "%s of %s", condition, outcome.err);
}

Test(stock_police, it_is_the_stock_police_whether_steps_are_left_alone_or_passed_on) {
    const char *run =
        "dragnet run chase --duration 12 --set players.0.stars=3 --check chain --no-report --json";
    const char *stock = DIGEST_IN(shell_ok("%s", run));
    write_stock_police("  pass");
    cr_expect_str_eq(DIGEST_IN(shell_ok("%s" MINE, run)), stock);
    write_stock_police(
        "  def crimes(self, frame): super().crimes(frame)\n"
        "  def sight(self, frame, officer, player): return super().sight(frame, officer, player)\n"
        "  def arrests(self, frame): super().arrests(frame)\n"
        "  def dispatch(self, frame): super().dispatch(frame)\n"
        "  def goals(self, frame): super().goals(frame)\n"
        "  def strips(self, frame): super().strips(frame)");
    cr_expect_str_eq(DIGEST_IN(shell_ok("%s" MINE, run)), stock);
}

Test(stock_police, its_sight_holds_beyond_the_stock_reach_and_for_crimes_too) {
    write_stock_police("  reach = Setting(160.0, 0, 999, 'm')\n"
                       "  def sight(self, frame, officer, player):\n"
                       "    return abs(officer.position - player.position) < self.reach");
    const char *unseen = "any(.type == \"crime\") and all(.type != \"seen\" and .seen != true)";
    expect_events("", unseen);
    expect_events(MINE " --set police.reach=140", unseen);
    expect_events(MINE, "any(.type == \"seen\") and any(.type == \"crime\" and .seen)");
}

Test(stock_police, each_action_reaches_the_world) {
    write_stock_police(
        "  def crimes(self, frame):\n"
        "    if frame.tick == 3: self.charge(player_id(0), Crime.KILL, 70)\n"
        "  def dispatch(self, frame):\n"
        "    if frame.tick == 5:\n"
        "      assert not self.may_appear(30j, 1) and self.may_appear(-400, 1)\n"
        "      assert not self.unit_is_due(player_id(0))\n"
        "      self.send_unit(player_id(0), frame.city.nearest_road(-400 + 9j).position, 1)\n"
        "  def goals(self, frame):\n"
        "    for unit in self.squad(player_id(0)):\n"
        "      self.order(unit.id, Task.RESPOND, -300 + 2j)\n"
        "      if frame.tick == 7: print(round(self.leader(frame, unit.id).position.real), unit.goal)\n"
        "  def strips(self, frame):\n"
        "    if frame.tick == 8: self.lay_strip(player_id(0), 600, 1, 3)\n"
        "    if frame.tick == 10: self.lift_strip(player_id(0))\n"
        "  def arrests(self, frame):\n"
        "    if frame.tick == 12: self.arrest(player_id(0))");
    expect_events(MINE,
                  "any(.kind == \"kill\" and .amount == 70) and any(.type == \"dispatch\" and .x == -400)"
                  " and any(.type == \"strip_laid\" and .x == 600) and any(.type == \"strip_removed\")"
                  " and any(.type == \"arrest\")");
    EXPECT_FAILURE(shell("dragnet run hidden.yaml --check chain --no-report" MINE), 0, "-400 (-300+2j)");
}

Test(stock_police, its_own_state_goes_on_from_a_snapshot) {
    write_stock_police("  total: float = 1\n  notes: dict[int, Note]\n"
                       "  def goals(self, frame):\n"
                       "    self.total = self.total * 1.1 % 7 + frame.random(frame.tick)\n"
                       "    self.notes[frame.tick] = Note(frame.tick, self.total)\n"
                       "    assert len(self.notes) == frame.tick + 1\n"
                       "    assert frame.settings['police.sight_reach'] == 55");
    shell_ok(
        "dragnet run hidden.yaml --set police.sight_reach=55 --check chain --no-report --out whole" MINE);
    shell_ok("dragnet fork whole --at 0.5 --check chain --no-report --out fork" MINE);
    cr_assert_str_eq(shell_ok("dragnet hashes fork | tail -n 1"),
                     shell_ok("dragnet hashes whole | tail -n 1"));
}

Test(stock_police, it_reads_the_rows_and_profiles_that_a_scenario_adds_after_a_restore_too) {
    write_stock_police(
        "  def goals(self, frame):\n"
        "    settings = frame.settings\n"
        "    assert settings['police.ladder.3.heat'] == 1200\n"
        "    assert settings['police.ladder.4.profile'] == settings['npc.profiles.swat.number']\n"
        "    print('swat shoots from', settings['npc.profiles.swat.shoot_reach'])");
    EXPECT_FAILURE(shell("dragnet run five-stars --duration 0.2 --check chain --no-report --out whole" MINE),
                   0, "swat shoots from 35.0");
    EXPECT_FAILURE(
        shell("dragnet fork whole --at 0.1 --set npc.profiles.swat.shoot_reach=20 --no-report" MINE), 0,
        "swat shoots from 20.0");
}

Test(stock_police, a_mistake_is_named) {
    const char *const cases[][2] = {
        {"  def goals(self, frame): 1 / 0", "mine.py\", line 8, in goals"},
        {"  def goals(self, frame): self.arrest(player_id(0))", "only during the step `arrests`"},
        {"  def arrests(self, frame): self.arrest(0)", "no such player"},
        {"  def sight(self, frame, officer, player): pass", "must return True or False"},
        {"  def tick(self, frame): pass", "Its steps are crimes"},
        {"  files: dict[int, Note]", "rename yours"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        write_stock_police(cases[i][0]);
        EXPECT_FAILURE(shell("dragnet run hidden.yaml --no-report" MINE), 4, cases[i][1]);
    }
}

Test(stock_police, apart_from_its_libraries_it_finds_them_by_path_or_says_what_is_missing) {
    write_stock_police("  pass");
    shell_ok("cp -r \"$DRAGNET_BUILD/sdk/lib/python3/dist-packages/dragnet\" . &&\n"
             "dragnet run hidden.yaml --no-report --service 'police=/usr/bin/python3 mine.py'");
    EXPECT_FAILURE(shell("PATH=/nowhere /usr/bin/python3 mine.py"), 2, "needs libdragnet-stock", "on PATH");
}
