// `dragnet diff`: says where two stored runs part.
#include "orchestrator/runs/diff.h"

#include "orchestrator/analysis/event_json.h"
#include "orchestrator/analysis/story.h"
#include "orchestrator/cli/commands.h"
#include "orchestrator/cli/launch.h"
#include "orchestrator/interrupt.h"
#include "orchestrator/json.h"
#include "orchestrator/store/store.h"

#include <stdlib.h>

typedef struct {
    const char *folders[SIDES];
    Texts services[SIDES];
    ClusterFlags cluster;
    bool json;
} DiffRequest;

static void note_change(json_t *changes, const char *name, json_t *a, json_t *b) {
    if (!json_equal(a, b)) {
        json_object_set_new(changes, name, json_pack("{sO sO}", "a", a, "b", b));
    }
    json_decref(a);
    json_decref(b);
}

static json_t *service_json(const ServiceInfo *service) {
    return text_json(words_of("%s, behaviour %u", service->name, service->behaviour).text);
}

// How the seeds, services and settings differ, by name.
static json_t *changes_json(Store *runs[SIDES]) {
    const RunFacts *a = store_facts(runs[SIDE_A]), *b = store_facts(runs[SIDE_B]);
    json_t *changes = json_object();
    note_change(changes, "seed", json_integer((json_int_t)a->seed), json_integer((json_int_t)b->seed));
    note_change(changes, "tick_rate", json_integer(a->tick_rate), json_integer(b->tick_rate));
    for (Role role = 0; role < ROLE_COUNT; role++) {
        note_change(changes, role_name(role), service_json(&a->services[role]),
                    service_json(&b->services[role]));
    }
    const Settings *settings = store_settings(runs[SIDE_A]);
    for (size_t index = 0; index < settings->count; index++) {
        const Setting *own = &settings->items[index],
                      *other = settings_find(store_settings(runs[SIDE_B]), own->name);
        if (other) {
            note_change(changes, own->name, number_json(own->value), number_json(other->value));
        }
    }
    return changes;
}

static json_t *side_event_json(Store *runs[SIDES], const Diff *diff, int side) {
    const DiffEvent *event = &diff->events[side];
    return event->exists ? event_json(store_setup(runs[side])->own, event->tick,
                                      store_facts(runs[side])->tick_rate, &event->row)
                         : json_null();
}

// A cell is a number, and a row is "present" or "absent".
static json_t *value_json(const char *text) {
    char *end = NULL;
    double value = strtod(text, &end);
    return *end || !isfinite(value) ? json_string(text) : number_json(value);
}

static json_t *diff_json(Store *runs[SIDES], const Diff *diff) {
    json_t *json = json_pack("{sb sI so}", "identical", !diff->parted, "ticks",
                             (json_int_t)diff->shared_ticks, "changes", changes_json(runs));
    if (diff->parted) {
        json_object_update_new(
            json, json_pack("{sI so ss s{so so}}", "tick", (json_int_t)diff->tick, "time",
                            tick_time_json(diff->tick, store_facts(runs[SIDE_A])->tick_rate), "service",
                            role_name(diff->role), "event", "a", side_event_json(runs, diff, SIDE_A), "b",
                            side_event_json(runs, diff, SIDE_B)));
    }
    const Difference *field = &diff->field;
    if (diff->has_field) {
        json_object_update_new(
            json, json_pack("{sI so so so? so so so}", "field_tick", (json_int_t)diff->field_tick, "table",
                            text_json(field->table), "entity", text_json(field->entity), "id",
                            field->has_id ? json_integer(field->id) : NULL, "field", text_json(field->field),
                            "a", value_json(field->a), "b", value_json(field->b)));
    }
    return json;
}

static void print_value(const char *before, const json_t *value, const char *after) {
    fputs(before, stdout);
    json_dumpf(value, stdout, JSON_ENCODE_ANY | JSON_REAL_PRECISION(ANSWER_DIGITS));
    fputs(after, stdout);
}

static void print_changes(Store *runs[SIDES]) {
    json_t *changes = changes_json(runs), *change;
    const char *name;
    json_object_foreach(changes, name, change) {
        printf("  %s", name);
        print_value(": ", json_object_get(change, "a"), " in A, ");
        print_value("", json_object_get(change, "b"), " in B\n");
    }
    json_decref(changes);
}

static void print_events(Store *runs[SIDES], const Diff *diff) {
    if (!diff->events[SIDE_A].exists && !diff->events[SIDE_B].exists) {
        puts("Their events are the same.");
        return;
    }
    puts("The first event that differs:");
    for (int side = SIDE_A; side < SIDES; side++) {
        const DiffEvent *event = &diff->events[side];
        if (!event->exists) {
            printf("  %c has no more\n", "AB"[side]);
            continue;
        }
        printf("  %c %s %s\n", "AB"[side],
               story_clock((double)event->tick / store_facts(runs[side])->tick_rate).text,
               story_words(store_setup(runs[side])->own, &event->row).text);
        json_t *json = side_event_json(runs, diff, side);
        print_value("    ", json, "\n");
        json_decref(json);
    }
}

static void print_diff(Store *runs[SIDES], const Diff *diff) {
    printf("A is %s (%u ticks) and B is %s (%u ticks).\n", store_folder(runs[SIDE_A]),
           store_progress(runs[SIDE_A])->ticks, store_folder(runs[SIDE_B]),
           store_progress(runs[SIDE_B])->ticks);
    print_changes(runs);
    if (!diff->parted) {
        printf("They are identical in the %u ticks that both have.\n", diff->shared_ticks);
        return;
    }
    printf("They part at tick %u (%s), in the %s service%s.\n", diff->tick,
           story_clock((double)diff->tick / store_facts(runs[SIDE_A])->tick_rate).text, role_name(diff->role),
           diff->by_state ? "" : "'s public tables");
    const Difference *field = &diff->field;
    if (diff->has_field) {
        printf("  %stable %s, %s, field %s: %s in A, %s in B\n",
               diff->field_tick == diff->tick
                   ? ""
                   : words_of("at the next checkpoint, tick %u: ", diff->field_tick).text,
               field->table, field->entity, field->field, field->a, field->b);
    }
    print_events(runs, diff);
}

static bool read_options(const DiffRequest *request, ClusterOptions options[SIDES], Error *error) {
    if (!cluster_flags_options(&request->cluster, CHECK_CHAIN, &options[SIDE_A], error)) {
        return false;
    }
    options[SIDE_B] = options[SIDE_A];
    return launch_services(&request->services[SIDE_A], "--a-service", &options[SIDE_A], error) &&
           launch_services(&request->services[SIDE_B], "--b-service", &options[SIDE_B], error);
}

static bool compare(Store *runs[SIDES], const DiffRequest *request, Error *error) {
    ClusterOptions options[SIDES];
    Diff diff;
    if (!read_options(request, options, error) || !diff_stored(runs, &diff, error)) {
        return false;
    }
    interrupt_catch();
    // What is known is printed even when the field cannot be found.
    bool ok = !diff.parted || diff_field(runs, options, &diff, error);
    if (request->json) {
        print_json_line(diff_json(runs, &diff));
    } else {
        print_diff(runs, &diff);
    }
    return ok && (!diff.parted || fail(error, EXIT_UNMET, "%s", ""));
}

bool command_diff(int argc, char **argv, Error *error) {
    DiffRequest request = {0};
    cluster_flags_init(&request.cluster);
    const Option own[] = {
        {"a-service", "ROLE=COMMAND", "A service that the first run was made with; repeatable",
         .texts = &request.services[SIDE_A]},
        {"b-service", "ROLE=COMMAND", "One that the second was made with; repeatable",
         .texts = &request.services[SIDE_B]},
        {"json", NULL, "Print one JSON object", .flag = &request.json},
        {0},
    };
    const Option *const lists[] = {own, request.cluster.options, NULL};
    const Usage usage = {
        .examples = "dragnet diff before after\n"
                    "dragnet diff stock mine --b-service police=./my-police",
        .operands = "RUN RUN",
        .about = "Finds where two runs part, in the ticks that both have: the tick, service, table, entity "
                 "and field, both values, and the first event that differs. It exits 1 if they do.",
        .options = lists,
        .operand_values = request.folders,
        .least = SIDES,
        .most = SIDES,
    };
    Store *runs[SIDES] = {0};
    bool ok = arguments_parse(&usage, argc, argv, error);
    for (int side = SIDE_A; ok && side < SIDES; side++) {
        runs[side] = store_open_verified(request.folders[side], error);
        ok = runs[side];
    }
    ok = ok && compare(runs, &request, error);
    for (int side = SIDE_A; side < SIDES; side++) {
        store_close(runs[side]);
        free((void *)request.services[side].items);
    }
    cluster_flags_free(&request.cluster);
    return ok;
}
