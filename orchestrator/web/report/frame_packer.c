// Packs frames, leaving out what the viewer can work out.
#include "orchestrator/web/report/frame_packer.h"

#include "common/memory.h"

#include <endian.h>
#include <stdlib.h>
#include <string.h>

// How far the viewer's guess at a body may be out.
typedef struct {
    float position, heading, velocity;
} Tolerance;

static const Tolerance FOR_THE_CHASE = {0.02F, 0.01F, 0.1F}, FOR_THE_CROWD = {0.08F, 0.04F, 0.5F};

// Routes are long and change little, so they are renewed this often, in seconds.
#define ROUTE_INTERVAL 0.5F

static const PublicTable TABLES[] = {PUBLIC_POCKETS, PUBLIC_STRIPS,    PUBLIC_SUSPECTS, PUBLIC_UNITS,
                                     PUBLIC_BRIEFS,  PUBLIC_SIGHTINGS, PUBLIC_ROUTES};

// A body as it was last put.
typedef struct {
    BodiesRow body;
    uint32_t tick;
} SentBody;

typedef struct {
    SentBody *items;
    size_t count, capacity;
} Samples;

struct FramePacker {
    Samples known, next;
    TableHistory histories[COUNT_OF(TABLES)], why_history;
    uint32_t routes_tick;
};

FramePacker *frame_packer_new(void) {
    return memory_zeroed(1, sizeof(FramePacker));
}

void frame_packer_free(FramePacker *packer) {
    if (!packer) {
        return;
    }
    for (size_t index = 0; index < COUNT_OF(TABLES); index++) {
        table_history_free(&packer->histories[index]);
    }
    table_history_free(&packer->why_history);
    free(packer->known.items);
    free(packer->next.items);
    free(packer);
}

static bool within(float x, float y, float tolerance) {
    return x * x + y * y <= tolerance * tolerance;
}

static bool is_foreseen(const SentBody *sample, const Frame *frame, uint32_t row) {
    const Bodies *now = &frame->bodies;
    const BodiesRow *was = &sample->body;
    const Tolerance *allowed =
        id_owner(was->id) == ROLE_NPC && was->link == NO_ID ? &FOR_THE_CROWD : &FOR_THE_CHASE;
    float seconds = (float)(frame->tick - sample->tick) * frame->step;
    return within(was->x + was->vx * seconds - now->x[row], was->y + was->vy * seconds - now->y[row],
                  allowed->position) &&
           within(was->heading_x - now->heading_x[row], was->heading_y - now->heading_y[row],
                  allowed->heading) &&
           within(was->vx - now->vx[row], was->vy - now->vy[row], allowed->velocity) &&
           was->link == now->link[row] && was->kind == now->kind[row] && was->flags == now->flags[row] &&
           was->layer == now->layer[row] && was->health == now->health[row];
}

#define CELL_f32(value) codec_float_cell(value)
#define CELL_u32(value) (value)
#define CELL_u8(value) (value)
#define CELL_i8(value) (value)
#define CELL_OF_BODY(type, name) CELL_##type(body->name),
#define CELL_OF_REFERENCE(type, name) CELL_##type(reference->name),

// Each entry starts with twice the step from the last entry's id, plus 1 for a body that is gone, plus 1.
static void put_entry(Bytes *bytes, Id *last, Id id, bool gone) {
    bytes_varint(bytes, (uint64_t)(id - *last) * 2 + gone + 1);
    *last = id;
}

static void put_body(Bytes *bytes, const BodiesRow *body, const BodiesRow *reference) {
    int64_t cells[] = {BODY_COLUMNS(CELL_OF_BODY)}, references[] = {BODY_COLUMNS(CELL_OF_REFERENCE)};
    codec_put_row(bytes, cells + 1, references + 1, COUNT_OF(cells) - 1); // the entry has given the id
}

// The viewer reckons on from the rounded velocity, so the sample must too.
static SentBody sample_of(const Frame *frame, uint32_t row) {
    SentBody sample = {bodies_get(&frame->bodies, row), frame->tick};
    sample.body.vx = (float)codec_float_cell(sample.body.vx) / 100;
    sample.body.vy = (float)codec_float_cell(sample.body.vy) / 100;
    return sample;
}

static void put_bodies(FramePacker *packer, Bytes *bytes, const Frame *frame) {
    const Bodies *bodies = &frame->bodies;
    Samples known = packer->known, next = packer->next;
    next.items = memory_reserve(next.items, &next.capacity, bodies->count + 1, sizeof(SentBody));
    next.count = bodies->count;
    size_t old = 0;
    Id last = 0;
    for (uint32_t row = 0; row < bodies->count; row++) {
        for (; old < known.count && known.items[old].body.id < bodies->id[row]; old++) {
            put_entry(bytes, &last, known.items[old].body.id, true);
        }
        bool is_known = old < known.count && known.items[old].body.id == bodies->id[row];
        const SentBody *sample = is_known ? &known.items[old++] : NULL;
        if (sample && is_foreseen(sample, frame, row)) {
            next.items[row] = *sample;
            continue;
        }
        next.items[row] = sample_of(frame, row);
        put_entry(bytes, &last, bodies->id[row], false);
        put_body(bytes, &next.items[row].body, sample ? &sample->body : &(BodiesRow){0});
    }
    for (; old < known.count; old++) {
        put_entry(bytes, &last, known.items[old].body.id, true);
    }
    bytes_varint(bytes, 0);
    packer->known = next;
    packer->next = known;
}

static void forget(FramePacker *packer) {
    packer->known.count = 0;
    packer->why_history.rows = 0;
    for (size_t index = 0; index < COUNT_OF(TABLES); index++) {
        packer->histories[index].rows = 0;
    }
}

static void put_tables(FramePacker *packer, Bytes *bytes, const Frame *frame, bool key) {
    bool routes_due = key || frame->tick - packer->routes_tick >= frame_ticks(frame, ROUTE_INTERVAL);
    if (routes_due) {
        packer->routes_tick = frame->tick;
    }
    for (size_t index = 0; index < COUNT_OF(TABLES); index++) {
        if (TABLES[index] == PUBLIC_ROUTES && !routes_due) {
            bytes_varint(bytes, 0);
        } else {
            codec_put_table(bytes, frame_table(frame, TABLES[index]), &packer->histories[index]);
        }
    }
}

void frame_packer_put(FramePacker *packer, Bytes *bytes, const Frame *frame, const WhyLines *why, bool key) {
    if (key) {
        forget(packer);
    }
    size_t start = bytes->size;
    uint32_t size = 0;
    bytes_append(bytes, &size, sizeof size);
    bytes_varint(bytes, frame->tick);
    bytes_varint(bytes, key);
    put_bodies(packer, bytes, frame);
    put_tables(packer, bytes, frame, key);
    codec_put_table(bytes, &why->table, &packer->why_history);
    size = htole32((uint32_t)(bytes->size - start));
    memcpy(bytes->data + start, &size, sizeof size);
}

json_t *frame_schemas(void) {
    json_t *schemas = json_pack("[o]", codec_schema_json("bodies", bodies_schema()));
    for (size_t index = 0; index < COUNT_OF(TABLES); index++) {
        const TableSlot *slot = &PUBLIC_SPECS[TABLES[index]].slot;
        json_array_append_new(schemas, codec_schema_json(slot->name, slot->schema()));
    }
    json_array_append_new(schemas, codec_schema_json("why", why_lines_schema()));
    return schemas;
}
