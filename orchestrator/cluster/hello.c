// Reading a hello.
#include "orchestrator/cluster/hello.h"

#include "common/wire/envelope.h"
#include "common/wire/schema.h"
#include "orchestrator/suggest.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_SETTINGS = 1024 };

char *text_made_safe(char *text) {
    for (char *character = text; *character; character++) {
        if ((unsigned char)*character < ' ' && *character != '\n') {
            *character = '?';
        }
    }
    return text;
}

static void take_in(uint64_t *fingerprint, const char *text, uint32_t number) {
    *fingerprint = hash_combine((uint64_t[]){*fingerprint, block_hash(text, strlen(text), number)}, 2);
}

static bool check_public_columns(const Schema *given, PublicTable table, Error *error) {
    const Schema *wanted = PUBLIC_SPECS[table].slot.schema();
    if (schema_equal(given, wanted)) {
        return true;
    }
    error_set(error, EXIT_SERVICE,
              "its table %s is public, and must have these columns:", PUBLIC_SPECS[table].slot.name);
    for (uint32_t column = 0; column < wanted->column_count; column++) {
        error_append(error, "%s %s %s", column ? "," : "", wanted->columns[column].name,
                     column_type_name(wanted->columns[column].type));
    }
    return false;
}

static bool read_table(Declaration *declaration, const Wire__Hello *hello, size_t index, Role role,
                       Error *error) {
    const Wire__Schema *wire = hello->tables[index];
    if (!schema_check(wire, error)) {
        return fail(error, EXIT_SERVICE, "it declares a bad table: %s", error->message);
    }
    for (size_t earlier = 0; earlier < index; earlier++) {
        if (strcmp(hello->tables[earlier]->name, wire->name) == 0) {
            return fail(error, EXIT_SERVICE, "it declares the table %s twice", wire->name);
        }
    }
    Column columns[MAX_COLUMNS];
    Schema schema = schema_from_wire(wire, columns);
    take_in(&declaration->info.fingerprint, wire->name, schema.column_count);
    for (uint32_t column = 0; column < schema.column_count; column++) {
        take_in(&declaration->info.fingerprint, columns[column].name, columns[column].type);
    }
    PublicTable table = declaration->public_as[declaration->table_count++] =
        public_table_named(role, wire->name);
    if (table == PUBLIC_COUNT) {
        return true;
    }
    declaration->info.publishes |= 1U << table;
    declaration->public_count++;
    return check_public_columns(&schema, table, error);
}

static bool read_wish(Declaration *declaration, char *title, Error *error) {
    Suggestion near = {.word = title};
    for (size_t earlier = 0; earlier < declaration->read_count; earlier++) {
        if (strcmp(public_table_title(declaration->reads[earlier]), title) == 0) {
            return fail(error, EXIT_SERVICE, "it asks twice to read %s", title);
        }
    }
    for (PublicTable table = 0; table < PUBLIC_COUNT; table++) {
        if (strcmp(public_table_title(table), title) == 0) {
            declaration->reads[declaration->read_count++] = table;
            return true;
        }
    }
    for (PublicTable table = 0; table < PUBLIC_COUNT; table++) {
        suggestion_offer(&near, public_table_title(table));
    }
    return fail(error, EXIT_SERVICE, "it asks to read '%.64s', which is no public table%s",
                text_made_safe(title), suggestion_text(&near));
}

static bool read_setting(Declaration *declaration, const Wire__Setting *wire, Role role, Error *error) {
    size_t owner = strlen(role_name(role));
    if (!name_is_plain(wire->name) || strncmp(wire->name, role_name(role), owner) != 0 ||
        wire->name[owner] != '.') {
        return fail(error, EXIT_SERVICE,
                    "it declares the setting '%.64s', which is not a plain name that starts with '%s.'",
                    text_made_safe(wire->name), role_name(role));
    }
    if (settings_find(&declaration->settings, wire->name)) {
        return fail(error, EXIT_SERVICE, "it declares the setting %s twice", wire->name);
    }
    if (!(isfinite(wire->minimum) && isfinite(wire->maximum) && wire->minimum <= wire->default_value &&
          wire->default_value <= wire->maximum)) {
        return fail(error, EXIT_SERVICE, "it declares the setting %s with no finite range round its default",
                    wire->name);
    }
    settings_add(&declaration->settings,
                 &(SettingSpec){wire->name, text_made_safe(wire->unit), text_made_safe(wire->meaning),
                                wire->default_value, wire->minimum, wire->maximum, 0});
    return true;
}

static bool check_heading(const Wire__Hello *hello, Role role, Error *error) {
    if (hello->protocol != PROTOCOL_VERSION) {
        return fail(error, EXIT_SERVICE,
                    "it speaks version %u of the protocol, and this orchestrator version %d", hello->protocol,
                    PROTOCOL_VERSION);
    }
    if (strcmp(hello->role, role_name(role)) != 0) {
        return fail(error, EXIT_SERVICE, "it has the role '%.32s', where %s is wanted",
                    text_made_safe(hello->role), role_name(role));
    }
    if (!name_is_plain(hello->name)) {
        return fail(error, EXIT_SERVICE, "it must have a name of 1 to 63 letters, digits, '_', '.' or '-'");
    }
    if (hello->n_tables > MAX_TABLES || hello->n_settings > MOST_SETTINGS) {
        return fail(error, EXIT_SERVICE, "it declares more than %d tables or %d settings", MAX_TABLES,
                    MOST_SETTINGS);
    }
    return true;
}

bool declaration_read(Declaration *declaration, const Wire__Hello *hello, Role role, Error *error) {
    *declaration = (Declaration){
        .info = {.behaviour = hello->behaviour, .snapshots = !hello->no_snapshots, .live = hello->live}};
    bool sound = check_heading(hello, role, error);
    snprintf(declaration->name, sizeof declaration->name, "%s", hello->name);
    take_in(&declaration->info.fingerprint, hello->name, 0);
    for (size_t index = 0; sound && index < hello->n_tables; index++) {
        sound = read_table(declaration, hello, index, role, error);
    }
    for (size_t index = 0; sound && index < hello->n_reads; index++) {
        sound = read_wish(declaration, hello->reads[index], error);
    }
    for (size_t index = 0; sound && index < hello->n_settings; index++) {
        sound = read_setting(declaration, hello->settings[index], role, error);
    }
    if (sound && role == ROLE_SIM && !(declaration->info.publishes & TABLE_BIT(BODIES))) {
        return fail(error, EXIT_SERVICE, "it does not declare the table bodies, which a sim must publish");
    }
    return sound && declaration_read_rules(declaration, hello, role, error);
}

bool declarations_agree(const Declaration *a, const Declaration *b) {
    return a->info.fingerprint == b->info.fingerprint && a->info.behaviour == b->info.behaviour &&
           a->info.live == b->info.live && own_rules_hash(a->own) == own_rules_hash(b->own) &&
           a->read_count == b->read_count &&
           memcmp(a->reads, b->reads, a->read_count * sizeof a->reads[0]) == 0;
}

void declaration_free(Declaration *declaration) {
    settings_free(&declaration->settings);
    free(declaration->own);
    declaration->own = NULL;
}
