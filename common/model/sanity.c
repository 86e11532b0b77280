// The checks on public tables. Large tables pass through branch-free loops; only a fault is searched for.
#include "common/model/sanity.h"

#include "common/base/vectors.h"
#include "common/model/ladder.h"

#include <string.h>

#define FLOAT_BOUND 1e7F

VECTORISED static bool floats_fit(const f32 *values, size_t count) {
    int wrong = 0;
    for (size_t row = 0; row < count; row++) {
        wrong |= !(fabsf(values[row]) < FLOAT_BOUND);
    }
    return !wrong;
}

VECTORISED static bool ids_rise(const u32 *ids, uint32_t count) {
    int wrong = 0;
    for (size_t row = 1; row < count; row++) {
        wrong |= ids[row] <= ids[row - 1];
    }
    return !wrong;
}

VECTORISED static bool kinds_fit(const u32 *ids, const u8 *kinds, uint32_t count) {
    int wrong = 0;
    for (size_t row = 0; row < count; row++) {
        int of_car = kinds[row] >= BODY_CAR, of_person = (int)(ids[row] >> 29 & 1);
        wrong |= (kinds[row] >= BODY_KINDS) | (of_car == of_person);
    }
    return !wrong;
}

// Columns that lie end to end, as they do in a block, are taken in one pass.
static bool all_floats_fit(const Table *table) {
    const f32 *run = NULL;
    size_t length = 0;
    for (uint32_t column = 0; column < table->schema->column_count; column++) {
        if (table->schema->columns[column].type != COLUMN_f32) {
            continue;
        }
        const f32 *values = table_column(table, column);
        if (length && values != run + length) {
            if (!floats_fit(run, length)) {
                return false;
            }
            length = 0;
        }
        run = length ? run : values;
        length += table->count;
    }
    return floats_fit(run, length);
}

bool sanity_check_floats(const Table *table, Error *error) {
    if (table->count == 0 || all_floats_fit(table)) {
        return true;
    }
    for (uint32_t column = 0; column < table->schema->column_count; column++) {
        const f32 *values = table_column(table, column);
        if (table->schema->columns[column].type == COLUMN_f32 && !floats_fit(values, table->count)) {
            uint32_t row = 0;
            while (floats_fit(&values[row], 1)) {
                row++;
            }
            return fail(error, EXIT_SERVICE, "row %u has %s = %g, which is not a finite number under 1e7",
                        row, table->schema->columns[column].name, values[row]);
        }
    }
    return true;
}

static bool check_order(const Table *table, Error *error) {
    const u32 *ids = table_column(table, 0);
    if (strcmp(table->schema->columns[0].name, "id") != 0 || ids_rise(ids, table->count)) {
        return true;
    }
    uint32_t row = 1;
    while (ids[row] > ids[row - 1]) {
        row++;
    }
    return fail(error, EXIT_SERVICE, "row %u has id %u after id %u, but ids must rise", row, ids[row],
                ids[row - 1]);
}

static bool is_player(int64_t player, const Frame *frame) {
    return player >= 0 && player < frame->setup->players.count;
}

static bool is_player_or_none(int64_t player, const Frame *frame) {
    return player == NO_PLAYER || is_player(player, frame);
}

static bool is_plain_heat_or_crime(uint8_t kind, const Frame *frame) {
    return kind < SCENARIO_CRIMES || own_crime(frame->setup->own, kind);
}

static const char *event_fault(const Frame *frame, const Events *events, uint32_t row, Role writer) {
    EventsRow event = events_get(events, row);
    const OwnRules *own = frame->setup->own;
    if (!event_type_name(own, event.type) || event_writer(event.type) != writer) {
        return "type";
    }
    const EventSpec *spec = event_spec(event.type);
    for (const EventField *field = spec ? spec->fields : NULL; field && field->name; field++) {
        if (field->kind == FIELD_WORD && !event_kind_name(own, &event)) {
            return "kind";
        }
    }
    if (event.type == EVENT_SCRIPTED_HEAT && !is_plain_heat_or_crime(event.kind, frame)) {
        return "kind";
    }
    if (event.type == EVENT_STARS &&
        (event.a < 0 || event.a > MOST_STARS || event.b < 0 || event.b > MOST_STARS)) {
        return "count of stars";
    }
    return is_player_or_none(event.player, frame) ? NULL : "player";
}

static const char *body_fault(const Frame *frame, uint32_t row) {
    Id id = frame->bodies.id[row];
    if (id_owner(id) == ROLE_SIM || !is_player_or_none(id_player(id), frame)) {
        return "id";
    }
    return kinds_fit(&id, &frame->bodies.kind[row], 1) ? NULL : "kind";
}

static const char *request_fault(const Frame *frame, const Requests *requests, uint32_t row) {
    if (requests->type[row] >= REQUEST_TYPES) {
        return "type";
    }
    if (requests->type[row] == REQUEST_HEAT && !is_plain_heat_or_crime(requests->kind[row], frame)) {
        return "kind";
    }
    return requests->type[row] == REQUEST_ADD && !kinds_fit(&requests->id[row], &requests->kind[row], 1)
               ? "kind"
               : NULL;
}

static const char *orders_fault(uint8_t task, uint8_t profile) {
    if (task >= TASKS) {
        return "task";
    }
    return profile < PROFILES ? NULL : "profile";
}

static const char *brief_fault(const Frame *frame, uint32_t row) {
    BriefsRow brief = briefs_get(&frame->briefs, row);
    if (!id_is_officer(brief.id)) {
        return "id";
    }
    if (brief.target != NO_ID && !is_player(id_player(brief.target), frame)) {
        return "target";
    }
    return brief.place > PLACE_RIGHT ? "place" : orders_fault(brief.task, brief.profile);
}

// The name of the column that is wrong in this row, if any.
static const char *row_fault(const Frame *frame, PublicTable table, uint32_t row) {
    switch (table) {
    case PUBLIC_BODIES:
        return body_fault(frame, row);
    case PUBLIC_SIM_EVENTS:
    case PUBLIC_POLICE_EVENTS:
        return event_fault(frame, (const Events *)frame_table(frame, table), row, PUBLIC_SPECS[table].writer);
    case PUBLIC_PLAYER_REQUESTS:
    case PUBLIC_POLICE_REQUESTS:
    case PUBLIC_NPC_REQUESTS:
        return request_fault(frame, (const Requests *)frame_table(frame, table), row);
    case PUBLIC_SUSPECTS:
        if (frame->suspects.stars[row] > MOST_STARS) {
            return "stars";
        }
        return is_player(id_player(frame->suspects.id[row]), frame) ? NULL : "id";
    case PUBLIC_UNITS:
        if (!is_player_or_none(frame->units.player[row], frame)) {
            return "player";
        }
        return orders_fault(frame->units.task[row], frame->units.profile[row]);
    case PUBLIC_BRIEFS:
        return brief_fault(frame, row);
    case PUBLIC_ROADBLOCK_CARS:
        return is_player(id_player(frame->roadblock_cars.target[row]), frame) ? NULL : "target";
    case PUBLIC_AIR_UNITS:
        if (!is_player_or_none(frame->air_units.player[row], frame)) {
            return "player";
        }
        return frame->air_units.task[row] < TASKS ? NULL : "task";
    case PUBLIC_SIGHTINGS:
        return is_player(id_player(frame->sightings.player[row]), frame) ? NULL : "player";
    case PUBLIC_REASONS:
        return is_player(id_player(frame->reasons.player[row]), frame) ? NULL : "player";
    default:
        return NULL;
    }
}

// How many of a table's first rows need a look one by one.
static uint32_t rows_to_inspect(const Frame *frame, PublicTable table) {
    const Bodies *bodies = &frame->bodies;
    if (table == PUBLIC_BODIES && kinds_fit(bodies->id, bodies->kind, bodies->count)) {
        return bodies_people_of(bodies, ROLE_PLAYERS).end;
    }
    return table == PUBLIC_NPC_CONTROLS ? 0 : frame_table(frame, table)->count;
}

bool sanity_check(const Frame *frame, PublicTable table, Error *error) {
    const Table *rows = frame_table(frame, table);
    if (!rows->count) {
        return true;
    }
    if (!sanity_check_floats(rows, error) || !check_order(rows, error)) {
        return false;
    }
    uint32_t end = rows_to_inspect(frame, table);
    for (uint32_t row = 0; row < end; row++) {
        const char *column = row_fault(frame, table, row);
        if (column) {
            return fail(error, EXIT_SERVICE, "row %u has an impossible %s", row, column);
        }
    }
    return true;
}
