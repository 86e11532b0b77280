// What the kernel knows of a connected socket: whose it is at the other end, and how much has crossed it.
#pragma once

#include <stdint.h>

typedef enum {
    CALLER_UNKNOWN, // has hung up, is on another host, or the kernel will not say
    CALLER_SAME_USER,
    CALLER_OTHER_USER,
} Caller;

// Who holds the other end of a local socket, or of a TCP connection over IPv4.
Caller connection_caller(int connection);
// The bytes that have reached either end of a TCP connection; 0 for anything else.
uint64_t connection_bytes_moved(int connection);
// Those that have reached this end.
uint64_t connection_bytes_received(int connection);
