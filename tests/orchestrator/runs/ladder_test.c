// A ladder of six stars and a profile of its own, through the commands.
#include "tests/support/shell.h"

#include <criterion/criterion.h>

static const char SIX_STARS[] =
    "city: {size: 700}\nduration: 12\ntraffic: {cars: 0, pedestrians: 0, patrols: 0}\n"
    "players: [{bot: outlaw, stars: 6, wanted: true, car: true}]\n"
    "npc: {profiles: {swat: {like: shoot, top_speed: 30}}}\n"
    "police:\n  dispatch_interval: 1\n  ladder: [{heat: 10}, {heat: 20}, {heat: 30}, {heat: 40}, {heat: "
    "50},\n"
    "           {heat: 60, units: 3, crew: 2, profile: swat}]\n";

Test(ladder, six_stars_run_check_replay_fork_and_are_explained) {
    scratch_write("six.yaml", SIX_STARS);
    cr_assert(contains(shell_ok("dragnet run six.yaml --out run"), "six stars"));
    shell_ok("dragnet check run && dragnet replay run");
    const char *why = shell_ok("dragnet why run --at 6");
    cr_assert(contains(why, "Six stars, because") && contains(why, "police.ladder.5.heat = 60"), "%s", why);
    cr_assert(contains(why, "Unit 3 (swat)"), "%s", why);
    shell_ok("dragnet trace run | grep -q '\"profile\": \"swat\"'");
    shell_ok("dragnet fork run --at 6 --set police.ladder.5.units=4 --out fork");
    why = shell_ok("dragnet why fork --at 9");
    cr_assert(contains(why, "Unit 4 (swat)"), "%s", why);
}
