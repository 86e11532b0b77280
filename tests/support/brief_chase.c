// The brief chase.
#include "tests/support/brief_chase.h"

void brief_chase_scenario(void) {
    scratch_write(
        "chase.yaml",
        "map:\n"
        "  roads: [{points: [[-600, 0], [0, 0], [600, 0]]}, {points: [[0, -600], [0, 0], [0, 600]]}]\n"
        "  spawns: [[-500, 8]]\n"
        "duration: 6\n"
        "traffic: {cars: 6, pedestrians: 6}\n"
        "posts: [{at: [-160, -6], heading: 0}]\n"
        "players:\n"
        "  - at: [-100, -2]\n"
        "    car: true\n"
        "    script: [{time: 0, do: go, to: [[500, -2]], speed: 8}, {time: 1, do: heat, amount: 250}]\n");
}

const char *brief_chase(const char *folder, const char *flags) {
    brief_chase_scenario();
    json_t *summary =
        shell_json("dragnet run chase.yaml --json --no-report --check chain --out %s %s", folder, flags);
    return json_string_value(json_object_get(summary, "digest"));
}
