// Offline pages: one HTML file with its styles, its modules and its data inside.
//
// A page's script is ES modules under viewer/. They import each other by their paths
// from the project's root ("viewer/page/dom.js"). Every page gets viewer/page/: a stylesheet with light and
// dark colours, and helpers that read the data and build elements in which text stays text.
#pragma once

#include "common/base/error.h"

#include <jansson.h>
#include <stdint.h>
#include <stdio.h>

#define REPORT_FILE "report.html"

// Bytes that a script reads with pageBlob(index).
typedef struct {
    const uint8_t *bytes;
    size_t size;
} PageBlob;

// Only `title` and `data` may hold text from outside. The script builds the body.
typedef struct {
    const char *title;
    const char *style, *script; // their paths; the page gets all that the script imports
    const json_t *data;         // for pageData()
    const PageBlob *blobs;
    size_t blob_count;
} Page;

void page_print(FILE *out, const Page *page);
// Replaces the file, whole or not at all. The error is EXIT_STORAGE.
bool page_write(const Page *page, const char *path, Error *error);
// The same for the answer of a study, in the style that they share, as the REPORT_FILE of its folder.
bool answer_page_write(const char *title, const char *script, const json_t *data, const char *folder,
                       Error *error);
