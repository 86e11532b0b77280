// Opening the socket, and starting, addressing and stopping the services.
#include "orchestrator/cluster/peers.h"

#include "common/base/clock.h"
#include "common/memory.h"
#include "orchestrator/cluster/command_line.h"
#include "orchestrator/cluster/placement.h"

#include <errno.h>
#include <inttypes.h>
#include <limits.h>
#include <popt.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>
#include <unistd.h>

enum { TEND_MS = 10, FAREWELL_MS = 500 };
#define STARTING_SECONDS 3.0 // the least that a process gets to say hello, however short the deadline
#define STOPPING_SECONDS 2.0

void peers_notice(const Peers *peers, const char *format, ...) {
    char text[sizeof(Error)];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    if (peers->options.notice) {
        peers->options.notice(peers->options.notice_context,
                              peers->tick == NO_TICK ? 0 : (uint32_t)peers->tick, text);
    } else {
        fprintf(stderr, "dragnet: %s\n", text);
    }
}

const char *peers_moment(const Peers *peers, char buffer[32]) {
    snprintf(buffer, 32, "tick %" PRId64, peers->tick);
    return peers->tick == NO_TICK ? "start-up" : buffer;
}

// The stock services lie beside the orchestrator. Other programs that hold a cluster find them on PATH.
static const char **stock_command(Role role) {
    char folder[PATH_MAX] = "";
    char *slash = readlink("/proc/self/exe", folder, sizeof folder - 1) > 0 ? strrchr(folder, '/') : NULL;
    char *path = memory_format("%.*s/dragnet-%s", slash ? (int)(slash - folder) : 0, folder, role_name(role));
    const char *program = access(path, X_OK) == 0 ? path : strrchr(path, '/') + 1;
    const char **words = NULL;
    poptDupArgv(1, &program, NULL, &words);
    free(path);
    return words;
}

bool program_init(Program *program, Role role, const char *command, Error *error) {
    *program = (Program){.command = command ? memory_text(command) : NULL,
                         .words = command ? command_line_split(command, error) : stock_command(role)};
    return program->words ||
           fail(error, EXIT_USAGE, "the command for the %s service cannot be split into words: %s",
                role_name(role), error->message);
}

void program_free(Program *program) {
    free(program->command);
    free(program->words);
    declaration_free(&program->declaration);
    *program = (Program){0};
}

// A service that is not the stock one may turn out to be live, and a second copy could then take its input.
// So its twin waits for its hello.
bool peers_add_twin(Peers *peers, Role role) {
    const Program *program = &peers->programs[role];
    const ServiceInfo *info = &program->declaration.info;
    Peer *twin = &peers->all[ROLE_COUNT + role];
    if (!(peers->options.check == CHECK_TWIN || peers->options.sync_test) || peers->all[role].remote ||
        twin->state != PEER_UNUSED || info->live || (program->command && !info->name)) {
        return false;
    }
    envelope_free(&twin->envelope);
    *twin = (Peer){.role = role, .twin = true, .state = PEER_LOST};
    snprintf(twin->title, sizeof twin->title, "%s service's twin", role_name(role));
    return true;
}

static bool prepare_role(Peers *peers, Role role, Error *error) {
    const ClusterOptions *options = &peers->options;
    Peer *peer = &peers->all[role];
    *peer = (Peer){.role = role, .remote = options->remote[role]};
    snprintf(peer->title, sizeof peer->title, "%s service", role_name(role));
    if (options->absent[role]) {
        Declaration *declaration = &peers->programs[role].declaration;
        declaration->info = *options->absent[role];
        snprintf(declaration->name, sizeof declaration->name, "%s", declaration->info.name);
        declaration->info.name = declaration->name;
        return true;
    }
    if (!program_init(&peers->programs[role], role, options->commands[role], error)) {
        return false;
    }
    peer->state = PEER_LOST;
    peers_add_twin(peers, role);
    return true;
}

// An address in the abstract space leaves no file behind, however we end. Only our own user may connect.
static bool open_socket(Peers *peers, Error *error) {
    int timeout = TEND_MS, linger = 0;
    // ZeroMQ drops an oversize frame without a word. A local one is let in, so that it can be refused by
    // name; the limit that is set after the bind holds for later binds, on TCP.
    int64_t largest_local = 8LL * LARGEST_FRAME, largest = LARGEST_FRAME;
    uid_t user = geteuid();
    uint64_t random[2];
    if (getrandom(random, sizeof random, 0) != sizeof random) {
        return fail(error, EXIT_SERVICE, "cannot choose an address: %s", strerror(errno));
    }
    peers->token = random[0];
    snprintf(peers->endpoint, sizeof peers->endpoint, "ipc://@dragnet-%016" PRIx64, random[1]);
    peers->context = zmq_ctx_new();
    peers->socket = zmq_socket(peers->context, ZMQ_ROUTER);
    if (!peers->socket || zmq_setsockopt(peers->socket, ZMQ_RCVTIMEO, &timeout, sizeof timeout) ||
        zmq_setsockopt(peers->socket, ZMQ_LINGER, &linger, sizeof linger) ||
        zmq_setsockopt(peers->socket, ZMQ_MAXMSGSIZE, &largest_local, sizeof largest_local) ||
        zmq_setsockopt(peers->socket, ZMQ_IPC_FILTER_UID, &user, sizeof user) ||
        zmq_bind(peers->socket, peers->endpoint) ||
        zmq_setsockopt(peers->socket, ZMQ_MAXMSGSIZE, &largest, sizeof largest)) {
        return fail(error, EXIT_SERVICE, "cannot open the cluster's socket: %s", zmq_strerror(errno));
    }
    return true;
}

bool peers_open(Peers *peers, const ClusterOptions *options, Error *error) {
    peers->options = *options;
    peers->tick = NO_TICK;
    bool any_remote = false;
    for (Role role = 0; role < ROLE_COUNT; role++) {
        any_remote |= options->remote[role];
        if (!prepare_role(peers, role, error)) {
            return false;
        }
    }
    shared_memory_create(&peers->shared_memory);
    return open_socket(peers, error) &&
           (!any_remote || gate_open(&peers->gate, peers->context, peers->socket, options, error));
}

static bool is_taken(const Peers *peers, int area) {
    const Peer *peer = peers->all;
    while (peer < peers->all + PEER_ROOM && !(peer->process.pid && peer->area == area)) {
        peer++;
    }
    return peer < peers->all + PEER_ROOM;
}

static int free_area(const Peers *peers) {
    for (int area = 0; peers->shared_memory.memory && area < SHARED_AREA_COUNT; area++) {
        if (!is_taken(peers, area)) {
            return area;
        }
    }
    return NO_AREA;
}

static bool start_process(Peers *peers, Peer *peer, Error *error) {
    const Program *program = peers_program(peers, peer);
    peer->area = free_area(peers);
    peer->identity_size = (size_t)snprintf(peer->identity, sizeof peer->identity, "%016" PRIx64 "-%" PRIu64,
                                           peers->token, peer->first_serial);
    char *variables[] = {
        memory_format("DRAGNET_ENDPOINT=%s", peers->endpoint),
        memory_format("DRAGNET_IDENTITY=%s", peer->identity),
        memory_format("DRAGNET_SHARED_AREA=%d", peer->area),
        // Idle OpenMP threads would spin on the cores that the next service needs. They may spin just long
        // enough to bridge two loops of one tick, as waking a core costs more than that.
        "OMP_WAIT_POLICY=passive",
        "GOMP_SPINCOUNT=10000",
        // A Python service's last words would die in its buffer.
        "PYTHONUNBUFFERED=1",
        NULL,
    };
    // A swapped service may have threads or processes of its own, of which --threads knows nothing.
    cpu_set_t claimed;
    bool widened = program->command && cores_widen(&claimed);
    bool started = process_start(&peer->process, program->words, variables,
                                 peer->area == NO_AREA ? -1 : peers->shared_memory.descriptor,
                                 peer->twin ? NULL : role_name(peer->role), error);
    peer->process.print = peers->options.output;
    if (widened) {
        cores_narrow(&claimed);
    }
    free(variables[0]);
    free(variables[1]);
    free(variables[2]);
    peer->allowance = peers->options.deadline > 0 ? fmax(peers->options.deadline, STARTING_SECONDS) : 0;
    return started || fail(error, error->code, "the %s: %s", peer->title, error->message);
}

static void ask_for(const Peers *peers, const Peer *peer) {
    char *command = gate_command(&peers->gate, peer->role);
    bool unchecked = peers->options.check == CHECK_TWIN && peers->tick == NO_TICK;
    fprintf(stderr, "Waiting for the %s%s. Start it with:\n  %s\n", peer->title,
            unchecked ? ", which will have no twin" : "", command);
    free(command);
}

bool peers_launch_one(Peers *peers, Peer *peer, Error *error) {
    peer->state = PEER_GREETING;
    peer->first_serial = ++peers->serial;
    peer->sent = clock_nanoseconds();
    peer->allowance = peer->waited = 0;
    if (peer->remote) {
        peer->identity_size = 0;
        ask_for(peers, peer);
    } else if (!start_process(peers, peer, error)) {
        peers->blamed = peer;
        peer->state = PEER_LOST;
        return false;
    }
    return true;
}

bool peers_launch(Peers *peers, Error *error) {
    for (Peer *peer = peers->all; peer < peers->all + PEER_COUNT; peer++) {
        if (peer->state == PEER_LOST && !peers_launch_one(peers, peer, error)) {
            return false;
        }
    }
    return true;
}

void peers_end(Peer *peer, PeerState state) {
    process_end(&peer->process);
    peer->state = state;
    peer->newcomer = false;
}

void peers_lose_extra(Peers *peers, Peer *peer, const Error *cause) {
    peers->extra_faults[peer - peers->all - PEER_COUNT] = *cause;
    peers_end(peer, PEER_LOST);
}

// A message to a peer that has gone is dropped, and the wait for its reply finds out why.
bool peers_send(Peers *peers, Peer *peer, Wire__Request *request, zmq_msg_t *frames, size_t frame_count,
                double extra_seconds, Error *error) {
    zmq_msg_t address, header;
    request->serial = peer->serial = ++peers->serial;
    if (!frame_encode(&header, &request->base)) {
        INVARIANT(frame_count == 0);
        return fail(error, EXIT_USAGE, "the map or the world is over the limit of 256 MiB for one message");
    }
    peer->state = PEER_BUSY;
    peer->sent = clock_nanoseconds();
    peer->waited = 0;
    peer->allowance = peers->options.deadline > 0 ? peers->options.deadline + extra_seconds : 0;
    peers->bytes += zmq_msg_size(&header);
    zmq_msg_init_size(&address, peer->identity_size);
    memcpy(zmq_msg_data(&address), peer->identity, peer->identity_size);
    frame_send(&address, peers->socket, true);
    frame_send(&header, peers->socket, frame_count > 0);
    for (size_t frame = 0; frame < frame_count; frame++) {
        peers->bytes += zmq_msg_size(&frames[frame]);
        frame_send(&frames[frame], peers->socket, frame + 1 < frame_count);
    }
    return true;
}

static void say_stop(Peers *peers) {
    Wire__Stop stop = WIRE__STOP__INIT;
    Wire__Request request = WIRE__REQUEST__INIT;
    request.body_case = WIRE__REQUEST__BODY_STOP;
    request.stop = &stop;
    for (Peer *peer = peers->all; peer < peers->all + PEER_ROOM; peer++) {
        Error unused;
        if (peer->remote && peer->identity_size) {
            int linger = FAREWELL_MS;
            zmq_setsockopt(peers->socket, ZMQ_LINGER, &linger, sizeof linger);
            peers_send(peers, peer, &request, NULL, 0, 0, &unused);
        } else if (peer->state == PEER_IDLE) {
            peers_send(peers, peer, &request, NULL, 0, 0, &unused);
        } else {
            process_end(&peer->process);
        }
    }
}

void peers_close(Peers *peers) {
    say_stop(peers);
    double limit = clock_seconds() + STOPPING_SECONDS;
    for (Peer *peer = peers->all; peer < peers->all + PEER_ROOM; peer++) {
        while (peer->process.pid && !process_has_ended(&peer->process, peer->loss, sizeof peer->loss) &&
               clock_seconds() < limit) {
            process_listen(&peer->process);
            usleep(500);
        }
        process_end(&peer->process);
        envelope_free(&peer->envelope);
    }
    for (size_t index = 0; index < COUNT_OF(peers->programs); index++) {
        program_free(&peers->programs[index]);
    }
    envelope_free(&peers->incoming);
    if (peers->socket) {
        gate_close(&peers->gate, peers->socket);
    }
    while (peers->context && zmq_ctx_term(peers->context) != 0 && errno == EINTR) {
    }
    shared_memory_close(&peers->shared_memory);
}
