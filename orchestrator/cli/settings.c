// dragnet settings: lists what the services declare, as text, JSON or a page of the manual.
#include "common/model/profiles.h"
#include "orchestrator/cli/commands.h"
#include "orchestrator/cli/launch.h"
#include "orchestrator/json.h"

#include <jansson.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { SHOWN_DIGITS = 10 };

typedef struct {
    char initial[32], range[64];
} Values;

static bool is_flag(const Setting *setting) {
    return strcmp(setting->unit, "flag") == 0;
}

static Values values_of(const Setting *setting) {
    Values values = {.range = "true or false"};
    if (is_flag(setting)) {
        snprintf(values.initial, sizeof values.initial, "%s", setting->default_value != 0 ? "true" : "false");
    } else if (strcmp(setting->unit, "profile") == 0) {
        SettingName name = profile_name(NULL, (uint32_t)fmin(fmax(setting->default_value, 0), PROFILES));
        snprintf(values.initial, sizeof values.initial, "%.31s", name.text);
        snprintf(values.range, sizeof values.range, "a name");
    } else {
        snprintf(values.initial, sizeof values.initial, "%.*g", SHOWN_DIGITS, setting->default_value);
        snprintf(values.range, sizeof values.range, "%.*g to %.*g", SHOWN_DIGITS, setting->minimum,
                 SHOWN_DIGITS, setting->maximum);
    }
    return values;
}

static void print_text(const Settings *settings) {
    int width = 0;
    for (size_t i = 0; i < settings->count; i++) {
        int length = (int)strlen(settings->items[i].name);
        width = length > width ? length : width;
    }
    printf("%-*s  %8s  %-8s  %-15s  %s\n", width, "SETTING", "DEFAULT", "UNIT", "RANGE", "MEANING");
    for (size_t i = 0; i < settings->count; i++) {
        const Setting *setting = &settings->items[i];
        Values values = values_of(setting);
        printf("%-*s  %8s  %-8s  %-15s  %s\n", width, setting->name, values.initial, setting->unit,
               values.range, setting->meaning);
    }
}

static void print_cell(const char *text) {
    for (; *text; text++) {
        if (strchr("|<\\", *text)) {
            putchar('\\');
        }
        putchar(*text == '\n' ? ' ' : *text);
    }
}

static void print_markdown_row(const Setting *setting) {
    Values values = values_of(setting);
    printf("| `%s` | %s | ", setting->name, values.initial);
    print_cell(setting->unit);
    printf(" | %s | ", values.range);
    print_cell(setting->meaning);
    printf(" |\n");
}

static void print_markdown(const Settings *settings) {
    printf("<!-- Written by `make docs`. Change the settings where they are declared, not here. -->\n"
           "# Settings\n\n"
           "Change a setting in a [scenario](scenarios.md#settings), or with `--set NAME=VALUE`. "
           "`dragnet settings` prints this list,\n"
           "and with `--service ROLE=COMMAND` the settings of a swapped service.\n");
    for (size_t i = 0; i < settings->count; i++) {
        const char *name = settings->items[i].name;
        size_t role = strcspn(name, ".");
        if (i == 0 || strncmp(name, settings->items[i - 1].name, role + 1) != 0) {
            printf("\n## %.*s\n\n| Setting | Default | Unit | Range | Meaning |\n|---|--:|---|---|---|\n",
                   (int)role, name);
        }
        print_markdown_row(&settings->items[i]);
    }
}

static json_t *value_json(const Setting *setting, double value) {
    return is_flag(setting) ? json_boolean(value != 0) : number_json(value);
}

static void print_json(const Settings *settings) {
    json_t *list = json_array();
    for (size_t i = 0; i < settings->count; i++) {
        const Setting *setting = &settings->items[i];
        json_array_append_new(
            list, json_pack("{ss so so so so so}", "name", setting->name, "unit", text_json(setting->unit),
                            "default", value_json(setting, setting->default_value), "minimum",
                            value_json(setting, setting->minimum), "maximum",
                            value_json(setting, setting->maximum), "meaning", text_json(setting->meaning)));
    }
    print_json_with(json_pack("{so}", "settings", list), JSON_REAL_PRECISION(SHOWN_DIGITS));
}

static bool list_settings(const Texts *services, void (*print)(const Settings *), Error *error) {
    enum { HELLO_SECONDS = 10 };
    ClusterOptions options = {.check = CHECK_CHAIN, .deadline = HELLO_SECONDS, .placement = PLACE_NOWHERE};
    Cluster *cluster =
        launch_services(services, "--service", &options, error) ? cluster_start(&options, error) : NULL;
    if (!cluster) {
        return false;
    }
    print(cluster_settings(cluster));
    cluster_stop(cluster);
    return true;
}

bool command_settings(int argc, char **argv, Error *error) {
    bool json = false, markdown = false;
    Texts services = {0};
    const Option options[] = {
        {"json", NULL, "Print one JSON object", .flag = &json},
        {"markdown", NULL, "Print a page for a manual", .flag = &markdown},
        {"service", "ROLE=COMMAND", "Ask this service in place of the stock one; repeatable",
         .texts = &services},
        {0},
    };
    const Option *const lists[] = {options, NULL};
    const Usage usage = {
        .examples = "dragnet settings | grep sight\n"
                    "dragnet settings --json --service police=./my-police",
        .operands = "",
        .about = "Lists every setting with its unit, default, range and meaning. Change one in a scenario, "
                 "or with --set NAME=VALUE.",
        .options = lists,
    };
    bool ok = arguments_parse(&usage, argc, argv, error);
    if (ok && json && markdown) {
        ok = fail(error, EXIT_USAGE, "give --json or --markdown, not both");
    }
    ok = ok && list_settings(&services, json ? print_json : markdown ? print_markdown : print_text, error);
    free(services.items);
    return ok;
}
