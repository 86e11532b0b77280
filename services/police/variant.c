// Serves a variant of the police: the stock service, with a user's struct after the book.
#include <stdalign.h>
#include <stdlib.h>

#include "common/memory.h"
#include "services/police/book.h"

typedef struct {
    Book book;
    const Settings *settings;
    alignas(max_align_t) char own[];
} VariantWorld;

// A variant's behaviour version changes with the stock rules under it, too.
enum { STOCK_BEHAVIOUR_WEIGHT = 1000 };

void *police_own(Police *police) {
    return ((VariantWorld *)police)->own;
}

const Settings *police_all_settings(const Police *police) {
    return ((const VariantWorld *)police)->settings;
}

static void read_settings(void *world, const Settings *settings) {
    POLICE_SERVICE.read_settings(world, settings);
    ((VariantWorld *)world)->settings = settings;
}

static TableSlot *all_tables(const PoliceVariant *variant) {
    size_t stock = POLICE_SERVICE.table_count;
    TableSlot *tables = memory_zeroed(stock + variant->table_count, sizeof *tables);
    for (size_t i = 0; i < stock + variant->table_count; i++) {
        tables[i] = i < stock ? POLICE_SERVICE.tables[i] : variant->tables[i - stock];
        tables[i].offset += i < stock ? 0 : offsetof(VariantWorld, own);
    }
    return tables;
}

static SettingGroup *all_settings(const PoliceVariant *variant) {
    size_t stock = POLICE_SERVICE.setting_count;
    SettingGroup *groups = memory_zeroed(stock + variant->setting_count, sizeof *groups);
    for (size_t i = 0; i < stock + variant->setting_count; i++) {
        groups[i] = i < stock ? POLICE_SERVICE.settings[i] : variant->settings[i - stock];
        groups[i].offset += i < stock ? 0 : offsetof(VariantWorld, own);
    }
    return groups;
}

int police_main(const PoliceVariant *variant, int argc, char **argv) {
    TableSlot *tables = all_tables(variant);
    SettingGroup *settings = all_settings(variant);
    Service service = POLICE_SERVICE;
    service.name = variant->name;
    service.behaviour = POLICE_SERVICE.behaviour * STOCK_BEHAVIOUR_WEIGHT + variant->behaviour;
    service.tick = variant->tick;
    service.read_settings = read_settings;
    service.keeps_settings = true;
    service.declares = variant->declares;
    service.world_size = sizeof(VariantWorld) + variant->own_size;
    service.tables = tables;
    service.table_count += variant->table_count;
    service.settings = settings;
    service.setting_count += variant->setting_count;
    int code = service_main(&service, argc, argv);
    free(tables);
    free(settings);
    return code;
}
