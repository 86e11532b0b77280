// Describes a run, its city and its events for the viewer.
#include "orchestrator/web/report/describe.h"

#include "common/memory.h"
#include "orchestrator/analysis/story.h"
#include "orchestrator/analysis/why/wording.h"
#include "orchestrator/json.h"

#include <inttypes.h>

static const TableSlot DRAWN_TABLES[] = {
    TABLE_SLOT(City, facts, city_facts),   TABLE_SLOT(City, roads, roads),
    TABLE_SLOT(City, points, road_points), TABLE_SLOT(City, rings, rings),
    TABLE_SLOT(City, parks, rings),        TABLE_SLOT(City, corners, city_points),
    TABLE_SLOT(City, garages, garages),    TABLE_SLOT(City, spawns, city_points),
    TABLE_SLOT(City, barriers, barriers),
};

static json_t *city_schemas(void) {
    json_t *schemas = json_array();
    for (size_t index = 0; index < COUNT_OF(DRAWN_TABLES); index++) {
        json_array_append_new(schemas, packed_schema_json(DRAWN_TABLES[index].name,
                                                          DRAWN_TABLES[index].schema(), PUBLIC_COUNT));
    }
    return schemas;
}

void describe_city(Bytes *bytes, const City *city) {
    Codec codec = {0};
    for (size_t index = 0; index < COUNT_OF(DRAWN_TABLES); index++) {
        codec_restart(&codec);
        codec_append(&codec, table_at(city, &DRAWN_TABLES[index]));
    }
    bytes_append(bytes, codec.bytes, codec.size);
    codec_free(&codec);
}

static json_t *settings_json(const Settings *settings) {
    json_t *values = json_object();
    for (size_t index = 0; index < settings->count; index++) {
        json_object_set_new(values, settings->items[index].name, number_json(settings->items[index].value));
    }
    return values;
}

json_t *describe_run(const char *scenario, const char *other_map, uint64_t seed, uint32_t ticks,
                     const Setup *setup, const Settings *settings) {
    // The seed is text, as JavaScript's numbers hold only 53 bits.
    return json_pack("{so so* so sI si si so so so so}", "name", text_json(other_map ? other_map : scenario),
                     "scenario", other_map ? text_json(scenario) : NULL, "seed",
                     json_sprintf("%" PRIu64, seed), "ticks", (json_int_t)ticks, "tickRate",
                     (int)setup->world.tick_rate[0], "players", (int)setup->players.count, "settings",
                     settings_json(settings), "phrasebook", why_phrasebook(settings, setup->own),
                     "citySchemas", city_schemas(), "frameSchemas", frame_schemas());
}

json_t *describe_tables(TableSet tables) {
    json_t *names = json_array();
    for (int table = 0; table < PUBLIC_COUNT; table++) {
        if (tables >> table & 1) {
            json_array_append_new(names, json_string(public_table_title(table)));
        }
    }
    return names;
}

bool describe_wants(const OwnRules *own, const EventsRow *event) {
    return event->player != NO_PLAYER && event_type_name(own, event->type) && event->type != EVENT_REFUSED &&
           event->type != EVENT_SCRIPTED_HEAT;
}

json_t *describe_event(const OwnRules *own, const TimedEvent *timed) {
    const EventsRow *event = &timed->row;
    EventFields declared = event_fields(own, event->type);
    json_t *fields = json_object();
    for (const EventField *field = declared.list; field->name; field++) {
        double value = event_value(event, field);
        json_object_set_new(fields, field->name, rounded_json(value, 100));
    }
    const char *word = event_kind_name(own, event);
    return json_pack("{sI ss ss* si ss so}", "tick", (json_int_t)timed->tick, "type",
                     event_type_name(own, event->type), "word", word, "player", event->player, "text",
                     story_words(own, event).text, "fields", fields);
}
