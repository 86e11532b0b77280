// Builds viewer/ into the program.
#include "orchestrator/web/report/assets.h"

#include "common/base/error.h"
#include "common/memory.h"
#include "orchestrator/embed.h"

#include <string.h>

#define VIEWER_FILES(X)        \
    X(answer, axes, js)        \
    X(answer, style, css)      \
    X(answer, words, js)       \
    X(data, city, js)          \
    X(data, codec, js)         \
    X(data, frames, js)        \
    X(data, game, js)          \
    X(data, ladder, js)        \
    X(data, scene, js)         \
    X(data, sight, js)         \
    X(data, words, js)         \
    X(draw, bodies, js)        \
    X(draw, effects, js)       \
    X(draw, knowledge, js)     \
    X(draw, labels, js)        \
    X(draw, map, js)           \
    X(draw, names, js)         \
    X(draw, palette, js)       \
    X(draw, pen, js)           \
    X(draw, tiles, js)         \
    X(experiment, ab, js)      \
    X(experiment, lengths, js) \
    X(experiment, metrics, js) \
    X(experiment, plots, js)   \
    X(experiment, sweep, js)   \
    X(live, cluster, js)       \
    X(live, connection, js)    \
    X(live, feed, js)          \
    X(live, live, js)          \
    X(live, rules, js)         \
    X(live, seat, js)          \
    X(load, main, js)          \
    X(load, plots, js)         \
    X(page, data, js)          \
    X(page, dom, js)           \
    X(page, page, css)         \
    X(page, theme, js)         \
    X(probe, main, js)         \
    X(probe, map, js)          \
    X(replay, clock, js)       \
    X(replay, pair, js)        \
    X(replay, replay, js)      \
    X(replay, results, js)     \
    X(screen, clearance, js)   \
    X(screen, controls, js)    \
    X(screen, events, js)      \
    X(screen, hud, js)         \
    X(screen, inspector, js)   \
    X(screen, legend, js)      \
    X(screen, marks, js)       \
    X(screen, panels, js)      \
    X(screen, pointer, js)     \
    X(screen, radar, js)       \
    X(screen, screen, css)     \
    X(screen, screen, js)      \
    X(screen, shortcuts, js)   \
    X(screen, stage, js)       \
    X(screen, timeline, js)    \
    X(screen, view, js)        \
    X(suite, cases, js)        \
    X(suite, gate, js)         \
    X(suite, tune, js)

#define ASSET_PATH(folder, name, ending) "viewer/" #folder "/" #name "." #ending
#define EMBED_ASSET(folder, name, ending) \
    EMBED(viewer_##folder##_##name##_##ending, ASSET_PATH(folder, name, ending));
#define ASSET_ROW(folder, name, ending) \
    {ASSET_PATH(folder, name, ending), viewer_##folder##_##name##_##ending},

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
