// Hello, and every request but the tick.
#include "common/service/session.h"

#include "common/memory.h"
#include "common/wire/declarations.h"
#include "common/wire/schema.h"

#include <malloc.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

void session_open(Session *session, const Service *service) {
    *session = (Session){.threads = 1};
    host_init(&session->host, service);
    city_init(&session->city);
    for (PublicTable table = 0; table < PUBLIC_COUNT; table++) {
        if (service->reads >> table & 1) {
            session->reads[session->read_count++] = table;
        }
    }
}

static size_t place_of(const Session *session, uint32_t number) {
    size_t low = 0, high = session->world_count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (session->worlds[middle]->number < number) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

SessionWorld *session_world(const Session *session, uint32_t number) {
    size_t place = place_of(session, number);
    return place < session->world_count && session->worlds[place]->number == number ? session->worlds[place]
                                                                                    : NULL;
}

static void unload(Session *session, uint32_t number) {
    SessionWorld *world = session_world(session, number);
    if (world) {
        size_t place = place_of(session, number);
        session->world_count--;
        memmove(&session->worlds[place], &session->worlds[place + 1],
                (session->world_count - place) * sizeof world);
        hosted_close(&world->hosted);
        setup_free(&world->setup);
        free(world);
    }
}

static void forget_city(Session *session) {
    while (session->world_count) {
        unload(session, session->worlds[session->world_count - 1]->number);
    }
    host_set_city(&session->host, NULL);
    city_free(&session->city);
    city_init(&session->city);
}

void session_close(Session *session) {
    forget_city(session);
    city_free(&session->city);
    free(session->worlds);
    shared_memory_close(&session->shared_memory);
    for (size_t part = 0; part < PUBLIC_COUNT; part++) {
        free(session->parts[part].bytes);
    }
}

bool session_reply(const Wire__Reply *header, Envelope *reply, Error *error) {
    return frame_encode(envelope_add(reply), &header->base) ||
           fail(error, EXIT_SERVICE, "the reply is over the limit of 256 MiB for one message");
}

static Wire__Setting **settings_to_wire(const Settings *settings, Arena *arena) {
    Wire__Setting **list = arena_take(arena, settings->count, sizeof *list);
    for (size_t index = 0; index < settings->count; index++) {
        const Setting *setting = &settings->items[index];
        Wire__Setting *wire = list[index] = arena_take(arena, 1, sizeof *wire);
        wire__setting__init(wire);
        wire->name = setting->name;
        wire->unit = setting->unit;
        wire->meaning = setting->meaning;
        wire->default_value = setting->default_value;
        wire->minimum = setting->minimum;
        wire->maximum = setting->maximum;
    }
    return list;
}

void session_hello(const Session *session, Envelope *reply) {
    const Service *service = session->host.service;
    Settings settings = {0};
    host_declare_settings(&session->host, &settings);
    Wire__Schema *tables[MAX_TABLES];
    for (size_t index = 0; index < service->table_count; index++) {
        tables[index] = schema_to_wire(service->tables[index].name, service->tables[index].schema());
    }
    char *reads[PUBLIC_COUNT];
    for (size_t index = 0; index < session->read_count; index++) {
        reads[index] = (char *)public_table_title(session->reads[index]);
    }
    envelope_clear(reply);
    Wire__Hello hello = WIRE__HELLO__INIT;
    hello.shares_memory = session->shared_memory.memory != NULL;
    hello.live = service->live;
    hello.protocol = PROTOCOL_VERSION;
    hello.role = (char *)role_name(service->role);
    hello.name = (char *)service->name;
    hello.behaviour = service->behaviour;
    hello.n_settings = settings.count;
    hello.settings = settings_to_wire(&settings, &reply->arena);
    hello.n_tables = service->table_count;
    hello.tables = tables;
    hello.n_reads = session->read_count;
    hello.reads = reads;
    declarations_to_wire(&service->declares, &hello, &reply->arena);
    Wire__Reply header = WIRE__REPLY__INIT;
    header.body_case = WIRE__REPLY__BODY_HELLO;
    header.hello = &hello;
    frame_encode(envelope_add(reply), &header.base);
    for (size_t index = 0; index < service->table_count; index++) {
        wire__schema__free_unpacked(tables[index], NULL);
    }
    settings_free(&settings);
}

static bool is_large(const City *city) {
    enum { SMALLEST_LARGE = 256 << 10 };
    size_t size = 0;
    for (size_t slot = 0; slot < CITY_TABLE_COUNT; slot++) {
        const Table *table = table_at(city, &CITY_TABLES[slot]);
        size += table_block_size(table->schema, table->count);
    }
    return size >= SMALLEST_LARGE;
}

// A large city is read all over in every tick, and finding its small pages takes a twentieth of that. A
// small one would gain nothing, and take more memory. A kernel before 6.1, or one with no huge page free,
// leaves the heap as it is.
static void move_heap_to_huge_pages(void) {
    enum { COLLAPSE = 25 }; // MADV_COLLAPSE, which glibc names only from 2.37
    size_t page = (size_t)getpagesize(), size = mallinfo2().arena / page * page;
    if (size > page) {
        char *end = sbrk(0);
        madvise(end - (uintptr_t)end % page - size + page, size - page, COLLAPSE);
    }
}

static bool set_city(Session *session, const Bundle *tables, Error *error) {
    forget_city(session);
    if (!bundle_check(tables, error) || !bundle_fill_city(tables, &session->city, error) ||
        !city_open(&session->city, error)) {
        return false;
    }
    host_set_city(&session->host, &session->city);
    if (is_large(&session->city)) {
        move_heap_to_huge_pages();
    }
    return true;
}

static void open_world(Session *session, SessionWorld *world, const Wire__Load *load) {
    Settings settings = {.items = memory_zeroed(load->n_settings, sizeof(Setting)),
                         .count = load->n_settings};
    for (size_t index = 0; index < load->n_settings; index++) {
        settings.items[index] =
            (Setting){.name = load->settings[index]->name, .value = load->settings[index]->value};
    }
    hosted_open(&world->hosted, &session->host, &world->setup, &settings, load->seed);
    free(settings.items);
    world->number = load->world;
    world->reported_hash = hosted_hash(&world->hosted);
    world->hosted.frame.threads = session->threads;
    world->hosted.frame.present = session->host.service->reads;
}

static bool load_world(Session *session, const Wire__Load *load, Wire__Done *done, Error *error) {
    if (!session->host.city) {
        return fail(error, EXIT_SERVICE, "a world came before its city");
    }
    SessionWorld *world = memory_zeroed(1, sizeof *world);
    setup_init(&world->setup);
    if (!bundle_check(load->setup, error) ||
        !bundle_fill(load->setup, &world->setup, SETUP_TABLES, SETUP_TABLE_COUNT, error) ||
        !setup_check(&world->setup, error)) {
        setup_free(&world->setup);
        free(world);
        return false;
    }
    unload(session, load->world);
    open_world(session, world, load);
    size_t place = place_of(session, load->world);
    session->worlds =
        memory_reserve(session->worlds, &session->world_capacity, session->world_count + 1, sizeof world);
    memmove(&session->worlds[place + 1], &session->worlds[place],
            (session->world_count++ - place) * sizeof world);
    session->worlds[place] = world;
    done->state_hash = world->reported_hash;
    return true;
}

static bool restore_world(Session *session, const Wire__Restore *restore, Wire__Done *done, Error *error) {
    SessionWorld *world = session_world(session, restore->world);
    if (!world) {
        return fail(error, EXIT_SERVICE, "world %u is not loaded", restore->world);
    }
    if (!bundle_check(restore->snapshot, error) ||
        !hosted_restore(&world->hosted, restore->snapshot, restore->next_tick, restore->foreign, error)) {
        return false;
    }
    done->state_hash = world->reported_hash = hosted_hash(&world->hosted);
    return true;
}

static bool answer_snapshot(const Session *session, const Wire__Request *request, Envelope *reply,
                            Error *error) {
    const SessionWorld *world = session_world(session, request->snapshot->world);
    if (!world) {
        return fail(error, EXIT_SERVICE, "world %u is not loaded", request->snapshot->world);
    }
    Wire__Reply header = WIRE__REPLY__INIT;
    header.serial = request->serial;
    header.body_case = WIRE__REPLY__BODY_SNAPSHOT;
    const Service *service = session->host.service;
    header.snapshot =
        bundle_sharing(world->hosted.state, service->tables, service->table_count,
                       request->snapshot->may_share ? session->shared_memory : (SharedMemory){0});
    bool encoded = session_reply(&header, reply, error);
    bundle_free(header.snapshot);
    return encoded;
}

static bool carry_out(Session *session, const Wire__Request *request, Wire__Done *done, Error *error) {
    switch (request->body_case) {
    case WIRE__REQUEST__BODY_WELCOME:
        forget_city(session);
        session->threads = request->welcome->threads >= 1 && request->welcome->threads <= MOST_THREADS
                               ? request->welcome->threads
                               : 1;
        return true;
    case WIRE__REQUEST__BODY_CITY:
        return set_city(session, request->city, error);
    case WIRE__REQUEST__BODY_LOAD:
        return load_world(session, request->load, done, error);
    case WIRE__REQUEST__BODY_RESTORE:
        return restore_world(session, request->restore, done, error);
    case WIRE__REQUEST__BODY_UNLOAD:
        unload(session, request->unload->world);
        return true;
    default:
        return fail(error, EXIT_SERVICE, "the request is of no known kind");
    }
}

static bool answer(Session *session, const Wire__Request *header, Envelope *request, Envelope *reply,
                   Error *error) {
    if (header->body_case == WIRE__REQUEST__BODY_TICK) {
        return session_tick(session, header, request, reply, error);
    }
    if (header->body_case == WIRE__REQUEST__BODY_SNAPSHOT) {
        return answer_snapshot(session, header, reply, error);
    }
    Wire__Done done = WIRE__DONE__INIT;
    Wire__Reply reply_header = WIRE__REPLY__INIT;
    reply_header.serial = header->serial;
    reply_header.body_case = WIRE__REPLY__BODY_DONE;
    reply_header.done = &done;
    return carry_out(session, header, &done, error) && session_reply(&reply_header, reply, error);
}

static void answer_failure(uint64_t serial, Error *error, Envelope *reply) {
    Wire__Failure failure = WIRE__FAILURE__INIT;
    failure.kind = error->code == EXIT_DESYNC ? WIRE__FAILURE__KIND__DAMAGED : WIRE__FAILURE__KIND__REFUSED;
    failure.message = error->message;
    Wire__Reply header = WIRE__REPLY__INIT;
    header.serial = serial;
    header.body_case = WIRE__REPLY__BODY_FAILURE;
    header.failure = &failure;
    envelope_clear(reply);
    frame_encode(envelope_add(reply), &header.base);
}

bool session_answer(Session *session, Envelope *request, Envelope *reply, Error *error) {
    envelope_clear(reply);
    const Wire__Request *header = envelope_decode(request, 0, &wire__request__descriptor);
    if (!header) {
        error_set(error, EXIT_SERVICE, "the request cannot be decoded");
        answer_failure(0, error, reply);
    } else if (header->body_case == WIRE__REQUEST__BODY_STOP) {
        return fail(error, header->stop->refusal[0] ? EXIT_SERVICE : EXIT_DONE,
                    "the orchestrator refused this service: %s", header->stop->refusal);
    } else if (!answer(session, header, request, reply, error)) {
        answer_failure(header->serial, error, reply);
    }
    return true;
}
