// A stored load test: going on from it, damage to it, and those of the release.
#include "common/memory.h"
#include "orchestrator/studies/load/measurements_db.h"
#include "orchestrator/studies/load/result.h"
#include "tests/support/shell.h"
#include "tests/support/trials.h"

#include <criterion/criterion.h>
#include <stdio.h>
#include <stdlib.h>

TestSuite(measurements_db, .timeout = 600);

#define FORMAT_1 "\"$DRAGNET_SOURCE/tests/release/format1/load\""
#define LOAD "dragnet load s.yaml --cars 2,4 --warm-up 0 --hold 0.5 --out o"
#define STOPPING LOAD " --no-recovery --service 'sim=sh sim' --service 'npc=sh npc.sh'"

// The sim fails at its second start. The npc service takes its faults from a file that no command names.
static void measure_one_level_of_two(void) {
    scratch_write("s.yaml", "map: m.yaml\ntraffic: {pedestrians: 0}\nsettings: {police.sight_reach: 80}\n");
    scratch_write("m.yaml", "roads: [{points: [[0, 0], [400, 0]]}]\nspawns: [[0, 5]]\n");
    scratch_write("sim", "echo >>starts\n[ $(wc -l <starts) = 2 ] && exit 9\nexec dragnet-sim\n");
    scratch_write("npc.sh", "exec faulty npc $(cat faults)\n");
    scratch_write("faults", "global@99\n");
    Outcome outcome = shell(STOPPING);
    cr_assert_eq(outcome.code, 4, "%s", outcome.err);
}

Test(measurements_db, it_does_not_go_on_under_an_edited_scenario_map_or_service) {
    static const char *const EDITS[][2] = {{"s.yaml", "s/80/70/"},
                                           {"s.yaml", "s/ans: 0/ans: 1/"},
                                           {"m.yaml", "s/400/500/"},
                                           {"npc.sh", "s/exec/exec nice/"},
                                           {"faults", "s/99/9/"}};
    measure_one_level_of_two();
    const char *stored = shell_ok("cat o/* | cksum");
    for (size_t row = 0; row < COUNT_OF(EDITS); row++) {
        shell_ok("sed -i.was '%s' %s", EDITS[row][1], EDITS[row][0]);
        Outcome outcome = shell(STOPPING);
        cr_expect(outcome.code == 2 && contains(outcome.err, "has changed"), "%s: %s", EDITS[row][1],
                  outcome.err);
        cr_assert_str_eq(shell_ok("cat o/* | cksum"), stored);
        shell_ok("mv %s.was %s", EDITS[row][0], EDITS[row][0]);
    }
    shell_ok("echo '# a comment' >>s.yaml && " STOPPING " && jq -e '[.levels[].cars] == [2, 4]' o/load.json");
}

// The measurements in `o`, as the command that stored them finds them; NULL if they are refused.
static json_t *measurements_of(const json_t *test) {
    char *words[32];
    const json_t *command = json_object_get(test, "command");
    for (size_t word = 0; word < json_array_size(command); word++) {
        words[word] = (char *)json_string_value(json_array_get(command, word));
    }
    const char *fingerprint = json_string_value(json_object_get(test, "fingerprint"));
    MeasurementsDbRequest request = {scratch_path("o"),
                                     "load",
                                     (int)json_array_size(command),
                                     words,
                                     fingerprint ? strtoull(fingerprint, NULL, 16) : 0,
                                     true};
    MeasurementsDb db;
    Error error;
    json_t *measurements = measurements_db_open(&db, &request, &error) ? json_incref(db.measurements) : NULL;
    measurements_db_close(&db);
    return measurements;
}

static void flip(FILE *file, long bit) {
    fseek(file, bit / 8, SEEK_SET);
    int byte = fgetc(file);
    fseek(file, bit / 8, SEEK_SET);
    fputc(byte ^ 1 << bit % 8, file);
    fflush(file);
}

Test(measurements_db, a_flipped_bit_gives_the_same_readings_or_a_refusal) {
    scratch_write("s.yaml", "city: {size: 300}\n");
    shell_ok(LOAD);
    const json_t *test = shell_json("sqlite3 o/load.db 'SELECT json FROM test'");
    json_t *sound = measurements_of(test);
    cr_assert_eq(json_array_size(sound), 2);
    FILE *file = fopen(scratch_path("o/load.db"), "r+e");
    // Most of so small a file is blank, so a bit is flipped in every few bytes that are not.
    int refusals = 0, filled = 0;
    for (long place = 0; fseek(file, place, SEEK_SET) == 0; place++) {
        int byte = fgetc(file);
        if (byte == EOF) {
            break;
        }
        if (byte && filled++ % TRIALS(3, 15) == 0) {
            flip(file, 8 * place + filled % 8);
            json_t *found = measurements_of(test);
            cr_assert(!found || json_equal(found, sound), "byte %ld", place);
            refusals += !found;
            json_decref(found);
            flip(file, 8 * place + filled % 8);
        }
    }
    fclose(file);
    json_decref(sound);
    cr_assert_gt(refusals, TRIALS(500, 100));
    shell_ok("sqlite3 o/load.db 'DELETE FROM measurements WHERE number = 1'");
    cr_assert_null(measurements_of(test));
}

Test(measurements_db, a_finished_test_of_the_release_opens_with_its_figures) {
    shell_ok("cp -r " FORMAT_1 "/finished o");
    json_t *measurements = measurements_of(shell_json("cat o/readings.json"));
    const json_t *levels = json_object_get(shell_json("cat o/load.json"), "levels");
    cr_assert_eq(json_array_size(measurements), 2);
    for (size_t row = 0; row < 2; row++) {
        json_t *one = json_pack("[O]", json_array_get(measurements, row)),
               *result = result_make(one, NULL, 0);
        cr_assert(json_equal(result, json_array_get(levels, row)));
        json_decref(result);
        json_decref(one);
    }
    json_decref(measurements);
    shell_ok("diff -r " FORMAT_1 "/finished o");
}

Test(measurements_db, an_interrupted_test_of_the_release_is_finished_and_its_readings_stay) {
    shell_ok("mkdir o && jq -c '.finished = false | del(.readings[1])' " FORMAT_1
             "/finished/readings.json | tee was >o/readings.json && cp " FORMAT_1 "/s.yaml . && " LOAD
             " && cmp was o/readings.json && jq -e '[.levels[].cars] == [2, 4]' o/load.json");
}
