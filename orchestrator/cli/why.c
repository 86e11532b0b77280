// dragnet why: explains a player's stars, clocks, sightings and units at a moment of a stored run.
#include "orchestrator/analysis/why/why.h"
#include "orchestrator/analysis/why/wording.h"
#include "orchestrator/cli/arguments.h"
#include "orchestrator/cli/commands.h"
#include "orchestrator/cli/run_operand.h"
#include "orchestrator/json.h"
#include "orchestrator/store/store.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    uint32_t player;
    double at; // NAN for the end of the run
    bool json;
} WhyRequest;

typedef struct {
    Why *why;
    uint32_t last_tick;
} Catchup;

static bool note_event(void *context, uint32_t tick, const EventsRow *event) {
    Catchup *catchup = context;
    if (tick <= catchup->last_tick) {
        why_note(catchup->why, tick, event);
    }
    return tick <= catchup->last_tick;
}

// Has noted every event up to `tick`. NULL on failure.
static Why *why_at(Store *store, const City *city, uint32_t tick, Error *error) {
    Catchup catchup = {why_new(city, store_setup(store), store_settings(store)), tick};
    if (!store_visit_events(store, 0, note_event, &catchup, error)) {
        why_free(catchup.why);
        return NULL;
    }
    return catchup.why;
}

static bool find_tick(const Store *store, const WhyRequest *question, uint32_t *tick, Error *error) {
    uint32_t players = store_setup(store)->players.count, ticks = store_progress(store)->ticks;
    double rate = store_facts(store)->tick_rate;
    if (players == 0 || ticks == store_facts(store)->first_tick) {
        return fail(error, EXIT_USAGE, "%s has no %s", store_folder(store), players ? "ticks" : "players");
    }
    if (question->player >= players) {
        return fail(error, EXIT_USAGE, "--player %u: the players of %s are 0 to %u", question->player,
                    store_folder(store), players - 1);
    }
    double wanted = isnan(question->at) ? ticks : round(question->at * rate);
    if (wanted > ticks) {
        return fail(error, EXIT_USAGE, "--at %g: %s ends at %g s", question->at, store_folder(store),
                    ticks / rate);
    }
    if (wanted < store_facts(store)->first_tick) {
        return fail(error, EXIT_USAGE, "--at %g: %s starts at %g s", question->at, store_folder(store),
                    store_facts(store)->first_tick / rate);
    }
    *tick = (uint32_t)fmin(wanted, ticks - 1);
    return true;
}

static void print_line(json_t *line, const char *topic_before, const Settings *settings) {
    const char *topic = json_string_value(json_object_get(line, "topic"));
    if (strcmp(topic, topic_before) != 0) {
        printf("\n%c%s\n", toupper((unsigned char)*topic), topic + 1);
    }
    printf("  %s", json_string_value(json_object_get(line, "text")));
    const char *name = NULL, *separator = "  [";
    json_t *behind = json_object_get(line, "settings"), *value = NULL;
    json_object_foreach(behind, name, value) {
        char *text = why_setting_text(settings, name);
        printf("%s%s", separator, text);
        free(text);
        separator = ", ";
    }
    puts(json_object_size(behind) ? "]" : "");
}

static void print_answer(const Store *store, const WhyRequest *question, uint32_t tick,
                         const WhyLines *lines) {
    double time = (double)tick / store_facts(store)->tick_rate;
    json_t *worded = json_array();
    for (uint32_t row = 0; row < lines->count; row++) {
        json_array_append_new(
            worded, why_line_json(why_lines_get(lines, row), store_settings(store), store_setup(store)->own));
    }
    if (question->json) {
        print_json_line(json_pack("{si sI sf so}", "player", (int)question->player, "tick", (json_int_t)tick,
                                  "time", time, "lines", worded));
        return;
    }
    printf("Player %u at %.2f s (tick %u)\n", question->player, time, tick);
    const char *topic = "";
    for (size_t index = 0; index < json_array_size(worded); index++) {
        print_line(json_array_get(worded, index), topic, store_settings(store));
        topic = json_string_value(json_object_get(json_array_get(worded, index), "topic"));
    }
    json_decref(worded);
}

static bool answer(Store *store, const WhyRequest *question, Error *error) {
    uint32_t tick = 0;
    if (!find_tick(store, question, &tick, error)) {
        return false;
    }
    const City *city = store_city(store, error);
    const Frame *frame = NULL;
    if (!city || !store_frame_at(store, tick, &frame, error)) {
        return false;
    }
    WhyLines lines;
    table_init(&lines.table, why_lines_schema());
    // An arrest may lie between the frame and the moment, so the events are asked first.
    Why *why = why_at(store, city, tick, error);
    if (why && !why_explain_restart(why, tick, question->player, &lines)) {
        tick = frame ? frame->tick : tick;
        why_free(why);
        why = why_at(store, city, tick, error);
        if (why) {
            why_explain(why, frame, question->player, &lines);
        }
    }
    bool read = why != NULL;
    if (read) {
        print_answer(store, question, tick, &lines);
    }
    table_free(&lines.table);
    why_free(why);
    return read;
}

bool command_why(int argc, char **argv, Error *error) {
    WhyRequest question = {.at = NAN};
    const Option options[] = {
        {"player", "N", "The player; default 0", .integer = &question.player, .maximum = MAX_PLAYERS - 1},
        {"at", "SECONDS", "The moment; default, the end of the run", .number = &question.at, .maximum = 1e9},
        {"json", NULL, "Print one JSON object", .flag = &question.json},
        {0},
    };
    const Usage usage = {
        .examples = "dragnet why runs/first --player 0 --at 42",
        .about = "Explains a player's stars, sightings, clocks and units in the last stored frame at or "
                 "before a moment, with the setting behind each.",
        .options = (const Option *const[]){options, NULL},
    };
    Store *store = run_operand_open(usage, argc, argv, error);
    bool answered = store && answer(store, &question, error);
    store_close(store);
    return answered;
}
