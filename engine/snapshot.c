// Writes and reads snapshots.
#include "engine/snapshot.h"

#include "common/memory.h"

#include <string.h>

enum { INPUTS_PART = ROLE_COUNT, PART_COUNT };

typedef struct {
    uint64_t checksum; // of all that follows it
    SnapshotLabel label;
    uint64_t seed, next_tick, sizes[PART_COUNT];
} SnapshotHead;

static uint64_t hash_also(uint64_t hash, uint64_t more) {
    return hash_combine((uint64_t[]){hash, more}, 2);
}

uint64_t snapshot_fingerprint(const Engine *engine) {
    uint64_t hash = 0;
    for (size_t index = 0; index < CITY_TABLE_COUNT; index++) {
        hash = hash_also(hash, table_hash(table_at(&engine->city, &CITY_TABLES[index])));
    }
    for (size_t index = 0; index < SETUP_TABLE_COUNT; index++) {
        hash = hash_also(hash, table_hash(table_at(&engine->setup, &SETUP_TABLES[index])));
    }
    for (size_t index = 0; index < engine->settings.count; index++) {
        hash = hash_also(hash, block_hash(&engine->settings.items[index].value, sizeof(double), 1));
    }
    for (Role role = 0; role < ROLE_COUNT; role++) {
        hash = hash_also(hash, engine->hosts[role].service->behaviour);
    }
    return hash;
}

static uint64_t checksum_of(const uint8_t *bytes, size_t size) {
    return block_hash(bytes + sizeof(uint64_t), size - sizeof(uint64_t), 1);
}

uint8_t *snapshot_take(const Engine *engine, SnapshotLabel label, size_t *size) {
    SnapshotHead head = {.label = label, .seed = engine->frame.seed, .next_tick = engine->next_tick};
    uint8_t *bytes = NULL;
    *size = sizeof head;
    for (size_t part = 0; part < PART_COUNT; part++) {
        Bundle *bundle = part == INPUTS_PART ? bundle_of(&engine->frame, &PUBLIC_SPECS[PUBLIC_INPUTS].slot, 1)
                                             : hosted_snapshot(&engine->worlds[part]);
        head.sizes[part] = wire__tables__get_packed_size(bundle);
        bytes = memory_resize(bytes, *size + head.sizes[part], 1);
        *size += wire__tables__pack(bundle, bytes + *size);
        bundle_free(bundle);
    }
    memcpy(bytes, &head, sizeof head);
    head.checksum = checksum_of(bytes, *size);
    memcpy(bytes, &head, sizeof head);
    return bytes;
}

static bool decode_parts(const SnapshotHead *head, const uint8_t *bytes, size_t size, Bundle **parts,
                         Error *error) {
    size_t offset = sizeof *head;
    for (size_t part = 0; part < PART_COUNT; part++) {
        if (head->sizes[part] > size - offset) {
            return fail(error, EXIT_USAGE, "the snapshot is cut short");
        }
        parts[part] = bundle_decode(bytes + offset, head->sizes[part], error);
        if (!parts[part]) {
            return fail(error, EXIT_USAGE, "the snapshot cannot be read: %s", error->message);
        }
        offset += head->sizes[part];
    }
    return true;
}

static bool apply(Engine *engine, const SnapshotHead *head, Bundle **parts, Error *error) {
    engine->frame.seed = head->seed;
    engine->event_count = 0;
    return (engine_restore(engine, parts, (uint32_t)head->next_tick, error) &&
            bundle_fill(parts[INPUTS_PART], &engine->frame, &PUBLIC_SPECS[PUBLIC_INPUTS].slot, 1, error)) ||
           fail(error, EXIT_SERVICE, "the snapshot was restored only in part: %s", error->message);
}

bool snapshot_restore(Engine *engine, const uint8_t *bytes, size_t size, SnapshotLabel *label, Error *error) {
    SnapshotHead head;
    if (!bytes || size < sizeof head) {
        return fail(error, EXIT_USAGE, "this is no snapshot: it is too short");
    }
    memcpy(&head, bytes, sizeof head);
    if (head.checksum != checksum_of(bytes, size)) {
        return fail(error, EXIT_USAGE, "this is no snapshot, or it is damaged");
    }
    if (head.label.fingerprint != label->fingerprint) {
        return fail(error, EXIT_USAGE, "the snapshot is of another map, population, settings or version");
    }
    Bundle *parts[PART_COUNT] = {0};
    bool restored = decode_parts(&head, bytes, size, parts, error) && apply(engine, &head, parts, error);
    for (size_t part = 0; part < PART_COUNT && parts[part]; part++) {
        bundle_free(parts[part]);
    }
    if (restored) {
        *label = head.label;
    }
    return restored;
}
