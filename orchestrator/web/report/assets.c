// Builds viewer/ into the program.
#include "orchestrator/web/report/assets.h"

#include "common/base/error.h"
#include "common/memory.h"
#include "orchestrator/embed.h"

#include <string.h>
#include <viewer_files.h> // made by the Makefile

#define EMBED_ASSET(name, path) EMBED(name, path);
#define ASSET_ROW(name, path) {path, name},

VIEWER_FILES(EMBED_ASSET)
static const Asset ASSETS[] = {VIEWER_FILES(ASSET_ROW)};
_Static_assert(COUNT_OF(ASSETS) <= MOST_ASSETS, "raise MOST_ASSETS");

const Asset *asset_at(const char *path) {
    const Asset *asset = ASSETS;
    while (strcmp(asset->path, path) != 0) {
        asset++;
        INVARIANT(asset < ASSETS + COUNT_OF(ASSETS));
    }
    return asset;
}

static bool imports(const Asset *module, const Asset *other) {
    const char *found = strstr(module->text, other->path);
    while (found && found[strlen(other->path)] != '"') {
        found = strstr(found + 1, other->path);
    }
    return found;
}

size_t assets_add_imports(const Asset *modules[MOST_ASSETS], size_t count) {
    bool listed[COUNT_OF(ASSETS)] = {0};
    for (size_t index = 0; index < count; index++) {
        listed[modules[index] - ASSETS] = true;
    }
    for (size_t index = 0; index < count; index++) {
        for (size_t other = 0; other < COUNT_OF(ASSETS); other++) {
            if (!listed[other] && imports(modules[index], &ASSETS[other])) {
                listed[other] = true;
                modules[count++] = &ASSETS[other];
            }
        }
    }
    return count;
}
