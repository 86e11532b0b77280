// YAML text as a tree of nodes that know where they were written. A node never changes once it is made,
// so aliases and copies of a scenario share them.
#pragma once

#include "common/base/error.h"

#include <stddef.h>
#include <stdint.h>

enum { MAX_DEPTH = 16, MAX_SCENARIO_BYTES = 16 << 20 };

typedef struct {
    const char *label;  // a file's name, or a flag with its argument
    const char *folder; // that paths in it start from, with its slash; "" for the working folder
    bool has_lines;
    bool is_builtin; // and so not the user's words
    uint32_t rank;   // 0 for a file, 1 for the flags on top of it, and more for those of one arm or cell
} Source;

typedef enum { NODE_EMPTY, NODE_TEXT, NODE_LIST, NODE_MAPPING } NodeKind;

typedef struct Node Node;
struct Node {
    const Source *source;
    union {
        const char *text;  // "" if the node is empty
        const Node *items; // a mapping's are a key, which is text, then its value, and so on
    };
    uint32_t count; // of items
    uint32_t line;
    NodeKind kind;
};

// Owns nodes and texts. One made on top of another keeps that one alive.
typedef struct Document Document;

Document *document_new(Document *base);
void document_release(Document *document);
// Cleared memory, and formatted text, that last as long as the document.
void *document_take(Document *document, size_t size) __attribute__((returns_nonnull));
char *document_format(Document *document, const char *format, ...)
    __attribute__((format(printf, 2, 3), returns_nonnull));

bool document_parse(Document *document, const Source *source, const char *text, size_t size, Node *root,
                    Error *error);
// `what` names the kind of file in messages.
bool document_read(Document *document, const char *path, const char *what, size_t most_bytes, Node *root,
                   Error *error);
