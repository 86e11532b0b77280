// Serves one page and its WebSocket on loopback, to those who have the address's token.
#pragma once

#include "orchestrator/web/live/room.h"
#include "orchestrator/web/report/page.h"

typedef struct Server Server;

// The page is copied, and the room is borrowed. NULL on failure.
Server *server_start(const Page *page, Room *room, Error *error);
const char *server_address(const Server *server);
// Closes every connection.
void server_stop(Server *server);
