// The tricks in chases/, each played by the stock services: it meets its `expect`, and breaks no rule.
#include "tests/support/shell.h"

#include <criterion/criterion.h>

TestSuite(chases, .timeout = 300);

static void play(const char *name) {
    shell_ok("dragnet run \"$DRAGNET_SOURCE/tests/services/police/chases/%s.yaml\" --check chain --no-report "
             "--out run",
             name);
    Outcome outcome = shell("dragnet check run");
    cr_assert(outcome.code == 0 && !contains(outcome.out, "stalemate"), "%s", outcome.out);
}

Test(chases, bail_out) {
    play("bail-out");
}

Test(chases, car_in_a_gap) {
    play("car-in-a-gap");
}

Test(chases, courtyard) {
    play("courtyard");
}

Test(chases, doughnuts) {
    play("doughnuts");
}

Test(chases, far_from_the_road) {
    play("far-from-the-road");
}

Test(chases, jog_along_a_wall) {
    play("jog-along-a-wall");
}

Test(chases, second_star_lasts) {
    play("second-star-lasts");
}

Test(chases, shunt) {
    play("shunt");
}

Test(chases, sit_in_a_car) {
    play("sit-in-a-car");
}

Test(chases, stand_in_a_gap) {
    play("stand-in-a-gap");
}

Test(chases, wide_road) {
    play("wide-road");
}
