// A stock service with faults planted in it: `faulty ROLE FAULT...`.
//
// A fault is KIND@WHEN. WHEN is a tick, or a phase: hello, welcome, city, load, snapshot, restore, stop.
// A kind that ends in '!' strikes once in the working folder, however often the service is restarted.
//   kill, freeze, spin, exit    on taking the request      kill-late, freeze-late   with half the reply sent
//   kill-after                  after the reply            slow                     sleeps for half a second
//   clock, global               from that tick on, its state takes in the time, or a count outside its tables
//   busy                        from that tick on, works for 10 ms a tick, outside its own clock
//   share                       fills 100 MB of memory, which two child processes share with it
//   damage, wrong-tick, garbage, short, nan, oversize      spoil the reply
//   bad-input                   spoils what it is sent     no-snapshots, version    change its hello
//   stray                       before the tick, changes a cell: the file `plant` says "TICK TABLE COLUMN
//   ROW",
//                               as numbers, and is read at each load; without it, the first cell of `marks`
#include "common/base/clock.h"
#include "common/memory.h"
#include "common/service/session.h"

#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#define MARK_COLUMNS(X) \
    X(u32, id)          \
    X(u32, value)
DECLARE_TABLE(Marks, marks, MARK_COLUMNS);

// A Service's tick has no argument for these.
static const Service *stock;
static size_t marks_offset;
static char **faults;
static uint32_t hidden_count;

// The WHEN of the next fault of this kind, from `*fault` on.
static const char *next_fault(char ***fault, const char *kind) {
    for (size_t length = strlen(kind); **fault; ++*fault) {
        if (strncmp(**fault, kind, length) == 0 && strchr("!@", (**fault)[length])) {
            return strchr(*(*fault)++, '@') + 1;
        }
    }
    return NULL;
}

static bool is_first_time(const char *fault) {
    int marker = strchr(fault, '!') ? open(fault, O_CREAT | O_EXCL | O_WRONLY, 0600) : dup(0);
    return marker >= 0 && close(marker) == 0;
}

static bool strikes(const char *kind, const char *moment) {
    char **fault = faults;
    for (const char *when = next_fault(&fault, kind); when; when = next_fault(&fault, kind)) {
        if (strcmp(when, moment) == 0 && is_first_time(fault[-1])) {
            return true;
        }
    }
    return false;
}

static bool has_begun(const char *kind, uint32_t tick) {
    char **fault = faults;
    const char *when = next_fault(&fault, kind);
    return when && tick >= strtoul(when, NULL, 10);
}

static void marked_tick(void *world, const Frame *frame) {
    stock->tick(world, frame);
    Marks *marks = (Marks *)((char *)world + marks_offset);
    uint32_t value = has_begun("clock", frame->tick) ? (uint32_t)clock_nanoseconds() : 0;
    value += has_begun("global", frame->tick) ? ++hidden_count : 0;
    marks->count = 0;
    marks_add(marks, (MarksRow){7, value});
}

// The stock service itself, unless a fault needs a table to write in.
static Service service_with_faults(Role role, TableSlot *slots) {
    const Service *const all[] = {[ROLE_SIM] = &SIM_SERVICE,
                                  [ROLE_PLAYERS] = &PLAYERS_SERVICE,
                                  [ROLE_POLICE] = &POLICE_SERVICE,
                                  [ROLE_NPC] = &NPC_SERVICE};
    Service service = *(stock = all[role]);
    if (has_begun("clock", UINT32_MAX) || has_begun("global", UINT32_MAX) ||
        (has_begun("stray", UINT32_MAX) && access("plant", R_OK) != 0)) {
        memcpy(slots, stock->tables, stock->table_count * sizeof *slots);
        marks_offset = (stock->world_size + 15) / 16 * 16;
        slots[service.table_count++] = (TableSlot){"marks", marks_schema, marks_offset};
        service.world_size = marks_offset + sizeof(Marks);
        service.tables = slots;
        service.tick = marked_tick;
    }
    return service;
}

static void fail_process(const char *suffix, const char *moment) {
    char kind[32];
    snprintf(kind, sizeof kind, "kill%s", suffix);
    if (strikes(kind, moment)) {
        raise(SIGKILL);
    }
    snprintf(kind, sizeof kind, "freeze%s", suffix);
    if (strikes(kind, moment)) {
        raise(SIGSTOP);
    }
}

static void work_for_ten_milliseconds(void) {
    for (clock_t end = clock() + CLOCKS_PER_SEC / 100; clock() < end;) {
    }
}

static void share_memory(void) {
    enum { SIZE = 100000000 };
    void *memory = mmap(NULL, SIZE, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    memset(memory, 1, SIZE);
    for (int children = 0; children < 2; children++) {
        pid_t child = fork();
        if (child == 0) {
            memset(memory, 1, SIZE);
            raise(SIGSTOP);
            _Exit(0);
        }
        waitpid(child, NULL, WUNTRACED);
    }
}

static void fail_on_request(const char *moment) {
    fail_process("", moment);
    if (strikes("exit", moment)) {
        fputs("my sirens are broken\n", stderr);
        _Exit(7);
    }
    for (volatile bool spinning = strikes("spin", moment); spinning;) {
        spinning = clock_nanoseconds() != 0;
    }
    if (strikes("slow", moment)) {
        usleep(500000);
    }
    if (has_begun("busy", (uint32_t)strtoul(moment, NULL, 10))) {
        work_for_ten_milliseconds();
    }
    if (strikes("share", moment)) {
        share_memory();
    }
}

typedef struct {
    unsigned long tick, table, column, row;
} Plant;

static void read_plant(Plant *plant) {
    char line[128], *next = line;
    FILE *file = fopen("plant", "r");
    if (file && fgets(line, sizeof line, file)) {
        plant->tick = strtoul(next, &next, 10);
        plant->table = strtoul(next, &next, 10);
        plant->column = strtoul(next, &next, 10);
        plant->row = strtoul(next, &next, 10);
    }
    if (file) {
        fclose(file);
    }
}

static void write_stray(const Session *session, const Wire__Tick *tick, const char *moment,
                        const Plant *plant) {
    const HostedWorld *world = &session_world(session, tick->worlds[0])->hosted;
    if (plant->tick && plant->tick == tick->ticks[0]) {
        const Table *table = hosted_table(world, plant->table);
        size_t width = column_width(table->schema->columns[plant->column].type);
        ((uint8_t *)table_column(table, (uint32_t)plant->column))[plant->row * width] ^= 1;
    } else if (strikes("stray", moment)) {
        ((Marks *)((char *)world->state + marks_offset))->value[0] = 99;
    }
}

static uint8_t *largest_part(Envelope *envelope, size_t *index) {
    *index = 1;
    for (size_t frame = 2; frame < envelope->count; frame++) {
        *index =
            zmq_msg_size(&envelope->frames[frame]) > zmq_msg_size(&envelope->frames[*index]) ? frame : *index;
    }
    return zmq_msg_data(&envelope->frames[*index]);
}

static void spoil_reply(Envelope *reply, const char *moment) {
    Wire__Reply *header = envelope_decode(reply, 0, &wire__reply__descriptor);
    size_t frame = 0;
    if (header->body_case == WIRE__REPLY__BODY_HELLO) {
        header->hello->no_snapshots = strikes("no-snapshots", moment);
        header->hello->protocol += strikes("version", moment);
    } else if (strikes("wrong-tick", moment)) {
        header->ticked->ticks[0]--;
    } else if (strikes("short", moment)) {
        zmq_msg_close(&reply->frames[--reply->count]);
    } else if (strikes("oversize", moment)) {
        zmq_msg_close(&reply->frames[1]);
        zmq_msg_init_data(&reply->frames[1], memory_zeroed(LARGEST_FRAME + 1, 1), LARGEST_FRAME + 1, NULL,
                          NULL);
    } else if (strikes("damage", moment) || strikes("nan", moment)) {
        // The first cell of the second column, which in the largest table is a float.
        uint8_t *block = largest_part(reply, &frame);
        Wire__Part *part = header->ticked->parts[frame - 1];
        block[(size_t)4 * part->rows[0]] ^= 1;
        if (strikes("nan", moment)) {
            memset(block + (size_t)4 * part->rows[0], 0xFF, 4);
            part->hashes[0] = block_hash(block, zmq_msg_size(&reply->frames[frame]), part->rows[0]);
        }
    }
    zmq_msg_close(&reply->frames[0]);
    frame_encode(&reply->frames[0], &header->base);
    if (strikes("garbage", moment)) {
        memset(zmq_msg_data(&reply->frames[0]), 0xFF, zmq_msg_size(&reply->frames[0]));
    }
}

static void send_reply(Envelope *reply, void *socket, const char *moment) {
    spoil_reply(reply, moment);
    for (size_t frame = 0; frame < reply->count; frame++) {
        if (frame == reply->count / 2) {
            fail_process("-late", moment);
        }
        frame_send(&reply->frames[frame], socket, frame + 1 < reply->count);
    }
    if (strikes("kill-after", moment)) {
        usleep(200);
        raise(SIGKILL);
    }
}

static void name_moment(const Wire__Request *request, char *moment, size_t size) {
    if (request->body_case == WIRE__REQUEST__BODY_TICK) {
        snprintf(moment, size, "%u", request->tick->ticks[0]);
    } else {
        snprintf(
            moment, size, "%s",
            protobuf_c_message_descriptor_get_field(&wire__request__descriptor, request->body_case)->name);
    }
}

static void serve(Session *session, void *socket) {
    Envelope request = {0}, reply = {0};
    char moment[32] = "hello";
    Plant plant = {0};
    Error error;
    fail_on_request(moment);
    session_hello(session, &reply);
    do {
        send_reply(&reply, socket, moment);
        while (!envelope_receive(&request, socket)) {
        }
        const Wire__Request *header = envelope_decode(&request, 0, &wire__request__descriptor);
        name_moment(header, moment, sizeof moment);
        fail_on_request(moment);
        size_t frame = 0;
        if (header->body_case == WIRE__REQUEST__BODY_LOAD) {
            read_plant(&plant);
        } else if (header->body_case == WIRE__REQUEST__BODY_TICK) {
            write_stray(session, header->tick, moment, &plant);
        }
        if (strikes("bad-input", moment)) {
            largest_part(&request, &frame)[0] ^= 1;
        }
    } while (session_answer(session, &request, &reply, &error));
    envelope_free(&request);
    envelope_free(&reply);
}

int main(int argc, char **argv) {
    const char *endpoint = getenv("DRAGNET_ENDPOINT"), *identity = getenv("DRAGNET_IDENTITY");
    if (argc < 2 || role_named(argv[1]) == ROLE_COUNT || !endpoint) {
        fputs("usage: dragnet run --service 'ROLE=faulty ROLE KIND@WHEN...'\n", stderr);
        return EXIT_USAGE;
    }
    faults = argv + 2;
    TableSlot slots[MAX_TABLES];
    Service service = service_with_faults(role_named(argv[1]), slots);
    Session session;
    session_open(&session, &service);
    void *context = zmq_ctx_new(), *socket = zmq_socket(context, ZMQ_DEALER);
    int linger = 0;
    zmq_setsockopt(socket, ZMQ_LINGER, &linger, sizeof linger);
    if (identity) {
        zmq_setsockopt(socket, ZMQ_ROUTING_ID, identity, strlen(identity));
    }
    zmq_connect(socket, endpoint);
    serve(&session, socket);
    zmq_close(socket);
    zmq_ctx_term(context);
    session_close(&session);
    return EXIT_DONE;
}
