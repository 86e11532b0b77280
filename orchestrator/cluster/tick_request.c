// Makes the request for a tick, from the tables that the service reads.
#include "orchestrator/cluster/tick_message.h"

static Wire__Part *add_part(Envelope *outgoing, Wire__Tick *tick, uint32_t read) {
    Wire__Part *part = tick->parts[tick->n_parts++] = arena_take(&outgoing->arena, 1, sizeof *part);
    wire__part__init(part);
    part->table = read;
    return part;
}

// Passes a writer's frame on as it came: ZeroMQ shares its memory. One in shared memory is not sent at all.
static void forward_part(Envelope *outgoing, Wire__Tick *tick, uint32_t read, const Published *published,
                         const Peer *reader) {
    Wire__Part *part = add_part(outgoing, tick, read);
    zmq_msg_t *frame = envelope_add(outgoing);
    *part = *published->part;
    part->table = read;
    if (!reader->shares_memory || part->shared_size == 0) {
        part->shared_offset = part->shared_size = 0;
        zmq_msg_copy(frame, published->frame);
    }
}

// A table that no service has just sent: the inputs, or one from a checkpoint.
static void pack_part(Envelope *outgoing, Wire__Tick *tick, uint32_t read, World *world, Table *rows) {
    size_t size = table_block_size(rows->schema, rows->count);
    zmq_msg_t *frame = envelope_add(outgoing);
    zmq_msg_init_size(frame, size);
    table_pack(rows, zmq_msg_data(frame));
    Wire__Part *part = add_part(outgoing, tick, read);
    part->n_worlds = part->n_rows = part->n_hashes = 1;
    part->worlds = &world->number;
    part->rows = &rows->count;
    part->hashes = arena_take(&outgoing->arena, 1, sizeof(uint64_t));
    part->hashes[0] = block_hash(zmq_msg_data(frame), size, rows->count);
}

static void gather_parts(const BatchStep *batch, const Peer *peer, Wire__Tick *tick) {
    Cluster *cluster = batch->cluster;
    const Declaration *declaration = &peers_program(&cluster->peers, peer)->declaration;
    tick->parts = arena_take(&cluster->outgoing.arena, declaration->read_count * (1 + batch->count),
                             sizeof(Wire__Part *));
    for (uint32_t read = 0; read < declaration->read_count; read++) {
        PublicTable table = declaration->reads[read];
        if (cluster->published[table].part && zmq_msg_size(cluster->published[table].frame)) {
            forward_part(&cluster->outgoing, tick, read, &cluster->published[table], peer);
        }
        for (size_t index = 0; index < batch->count; index++) {
            World *world = batch->worlds[index];
            if (world->restored >> table & 1 || (table == PUBLIC_INPUTS && world->frame.inputs.count)) {
                pack_part(&cluster->outgoing, tick, read, world, frame_table(&world->frame, table));
            }
        }
    }
}

bool tick_send(const BatchStep *batch, Peer *peer, Error *error) {
    Envelope *outgoing = &batch->cluster->outgoing;
    arena_reset(&outgoing->arena);
    Wire__Tick tick = WIRE__TICK__INIT;
    tick.n_worlds = tick.n_ticks = batch->count;
    tick.worlds = arena_take(&outgoing->arena, batch->count, sizeof(uint32_t));
    tick.ticks = arena_take(&outgoing->arena, batch->count, sizeof(uint32_t));
    const ServiceInfo *info = &peers_program(&batch->cluster->peers, peer)->declaration.info;
    tick.with_snapshots = info->live ? info->snapshots : batch->kept && !peer->twin;
    for (size_t index = 0; index < batch->count; index++) {
        tick.worlds[index] = batch->worlds[index]->number;
        tick.ticks[index] = batch->worlds[index]->next_tick;
    }
    gather_parts(batch, peer, &tick);
    Wire__Request request = WIRE__REQUEST__INIT;
    request.body_case = WIRE__REQUEST__BODY_TICK;
    request.tick = &tick;
    size_t frame_count = outgoing->count;
    outgoing->count = 0;
    return peers_send(&batch->cluster->peers, peer, &request, outgoing->frames, frame_count, 0, error);
}
