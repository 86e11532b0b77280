// Random drawn scenes, with random scripts and settings: the stock police and the checker must agree on all
// of them.
#include "common/memory.h"
#include "common/random.h"
#include "orchestrator/analysis/checker/checker.h"
#include "services/police/settings.h"
#include "tests/support/scene.h"

#include <criterion/criterion.h>
#include <stdio.h>
#include <stdlib.h>

TestSuite(drawn, .timeout = 900);

enum { SCENES = 30, SECONDS = 60, PLAYERS = 4, STEPS = 10, POSTS = 3, BLOCK = 150, BLOCKS = 4 };

typedef struct {
    uint64_t seed;
    uint32_t draws;
    FILE *out;
} Author;

static int below(Author *author, int count) {
    return (int)random_below(author->seed, 0, 0, author->draws++, (uint32_t)count);
}

// Each is changed in some scenes: to 0, or to up to twice its default.
static const struct {
    const char *name;
    double usual;
} NUMBERS[] = {
    {"heat_max", 875},      {"crime_repeat", 10},     {"speeding_margin", 9}, {"heat_decay", 1},
    {"sight_reach", 80},    {"sight_cone", 180},      {"sight_near", 25},     {"player_sight", 200},
    {"cool_delay", 10},     {"cool_rate", 20},        {"lose_one", 30},       {"lose_two", 37.5},
    {"lose_three", 45},     {"units_one", 2},         {"units_two", 2},       {"units_three", 4},
    {"dispatch_delay", 2},  {"dispatch_interval", 5}, {"leave_time", 20},     {"leave_distance", 300},
    {"strip_interval", 15}, {"search_time", 15},      {"arrest_time", 3},     {"arrest_reach", 6},
    {"fine_one", 100},      {"blame_time", 5},        {"resist_time", 20},    {"hearing_reach", 60},
    {"response_time", 25},  {"haul_time", 2},         {"strip_memory", 10},   {"death_fine", 1},
};
static const char *const FLAGS[] = {"crime_reveals", "recruit_patrols", "arrest_in_car"};

static void write_setting(Author *author, Settings *settings, const char *name, double value,
                          const char *text) {
    char *key = memory_format("police.%s", name);
    settings_add(settings, &(SettingSpec){key, "", "", .default_value = value});
    free(key);
    fprintf(author->out, "%s: %s, ", name, text);
}

static void write_settings(Author *author, Settings *settings) {
    fputs("police: {", author->out);
    for (size_t i = 0; i < COUNT_OF(NUMBERS); i++) {
        if (below(author, 6) == 0) {
            char text[32];
            double value = NUMBERS[i].usual * below(author, 5) / 2;
            snprintf(text, sizeof text, "%g", value);
            write_setting(author, settings, NUMBERS[i].name, value, text);
        }
    }
    for (size_t i = 0; i < COUNT_OF(FLAGS); i++) {
        bool on = below(author, 2);
        write_setting(author, settings, FLAGS[i], on, on ? "true" : "false");
    }
    fputs("}\n", author->out);
}

static void write_map(Author *author) {
    fputs("map:\n  spawns: [[8, 8], [458, 308]]\n  garages: [{at: [150, 150], radius: 9}, {at: [300, 300], "
          "radius: 9}]\n  roads:\n",
          author->out);
    for (int line = 0; line <= BLOCKS * BLOCK; line += BLOCK) {
        for (int along = 0; along < BLOCKS * BLOCK; along += BLOCK) {
            fprintf(author->out, "  - {points: [[%d, %d], [%d, %d]]}\n  - {points: [[%d, %d], [%d, %d]]}\n",
                    along, line, along + BLOCK, line, line, along, line, along + BLOCK);
        }
    }
    fputs("  buildings:\n", author->out);
    for (int block = 0; block < BLOCKS * BLOCKS; block++) {
        int x = block % BLOCKS * BLOCK + 12, y = block / BLOCKS * BLOCK + 12,
            size = 20 + below(author, BLOCK - 44);
        fprintf(author->out, "  - [[%d, %d], [%d, %d], [%d, %d], [%d, %d]]\n", x, y, x + size, y, x + size,
                y + size, x, y + size);
    }
}

// Near one of the middle junctions, so that all meet.
static void write_place(Author *author) {
    int x = (1 + below(author, 2)) * BLOCK, y = (1 + below(author, 2)) * BLOCK,
        along = below(author, 41) - 20, across = below(author, 13) - 6;
    bool northward = below(author, 2);
    fprintf(author->out, "[%d, %d]", x + (northward ? across : along), y + (northward ? along : across));
}

static void write_step(Author *author, int time) {
    static const char *const DEEDS[] = {"stop", "enter", "exit", "punch", "shoot", "enter"};
    int choice = below(author, 40);
    fprintf(author->out, "{time: %d, do: ", time);
    if (choice < 15) {
        fputs(choice < 3 ? "teleport, to: " : "go, to: [", author->out);
        write_place(author);
        if (choice >= 3) {
            fprintf(author->out, "], speed: %d", 3 + below(author, 30));
        }
    } else if (choice < 26) {
        fprintf(author->out, "heat, amount: %d", 10 << below(author, 7));
    } else {
        fputs(DEEDS[below(author, COUNT_OF(DEEDS))], author->out);
    }
    fputs("}, ", author->out);
}

static void write_cast(Author *author) {
    fputs("posts:\n", author->out);
    for (int post = 0; post < POSTS; post++) {
        fprintf(author->out, "- {at: [%d, %d], heading: %d}\n", BLOCK + post * 70 + 30, BLOCK - 7,
                below(author, 360));
    }
    fputs("players:\n", author->out);
    for (int player = 0; player < PLAYERS; player++) {
        int time = below(author, 4);
        fputs("- {at: ", author->out);
        write_place(author);
        fprintf(author->out, ", join: %d, car: %s, script: [", time, below(author, 3) ? "true" : "false");
        for (int step = 0; step < STEPS; step++) {
            time += below(author, 2 * SECONDS / STEPS - 2);
            write_step(author, time);
        }
        fprintf(author->out, "{time: %d, do: leave}]}\n", time + 5);
    }
}

// The checker takes some rules as off for a police that does not declare their settings.
static void declare_the_rest(Settings *settings) {
    for (const SettingSpec *spec = police_settings_specs(); spec->name; spec++) {
        char *name = memory_format("police.%s", spec->name);
        if (!settings_find(settings, name)) {
            settings_add(settings, &(SettingSpec){name, "", "", .default_value = spec->default_value});
        }
        free(name);
    }
}

// The caller frees the text.
static char *write_scene(uint64_t seed, Settings *settings) {
    static const int RATES[] = {30, 30, 20, 60};
    char *text = NULL;
    size_t size = 0;
    Author author = {.seed = seed, .out = open_memstream(&text, &size)};
    fprintf(author.out, "seed: %d\ntick_rate: %d\n", (int)seed, RATES[seed % COUNT_OF(RATES)]);
    fputs(seed % 3 ? "" : "traffic: {cars: 25, pedestrians: 30, patrols: 2}\n", author.out);
    write_settings(&author, settings);
    declare_the_rest(settings);
    write_map(&author);
    write_cast(&author);
    fclose(author.out);
    return text;
}

// One checker gets every frame, and the other every third.
static void check_scene(uint64_t seed) {
    Settings settings = {0};
    char *text = write_scene(seed, &settings);
    Scene *scene = scene_from("%s", text);
    const Frame *frame = scene_frame(scene);
    Checker *sharp = checker_open(frame->city, &settings, frame->tick_rate, 0),
            *coarse = checker_open(frame->city, &settings, frame->tick_rate, 0);
    uint32_t ticks = SECONDS * frame->tick_rate;
    for (uint32_t tick = 0; tick < ticks; tick++) {
        scene_step(scene);
        checker_take_events(sharp, frame);
        checker_take_events(coarse, frame);
        checker_take_frame(sharp, frame);
        if (tick % 3 == 0) {
            checker_take_frame(coarse, frame);
        }
    }
    Checker *checkers[] = {sharp, coarse};
    for (size_t i = 0; i < COUNT_OF(checkers); i++) {
        Findings findings;
        checker_close(checkers[i], ticks, &findings);
        const Breach *first = findings.kept;
        cr_expect_eq(findings.breach_count, 0, "scene %d, checker %zu: %s at tick %u, player %d: %s\n%s",
                     (int)seed, i, rule_label(first->rule), first->tick, first->player, first->text, text);
    }
    scene_free(scene);
    settings_free(&settings);
    free(text);
}

// DRAGNET_SCENES asks for more of them.
Test(drawn, random_scenes_have_no_breach) {
    const char *asked = getenv("DRAGNET_SCENES");
    uint64_t scenes = asked ? strtoull(asked, NULL, 10) : SCENES;
    for (uint64_t seed = 1; seed <= scenes; seed++) {
        check_scene(seed);
    }
}
