// Writes the SQL of the views, that of `events` from the list of event types.
#include "orchestrator/store/views.h"

static const char *const FIXED_VIEWS =
    "CREATE VIEW hashes AS SELECT tick, printf('%016x', sim) AS sim, printf('%016x', police) AS police, "
    "printf('%016x', npc) AS npc, printf('%016x', players) AS players, printf('%016x', ai) AS ai FROM ticks;"
    "CREATE VIEW settings AS SELECT item.value ->> 'name' AS name, item.value ->> 'value' AS value, "
    "item.value ->> 'unit' AS unit FROM documents, json_each(documents.json) AS item "
    "WHERE documents.name = 'settings';"
    "CREATE VIEW metrics AS SELECT item.key AS name, item.value AS value "
    "FROM documents, json_each(documents.json) AS item WHERE documents.name = 'metrics'";

static const char *column_at(size_t offset) {
#define COLUMN_AT(type, name)                  \
    if (offset == offsetof(EventsRow, name)) { \
        return #name;                          \
    }
    EVENT_COLUMNS(COLUMN_AT)
    return "NULL";
}

static void append_field(sqlite3_str *sql, const OwnRules *own, uint32_t type, const EventField *field) {
    const char *column = column_at(field->offset);
    sqlite3_str_appendf(sql, "%Q, ", field->name);
    switch (field->kind) {
    case FIELD_ID:
        sqlite3_str_appendf(sql, "nullif(%s, 0)", column);
        break;
    case FIELD_NUMBER:
        sqlite3_str_appendf(sql, "round(%s, 3)", column);
        break;
    case FIELD_INTEGER:
        sqlite3_str_appendf(sql, "CAST(%s AS INTEGER)", column);
        break;
    case FIELD_FLAG:
        sqlite3_str_appendf(sql, "json(iif(%s, 'true', 'false'))", column);
        break;
    case FIELD_WORD:
        sqlite3_str_appendall(sql, "CASE kind");
        for (uint32_t kind = 0; kind <= UINT8_MAX; kind++) {
            const char *word = event_kind_name(own, &(EventsRow){.type = (u8)type, .kind = (u8)kind});
            if (word) {
                sqlite3_str_appendf(sql, " WHEN %u THEN %Q", kind, word);
            }
        }
        sqlite3_str_appendall(sql, " END");
        break;
    }
}

static void append_fields(sqlite3_str *sql, const OwnRules *own, uint32_t type) {
    EventFields fields = event_fields(own, type);
    sqlite3_str_appendall(sql, "json_object(");
    for (const EventField *field = fields.list; field->name; field++) {
        sqlite3_str_appendall(sql, field == fields.list ? "" : ", ");
        append_field(sql, own, type, field);
    }
    sqlite3_str_appendall(sql, ")");
}

static void append_name(sqlite3_str *sql, const OwnRules *own, uint32_t type) {
    sqlite3_str_appendf(sql, "%Q", event_type_name(own, type));
}

static void append_by_type(sqlite3_str *sql, const OwnRules *own,
                           void (*append)(sqlite3_str *, const OwnRules *, uint32_t), const char *name) {
    sqlite3_str_appendall(sql, ", CASE type");
    for (uint32_t type = 0; type < OWN_EVENTS_END; type++) {
        if (event_type_name(own, type)) {
            sqlite3_str_appendf(sql, "\n WHEN %u THEN ", type);
            append(sql, own, type);
        }
    }
    sqlite3_str_appendf(sql, " END AS %s", name);
}

bool views_create(Database *database, uint32_t tick_rate, const OwnRules *own, Error *error) {
    sqlite3_str *sql = sqlite3_str_new(database->connection);
    sqlite3_str_appendf(sql, "%s; CREATE VIEW events AS SELECT number, tick, tick / %u.0 AS time",
                        FIXED_VIEWS, tick_rate);
    append_by_type(sql, own, append_name, "type");
    sqlite3_str_appendall(sql, ", nullif(player, -1) AS player");
    append_by_type(sql, own, append_fields, "fields");
    sqlite3_str_appendall(sql, " FROM event_rows");
    char *text = sqlite3_str_finish(sql);
    INVARIANT(text);
    bool ok = database_execute(database, text, error);
    sqlite3_free(text);
    return ok;
}
