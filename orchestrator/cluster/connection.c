// Questions to the kernel about a connection (sock_diag(7) and tcp(7)).
#include "orchestrator/cluster/connection.h"

#include <netinet/in.h>
#include <stdbool.h>
#include <sys/socket.h>
#include <unistd.h>

// After the C library's headers, whose types these would otherwise declare again.
#include <linux/inet_diag.h>
#include <linux/netlink.h>
#include <linux/sock_diag.h>
#include <linux/tcp.h>

static bool find_socket(struct inet_diag_sockid ends, struct inet_diag_msg *found) {
    struct {
        struct nlmsghdr header;
        struct inet_diag_req_v2 body;
    } question = {
        {.nlmsg_len = sizeof question, .nlmsg_type = SOCK_DIAG_BY_FAMILY, .nlmsg_flags = NLM_F_REQUEST},
        {.sdiag_family = AF_INET, .sdiag_protocol = IPPROTO_TCP, .idiag_states = ~0U, .id = ends}};
    struct {
        struct nlmsghdr header;
        struct inet_diag_msg body;
    } answer = {0};
    int kernel = socket(AF_NETLINK, SOCK_DGRAM | SOCK_CLOEXEC, NETLINK_SOCK_DIAG);
    if (kernel < 0) {
        return false;
    }
    bool answered = send(kernel, &question, sizeof question, 0) == sizeof question &&
                    recv(kernel, &answer, sizeof answer, MSG_DONTWAIT) == sizeof answer;
    close(kernel);
    *found = answer.body;
    return answered && answer.header.nlmsg_type == SOCK_DIAG_BY_FAMILY;
}

static bool tcp_user(int connection, const struct sockaddr_in *near, uid_t *user) {
    struct sockaddr_in far = {0};
    if (getpeername(connection, (struct sockaddr *)&far, &(socklen_t){sizeof far}) != 0) {
        return false;
    }
    struct inet_diag_sockid ends = {.idiag_sport = far.sin_port,
                                    .idiag_dport = near->sin_port,
                                    .idiag_src = {far.sin_addr.s_addr},
                                    .idiag_dst = {near->sin_addr.s_addr},
                                    .idiag_cookie = {INET_DIAG_NOCOOKIE, INET_DIAG_NOCOOKIE}};
    struct inet_diag_msg found;
    // A closed socket has no inode, and reads as root's. Failing a match, the kernel offers a listener.
    if (!find_socket(ends, &found) || !found.idiag_inode || found.id.idiag_dport != near->sin_port) {
        return false;
    }
    *user = found.idiag_uid;
    return true;
}

Caller connection_caller(int connection) {
    struct sockaddr_in near = {0};
    struct ucred caller = {0};
    getsockname(connection, (struct sockaddr *)&near, &(socklen_t){sizeof near});
    bool known =
        near.sin_family == AF_UNIX
            ? getsockopt(connection, SOL_SOCKET, SO_PEERCRED, &caller, &(socklen_t){sizeof caller}) == 0
            : near.sin_family == AF_INET && tcp_user(connection, &near, &caller.uid);
    if (!known) {
        return CALLER_UNKNOWN;
    }
    return caller.uid == geteuid() ? CALLER_SAME_USER : CALLER_OTHER_USER;
}

static struct tcp_info tcp_info_of(int connection) {
    struct tcp_info info = {0};
    getsockopt(connection, IPPROTO_TCP, TCP_INFO, &info, &(socklen_t){sizeof info});
    return info;
}

uint64_t connection_bytes_received(int connection) {
    return tcp_info_of(connection).tcpi_bytes_received;
}

uint64_t connection_bytes_moved(int connection) {
    struct tcp_info info = tcp_info_of(connection);
    return info.tcpi_bytes_acked + info.tcpi_bytes_received;
}
