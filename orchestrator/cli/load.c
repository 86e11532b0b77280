// dragnet load: measures tick times as the load grows.
#include "common/memory.h"
#include "orchestrator/cli/commands.h"
#include "orchestrator/cli/launch.h"
#include "orchestrator/cli/task_flags.h"
#include "orchestrator/inputs/scenario/fit.h"
#include "orchestrator/interrupt.h"
#include "orchestrator/store/named_output.h"
#include "orchestrator/studies/load/answer.h"
#include "orchestrator/studies/load/load_study.h"

#include <stdlib.h>
#include <string.h>

#define DEFAULT_SCENARIO "rush"
#define DEFAULT_SERVED_SCENARIO "play"
#define DEFAULT_PLAYERS "25,100,250"
#define DEFAULT_HOLD 10.0
#define DEFAULT_WARM_UP 60.0
enum {
    LONGEST_HOLD = 604800,
    MOST_REPEATS = 100,
    DEFAULT_CLIENTS_A_MATCH = 20,
    DEFAULT_TOLERANCE = 25,
    INPUT_TICKS = 3
};

typedef struct {
    const char *scenario, *lists[LOAD_KINDS], *find_max, *profile, *out, *baseline;
    double hold, warm_up, tolerance;
    uint32_t repeats;
    bool realtime, json;
    Texts thresholds;
    ScenarioFlags scenario_flags;
    ClusterFlags cluster_flags;
    TaskFlags task_flags;
    TaskOptions task_options;
    char usual_thresholds[2][32]; // for when none is given
} LoadRequest;

static bool parse(LoadRequest *request, int argc, char **argv, Error *error) {
    const Option own[] = {
        {"players", "A,B,...", "Rampage bots at each level; a single value holds for all",
         .text = &request->lists[LOAD_PLAYERS]},
        {"cars", "A,B,...", "Cars in the traffic at each level", .text = &request->lists[LOAD_CARS]},
        {"pedestrians", "A,B,...", "Pedestrians at each level", .text = &request->lists[LOAD_PEDESTRIANS]},
        {"clients", "A,B,...",
         "Connect this many clients to a real server at each level (default: 20 a match)",
         .text = &request->lists[LOAD_CLIENTS]},
        {"matches", "A,B,...", "The server's matches at each level (default 1)",
         .text = &request->lists[LOAD_MATCHES]},
        {"hold", "SECONDS", "Simulated time measured at each level (default: --duration, or 10)",
         .number = &request->hold, .minimum = 0.001, .maximum = LONGEST_HOLD},
        {"warm-up", "SECONDS", "The longest wait, in simulated time, for the units to be out (default 60)",
         .number = &request->warm_up, .maximum = LONGEST_HOLD},
        {"repeat", "N", "Measure each level this many times, and give the spread",
         .integer = &request->repeats, .minimum = 1, .maximum = MOST_REPEATS},
        {"realtime", NULL, "Pace the ticks, and time each from when it was due", .flag = &request->realtime},
        {"threshold", "RULE", "Such as 'p99<33ms' or 'rss_mb<400'; exit 1 if a level breaks it; repeatable",
         .texts = &request->thresholds},
        {"find-max", "KIND", "Search for the most players, cars, pedestrians, matches or clients that pass",
         .text = &request->find_max},
        {"baseline", "DIR", "An earlier load test; exit 1 if a level has become worse",
         .text = &request->baseline},
        {"tolerance", "PERCENT", "How much worse than the baseline is no regression (default 25)",
         .number = &request->tolerance, .maximum = 10000},
        {"profile", "FILE", "Write a timeline that Perfetto opens", .text = &request->profile},
        {"out", "DIR", "Where the page, the JSON and the CSV go: a new or empty folder",
         .text = &request->out},
        {"json", NULL, "Print the results as one JSON object", .flag = &request->json},
        {0}};
    const Option *const lists[] = {own,
                                   request->scenario_flags.options,
                                   request->cluster_flags.options,
                                   request->task_options.list,
                                   request->cluster_flags.remote_options,
                                   NULL};
    const Usage usage = {
        .examples = "dragnet load --players 25,100,250\n"
                    "dragnet load --players 0 --cars 1000,10000,100000 --pedestrians 0\n"
                    "dragnet load --players 100 --realtime --threshold 'p99<33ms'\n"
                    "dragnet load --clients 200 --matches 10\n"
                    "dragnet load --find-max players --map london.osm.pbf",
        .operands = "[SCENARIO]",
        .about =
            "Steps through levels of load, and measures the ticks at each: their times, where the time goes, "
            "and the memory. The generated city grows to fit. SCENARIO is a YAML file or a built-in name; "
            "the default is " DEFAULT_SCENARIO ", with " DEFAULT_PLAYERS
            " players unless a level is given, or " DEFAULT_SERVED_SCENARIO " for clients and matches.",
        .options = lists,
        .operand_values = &request->scenario,
        .most = 1,
    };
    return arguments_parse(&usage, argc, argv, error);
}

static bool is_served(const LoadRequest *request) {
    const char *sought = request->find_max ? request->find_max : "";
    return request->lists[LOAD_CLIENTS] || request->lists[LOAD_MATCHES] ||
           strcmp(sought, load_kind_name(LOAD_MATCHES)) == 0 ||
           strcmp(sought, load_kind_name(LOAD_CLIENTS)) == 0;
}

static bool read_thresholds(LoadRequest *request, LoadStudy *study, Error *error) {
    const Texts *texts = &request->thresholds;
    char(*usual)[32] = request->usual_thresholds;
    double tick = 1000.0 / study->level_setup.tick_rate;
    snprintf(usual[0], sizeof *usual, "p99<=%.4gms", tick);
    snprintf(usual[1], sizeof *usual, "input_p99<%.4gms", INPUT_TICKS * tick);
    study->threshold_count = texts->count ? texts->count : is_served(request) ? 2 : 1;
    study->thresholds = memory_zeroed(study->threshold_count, sizeof(Threshold));
    bool ok = true;
    for (size_t row = 0; ok && row < study->threshold_count; row++) {
        ok = threshold_read(texts->count ? texts->items[row] : usual[row], &study->thresholds[row], error);
    }
    return ok;
}

// The scenario's humans are the clients' seats, and not a load of their own.
static Level usual_level(const LoadRequest *request, const LevelSetup *level_setup) {
    Level usual = level_setup->usual;
    if (is_served(request)) {
        usual.counts[LOAD_MATCHES] = 1;
        usual.counts[LOAD_CLIENTS] = DEFAULT_CLIENTS_A_MATCH;
        const SetupPlayers *players = &level_setup->setup.players;
        for (uint32_t player = 0; player < players->count && usual.counts[LOAD_PLAYERS] > 0; player++) {
            usual.counts[LOAD_PLAYERS] -= players->bot[player] == BOT_HUMAN;
        }
    }
    return usual;
}

static bool open_baseline(const LoadRequest *request, LoadStudy *study, Error *error) {
    if (!request->baseline) {
        return true;
    }
    study->baseline = (Baseline){request->baseline, measurements_db_read(request->baseline, error),
                                 request->tolerance / 100};
    if (!study->baseline.measurements) {
        error_prefix(error, "--baseline: ");
        return false;
    }
    bool shares_a_level = false;
    for (size_t row = 0; row < study->levels.count; row++) {
        shares_a_level |= baseline_has(&study->baseline, study->levels.items[row]);
    }
    return shares_a_level ||
           fail(error, EXIT_USAGE, "--baseline %s has none of these levels; give the same as it had",
                request->baseline);
}

static bool aim_search(Levels *levels, LoadKind kind, Error *error) {
    Level last = levels->items[levels->count - 1];
    bool rises = last.counts[kind] > levels->items[0].counts[kind];
    last.counts[kind] = levels->items[0].counts[kind];
    levels->varied = kind;
    return levels->count == 1 || (levels->count == 2 && rises && levels_equal(last, levels->items[0])) ||
           fail(error, EXIT_USAGE,
                "--find-max %s chooses its own levels: give --%s as FIRST or FIRST,MOST, and one value for "
                "the others",
                load_kind_name(kind), load_kind_name(kind));
}

static bool has_default_levels(const LoadRequest *request) {
    const char *const *lists = request->lists;
    return !lists[LOAD_PLAYERS] && !lists[LOAD_CARS] && !lists[LOAD_PEDESTRIANS] && !request->find_max &&
           !request->scenario && !is_served(request);
}

// They rise, so the first that the map has no room for is lowered, and is the last.
static void fit_default_levels(Levels *levels, const City *city) {
    Counts wanted = {.players = levels->items[levels->count - 1].counts[LOAD_PLAYERS]};
    Counts room = {.players = fit_room(city).players};
    for (size_t row = 0; row < levels->count; row++) {
        if (levels->items[row].counts[LOAD_PLAYERS] >= room.players) {
            levels->items[row].counts[LOAD_PLAYERS] = room.players;
            levels->count = row + 1;
            fit_tell("the largest level", wanted, room);
        }
    }
}

static bool plan_levels(LoadRequest *request, LoadStudy *study, Error *error) {
    const char *lists[LOAD_KINDS];
    memcpy(lists, request->lists, sizeof lists);
    LoadKind sought = LOAD_KINDS;
    if (request->find_max && !load_kind_read(request->find_max, "--find-max", &sought, error)) {
        return false;
    }
    if (has_default_levels(request)) {
        lists[LOAD_PLAYERS] = DEFAULT_PLAYERS;
    }
    study->level_setup.sends_bots = lists[LOAD_PLAYERS] || sought == LOAD_PLAYERS;
    bool ok = levels_read(lists, usual_level(request, &study->level_setup), &study->levels, error) &&
              (!request->find_max || aim_search(&study->levels, sought, error));
    if (ok && has_default_levels(request) && study->level_setup.least_size == 0) {
        fit_default_levels(&study->levels, &study->level_setup.city);
    }
    for (size_t row = 0; ok && row < study->levels.count; row++) {
        uint32_t *counts = study->levels.items[row].counts;
        if (!lists[LOAD_CLIENTS]) {
            counts[LOAD_CLIENTS] = counts[LOAD_MATCHES] * DEFAULT_CLIENTS_A_MATCH;
        }
        ok = level_setup_check(&study->level_setup, study->levels.items[row], error);
    }
    return ok;
}

static bool choose_where(const LoadRequest *request, LoadStudy *study, Error *error) {
    const char *on = request->task_flags.on;
    if (on && strcmp(on, "slurm") == 0 && (request->profile || request->cluster_flags.remotes.count)) {
        return fail(error, EXIT_USAGE,
                    "--profile and --remote need the cluster to run here, so not --on slurm");
    }
    if (is_served(request) && request->cluster_flags.remotes.count) {
        return fail(error, EXIT_USAGE,
                    "each level of clients starts a server with its own services, so not --remote");
    }
    bool on_slurm = false;
    bool ok = task_flags_check(&request->task_flags, &on_slurm, error);
    study->slurm = on_slurm ? &request->task_flags : NULL;
    return ok;
}

static bool prepare(LoadRequest *request, LoadStudy *study, Error *error) {
    static const NamedOutput PROFILE = {"--profile", "a profile", PROFILE_OPENING};
    if (!named_output_check(&PROFILE, request->profile, error)) {
        return false;
    }
    LevelSetup *level_setup = &study->level_setup;
    for (LoadKind kind = 0; kind < LOAD_KINDS; kind++) {
        level_setup->is_listed[kind] =
            request->lists[kind] || (kind == LOAD_PLAYERS && has_default_levels(request));
    }
    level_setup->scenario = scenario_flags_open(&request->scenario_flags,
                                                request->scenario    ? request->scenario
                                                : is_served(request) ? DEFAULT_SERVED_SCENARIO
                                                                     : DEFAULT_SCENARIO,
                                                error);
    if (!level_setup->scenario ||
        !cluster_flags_options(&request->cluster_flags, CHECK_CHAIN, &level_setup->options, error) ||
        !level_setup_open(level_setup, error)) {
        return false;
    }
    double usual_hold = request->scenario_flags.duration
                            ? (double)level_setup->plan.ticks / level_setup->tick_rate
                            : DEFAULT_HOLD;
    study->method = (LoadMethod){.hold = request->hold > 0 ? request->hold : usual_hold,
                                 .longest_warm_up = request->warm_up,
                                 .realtime = request->realtime || is_served(request)};
    study->repeats = request->repeats;
    return read_thresholds(request, study, error) && plan_levels(request, study, error) &&
           open_baseline(request, study, error) && choose_where(request, study, error);
}

static bool measure(const LoadRequest *request, LoadStudy *study, Error *error) {
    Profiler *profiler = request->profile ? profiler_open(request->profile, error) : NULL;
    if (request->profile && !profiler) {
        return false;
    }
    study->method.profiler = profiler;
    study->method.folder = study->db.folder;
    bool ok = request->find_max ? load_study_find_max(study, error) : load_study_measure(study, error);
    ok = ok && load_study_confirm_regressions(study, error);
    Error later;
    return (!profiler || profiler_close(profiler, ok ? error : &later)) && ok;
}

static bool run_study(const LoadRequest *request, LoadStudy *study, Error *error) {
    MeasurementsDb *db = &study->db;
    interrupt_catch();
    if (!level_setup_start(&study->level_setup, error)) {
        return false;
    }
    MeasurementsDbRequest place = {
        request->out, "load", study->argc, study->argv, study->level_setup.fingerprint, study->slurm != NULL};
    if (!measurements_db_open(db, &place, error) || !load_study_confirm(study, error)) {
        return false;
    }
    bool measured = measure(request, study, error);
    return load_answer_give(
        study, (LoadForm){request->json, request->thresholds.count > 0, request->find_max != NULL}, measured,
        error);
}

bool command_load(int argc, char **argv, Error *error) {
    LoadRequest request = {.warm_up = DEFAULT_WARM_UP, .repeats = 1, .tolerance = DEFAULT_TOLERANCE};
    LoadStudy study = {.argc = argc, .argv = argv};
    scenario_flags_init(&request.scenario_flags);
    cluster_flags_init(&request.cluster_flags);
    request.task_options = task_flags_options(&request.task_flags);
    bool ok = parse(&request, argc, argv, error) && prepare(&request, &study, error) &&
              (request.task_flags.task ? load_study_answer(&study, &request.task_flags, error)
                                       : run_study(&request, &study, error));
    level_setup_close(&study.level_setup);
    measurements_db_close(&study.db);
    scenario_free(study.level_setup.scenario);
    free(study.thresholds);
    json_decref(study.baseline.measurements);
    free((void *)request.thresholds.items);
    scenario_flags_free(&request.scenario_flags);
    cluster_flags_free(&request.cluster_flags);
    task_flags_free(&request.task_flags);
    return ok;
}
