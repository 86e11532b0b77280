// What a step in Python may read, in the forms that the SDK reads from the wire.
#include "common/memory.h"
#include "common/wire/bundle.h"
#include "sdk/stock/serving.h"

#include <stdlib.h>
#include <string.h>

static void *lend(size_t size) {
    static void *buffer;
    static size_t capacity;
    return buffer = memory_reserve(buffer, &capacity, size + 1, 1);
}

static StockBytes lend_block(const Table *table) {
    size_t size = table_block_size(table->schema, table->count);
    void *block = lend(size);
    if (table->count) {
        table_pack(table, block);
    }
    return (StockBytes){block, size, table->count};
}

static StockBytes lend_message(const ProtobufCMessage *message) {
    uint8_t *bytes = lend(protobuf_c_message_get_packed_size(message));
    return (StockBytes){bytes, protobuf_c_message_pack(message, bytes), 0};
}

StockBytes stock_table(const char *title) {
    const Police *police = serving.police;
    const Table *own[PUBLIC_COUNT] = {[PUBLIC_SUSPECTS] = &police->suspects.table,
                                      [PUBLIC_UNITS] = &police->units.table,
                                      [PUBLIC_SIGHTINGS] = &police->sightings.table};
    for (PublicTable table = 0; table < PUBLIC_COUNT; table++) {
        if ((own[table] || POLICE_SERVICE.reads >> table & 1) &&
            strcmp(title, public_table_title(table)) == 0) {
            return lend_block(own[table] ? own[table] : frame_table(serving.frame, table));
        }
    }
    return (StockBytes){0};
}

static Table *own_table(uint32_t index) {
    INVARIANT(index < MOST_OWN_TABLES);
    return &((OwnWorld *)police_own(serving.police))->tables[index].table;
}

StockBytes stock_own_table(uint32_t index) {
    return lend_block(own_table(index));
}

void stock_set_own_table(uint32_t index, uint32_t rows, const void *block) {
    table_unpack(own_table(index), rows, block);
}

StockBytes stock_city(void) {
    Bundle *city = bundle_of_city(serving.frame->city);
    StockBytes bytes = lend_message(&city->base);
    bundle_free(city);
    return bytes;
}

StockBytes stock_load(void) {
    const Settings *settings = police_all_settings(serving.police);
    Wire__Load load = WIRE__LOAD__INIT;
    Wire__Value *values = memory_zeroed(settings->count, sizeof *values);
    load.settings = memory_zeroed(settings->count, sizeof(Wire__Value *));
    for (; load.n_settings < settings->count; load.n_settings++) {
        Wire__Value *value = load.settings[load.n_settings] = &values[load.n_settings];
        wire__value__init(value);
        value->name = settings->items[load.n_settings].name;
        value->value = settings->items[load.n_settings].value;
    }
    load.seed = serving.frame->seed;
    load.setup = bundle_of(serving.frame->setup, SETUP_TABLES, SETUP_TABLE_COUNT);
    StockBytes bytes = lend_message(&load.base);
    bundle_free(load.setup);
    free(load.settings);
    free(values);
    return bytes;
}
