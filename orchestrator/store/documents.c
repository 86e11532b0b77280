// Turns a run's facts, progress and settings into JSON, and back.
#include "orchestrator/store/documents.h"

#include "orchestrator/json.h"

#include <float.h>
#include <stdlib.h>
#include <string.h>

enum { HEX_DIGITS = 16 };

const char *run_state_name(RunState state) {
#define STATE_NAME(constant, word) word,
    static const char *const names[] = {RUN_STATES(STATE_NAME)};
    return names[state];
}

const char *run_check_name(Check check) {
    return check == CHECK_TWIN ? "twin" : "chain";
}

static bool hash_from_text(const char *text, uint64_t *hash) {
    *hash = strtoull(text, NULL, 16);
    return strlen(text) == HEX_DIGITS && strspn(text, "0123456789abcdef") == HEX_DIGITS;
}

static bool read_u32(json_t *object, const char *key, uint32_t *value) {
    json_t *member = json_object_get(object, key);
    *value = (uint32_t)json_integer_value(member);
    return json_is_integer(member) && json_integer_value(member) == *value;
}

static bool read_u64(json_t *object, const char *key, uint64_t *value) {
    json_t *member = json_object_get(object, key);
    *value = (uint64_t)json_integer_value(member);
    return json_is_integer(member);
}

static bool read_flag(json_t *object, const char *key, bool *value) {
    *value = flag_in(object, key);
    return json_is_boolean(json_object_get(object, key));
}

static json_t *service_to_json(const ServiceInfo *service) {
    return json_pack("{so sI so sb sb sb sI}", "name", text_json(service->name), "behaviour",
                     (json_int_t)service->behaviour, "fingerprint", hash_json(service->fingerprint), "stock",
                     service->stock, "snapshots", service->snapshots, "live", service->live, "publishes",
                     (json_int_t)service->publishes);
}

static bool service_from_json(json_t *json, ServiceInfo *service) {
    const char *fingerprint;
    service->live = flag_in(json, "live");
    return json_unpack(json, "{ss ss}", "name", &service->name, "fingerprint", &fingerprint) == 0 &&
           hash_from_text(fingerprint, &service->fingerprint) &&
           read_u32(json, "behaviour", &service->behaviour) && read_flag(json, "stock", &service->stock) &&
           read_flag(json, "snapshots", &service->snapshots) &&
           read_u32(json, "publishes", &service->publishes);
}

json_t *facts_to_json(const RunFacts *facts) {
    json_t *expectations = texts_json(facts->expectations, facts->expectation_count),
           *services = json_object();
    for (Role role = 0; role < ROLE_COUNT; role++) {
        json_object_set_new(services, role_name(role), service_to_json(&facts->services[role]));
    }
    return json_pack("{so ss sI sI sI sb so sf sI ss sb so so? sI sI so*}", "scenario",
                     text_json(facts->scenario), "version", facts->version, "seed", (json_int_t)facts->seed,
                     "tick_rate", (json_int_t)facts->tick_rate, "planned_ticks",
                     (json_int_t)facts->planned_ticks, "ends_with_chase", facts->ends_with_chase,
                     "expectations", expectations, "frame_rate", facts->frame_rate, "checkpoint_ticks",
                     (json_int_t)facts->checkpoint_ticks, "check", run_check_name(facts->check), "sync_test",
                     facts->sync_test, "services", services, "parent", text_or_null_json(facts->parent),
                     "fork_tick", (json_int_t)facts->fork_tick, "first_tick", (json_int_t)facts->first_tick,
                     "other_map", facts->other_map ? text_json(facts->other_map) : NULL);
}

static bool expectations_from_json(json_t *json, RunFacts *facts) {
    Texts texts;
    bool sound = texts_from_json(json, &texts);
    facts->expectations = texts.items;
    facts->expectation_count = texts.count;
    return sound;
}

bool facts_from_json(json_t *json, RunFacts *facts) {
    const char *check = "";
    bool sound = json_unpack(json, "{ss ss sF ss}", "scenario", &facts->scenario, "version", &facts->version,
                             "frame_rate", &facts->frame_rate, "check", &check) == 0 &&
                 read_u64(json, "seed", &facts->seed) && read_u32(json, "tick_rate", &facts->tick_rate) &&
                 read_u32(json, "planned_ticks", &facts->planned_ticks) &&
                 read_flag(json, "ends_with_chase", &facts->ends_with_chase) &&
                 read_u32(json, "checkpoint_ticks", &facts->checkpoint_ticks) &&
                 read_flag(json, "sync_test", &facts->sync_test) &&
                 read_u32(json, "fork_tick", &facts->fork_tick) &&
                 expectations_from_json(json_object_get(json, "expectations"), facts);
    json_t *services = json_object_get(json, "services");
    for (Role role = 0; sound && role < ROLE_COUNT; role++) {
        sound = service_from_json(json_object_get(services, role_name(role)), &facts->services[role]);
    }
    facts->check = strcmp(check, run_check_name(CHECK_TWIN)) == 0 ? CHECK_TWIN : CHECK_CHAIN;
    facts->other_map = json_string_value(json_object_get(json, "other_map"));
    facts->parent = json_string_value(json_object_get(json, "parent"));
    sound =
        sound && (!json_object_get(json, "first_tick") || read_u32(json, "first_tick", &facts->first_tick));
    return sound && facts->first_tick <= facts->fork_tick && facts->frame_rate >= 0 &&
           facts->frame_rate <= facts->tick_rate && (facts->parent || facts->fork_tick == 0);
}

json_t *progress_to_json(const RunProgress *progress) {
    return json_pack("{ss sI so sI sI sI sf sI sI sI}", "state", run_state_name(progress->state), "ticks",
                     (json_int_t)progress->ticks, "digest", hash_json(progress->digest), "hashes_checked",
                     (json_int_t)progress->hashes_checked, "restarts", (json_int_t)progress->restarts,
                     "timed_ticks", (json_int_t)progress->timed_ticks, "wall_seconds", progress->wall_seconds,
                     "events", (json_int_t)progress->events, "frames", (json_int_t)progress->frames,
                     "notices", (json_int_t)progress->notices);
}

bool progress_from_json(json_t *json, RunProgress *progress) {
    const char *state, *digest;
    if (json_unpack(json, "{ss ss sF}", "state", &state, "digest", &digest, "wall_seconds",
                    &progress->wall_seconds) != 0) {
        return false;
    }
    progress->state = 0;
    while (progress->state < RUN_STATE_COUNT && strcmp(state, run_state_name(progress->state)) != 0) {
        progress->state++;
    }
    return progress->state < RUN_STATE_COUNT && hash_from_text(digest, &progress->digest) &&
           read_u32(json, "ticks", &progress->ticks) &&
           read_u64(json, "hashes_checked", &progress->hashes_checked) &&
           read_u32(json, "restarts", &progress->restarts) &&
           read_u32(json, "timed_ticks", &progress->timed_ticks) &&
           read_u64(json, "events", &progress->events) && read_u64(json, "frames", &progress->frames) &&
           read_u64(json, "notices", &progress->notices);
}

// JSON has no infinity, which a service may give as a bound.
static double finite_bound(double bound) {
    return fmax(fmin(bound, DBL_MAX), -DBL_MAX);
}

json_t *settings_to_json(const Settings *settings) {
    json_t *list = json_array();
    for (const Setting *setting = settings->items; setting != settings->items + settings->count; setting++) {
        json_array_append_new(
            list,
            json_pack("{so sf so sf sf sf so}", "name", text_json(setting->name), "value",
                      finite_bound(setting->value), "unit", text_json(setting->unit), "default",
                      finite_bound(setting->default_value), "minimum", finite_bound(setting->minimum),
                      "maximum", finite_bound(setting->maximum), "meaning", text_json(setting->meaning)));
    }
    return list;
}

bool settings_from_json(json_t *json, Settings *settings) {
    for (size_t index = 0; index < json_array_size(json); index++) {
        SettingSpec spec = {0};
        double value;
        if (json_unpack(json_array_get(json, index), "{ss sF ss sF sF sF ss}", "name", &spec.name, "value",
                        &value, "unit", &spec.unit, "default", &spec.default_value, "minimum", &spec.minimum,
                        "maximum", &spec.maximum, "meaning", &spec.meaning) != 0 ||
            value < spec.minimum || value > spec.maximum) {
            return false;
        }
        settings_add(settings, &spec)->value = value;
    }
    return json_is_array(json);
}
