// `dragnet conform`: tests a service against the protocol, and a police against the rules.
#include "orchestrator/studies/conform/conform.h"

#include "common/memory.h"
#include "orchestrator/cli/commands.h"
#include "orchestrator/cli/launch.h"
#include "orchestrator/cluster/command_line.h"
#include "orchestrator/json.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { VERDICT_WIDTH = 5, NAME_WIDTH = 14 };

typedef struct {
    json_t *tests; // NULL to print lines
    uint32_t count, failed;
} ConformResults;

static void print_line(const char *test, const char *verdict, const char *detail) {
    printf("%-*s%-*s", VERDICT_WIDTH, verdict, NAME_WIDTH, test);
    for (const char *letter = detail; *letter; letter++) {
        putchar(*letter);
        if (*letter == '\n') {
            printf("%*s", VERDICT_WIDTH + NAME_WIDTH, "");
        }
    }
    putchar('\n');
    fflush(stdout);
}

static void report(void *context, const char *test, ConformVerdict verdict, const char *detail) {
    static const char *const WORDS[] = {
        [VERDICT_PASS] = "pass", [VERDICT_FAIL] = "fail", [VERDICT_SKIP] = "skip"};
    ConformResults *results = context;
    results->count++;
    results->failed += verdict == VERDICT_FAIL;
    if (results->tests) {
        json_array_append_new(results->tests, json_pack("{ss ss so}", "name", test, "verdict", WORDS[verdict],
                                                        "detail", text_json(detail)));
    } else {
        print_line(test, verdict == VERDICT_FAIL ? "FAIL" : WORDS[verdict], detail);
    }
}

// The role, the command and the deadline mean what they do for `run`, and are read by the same code.
static bool read_service(const char *role, const char *command, const char *deadline, ConformOptions *options,
                         Error *error) {
    ClusterOptions cluster;
    char *assignment = memory_format("%s=%s", role, command);
    bool ok = cluster_flags_options(&(ClusterFlags){.deadline = deadline}, CHECK_CHAIN, &cluster, error) &&
              launch_services(&(Texts){.items = (const char *[]){assignment}, .count = 1}, "conform",
                              &cluster, error);
    free(assignment);
    options->command = command;
    options->deadline = cluster.deadline;
    return ok && command_line_role(role, strlen(role), "conform", &options->role, error);
}

static bool run_tests(ConformOptions *options, bool json, Error *error) {
    ConformResults results = {.tests = json ? json_array() : NULL};
    options->report = report;
    options->context = &results;
    bool ok = conform_run(options, error);
    if (ok && json) {
        print_json_line(json_pack("{sb sO}", "pass", results.failed == 0, "tests", results.tests));
    }
    json_decref(results.tests);
    return ok && (results.failed == 0 ||
                  fail(error, EXIT_UNMET, "%u of %u tests failed", results.failed, results.count));
}

bool command_conform(int argc, char **argv, Error *error) {
    ConformOptions options = {0};
    const char *operands[2] = {0}, *deadline = NULL;
    bool json = false;
    const Option own[] = {
        {"protocol-only", NULL, "Do not test a police against the rules", .flag = &options.protocol_only},
        {"deadline", "SECONDS",
         "How long the service may take over a tick (default 10); `none` for a debugger", .text = &deadline},
        {"json", NULL, "Print the results as one JSON object", .flag = &json},
        {0},
    };
    const Usage usage = {
        .examples = "dragnet conform police build/examples/cutoff-police\n"
                    "dragnet conform police 'python3 my_police.py' --protocol-only\n"
                    "dragnet conform sim ./my-sim",
        .operands = "ROLE COMMAND",
        .about = "Tests a service against the protocol, and a police against the rules, with the stock "
                 "services in the other roles. ROLE is sim, police, npc or players. COMMAND is one argument, "
                 "which is split into words with no shell. Prints a line a test, and exits 1 if one fails.",
        .options = (const Option *const[]){own, NULL},
        .operand_values = operands,
        .least = 2,
        .most = 2,
    };
    return arguments_parse(&usage, argc, argv, error) &&
           read_service(operands[0], operands[1], deadline, &options, error) &&
           run_tests(&options, json, error);
}
