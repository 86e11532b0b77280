// KEY=VALUE from the command line. A scenario's key goes into its tree, and a setting onto a list.
#include "orchestrator/inputs/scenario/parts.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { SHOWN_LETTERS = 200 };

static const char *trimmed(Document *document, const char *text, size_t length) {
    while (length > 0 && text[length - 1] == ' ') {
        length--;
    }
    while (length > 0 && *text == ' ') {
        text++;
        length--;
    }
    return document_format(document, "%.*s", (int)length, text);
}

// `--seed 3` arrives as seed=3, and is shown as it was typed.
static const Source *source_of_flag(Document *document, const char *assignment, const char *origin,
                                    uint32_t rank) {
    size_t key_length = strcspn(assignment, "=");
    const char *flag = origin + strspn(origin, "-");
    bool named_by_flag =
        assignment[key_length] && strlen(flag) == key_length && strncmp(flag, assignment, key_length) == 0;
    Source *source = document_take(document, sizeof *source);
    source->label = document_format(document, "%s %.*s", origin, SHOWN_LETTERS,
                                    named_by_flag ? assignment + key_length + 1 : assignment);
    source->folder = "";
    source->rank = rank;
    return source;
}

bool read_assignment(Document *document, const char *assignment, const char *origin, uint32_t rank,
                     Override *override, Error *error) {
    const Source *source = source_of_flag(document, assignment, origin, rank);
    const char *equals = strchr(assignment, '=');
    *override = (Override){.value = {.source = source, .text = "", .line = 1}};
    if (!equals || equals == assignment) {
        return node_fail(&override->value, NULL, error, "expected KEY=VALUE, such as police.sight_reach=60");
    }
    override->name = trimmed(document, assignment, (size_t)(equals - assignment));
    const char *text = trimmed(document, equals + 1, strlen(equals + 1));
    if (*text == '\0') {
        return node_fail(&override->value, NULL, error, "the value is missing");
    }
    // A bare value is taken as typed, so that a path may hold any character.
    if (strchr("[{\"'", *text)) {
        return document_parse(document, source, text, strlen(text), &override->value, error);
    }
    override->value.kind = NODE_TEXT;
    override->value.text = text;
    return true;
}

// Gives the node items of its own, with `more` empty ones at the end.
static Node *copy_items(Document *document, Node *node, uint32_t more) {
    Node *items = document_take(document, (node->count + more) * sizeof *items);
    for (uint32_t i = 0; i < node->count; i++) {
        items[i] = node->items[i];
    }
    node->items = items;
    node->count += more;
    return items;
}

static Node *open_member(Document *document, Node *mapping, const char *key, const Node *value) {
    const Node *member = node_member(mapping, key);
    if (member) {
        ptrdiff_t index = member - mapping->items;
        return &copy_items(document, mapping, 0)[index];
    }
    Node *items = copy_items(document, mapping, 2);
    mapping->kind = NODE_MAPPING;
    items[mapping->count - 2] =
        (Node){.source = value->source, .text = key, .line = value->line, .kind = NODE_TEXT};
    items[mapping->count - 1] = (Node){.source = value->source, .text = "", .line = value->line};
    return &items[mapping->count - 1];
}

// The child of `parent` that `step` names, ready to be changed. NULL if it can have none such.
static Node *open_child(Document *document, Node *parent, const char *parent_name, const char *step,
                        const Node *value, Error *error) {
    bool is_index = *step && step[strspn(step, "0123456789")] == '\0';
    if (!is_index && (parent->kind == NODE_MAPPING || parent->kind == NODE_EMPTY)) {
        return open_member(document, parent, step, value);
    }
    if (parent->kind == NODE_TEXT || parent->kind == NODE_MAPPING) {
        node_error(value, NULL, error, "%s is %s, and has no '%s'", parent_name, node_kind_name(parent),
                   step);
    } else if (!is_index) {
        node_error(value, NULL, error, "%s is a list: name an entry by its number, as in %s.0.%s",
                   parent_name, parent_name, step);
    } else if (strtoul(step, NULL, 10) >= parent->count) {
        node_error(value, NULL, error, "%s has no entry %s: it has %" PRIu32 ", numbered from 0", parent_name,
                   step, parent->count);
    } else {
        return &copy_items(document, parent, 0)[strtoul(step, NULL, 10)];
    }
    return NULL;
}

bool scenario_put(Scenario *scenario, const char *path, Node value, Error *error) {
    Node root = scenario->root, *node = &root;
    if (!expect_mapping(&root, "a scenario", error)) {
        return false;
    }
    char *rest = document_format(scenario->document, "%s", path);
    const char *parent_name = "the scenario";
    for (unsigned depth = 1; rest; depth++) {
        if (depth > MAX_DEPTH) {
            return node_fail(&value, NULL, error, "nested past the limit of %d deep", MAX_DEPTH);
        }
        const char *step = strsep(&rest, ".");
        node = open_child(scenario->document, node, parent_name, step, &value, error);
        if (!node) {
            return false;
        }
        parent_name = step;
    }
    *node = value;
    scenario->root = root;
    return true;
}

// A number stands for a declared crime's Heat alone, so the crime keeps its words.
static const char *full_path(Scenario *scenario, const char *name, const Node *value) {
    static const char PREFIX[] = "crimes.";
    const Node *crimes = node_member(&scenario->root, "crimes");
    bool names_crime = crimes && strncasecmp(name, PREFIX, strlen(PREFIX)) == 0;
    const Node *crime = names_crime ? node_member(crimes, name + strlen(PREFIX)) : NULL;
    return crime && crime->kind == NODE_MAPPING && value->kind == NODE_TEXT
               ? document_format(scenario->document, "%s.heat", name)
               : name;
}

bool scenario_assign(Scenario *scenario, const char *name, Node value, Error *error) {
    if (is_world_key(name)) {
        return scenario_put(scenario, full_path(scenario, name, &value), value, error);
    }
    Override *override = document_take(scenario->document, sizeof *override);
    *override = (Override){scenario->overrides, name, value};
    scenario->overrides = override;
    return true;
}

bool scenario_override(Scenario *scenario, const char *assignment, const char *origin, Error *error) {
    Override override;
    return read_assignment(scenario->document, assignment, origin, scenario->flag_rank, &override, error) &&
           scenario_assign(scenario, override.name, override.value, error);
}

bool expect_replaced(const Node *node, const char *key, const Node *decider, const char *reason,
                     Error *error) {
    return !node || node->source->rank < decider->source->rank ||
           node_fail(node, key, error, "this has no effect, as %s", reason);
}
