// The Python client against a real server (client_checks.py).
#include "tests/support/shell.h"

#include <criterion/criterion.h>
#include <unistd.h>

#define CHECK "dragnet-python $DRAGNET_SOURCE/tests/sdk/client_checks.py "

Test(client, moves_its_own_player_alone_and_sees_what_is_near) {
    shell_ok(CHECK "play");
}

Test(client, hears_of_each_arrest_once_across_a_reconnect_and_a_kill_of_the_server) {
    shell_ok(CHECK "arrests");
}

Test(client, plays_on_while_others_are_silent_wrong_or_flooding) {
    shell_ok(CHECK "nuisances");
}

Test(client, whose_message_never_ends_is_cut_off) {
    shell_ok(CHECK "endless");
}

Test(client, needs_an_allowed_key_where_there_are_keys) {
    shell_ok(CHECK "keys");
}

Test(client, of_another_user_is_kept_out) {
    if (geteuid() != 0) {
        cr_skip_test("only root can be another user");
    }
    shell_ok(CHECK "another_user");
}
