// Serves each room's page and WebSocket on loopback, to those who have the address's token.
#pragma once

#include "orchestrator/web/live/room.h"
#include "orchestrator/web/report/page.h"

typedef struct Server Server;

// All is borrowed. An address names a room with `match=N`, and has the first without. NULL on failure.
Server *server_start(PageBlob city, Room *const *rooms, uint32_t room_count, Error *error);
const char *server_address(const Server *server);
// Closes every connection.
void server_stop(Server *server);
