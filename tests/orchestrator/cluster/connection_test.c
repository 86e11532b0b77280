// Whose a connection is.
#include "orchestrator/cluster/connection.h"

#include <criterion/criterion.h>
#include <netinet/in.h>
#include <sys/socket.h>
#include <unistd.h>

Test(connection, a_caller_is_known_until_it_hangs_up) {
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    int listener = socket(AF_INET, SOCK_STREAM, 0), caller = socket(AF_INET, SOCK_STREAM, 0);
    cr_assert(bind(listener, (struct sockaddr *)&address, sizeof address) == 0 && listen(listener, 1) == 0);
    getsockname(listener, (struct sockaddr *)&address, &(socklen_t){sizeof address});
    cr_assert_eq(connect(caller, (struct sockaddr *)&address, sizeof address), 0);
    int connection = accept(listener, NULL, NULL);
    cr_expect_eq(connection_caller(connection), CALLER_SAME_USER);
    close(caller);
    cr_expect_eq(connection_caller(connection), CALLER_UNKNOWN);
    cr_expect_eq(connection_caller(listener), CALLER_UNKNOWN);
    cr_expect_eq(connection_caller(-1), CALLER_UNKNOWN);
}

Test(connection, a_local_socket_has_a_caller_too) {
    int ends[2];
    cr_assert_eq(socketpair(AF_UNIX, SOCK_STREAM, 0, ends), 0);
    cr_expect_eq(connection_caller(ends[0]), CALLER_SAME_USER);
}
