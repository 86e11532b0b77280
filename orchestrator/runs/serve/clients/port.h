// The TCP port for clients: who may connect, and whose connection is cut. One thread at a time may call.
#pragma once

#include "orchestrator/runs/serve/clients/sessions.h"

// A connection is cut once this much of what it sent has not been heard.
enum { MOST_UNHEARD_BYTES = 128 << 10 };

typedef struct {
    const char *listen;                    // HOST or HOST:PORT; NULL for loopback
    const char *secret_key, *allowed_keys; // files, as for remote services
} ClientAccess;

typedef struct ClientPort ClientPort;

// Unless a port is named, it takes the one that it last had in this folder, if that is free. NULL on failure.
ClientPort *client_port_open(const ClientAccess *access, const char *folder, Error *error);
void client_port_close(ClientPort *port);
const char *client_port_endpoint(const ClientPort *port);

// Waits a short while, for a client or for `wake` to be readable, and gives the sessions what has come.
void client_port_attend(ClientPort *port, Sessions *sessions, int wake);
// A ClientSender, whose context is the port.
void client_port_send(void *context, const ClientAddress *to, const ProtobufCMessage *reply);
