// `dragnet ctl`: looks at a running server, or changes it.
#include "orchestrator/cli/arguments.h"
#include "orchestrator/cli/commands.h"
#include "orchestrator/json.h"
#include "orchestrator/runs/serve/control.h"

#include <stdio.h>

enum { MOST_OPERANDS = 66 };

static void print_difference(const char *which, const json_t *difference) {
    if (json_is_object(difference)) {
        printf("  %s: match %.0f, tick %.0f, table %s, %s, field %s: %s in the service, %s in the shadow\n",
               which, number_in(difference, "match"), number_in(difference, "tick"),
               text_in(difference, "table"), text_in(difference, "entity"), text_in(difference, "field"),
               text_in(difference, "service"), text_in(difference, "shadow"));
    }
}

static void print_shadow(const json_t *shadow) {
    printf("\nThe %s service's shadow, %s%s, differed in %.0f of %.0f ticks\n", text_in(shadow, "role"),
           text_in(shadow, "name"), flag_in(shadow, "running") ? "" : ", which has ended",
           number_in(shadow, "differing_ticks"), number_in(shadow, "ticks"));
    const char *table;
    json_t *count;
    json_object_foreach(json_object_get(shadow, "tables"), table, count) {
        printf("  %.0f in %s\n", json_number_value(count), table);
    }
    print_difference("first", json_object_get(shadow, "first"));
    print_difference("last", json_object_get(shadow, "last"));
}

static void print_status(const json_t *status) {
    size_t index;
    const char *name;
    json_t *row;
    json_object_foreach((json_t *)status, name, row) {
        if (json_is_string(row)) {
            printf("%-9s %s\n", name, json_string_value(row));
        }
    }
    puts("\nmatch       tick  players  clients  wanted  run");
    json_array_foreach(json_object_get(status, "matches"), index, row) {
        const char *run = text_in(row, "run");
        printf("%5.0f %10.0f %8.0f %8.0f %7.0f  %s\n", number_in(row, "match"), number_in(row, "tick"),
               number_in(row, "players"), number_in(row, "clients"), number_in(row, "wanted"),
               run[0]                    ? run
               : flag_in(row, "running") ? "(not recorded)"
                                         : "(waiting after a fault)");
    }
    puts("\nrole         pid  service");
    json_array_foreach(json_object_get(status, "services"), index, row) {
        printf("%-7s %8" JSON_INTEGER_FORMAT "  %s%s\n", text_in(row, "role"), integer_in(row, "pid"),
               text_in(row, "name"), flag_in(row, "live") ? " (live)" : "");
    }
    const char *gap = "\n";
    json_object_foreach(json_object_get(status, "settings"), name, row) {
        printf("%s%s = %g\n", gap, name, json_number_value(row));
        gap = "";
    }
}

static void print_answer(const json_t *answer) {
    if (json_object_get(answer, "matches")) {
        print_status(answer);
    } else {
        puts(text_in(answer, "message"));
    }
    if (json_is_object(json_object_get(answer, "shadow"))) {
        print_shadow(json_object_get(answer, "shadow"));
    }
}

bool command_ctl(int argc, char **argv, Error *error) {
    const char *operands[MOST_OPERANDS + 1] = {0};
    bool json = false;
    const Option own[] = {{"json", NULL, "Print the answer as one JSON object", .flag = &json}, {0}};
    const Usage usage = {
        .examples = "dragnet ctl DIR status\n"
                    "dragnet ctl DIR set police.sight_reach=60\n"
                    "dragnet ctl DIR shadow police=./my-police\n"
                    "dragnet ctl DIR swap police=./my-police\n"
                    "dragnet ctl DIR stop",
        .operands = "DIR status|set|swap|shadow|stop [ARGUMENT...]",
        .about =
            "Looks at the server whose --out is DIR, or changes it between two ticks, and returns when that "
            "is done. `set KEY=VALUE...` changes settings. `swap ROLE=COMMAND` replaces a service; with no "
            "COMMAND, by the stock one. `shadow ROLE=COMMAND` runs another beside it, and `status` then says "
            "where they differ; with no COMMAND, it ends the shadow.",
        .options = (const Option *const[]){own, NULL},
        .operand_values = operands,
        .least = 2,
        .most = MOST_OPERANDS,
    };
    if (!arguments_parse(&usage, argc, argv, error)) {
        return false;
    }
    Texts arguments = {.items = operands + 2};
    while (arguments.items[arguments.count]) {
        arguments.count++;
    }
    json_t *answer = control_call(operands[0], operands[1], &arguments, error);
    if (answer && json) {
        print_json_line(json_incref(answer));
    } else if (answer) {
        print_answer(answer);
    }
    json_decref(answer);
    return answer != NULL;
}
