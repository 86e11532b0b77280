// Joins the live view's parts: a room and a feed for each world, and one server.
#include "orchestrator/web/live/live.h"

#include "common/memory.h"
#include "orchestrator/web/live/feed.h"
#include "orchestrator/web/live/server.h"
#include "orchestrator/web/report/describe.h"

#include <stdlib.h>

struct Live {
    LiveRun run;
    uint32_t room_count;
    Room **rooms;
    Feed **feeds;
    Bytes city;
    Server *server;
};

Live *live_start(const LiveRun *run, Error *error) {
    uint32_t count = run->match_count ? run->match_count : 1;
    Live *live = memory_zeroed(1, sizeof *live);
    *live = (Live){.run = *run,
                   .room_count = count,
                   .rooms = memory_zeroed(count, sizeof(void *)),
                   .feeds = memory_zeroed(count, sizeof(void *))};
    for (uint32_t index = 0; index < count; index++) {
        live->rooms[index] = room_new(run->setup);
        if (run->match_count) {
            room_use_seating(live->rooms[index], &run->seatings[index]);
        }
        live->feeds[index] = feed_new(&live->run, live->rooms[index]);
    }
    describe_city(&live->city, run->city);
    live->server = server_start((PageBlob){live->city.data, live->city.size}, live->rooms, count, error);
    if (!live->server) {
        live_stop(live);
        return NULL;
    }
    return live;
}

const char *live_address(const Live *live) {
    return server_address(live->server);
}

void live_stop(Live *live) {
    if (!live) {
        return;
    }
    if (live->server) {
        server_stop(live->server);
    }
    for (uint32_t index = 0; index < live->room_count; index++) {
        feed_free(live->feeds[index]);
        room_free(live->rooms[index]);
    }
    free((void *)live->feeds);
    free((void *)live->rooms);
    free(live->city.data);
    free(live);
}

void live_wait(Live *live) {
    room_wait(live->rooms[0]);
}

const Inputs *live_inputs(Live *live) {
    return feed_inputs(live->feeds[0]);
}

void live_publish(Live *live, uint32_t match, const Frame *frame, const TickHashes *hashes,
                  const StepTiming *timing) {
    feed_publish(live->feeds[match], frame, hashes, timing);
}
