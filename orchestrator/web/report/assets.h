// The styles and modules under viewer/, as they are built into the program.
#pragma once

#include <stddef.h>

enum { MOST_ASSETS = 256 };

typedef struct {
    const char *path, *text;
} Asset;

// `path`, such as "viewer/page/dom.js", must be that of one of them.
const Asset *asset_at(const char *path);
// Adds all that the first `count` import, directly or not, and gives the new count.
size_t assets_add_imports(const Asset *modules[MOST_ASSETS], size_t count);
