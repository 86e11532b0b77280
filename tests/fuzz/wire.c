// Stands in for the socket and the processes, through the linker's wrappers (mk/fuzz.mk).
#include "tests/fuzz/wire.h"

#include "common/memory.h"
#include "common/service/session.h"
#include "orchestrator/analysis/metrics.h"
#include "orchestrator/cluster/cluster.h"
#include "orchestrator/cluster/process.h"
#include "orchestrator/inputs/scenario/scenario.h"
#include "tests/fuzz/fuzz.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { TICKS = 6, RESTORED_AT = 4, SIZE_BYTES = 2 };

typedef struct {
    Session session;
    char identity[64];
    Envelope reply; // not yet taken, if it has frames
} FakeService;

static struct {
    Direction direction;
    City city;
    Setup setup;
    FakeService services[ROLE_COUNT], *addressed;
    Envelope request;
    const uint8_t *input; // NULL while seeds are made
    size_t size;
    uint8_t passed;
    bool is_silent;
} wire;

static void add_frame(Envelope *envelope, const void *bytes, size_t size) {
    zmq_msg_t *frame = envelope_add(envelope);
    zmq_msg_init_size(frame, size);
    memcpy(zmq_msg_data(frame), bytes, size);
}

static void make_seed(Envelope *envelope) {
    char *bytes = NULL;
    size_t size = 0;
    FILE *seed = open_memstream(&bytes, &size);
    for (size_t index = 0; index < envelope->count; index++) {
        uint16_t length = (uint16_t)zmq_msg_size(&envelope->frames[index]);
        fwrite(&length, SIZE_BYTES, 1, seed);
        fwrite(zmq_msg_data(&envelope->frames[index]), 1, length, seed);
    }
    fclose(seed);
    fuzz_add_seed(&wire.passed, 1, bytes, size);
    free(bytes);
}

// A service that sends nonsense hashes it correctly, so the parts get the hashes of what they now hold.
static void seal(Envelope *envelope) {
    Wire__Reply *reply = envelope_decode(envelope, 0, &wire__reply__descriptor);
    if (!reply || reply->body_case != WIRE__REPLY__BODY_TICKED) {
        return;
    }
    for (size_t index = 0; index < reply->ticked->n_parts && index + 1 < envelope->count; index++) {
        Wire__Part *part = reply->ticked->parts[index];
        zmq_msg_t *frame = &envelope->frames[index + 1];
        if (part->n_hashes && part->n_rows) {
            part->hashes[0] = block_hash(zmq_msg_data(frame), zmq_msg_size(frame), part->rows[0]);
        }
    }
    zmq_msg_close(&envelope->frames[0]);
    frame_encode(&envelope->frames[0], &reply->base);
}

static void replace(Envelope *envelope) {
    envelope_clear(envelope);
    for (size_t at = 1; at + SIZE_BYTES <= wire.size;) {
        size_t length = wire.input[at] | (size_t)wire.input[at + 1] << 8;
        at += SIZE_BYTES;
        length = length < wire.size - at ? length : wire.size - at;
        add_frame(envelope, wire.input + at, length);
        at += length;
    }
    if (wire.direction == WIRE_REPLIES) {
        seal(envelope);
    }
}

static void pass(Envelope *envelope, Direction direction) {
    if (direction != wire.direction) {
        return;
    }
    if (!wire.input) {
        make_seed(envelope);
    } else if (wire.input[0] == wire.passed) {
        replace(envelope);
    }
    wire.passed++;
}

static void deliver(void) {
    FakeService *service = wire.addressed;
    Error error;
    pass(&wire.request, WIRE_REQUESTS);
    if (session_answer(&service->session, &wire.request, &service->reply, &error)) {
        pass(&service->reply, WIRE_REPLIES);
    } else {
        envelope_clear(&service->reply);
    }
    envelope_clear(&wire.request);
    wire.addressed = NULL;
}

// NOLINTBEGIN(bugprone-reserved-identifier)
__typeof__(process_start) __wrap_process_start;
__typeof__(process_has_ended) __wrap_process_has_ended;
__typeof__(frame_send) __wrap_frame_send;
__typeof__(envelope_receive) __wrap_envelope_receive;

bool __wrap_process_start(Process *process, const char *const *words, char *const *variables,
                          int shared_memory, const char *label, Error *error) {
    (void)process, (void)words, (void)shared_memory, (void)error;
    const Service *const stock[] = {[ROLE_SIM] = &SIM_SERVICE,
                                    [ROLE_PLAYERS] = &PLAYERS_SERVICE,
                                    [ROLE_POLICE] = &POLICE_SERVICE,
                                    [ROLE_NPC] = &NPC_SERVICE};
    FakeService *service = &wire.services[role_named(label)];
    snprintf(service->identity, sizeof service->identity, "%s", strchr(variables[1], '=') + 1);
    session_open(&service->session, stock[role_named(label)]);
    session_hello(&service->session, &service->reply);
    pass(&service->reply, WIRE_REPLIES);
    return true;
}

bool __wrap_process_has_ended(const Process *process, char *how, size_t size) {
    (void)process;
    snprintf(how, size, "fell silent");
    return wire.is_silent;
}

bool __wrap_frame_send(zmq_msg_t *frame, void *socket, bool more) {
    (void)socket;
    if (wire.addressed) {
        add_frame(&wire.request, zmq_msg_data(frame), zmq_msg_size(frame));
    }
    for (FakeService *service = wire.services; !wire.addressed && service < wire.services + ROLE_COUNT;
         service++) {
        bool is_named = zmq_msg_size(frame) == strlen(service->identity) &&
                        memcmp(service->identity, zmq_msg_data(frame), zmq_msg_size(frame)) == 0;
        wire.addressed = is_named ? service : NULL;
    }
    zmq_msg_close(frame);
    if (!more) {
        deliver();
    }
    return true;
}

bool __wrap_envelope_receive(Envelope *envelope, void *socket) {
    (void)socket;
    envelope_clear(envelope);
    for (FakeService *service = wire.services; !envelope->count && service < wire.services + ROLE_COUNT;
         service++) {
        if (service->reply.count) {
            add_frame(envelope, service->identity, strlen(service->identity));
        }
        for (size_t index = 0; index < service->reply.count; index++) {
            add_frame(envelope, zmq_msg_data(&service->reply.frames[index]),
                      zmq_msg_size(&service->reply.frames[index]));
        }
        envelope_clear(&service->reply);
    }
    wire.is_silent = !envelope->count;
    return envelope->count;
}
// NOLINTEND(bugprone-reserved-identifier)

static bool play(Cluster *cluster, Error *error) {
    World *world = cluster_set_city(cluster, &wire.city, error)
                       ? cluster_load(cluster, &wire.setup, cluster_settings(cluster), 1, error)
                       : NULL;
    Metrics *metrics = metrics_new();
    bool ok = world;
    for (int tick = 0; ok && tick < TICKS; tick++) {
        if (tick == RESTORED_AT) {
            const Checkpoint *checkpoint = cluster_checkpoint(cluster, world, error);
            ok = checkpoint && cluster_restore(cluster, world, checkpoint, error);
        }
        ok = ok && cluster_step(cluster, error);
        if (ok) {
            metrics_feed(metrics, world_frame(world));
        }
    }
    metrics_free(metrics);
    return ok && cluster_unload(cluster, world, error);
}

void wire_talk(const uint8_t *input, size_t size) {
    wire.input = input;
    wire.size = size;
    wire.passed = 0;
    wire.is_silent = false;
    Error error = {0};
    Cluster *cluster =
        cluster_start(&(ClusterOptions){.no_recovery = true, .placement = PLACE_NOWHERE}, &error);
    INVARIANT((cluster && play(cluster, &error)) || (input && error.code != EXIT_DONE && error.message[0]));
    cluster_stop(cluster);
    for (Role role = 0; role < ROLE_COUNT; role++) {
        envelope_free(&wire.services[role].reply);
        session_close(&wire.services[role].session);
    }
}

void wire_start(Direction direction) {
    Error error;
    ScenarioPlan plan;
    Scenario *scenario = scenario_open("scene.yaml", &error);
    INVARIANT(scenario && scenario_plan(scenario, &plan, &error) &&
              scenario_city(scenario, &wire.city, &error) &&
              scenario_setup(scenario, &wire.city, &wire.setup, &error));
    scenario_free(scenario);
    wire.direction = direction;
    wire_talk(NULL, 0);
}
