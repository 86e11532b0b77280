// Reads OpenStreetMap XML, as the website, JOSM, osmium and Overpass write it.
#include "orchestrator/inputs/maps/osm/extract.h"
#include "orchestrator/inputs/maps/osm/input.h"

#include <ctype.h>
#include <errno.h>
#include <expat.h>
#include <stdlib.h>
#include <string.h>

// Expat holds a whole tag or comment, and every open element, in memory.
enum { CHUNK_BYTES = 1 << 20, LONGEST_TOKEN = 16 << 20, DEEPEST = 16 };
enum { DEPTH_ROOT = 1, DEPTH_OBJECT, DEPTH_PART, DEPTH_MEMBER_NODE };

typedef enum {
    OBJECT_NODE = OSM_NODE,
    OBJECT_WAY = OSM_WAY,
    OBJECT_RELATION = OSM_RELATION,
    OBJECT_REMARK,
    OBJECT_ERROR,
    OBJECT_OTHER
} ObjectKind;

typedef struct {
    XML_Parser parser;
    Extract *extract;
    Error *error;
    bool failed;
    uint32_t depth;

    ObjectKind kind;
    int64_t id, member_way;
    bool has_tags, has_location, in_member_way;
    Location location;
    Tags tags;
    char remark[300];
} XmlReader;

static const char HTML_PAGE[] = "this is an HTML page, not a map; the download may have failed";

static void stop(XmlReader *reader) {
    reader->failed = true;
    error_prefix(reader->error, "line %lu: ", XML_GetCurrentLineNumber(reader->parser));
    XML_StopParser(reader->parser, XML_FALSE);
}

#define refuse(reader, ...) (error_set((reader)->error, EXIT_USAGE, __VA_ARGS__), stop(reader))

// Empty if it is not given.
static const char *attribute(const char **attributes, const char *name) {
    for (; *attributes; attributes += 2) {
        if (strcmp(*attributes, name) == 0) {
            return attributes[1];
        }
    }
    return "";
}

static int64_t read_id(XmlReader *reader, const char **attributes, const char *name) {
    const char *text = attribute(attributes, name);
    char *end;
    errno = 0;
    int64_t id = strtoll(text, &end, 10);
    if (!reader->failed && (end == text || *end || errno)) {
        refuse(reader, "expected a whole number for `%s`, but found \"%.40s\"", name, text);
    }
    return id;
}

// False if the element has none.
static bool read_location(XmlReader *reader, const char **attributes, Location *location) {
    const char *latitude = attribute(attributes, "lat"), *longitude = attribute(attributes, "lon");
    if (reader->failed || (!*latitude && !*longitude)) {
        return false;
    }
    char *latitude_end, *longitude_end;
    if (!location_make(strtod(latitude, &latitude_end), strtod(longitude, &longitude_end), location) ||
        !*latitude || !*longitude || *latitude_end || *longitude_end) {
        refuse(reader, "lat=\"%.40s\" lon=\"%.40s\" is no place on the globe", latitude, longitude);
    }
    return !reader->failed;
}

static void start_root(XmlReader *reader, const char *name) {
    if (strcasecmp(name, "html") == 0) {
        refuse(reader, "%s", HTML_PAGE);
    } else if (strcmp(name, "osm") != 0) {
        refuse(reader, "this is not an OpenStreetMap map: expected <osm>, but found <%.40s>", name);
    }
}

static ObjectKind kind_of(const char *name) {
    static const char *const NAMES[] = {[OBJECT_NODE] = "node",
                                        [OBJECT_WAY] = "way",
                                        [OBJECT_RELATION] = "relation",
                                        [OBJECT_REMARK] = "remark",
                                        [OBJECT_ERROR] = "error"};
    ObjectKind kind = OBJECT_NODE;
    while (kind != OBJECT_OTHER && strcmp(NAMES[kind], name) != 0) {
        kind++;
    }
    return kind;
}

static void start_object(XmlReader *reader, const char *name, const char **attributes) {
    reader->kind = kind_of(name);
    reader->remark[0] = 0;
    if (reader->kind > OBJECT_RELATION) {
        return;
    }
    reader->id = read_id(reader, attributes, "id");
    int64_t version = strtoll(attribute(attributes, "version"), NULL, 10);
    extract_note_version(reader->extract, (OsmVersion){(OsmKind)reader->kind, reader->id, version});
    if (strcmp(attribute(attributes, "action"), "delete") == 0 ||
        strcmp(attribute(attributes, "visible"), "false") == 0) {
        reader->extract->deleted++;
        reader->kind = OBJECT_OTHER;
        return;
    }
    reader->has_location =
        reader->kind == OBJECT_NODE && read_location(reader, attributes, &reader->location);
    reader->has_tags = false;
    tags_clear(&reader->tags);
}

// Overpass's `out geom` gives a location here, and in a relation's members no id.
static void read_way_node(XmlReader *reader, const char **attributes) {
    Location location;
    int64_t id = *attribute(attributes, "ref") ? read_id(reader, attributes, "ref") : NO_NODE;
    if (read_location(reader, attributes, &location)) {
        id = id == NO_NODE ? location_id(location) : id;
        extract_add_node(reader->extract, id, location, NULL);
    }
    extract_add_way_node(reader->extract, id);
}

static void start_part(XmlReader *reader, const char *name, const char **attributes) {
    if (reader->kind == OBJECT_WAY && strcmp(name, "nd") == 0) {
        read_way_node(reader, attributes);
    } else if (strcmp(name, "tag") == 0) {
        const char *key = attribute(attributes, "k"), *value = attribute(attributes, "v");
        tags_put(&reader->tags, key, strlen(key), value, strlen(value));
        reader->has_tags = true;
    } else if (reader->kind == OBJECT_RELATION && strcmp(name, "member") == 0 &&
               strcmp(attribute(attributes, "type"), "way") == 0) {
        reader->in_member_way = true;
        reader->member_way = read_id(reader, attributes, "ref");
        extract_add_member(reader->extract, reader->member_way);
    }
}

static void on_start(void *context, const char *name, const char **attributes) {
    XmlReader *reader = context;
    reader->depth++;
    if (reader->depth == DEPTH_ROOT) {
        start_root(reader, name);
    } else if (reader->depth == DEPTH_OBJECT) {
        start_object(reader, name, attributes);
    } else if (reader->depth == DEPTH_PART) {
        start_part(reader, name, attributes);
    } else if (reader->depth == DEPTH_MEMBER_NODE && reader->in_member_way && strcmp(name, "nd") == 0) {
        read_way_node(reader, attributes);
    } else if (reader->depth > DEEPEST) {
        refuse(reader, "elements are nested deeper than the limit of %d", DEEPEST);
    }
}

static void end_object(XmlReader *reader) {
    const Tags *tags = reader->has_tags ? &reader->tags : NULL;
    if (reader->kind == OBJECT_NODE && reader->has_location) {
        extract_add_node(reader->extract, reader->id, reader->location, tags);
    } else if (reader->kind == OBJECT_WAY) {
        extract_add_way(reader->extract, reader->id, tags);
    } else if (reader->kind == OBJECT_RELATION) {
        extract_add_relation(reader->extract, reader->id, &reader->tags);
    } else if (reader->kind == OBJECT_REMARK && strcasestr(reader->remark, "error")) {
        refuse(reader, "the map is incomplete, because Overpass reported an error: %s", reader->remark);
    } else if (reader->kind == OBJECT_ERROR) {
        refuse(reader, "the map is incomplete, because the server broke off with an error: %s",
               reader->remark);
    }
    reader->kind = OBJECT_OTHER;
}

static void on_end(void *context, const char *name) {
    (void)name;
    XmlReader *reader = context;
    Extract *extract = reader->extract;
    if (reader->depth == DEPTH_OBJECT && !reader->failed) {
        end_object(reader);
    } else if (reader->depth == DEPTH_PART && reader->in_member_way) {
        reader->in_member_way = false;
        if (extract->way_node_count > extract->claimed_way_nodes) {
            extract_add_way(extract, reader->member_way, NULL);
        }
    }
    reader->depth--;
}

// Keeps the start of a remark or an error, on one line.
static void on_text(void *context, const char *text, int length) {
    XmlReader *reader = context;
    if (reader->kind != OBJECT_REMARK && reader->kind != OBJECT_ERROR) {
        return;
    }
    size_t end = strlen(reader->remark);
    for (int at = 0; at < length && end + 1 < sizeof reader->remark; at++) {
        bool is_blank = !isgraph((unsigned char)text[at]);
        if (!is_blank || (end > 0 && reader->remark[end - 1] != ' ')) {
            reader->remark[end++] = is_blank ? ' ' : text[at];
        }
    }
    reader->remark[end] = 0;
}

static void on_doctype(void *context, const char *name, const char *system_id, const char *public_id,
                       int has_entities) {
    (void)system_id, (void)public_id;
    XmlReader *reader = context;
    if (strcasecmp(name, "html") == 0) {
        refuse(reader, "%s", HTML_PAGE);
    } else if (has_entities) {
        refuse(reader, "a DOCTYPE that declares entities is not allowed in a map");
    }
}

// HTML is seldom well-formed XML, so expat may give up before it reaches the tag that says what it is.
static bool explain_failure(XmlReader *reader, bool starts_as_html, bool is_last) {
    if (reader->failed) {
        return false;
    }
    if (starts_as_html) {
        return fail(reader->error, EXIT_USAGE, "%s", HTML_PAGE);
    }
    return fail(reader->error, EXIT_USAGE, "line %lu: %s (%s)", XML_GetCurrentLineNumber(reader->parser),
                is_last ? "the file is truncated: it ends before </osm>" : "the XML is damaged",
                XML_ErrorString(XML_GetErrorCode(reader->parser)));
}

static bool is_html(const char *bytes, size_t size) {
    char start[FORMAT_PROBE_BYTES] = {0};
    memcpy(start, bytes, size < sizeof start ? size : sizeof start - 1);
    return !strstr(start, "<osm") && (strcasestr(start, "<!doctype html") || strcasestr(start, "<html"));
}

static bool parse(XmlReader *reader, Input *input) {
    int64_t fed = 0, parsed = 0;
    for (size_t size = 1; size > 0; fed += (int64_t)size) {
        char *chunk = XML_GetBuffer(reader->parser, CHUNK_BYTES);
        if (!chunk || fed - parsed > LONGEST_TOKEN) {
            return fail(reader->error, EXIT_USAGE, "a tag or comment is longer than the limit of 16 MiB");
        }
        if (!input_read(input, chunk, CHUNK_BYTES, &size, reader->error) ||
            !extract_check(reader->extract, reader->error)) {
            return false;
        }
        bool starts_as_html = fed == 0 && is_html(chunk, size);
        if (XML_ParseBuffer(reader->parser, (int)size, size == 0) != XML_STATUS_OK) {
            return explain_failure(reader, starts_as_html, size == 0);
        }
        int64_t reached = XML_GetCurrentByteIndex(reader->parser);
        parsed = reached > parsed ? reached : parsed;
    }
    return true;
}

bool xml_read(const char *path, Extract *extract, Error *error) {
    Input *input = input_open(path, error);
    if (!input) {
        return false;
    }
    XmlReader reader = {
        .parser = XML_ParserCreate(NULL), .extract = extract, .error = error, .kind = OBJECT_OTHER};
    INVARIANT(reader.parser);
    XML_SetUserData(reader.parser, &reader);
    XML_SetElementHandler(reader.parser, on_start, on_end);
    XML_SetCharacterDataHandler(reader.parser, on_text);
    XML_SetStartDoctypeDeclHandler(reader.parser, on_doctype);
    bool ok = parse(&reader, input);
    XML_ParserFree(reader.parser);
    input_close(input);
    return ok;
}
