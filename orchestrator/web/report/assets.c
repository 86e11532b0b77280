// Builds viewer/ into the program.
#include "orchestrator/web/report/assets.h"

#include "common/memory.h"
#include "orchestrator/embed.h"

#define PAGE_MODULES(X) \
    X(page, data)       \
    X(page, dom)        \
    X(page, theme)
#define VIEWER_MODULES(X) \
    X(data, city)         \
    X(data, codec)        \
    X(data, frames)       \
    X(data, game)         \
    X(data, ladder)       \
    X(data, scene)        \
    X(data, sight)        \
    X(data, words)        \
    X(draw, bodies)       \
    X(draw, effects)      \
    X(draw, knowledge)    \
    X(draw, labels)       \
    X(draw, map)          \
    X(draw, names)        \
    X(draw, palette)      \
    X(draw, pen)          \
    X(draw, tiles)        \
    X(screen, clearance)  \
    X(screen, controls)   \
    X(screen, events)     \
    X(screen, hud)        \
    X(screen, inspector)  \
    X(screen, legend)     \
    X(screen, marks)      \
    X(screen, panels)     \
    X(screen, pointer)    \
    X(screen, radar)      \
    X(screen, screen)     \
    X(screen, shortcuts)  \
    X(screen, stage)      \
    X(screen, timeline)   \
    X(screen, view)
#define LIVE_MODULES(X) \
    X(live, live)       \
    X(live, cluster)    \
    X(live, connection) \
    X(live, feed)       \
    X(live, rules)      \
    X(live, seat)
#define REPLAY_MODULES(X) \
    X(replay, replay)     \
    X(replay, clock)      \
    X(replay, results)

#define MODULE_PATH(folder, name) "viewer/" #folder "/" #name ".js"
#define EMBED_MODULE(folder, name) EMBED(viewer_##folder##_##name, MODULE_PATH(folder, name));
#define MODULE_ROW(folder, name) {MODULE_PATH(folder, name), viewer_##folder##_##name},

PAGE_MODULES(EMBED_MODULE)
VIEWER_MODULES(EMBED_MODULE)
REPLAY_MODULES(EMBED_MODULE)
LIVE_MODULES(EMBED_MODULE)
EMBED(viewer_screen_style, "viewer/screen/screen.css");
EMBED(viewer_page_style, "viewer/page/page.css");

static const PageModule PAGE_SOURCES[] = {PAGE_MODULES(MODULE_ROW)};
static const PageModule LIVE_SOURCES[] = {LIVE_MODULES(MODULE_ROW) VIEWER_MODULES(MODULE_ROW)};
static const PageModule REPLAY_SOURCES[] = {REPLAY_MODULES(MODULE_ROW) VIEWER_MODULES(MODULE_ROW)};

const Page PAGE_ASSETS = {
    .style = viewer_page_style, .modules = PAGE_SOURCES, .module_count = COUNT_OF(PAGE_SOURCES)};
const Page REPLAY_PAGE = {.title = "Dragnet",
                          .style = viewer_screen_style,
                          .modules = REPLAY_SOURCES,
                          .module_count = COUNT_OF(REPLAY_SOURCES)};
const Page LIVE_PAGE = {.title = "Dragnet",
                        .style = viewer_screen_style,
                        .modules = LIVE_SOURCES,
                        .module_count = COUNT_OF(LIVE_SOURCES)};
