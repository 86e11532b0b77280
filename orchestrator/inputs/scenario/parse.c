// Builds a document's tree from libyaml's events, within the limits on depth and on what aliases repeat.
#include "common/memory.h"
#include "orchestrator/inputs/scenario/document.h"
#include "orchestrator/inputs/scenario/values.h"

#include <inttypes.h>
#include <search.h>
#include <stdlib.h>
#include <string.h>
#include <yaml.h>

// What aliases may stand for in all, in values and their letters. An alias costs no memory, but those who
// read the tree visit it each time.
enum { MAX_REPEATED = 4000000 };

static const char STANDARD_TAGS[] = "tag:yaml.org,2002:", NO_BREAK_SPACE[] = "\xC2\xA0",
                  COLON_AND_SPACE[] = ":\xC2\xA0";

// A node, with what it would come to if its aliases were written out.
typedef struct {
    Node node;
    size_t weight;
    unsigned height;
} Measured;

typedef struct {
    const char *name;
    Measured value;
} Anchor;

// A list or mapping whose end has not come yet. Its items so far are `pending[first]` and on.
typedef struct {
    Measured value;
    size_t first;
    const char *anchor;
} Open;

typedef struct {
    Document *document;
    const Source *source;
    Open open[MAX_DEPTH];
    unsigned depth;
    Node *pending;
    size_t pending_count, pending_capacity;
    void *anchors;
    size_t repeated;
    Node root;
    Error *error;
} TreeBuilder;

static int compare_anchors(const void *a, const void *b) {
    return strcmp(((const Anchor *)a)->name, ((const Anchor *)b)->name);
}

static void keep_anchor(void *anchor) {
    (void)anchor;
}

static const char *copy_anchor(TreeBuilder *builder, const yaml_char_t *name) {
    return name ? document_format(builder->document, "%s", (const char *)name) : NULL;
}

static void remember(TreeBuilder *builder, const char *name, Measured value) {
    Anchor *anchor = document_take(builder->document, sizeof *anchor);
    anchor->name = name;
    Anchor **known = tsearch(anchor, &builder->anchors, compare_anchors);
    INVARIANT(known);
    (*known)->value = value;
}

static bool refuse_depth(TreeBuilder *builder, const Node *node) {
    return node_fail(node, NULL, builder->error, "nested past the limit of %d deep", MAX_DEPTH);
}

static bool place_root(TreeBuilder *builder, const Node *node) {
    if (node->kind == NODE_EMPTY) {
        return true;
    }
    if (builder->root.kind != NODE_EMPTY) {
        return node_fail(node, NULL, builder->error, "a second YAML document starts here; a file holds one");
    }
    builder->root = *node;
    return true;
}

static bool place(TreeBuilder *builder, Measured value, const char *anchor) {
    if (anchor) {
        remember(builder, anchor, value);
    }
    if (builder->depth == 0) {
        return place_root(builder, &value.node);
    }
    Open *parent = &builder->open[builder->depth - 1];
    bool is_key =
        parent->value.node.kind == NODE_MAPPING && (builder->pending_count - parent->first) % 2 == 0;
    if (is_key && value.node.kind != NODE_TEXT) {
        return node_fail(&value.node, NULL, builder->error, "expected a key, but found %s",
                         node_kind_name(&value.node));
    }
    parent->value.weight += value.weight;
    if (value.height >= parent->value.height) {
        parent->value.height = value.height + 1;
    }
    MEMORY_APPEND(builder->pending, builder->pending_count, builder->pending_capacity, value.node);
    return true;
}

static bool check_tag(TreeBuilder *builder, const Node *node, const yaml_char_t *tag) {
    if (tag && strncmp((const char *)tag, STANDARD_TAGS, strlen(STANDARD_TAGS)) != 0) {
        return node_fail(node, NULL, builder->error, "the tag '%.60s' has no meaning here",
                         (const char *)tag);
    }
    return true;
}

static bool take_scalar(TreeBuilder *builder, Node node, const yaml_event_t *event) {
    const char *text = (const char *)event->data.scalar.value;
    size_t length = event->data.scalar.length;
    if (memchr(text, '\0', length)) {
        return node_fail(&node, NULL, builder->error, "a value holds a NUL character");
    }
    bool is_null = event->data.scalar.style == YAML_PLAIN_SCALAR_STYLE &&
                   (length == 0 || strcmp(text, "~") == 0 || strcasecmp(text, "null") == 0);
    node.kind = is_null ? NODE_EMPTY : NODE_TEXT;
    node.text = is_null ? "" : memcpy(document_take(builder->document, length + 1), text, length);
    return check_tag(builder, &node, event->data.scalar.tag) &&
           place(builder, (Measured){node, 1 + length, 0}, copy_anchor(builder, event->data.scalar.anchor));
}

static bool take_alias(TreeBuilder *builder, Node node, const char *name) {
    Anchor **anchor = tfind(&(Anchor){.name = name}, &builder->anchors, compare_anchors);
    if (!anchor) {
        return node_fail(&node, NULL, builder->error, "the alias '*%.60s' has no finished anchor before it",
                         name);
    }
    Measured value = (*anchor)->value;
    builder->repeated += value.weight;
    if (builder->repeated > MAX_REPEATED) {
        return node_fail(&node, NULL, builder->error, "aliases expand past the limit of %d characters",
                         MAX_REPEATED);
    }
    return builder->depth + value.height > MAX_DEPTH ? refuse_depth(builder, &node)
                                                     : place(builder, value, NULL);
}

static bool open_collection(TreeBuilder *builder, Node node, NodeKind kind, const yaml_char_t *anchor,
                            const yaml_char_t *tag) {
    if (builder->depth == MAX_DEPTH) {
        return refuse_depth(builder, &node);
    }
    node.kind = kind;
    builder->open[builder->depth++] =
        (Open){{node, 1, 1}, builder->pending_count, copy_anchor(builder, anchor)};
    return check_tag(builder, &node, tag);
}

static bool close_collection(TreeBuilder *builder) {
    Open open = builder->open[--builder->depth];
    size_t count = builder->pending_count - open.first;
    Node *items = document_take(builder->document, count * sizeof *items);
    for (size_t i = 0; i < count; i++) {
        items[i] = builder->pending[open.first + i];
    }
    builder->pending_count = open.first;
    open.value.node.items = items;
    open.value.node.count = (uint32_t)count;
    return place(builder, open.value, open.anchor);
}

static bool take_event(TreeBuilder *builder, const yaml_event_t *event) {
    Node node = {.source = builder->source, .line = (uint32_t)event->start_mark.line + 1};
    switch (event->type) {
    case YAML_SCALAR_EVENT:
        return take_scalar(builder, node, event);
    case YAML_ALIAS_EVENT:
        return take_alias(builder, node, (const char *)event->data.alias.anchor);
    case YAML_SEQUENCE_START_EVENT:
        return open_collection(builder, node, NODE_LIST, event->data.sequence_start.anchor,
                               event->data.sequence_start.tag);
    case YAML_MAPPING_START_EVENT:
        return open_collection(builder, node, NODE_MAPPING, event->data.mapping_start.anchor,
                               event->data.mapping_start.tag);
    case YAML_SEQUENCE_END_EVENT:
    case YAML_MAPPING_END_EVENT:
        return close_collection(builder);
    default:
        return true;
    }
}

// libyaml places a fault of encoding by its offset alone.
static uint32_t line_at(const char *text, size_t offset) {
    uint32_t line = 1;
    for (size_t i = 0; i < offset; i++) {
        line += text[i] == '\n';
    }
    return line;
}

// Names what a paste leaves, and the eye does not see as a fault. A key with a no-break space after it reads
// as the start of a long value, so the parser may stumble only some lines on.
static void append_hint(const char *text, size_t size, size_t line, Error *error) {
    const char *start = text, *end = memchr(text, '\n', size);
    for (; end && line > 0; line--) {
        start = end + 1;
        end = memchr(start, '\n', size - (size_t)(start - text));
    }
    size_t length = end ? (size_t)(end - start) : size - (size_t)(start - text);
    const char *space = memmem(start, length, NO_BREAK_SPACE, strlen(NO_BREAK_SPACE));
    space = space ? space : memmem(text, (size_t)(start - text), COLON_AND_SPACE, strlen(COLON_AND_SPACE));
    if (space) {
        error_append(error, "; line %" PRIu32 " has a no-break space: type a plain one",
                     line_at(text, (size_t)(space - text)));
    } else if (memmem(start, length, "```", 3)) {
        error_append(error, "; delete the lines of backticks");
    }
}

static bool refuse_syntax(TreeBuilder *builder, const yaml_parser_t *parser, const char *text, size_t size) {
    Node node = {.source = builder->source, .line = (uint32_t)parser->problem_mark.line + 1};
    const char *problem = parser->problem ? parser->problem : "out of memory";
    if (parser->error == YAML_READER_ERROR) {
        node.line = line_at(text, parser->problem_offset < size ? parser->problem_offset : size);
        return node_fail(&node, NULL, builder->error, "not YAML text in UTF-8, or UTF-16 with a BOM: %s",
                         problem);
    }
    node_error(&node, NULL, builder->error, "bad YAML: %s", problem);
    if (parser->context) {
        error_append(builder->error, " (%s that starts on line %zu)", parser->context,
                     parser->context_mark.line + 1);
    }
    if (parser->buffer.pointer && *parser->buffer.pointer == '\t') {
        error_append(builder->error, "; indent with spaces, not tabs");
    }
    size_t line = parser->context ? parser->context_mark.line : parser->problem_mark.line;
    append_hint(text, size, line, builder->error);
    return false;
}

bool document_parse(Document *document, const Source *source, const char *text, size_t size, Node *root,
                    Error *error) {
    TreeBuilder builder = {.document = document, .source = source, .error = error};
    builder.root = (Node){.source = source, .text = "", .line = 1};
    yaml_parser_t parser;
    INVARIANT(yaml_parser_initialize(&parser));
    yaml_parser_set_input_string(&parser, (const unsigned char *)(size > 0 ? text : ""), size);
    bool ok = true;
    for (bool ended = false; ok && !ended;) {
        yaml_event_t event;
        ok = yaml_parser_parse(&parser, &event) ? take_event(&builder, &event)
                                                : refuse_syntax(&builder, &parser, text, size);
        ended = event.type == YAML_STREAM_END_EVENT;
        yaml_event_delete(&event);
    }
    yaml_parser_delete(&parser);
    tdestroy(builder.anchors, keep_anchor);
    free(builder.pending);
    *root = builder.root;
    return ok;
}
