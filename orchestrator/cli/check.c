// `dragnet check`: judges a stored run against the rules.
#include "orchestrator/analysis/checker/checker.h"
#include "orchestrator/analysis/stalemate.h"
#include "orchestrator/cli/arguments.h"
#include "orchestrator/cli/commands.h"
#include "orchestrator/cli/run_operand.h"
#include "orchestrator/json.h"
#include "orchestrator/store/store.h"

#include <inttypes.h>
#include <stdio.h>

static json_t *breach_json(const Breach *breach, uint32_t tick_rate) {
    return json_pack("{ss sI so so so}", "rule", rule_label(breach->rule), "tick", (json_int_t)breach->tick,
                     "time", number_json((double)breach->tick / tick_rate), "player",
                     breach->player == NO_PLAYER ? json_null() : json_integer(breach->player), "text",
                     text_json(breach->text));
}

static size_t stalemates_kept(const Findings *findings) {
    return findings->stalemate_count < STALEMATES_KEPT ? findings->stalemate_count : STALEMATES_KEPT;
}

static json_t *stalemates_json(const Findings *findings, uint32_t tick_rate) {
    json_t *list = json_array();
    for (size_t i = 0; i < stalemates_kept(findings); i++) {
        const Stalemate *found = &findings->stalemates[i];
        json_array_append_new(list, json_pack("{si sI so so so}", "player", found->player, "tick",
                                              (json_int_t)found->tick, "time",
                                              number_json((double)found->tick / tick_rate), "x",
                                              number_json(found->place.x), "y", number_json(found->place.y)));
    }
    return list;
}

static void print_stalemates(const Findings *findings, uint32_t tick_rate) {
    for (size_t i = 0; i < stalemates_kept(findings); i++) {
        const Stalemate *found = &findings->stalemates[i];
        printf(
            "A stalemate at %.2f s (tick %u), player %d: wanted, and within %d m of [%.0f, %.0f] for %d s.\n",
            (double)found->tick / tick_rate, found->tick, found->player, STALEMATE_METRES, found->place.x,
            found->place.y, STALEMATE_SECONDS);
    }
    if (findings->stalemate_count > STALEMATES_KEPT) {
        printf("There are %zu more stalemates.\n", findings->stalemate_count - STALEMATES_KEPT);
    }
}

static void print_json(const Findings *findings, uint32_t tick_rate) {
    json_t *rules = json_object(), *first = json_array();
    for (Rule rule = 0; rule < RULE_COUNT; rule++) {
        json_object_set_new(rules, rule_label(rule),
                            json_pack("{sI sI}", "judged", (json_int_t)findings->judged[rule], "breaches",
                                      (json_int_t)findings->broken[rule]));
    }
    for (size_t i = 0; i < findings->kept_count; i++) {
        json_array_append_new(first, breach_json(&findings->kept[i], tick_rate));
    }
    print_json_line(json_pack(
        "{sI so so so so sI so so}", "breaches", (json_int_t)findings->breach_count, "first", first, "rules",
        rules, "pursuit_seconds", number_json(findings->pursuit_seconds), "stuck_seconds",
        number_json(findings->stuck_seconds), "accidents", (json_int_t)findings->accidents, "traffic_speed",
        number_json(findings->traffic_speed), "stalemates", stalemates_json(findings, tick_rate)));
}

static void print_text(const Findings *findings, uint32_t tick_rate) {
    printf("%-5s %9s %9s\n", "rule", "judged", "breaches");
    for (Rule rule = 0; rule < RULE_COUNT; rule++) {
        printf("%-5s %9" PRIu64 " %9" PRIu64 "  %s\n", rule_label(rule), findings->judged[rule],
               findings->broken[rule], rule_summary(rule));
    }
    putchar('\n');
    if (findings->pursuit_seconds > 0) {
        printf("Pursuing units were stuck for %.0f of %.0f s.\n", findings->stuck_seconds,
               findings->pursuit_seconds);
    }
    if (findings->accidents > 0) {
        printf("Accidents between a unit and a player with one star who swerved, braked or was unseen: %u.\n",
               findings->accidents);
    }
    if (!isnan(findings->traffic_speed)) {
        printf("Traffic averaged %.1f m/s in the last minute.\n", findings->traffic_speed);
    }
    print_stalemates(findings, tick_rate);
    for (const Breach *breach = findings->kept; breach < findings->kept + findings->kept_count; breach++) {
        printf("%s at %.2f s (tick %u)", rule_label(breach->rule), (double)breach->tick / tick_rate,
               breach->tick);
        if (breach->player != NO_PLAYER) {
            printf(", player %d", breach->player);
        }
        printf(": %s\n", breach->text);
    }
    if (findings->breach_count == 0) {
        puts("No breach.");
    }
}

static bool check_run(Store *store, bool json, Error *error) {
    const RunFacts *facts = store_facts(store);
    Findings findings;
    if (!checker_check_run(store, &findings, error)) {
        return false;
    }
    if (facts->frame_rate < 1) {
        fprintf(stderr, "warning: %s has under one frame a second, so sight and places are not judged\n",
                store_folder(store));
    }
    (json ? print_json : print_text)(&findings, facts->tick_rate);
    return findings.breach_count == 0 ||
           fail(error, EXIT_UNMET, "%s breaks the rules %" PRIu64 " time%s", store_folder(store),
                findings.breach_count, findings.breach_count == 1 ? "" : "s");
}

bool command_check(int argc, char **argv, Error *error) {
    bool json = false;
    const Option own[] = {{"json", NULL, "Print the findings as one JSON object", .flag = &json}, {0}};
    const Usage usage = {
        .examples =
            "dragnet check RUN\n"
            "dragnet run --service police=./my-police --frame-rate 30 --out mine && dragnet check mine",
        .about = "Judges a stored run against the rules, from its events and frames alone, and exits 1 on a "
                 "breach. A run with a frame for every tick is judged most sharply.",
        .options = (const Option *const[]){own, NULL},
    };
    Store *store = run_operand_open(usage, argc, argv, error);
    bool ok = store && check_run(store, json, error);
    store_close(store);
    return ok;
}
