// A police of a few lines, and the scene for it.
#include "tests/sdk/python.h"

#include "common/memory.h"

#include <stdlib.h>

void write_police(const char *body) {
    char *text = memory_format("from dataclasses import dataclass\nfrom dragnet import *\n"
                               "@dataclass\nclass Note:\n  id: u32\n  mark: u8\n"
                               "class Mine(Police):\n%s\nserve(Mine)\n",
                               body);
    scratch_write("mine.py", text);
    free(text);
    scratch_write("ring.yaml", "map:\n"
                               "  roads:\n"
                               "    - {points: [[0, 100], [200, 100]], oneway: true}\n"
                               "    - {points: [[200, 100], [200, 0], [0, 0], [0, 100]]}\n"
                               "    - {points: [[0, 500], [100, 500]], layer: 1}\n"
                               "  spawns: [[0, -8]]\n"
                               "players: [{at: [50, -8]}]\n"
                               "duration: 0.1\n");
}

Outcome run_police(const char *flags) {
    return shell("dragnet run ring.yaml --check chain --no-report --json" SERVICE("police", "mine.py") " %s",
                 flags);
}
