// The `dragnet` program: finds the command, runs it, and prints its error.
#include "common/memory.h"
#include "orchestrator/cli/commands.h"
#include "orchestrator/suggest.h"
#include "orchestrator/terminal.h"

#include <signal.h>
#include <stdio.h>
#include <string.h>

#define COMMAND_ROW(name, summary) {#name, summary, command_##name},
static const struct {
    const char *name, *summary;
    bool (*run)(int argc, char **argv, Error *error);
} COMMAND_TABLE[] = {COMMANDS(COMMAND_ROW)};

static void print_help(FILE *to) {
    fputs("Examples:\n"
          "  dragnet run                                    a chase on the generated city\n"
          "  dragnet run --map london.osm.pbf --seed 7      one on a real map\n"
          "  dragnet ab --b-set police.sight_reach=40       what a setting does to the game\n"
          "  dragnet load --players 25,100,250              how many players fit in a tick\n"
          "\nUsage: dragnet COMMAND [ARGUMENT...]\n"
          "The police of an open-world crime game, as a deterministic simulation cluster.\n\n",
          to);
    for (size_t index = 0; index < COUNT_OF(COMMAND_TABLE); index++) {
        fprintf(to, "  %-9s %s\n", COMMAND_TABLE[index].name, COMMAND_TABLE[index].summary);
    }
    fputs("\n`dragnet COMMAND --help` says more, and `dragnet --version` gives the version.\n", to);
}

static bool run_command(int argc, char **argv, Error *error) {
    Suggestion near = {.word = argv[0]};
    for (size_t index = 0; index < COUNT_OF(COMMAND_TABLE); index++) {
        if (strcmp(argv[0], COMMAND_TABLE[index].name) == 0) {
            return COMMAND_TABLE[index].run(argc, argv, error);
        }
        suggestion_offer(&near, COMMAND_TABLE[index].name);
    }
    return fail(error, EXIT_USAGE, "there is no command '%s'%s", argv[0],
                near.best ? suggestion_text(&near) : "; `dragnet --help` lists them");
}

static bool dispatch(int argc, char **argv, Error *error) {
    if (argc < 2) {
        print_help(stderr);
        return fail(error, EXIT_USAGE, "%s", "");
    }
    if (strcmp(argv[1], "help") == 0 && argc > 2) {
        return run_command(2, (char *[]){argv[2], "--help", NULL}, error);
    }
    if (strcmp(argv[1], "--help") == 0 || strcmp(argv[1], "-h") == 0 || strcmp(argv[1], "help") == 0) {
        print_help(stdout);
        return true;
    }
    if (strcmp(argv[1], "--version") == 0) {
        puts("dragnet " DRAGNET_VERSION);
        return true;
    }
    return run_command(argc - 1, argv + 1, error);
}

int main(int argc, char **argv) {
    // A limit on file size then shows as a failed write, which is reported like a full disk.
    signal(SIGXFSZ, SIG_IGN);
    terminal_guard();
    Error error = {0};
    bool done = dispatch(argc, argv, &error);
    terminal_clear_status();
    Error later;
    done = terminal_flush(done ? &error : &later) && done;
    if (!done && error.message[0]) {
        fprintf(stderr, "dragnet: %s\n", error.message);
    }
    return done ? EXIT_DONE : (int)error.code;
}
