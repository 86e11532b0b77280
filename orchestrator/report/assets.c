// Builds viewer/ into the program.
#include "orchestrator/report/assets.h"

#include "common/memory.h"
#include "orchestrator/embed.h"

#define PAGE_MODULES(X) X(page, data) X(page, dom) X(page, theme)
#define VIEWER_MODULES(X) X(player, main)

#define MODULE_PATH(folder, name) "viewer/" #folder "/" #name ".js"
#define EMBED_MODULE(folder, name) EMBED(viewer_##folder##_##name, MODULE_PATH(folder, name));
#define MODULE_ROW(folder, name) {MODULE_PATH(folder, name), viewer_##folder##_##name},

PAGE_MODULES(EMBED_MODULE)
VIEWER_MODULES(EMBED_MODULE)
EMBED(viewer_page_style, "viewer/page/page.css");

static const PageModule PAGE_SOURCES[] = {PAGE_MODULES(MODULE_ROW)};
static const PageModule VIEWER_SOURCES[] = {VIEWER_MODULES(MODULE_ROW)};

const Page PAGE_ASSETS = {
    .style = viewer_page_style, .modules = PAGE_SOURCES, .module_count = COUNT_OF(PAGE_SOURCES)};
const Page VIEWER_PAGE = {
    .title = "Dragnet", .modules = VIEWER_SOURCES, .module_count = COUNT_OF(VIEWER_SOURCES)};
