// The scenes that a service on trial plays. They name no setting, as the service may declare none.
#include "orchestrator/studies/conform/tester.h"
#include "orchestrator/texts.h"

#include <stdio.h>
#include <stdlib.h>

// The town is a grid of streets about the origin. Each block is one building round a closed courtyard.
enum { BLOCK = 200, EDGE = 2 * BLOCK, SETBACK = 12, WING = 30 };

#define PLAYERS                                                                                          \
    "posts: [{at: [30, -6], heading: 0}, {at: [-290, -206], heading: 180}]\n"                            \
    "players:\n"                                                                                         \
    "  - {at: [35, -7], script: [{time: 1, do: heat, amount: 10}]}\n"                                    \
    "  - {at: [300, 300], join: 2, script: [{time: 3, do: heat, amount: 600}]}\n"                        \
    "  - {at: [-390, -202], car: true, speed: 28, script: [{time: 0, do: go, to: [[390, -202]], speed: " \
    "28}, {time: 4, do: heat, amount: 600}]}\n"                                                          \
    "  - {at: [206, 100], script: [{time: 50, do: leave}]}\n"                                            \
    "  - {at: [-290, 398], car: true, script: [{time: 1, do: heat, amount: 200}, {time: 1, do: go, to: " \
    "[[-260, 396]], speed: 12}]}\n"                                                                      \
    "  - {at: [-300, 100], script: [{time: 1, do: heat, amount: 30}, {time: 5, do: shoot}]}\n"

// Both units are on their way by the time that the player moves, and the scene ends before either is
// released.
#define HIDER(place)                                                                                         \
    "duration: 29\n"                                                                                         \
    "players: [{at: [40, 40], script: [{time: 1, do: heat, amount: 545}, {time: 9, do: teleport, to: " place \
    "}]}]\n"

// The one unit is on its way by the time that the player moves.
#define YARD_HIDER(place)                                                                                    \
    "duration: 30\n"                                                                                         \
    "players: [{at: [80, 434], script: [{time: 1, do: heat, amount: 60}, {time: 4, do: teleport, to: " place \
    "}]}]\n"
// North of the town, with a gate that no car passes.
#define YARD                                                                                                \
    "    - [[60, 410], [99.25, 410], [99.25, 420], [70, 420], [70, 450], [130, 450], [130, 420], [100.75, " \
    "420], "                                                                                                \
    "[100.75, 410], [140, 410], [140, 460], [60, 460]]\n"

static const char *const SCENE_TEXTS[] = {
    [SCENE_BUSY_TOWN] = "duration: 8\ntraffic: {cars: 12, pedestrians: 12, patrols: 2}\n" PLAYERS
                        "  - {bot: outlaw, stars: 2}\n  - {bot: citizen}\n",
    [SCENE_SCRIPTED_TOWN] = "duration: 60\n" PLAYERS,
    [SCENE_CITY] = "city: {size: 1000}\nduration: 45\ntraffic: {cars: 40, pedestrians: 60, patrols: 4}\n"
                   "players: [{bot: outlaw, stars: 1}, {bot: outlaw, stars: 2}, {bot: outlaw, stars: 3}, "
                   "{bot: citizen}]\n",
    [SCENE_HIDE_NEAR] = HIDER("[-40, -40]"),
    [SCENE_HIDE_FAR] = HIDER("[300, 300]"),
    [SCENE_YARD_NEAR] = YARD_HIDER("[140, 360]"),
    [SCENE_YARD_FAR] = YARD_HIDER("[-300, -300]"),
};

static void draw_street(FILE *out, int offset, bool northward) {
    fputs("    - points: [", out);
    for (int along = -EDGE; along <= EDGE; along += BLOCK) {
        fprintf(out, "[%d, %d], ", northward ? offset : along, northward ? along : offset);
    }
    fputs("]\n", out);
}

static void draw_square(FILE *out, int x, int y, int inset) {
    int low_x = x + inset, low_y = y + inset, high_x = x + BLOCK - inset, high_y = y + BLOCK - inset;
    fprintf(out, "[[%d, %d], [%d, %d], [%d, %d], [%d, %d]]", low_x, low_y, high_x, low_y, high_x, high_y,
            low_x, high_y);
}

static void draw_town(FILE *out) {
    fputs("map:\n  garages: [{at: [-260, 396], radius: 7}]\n  spawns: [[-100, 8], [100, 208], [300, -392]]\n "
          " roads:\n",
          out);
    for (int offset = -EDGE; offset <= EDGE; offset += BLOCK) {
        draw_street(out, offset, false);
        draw_street(out, offset, true);
    }
    fputs("  buildings:\n", out);
    for (int x = -EDGE; x < EDGE; x += BLOCK) {
        for (int y = -EDGE; y < EDGE; y += BLOCK) {
            fputs("    - {outline: ", out);
            draw_square(out, x, y, SETBACK);
            fputs(", holes: [", out);
            draw_square(out, x, y, WING);
            fputs("]}\n", out);
        }
    }
}

bool test_scene_open(TestScene *scene, TestSceneName name, Error *error) {
    PrintedText yaml;
    FILE *out = text_stream(&yaml);
    fputs(SCENE_TEXTS[name], out);
    if (name != SCENE_CITY) {
        draw_town(out);
        fputs(name == SCENE_YARD_NEAR || name == SCENE_YARD_FAR ? YARD : "", out);
    }
    fclose(out);
    city_init(&scene->city);
    setup_init(&scene->setup);
    scene->scenario = scenario_parse(yaml.text, yaml.size, "conform", error);
    free(yaml.text);
    INVARIANT(scene->scenario);
    return scenario_plan(scene->scenario, &scene->plan, error) &&
           scenario_city(scene->scenario, &scene->city, error) &&
           scenario_setup(scene->scenario, &scene->city, &scene->setup, error);
}

void test_scene_free(TestScene *scene) {
    if (scene->scenario) {
        setup_free(&scene->setup);
        city_free(&scene->city);
        scenario_free(scene->scenario);
    }
}
