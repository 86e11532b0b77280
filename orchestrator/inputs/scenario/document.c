// A document's memory, and reading its text from a file.
#include "orchestrator/inputs/scenario/document.h"

#include "common/memory.h"

#include <errno.h>
#include <obstack.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { READ_BYTES = 1 << 16 };

struct Document {
    struct obstack memory;
    Document *base;
    size_t users;
};

static void *allocate_chunk(long size) {
    return memory_resize(NULL, (size_t)size, 1);
}

Document *document_new(Document *base) {
    Document *document = memory_zeroed(1, sizeof *document);
    obstack_specify_allocation(&document->memory, 0, _Alignof(Node), allocate_chunk, free);
    document->users = 1;
    document->base = base;
    if (base) {
        base->users++;
    }
    return document;
}

void document_release(Document *document) {
    while (document && --document->users == 0) {
        Document *base = document->base;
        obstack_free(&document->memory, NULL);
        free(document);
        document = base;
    }
}

void *document_take(Document *document, size_t size) {
    return memset(obstack_alloc(&document->memory, size), 0, size);
}

char *document_format(Document *document, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    obstack_vprintf(&document->memory, format, arguments);
    va_end(arguments);
    obstack_1grow(&document->memory, '\0');
    return obstack_finish(&document->memory);
}

// Stops just past `most_bytes`: the file may be a pipe, or have no end.
static char *read_bounded(FILE *file, size_t most_bytes, size_t *size) {
    char *text = NULL;
    size_t capacity = 0;
    *size = 0;
    do {
        text = memory_reserve(text, &capacity, *size + READ_BYTES, 1);
        *size += fread(text + *size, 1, READ_BYTES, file);
    } while (*size <= most_bytes && !feof(file) && !ferror(file));
    return text;
}

static const Source *source_of_file(Document *document, const char *path) {
    const char *slash = strrchr(path, '/');
    Source *source = document_take(document, sizeof *source);
    source->label = document_format(document, "%s", path);
    source->folder = document_format(document, "%.*s", slash ? (int)(slash - path) + 1 : 0, path);
    source->has_lines = true;
    return source;
}

bool document_read(Document *document, const char *path, const char *what, size_t most_bytes, Node *root,
                   Error *error) {
    FILE *file = fopen(path, "rbe");
    if (!file) {
        return fail(error, EXIT_USAGE, "%s: cannot read the %s: %s", path, what, strerror(errno));
    }
    size_t size;
    char *text = read_bounded(file, most_bytes, &size);
    bool ok;
    if (ferror(file)) {
        ok = fail(error, EXIT_USAGE, "%s: cannot read the %s: %s", path, what, strerror(errno));
    } else if (size > most_bytes) {
        ok = fail(error, EXIT_USAGE, "%s: past the limit of %zu MiB for a %s", path, most_bytes >> 20, what);
    } else {
        ok = document_parse(document, source_of_file(document, path), text, size, root, error);
    }
    fclose(file);
    free(text);
    return ok;
}
