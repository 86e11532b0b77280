// The front end for games' clients, which speak proto/client.proto.
#pragma once

#include "orchestrator/runs/serve/clients/port.h"
#include "orchestrator/runs/serve/front_end.h"

#include <pthread.h>
#include <stdatomic.h>

// Fill in `access`, and zero the rest.
typedef struct {
    ClientAccess access;
    ClientPort *port;
    Sessions *sessions;
    pthread_t thread;
    int wake;
    atomic_bool is_closing;
} Clients;

// It adds the address `endpoint`, and borrows `clients`.
FrontEnd clients_front_end(Clients *clients);
