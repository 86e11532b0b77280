// Packs frames for the viewer, and says how to read them.
#include "orchestrator/web/report/frame_packer.h"

#include "common/memory.h"

#include <string.h>

// The viewer gets events and reasons in words, and has no use for the keys held.
#define UNSHOWN_TABLES \
    (TABLE_BIT(SIM_EVENTS) | TABLE_BIT(POLICE_EVENTS) | TABLE_BIT(REASONS) | TABLE_BIT(INPUTS))

void bytes_append(Bytes *bytes, const void *data, size_t size) {
    if (size > 0) {
        bytes->data = memory_reserve(bytes->data, &bytes->capacity, bytes->size + size, 1);
        memcpy(bytes->data + bytes->size, data, size);
        bytes->size += size;
    }
}

void frame_pack(Codec *codec, Bytes *bytes, const Frame *frame, const WhyLines *why, bool key) {
    if (key) {
        codec_restart(codec);
        codec->has_layout = true;
    }
    Frame shown = *frame;
    shown.present &= ~UNSHOWN_TABLES;
    codec_encode(codec, &shown);
    codec_append(codec, &why->table);
    uint32_t head[3] = {(uint32_t)(sizeof head + codec->size), frame->tick, key};
    bytes_append(bytes, head, sizeof head);
    bytes_append(bytes, codec->bytes, codec->size);
}

json_t *packed_schema_json(const char *name, const Schema *schema, PublicTable table) {
    json_t *columns = json_array();
    for (uint32_t index = 0; index < schema->column_count; index++) {
        const Column *column = &schema->columns[index];
        json_array_append_new(columns, json_pack("[ssi]", column->name, column_type_name(column->type),
                                                 (int)codec_steps(table, index)));
    }
    return json_pack("{ss so}", "name", name, "columns", columns);
}

json_t *frame_schemas(void) {
    json_t *schemas = json_array();
    for (PublicTable table = 0; table < PUBLIC_COUNT; table++) {
        const TableSlot *slot = &PUBLIC_SPECS[table].slot;
        json_array_append_new(schemas, packed_schema_json(slot->name, slot->schema(), table));
    }
    json_array_append_new(schemas, packed_schema_json("why", why_lines_schema(), PUBLIC_COUNT));
    return schemas;
}
