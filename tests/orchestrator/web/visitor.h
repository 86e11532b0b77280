// Starts `dragnet run --serve`, and talks to that server over a plain socket.
#pragma once

#include <stdbool.h>
#include <stddef.h>

typedef struct {
    int port;
    char token[64];
} Served;

// Runs in the background, in the scratch folder, with its summary going to served.json.
Served served_start(const char *arguments);
// Waits for the run to end, after interrupting it if asked to. Gives its exit code.
int served_finish(bool interrupt);

// NULL leaves a header, or the token, out.
typedef struct {
    const char *path, *token, *host, *origin;
    bool upgrade;
} Visit;

// Gives the HTTP status. The socket is left open in `*socket`, or closed if that is NULL.
int visit_status(const Served *served, Visit visit, int *socket);
// Opens the WebSocket as the page does.
int visitor_join(const Served *served);
void visitor_send(int socket, const char *text);
// Reads on until the server closes the WebSocket, and gives its code.
int visitor_close_code(int socket);
