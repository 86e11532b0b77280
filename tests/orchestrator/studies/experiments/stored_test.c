// An experiment's file: damage is refused, and the release's opens whole.
#include "orchestrator/json.h"
#include "orchestrator/studies/experiments/comparisons.h"
#include "tests/support/shell.h"
#include "tests/support/trials.h"

#include <criterion/criterion.h>
#include <fcntl.h>
#include <unistd.h>
#include <xxhash.h>

#define AB                                                                                               \
    "dragnet ab \"$DRAGNET_SOURCE/tests/orchestrator/studies/experiments/quick.yaml\" --jobs 1 --b-set " \
    "police.sight_reach=5"
#define RELEASED "\"$DRAGNET_SOURCE/tests/release/format1\""

TestSuite(stored, .timeout = 240);

static bool note_run(void *runs, RunId id, const RunResult *run) {
    return json_array_append_new(runs, json_pack("[iiisss]", id.number, id.arm, run->code, run->digest,
                                                 run->failure, run->purpose)) == 0;
}

static bool note_chase(void *chases, RunId id, const ChaseResult *chase) {
    return json_array_append_new(chases, json_pack("[iisoo]", id.number, id.arm, chase->outcome,
                                                   number_json(chase->x), number_json(chase->y))) == 0;
}

static json_t *chases_of(ResultsDb *results, Span span) {
    json_t *chases = json_array();
    results_db_visit_chases(results, span, note_chase, chases);
    return chases;
}

// All that `report` takes from the file, or NULL if it is refused.
static json_t *read_all(const char *folder) {
    Error error;
    Question question = {0};
    ResultsDb *results = results_db_open(folder, false, &error);
    json_t *all = NULL;
    if (results && question_read(&question, results, &error)) {
        json_t *runs = json_array();
        results_db_visit_runs(results, question_span(&question), note_run, runs);
        all =
            json_pack("[ooOOo?o?o]", comparisons_answer(&question, results), runs, question.command,
                      question.scenario, results_db_fact(results, "maps"),
                      results_db_fact(results, "wall_seconds"), chases_of(results, question_span(&question)));
        if (!results_db_check(results, &error)) {
            json_decref(all);
            all = NULL;
        }
    }
    cr_assert(all || error.code == EXIT_USAGE, "%s", error.message);
    question_free(&question);
    results_db_close(results);
    return all;
}

static void flip(int file, uint64_t bit) {
    unsigned char byte = 0;
    cr_assert_eq(pread(file, &byte, 1, (off_t)(bit / 8)), 1);
    byte ^= 1u << bit % 8;
    cr_assert_eq(pwrite(file, &byte, 1, (off_t)(bit / 8)), 1);
}

Test(stored, a_flipped_bit_gives_the_same_answer_or_a_refusal) {
    shell_ok(AB " --seeds 10 --out ab");
    const char *folder = scratch_path("ab");
    json_t *sound = read_all(folder);
    cr_assert(sound);
    int file = open(scratch_path("ab/experiment.db"), O_RDWR | O_CLOEXEC), refused = 0;
    uint64_t bits = 8 * (uint64_t)lseek(file, 0, SEEK_END);
    const uint64_t trials = TRIALS(1000, 150);
    for (uint64_t trial = 0; trial < trials; trial++) {
        uint64_t bit = XXH3_64bits(&trial, sizeof trial) % bits;
        flip(file, bit);
        json_t *read = read_all(folder);
        cr_assert(!read || json_equal(read, sound), "bit %llu gives another answer", (unsigned long long)bit);
        refused += !read;
        json_decref(read);
        flip(file, bit);
    }
    cr_assert(refused > 0 && (uint64_t)refused < trials);
    close(file);
    json_decref(sound);
}

Test(stored, a_lost_or_edited_row_is_refused_by_all_that_read_the_file) {
    const char *edits[] = {"delete from runs where number = 1", "delete from chases where number = 0",
                           "delete from facts where length(value) > 1000",
                           "update runs set code = 4 where number = 0"};
    const char *readers[] = {"dragnet report ab", AB " --seeds 2 --out ab", AB " --show 1 --out ab"};
    shell_ok(AB " --seeds 2 --out sound");
    for (size_t edit = 0; edit < sizeof edits / sizeof *edits; edit++) {
        shell_ok("rm -rf ab; cp -r sound ab; sqlite3 ab/experiment.db '%s'", edits[edit]);
        for (size_t reader = 0; reader < (edit ? 1 : sizeof readers / sizeof *readers); reader++) {
            Outcome outcome = shell("%s", readers[reader]);
            cr_assert(outcome.code == 2 && contains(outcome.err, "damaged"), "%s: %s", edits[edit],
                      outcome.err);
        }
    }
}

// Each line that the release printed is printed, and each cell of its CSV is in the column of the same name.
static void assert_reported_as_released(const char *name) {
    shell_ok("set -e; released=" RELEASED "/%s; dragnet report %s >printed\n"
             "if grep -vxFf printed \"$released/printed.txt\" >&2; then exit 1; fi\n"
             "sqlite3 -csv -header :memory: '.import %s/runs.csv now' \"select $(head -n 1 "
             "\"$released/runs.csv\") from now\" >now\n"
             "cp \"$released/runs.csv\" then.csv; sqlite3 -csv -header :memory: '.import then.csv was' "
             "'select * from was' | diff - now >&2",
             name, name, name);
}

Test(stored, experiments_of_the_release_open_whole_and_are_not_changed_by_it) {
    const char *names[] = {"experiment", "sweep"};
    for (size_t index = 0; index < 2; index++) {
        shell_ok("mkdir %s; cp " RELEASED "/%s/experiment.db %s", names[index], names[index], names[index]);
        assert_reported_as_released(names[index]);
        shell_ok("cmp " RELEASED "/%s/experiment.db %s/experiment.db", names[index], names[index]);
    }
    cr_assert_str_eq(shell_ok("grep confirmation sweep/runs.csv | cut -d, -f1,2"), "3,1\n4,1\n");
}

#define CHASES                                                                                              \
    "sqlite3 %s/experiment.db 'select number, arm, outcome, stars, seconds, x, y from chases where number " \
    "< 4 order by 1, 2'"

Test(stored, an_experiment_of_the_release_is_resumed_only_by_services_that_play_as_its_did) {
    shell_ok("mkdir old; cp " RELEASED "/experiment/experiment.db old; cp -r old before");
    cr_assert_eq(shell(AB " --seeds 5 --set police.sight_reach=70 --out old").code, 2);
    shell_ok("diff -r old before");
    // The stock services may have changed since, so the file is made to say that today's gave its runs.
    shell_ok(AB " --seeds 4 --out new; sqlite3 old/experiment.db \"attach 'new/experiment.db' as today;"
                "update runs set digest = (select digest from today.runs as run where (run.number, run.arm) "
                "= (runs.number, runs.arm));"
                "update facts set value = (select value from today.facts where name = 'fingerprint') where "
                "name = 'fingerprint'\"");
    shell_ok("dragnet report old; cp old/runs.csv before.csv");
    Outcome more = shell(AB " --seeds 5 --out old");
    cr_assert(more.code == 0 && contains(more.err, "has 8 of the runs") && contains(more.out, "5 pairs"),
              "%s", more.err);
    cr_assert_str_eq(shell_ok("dragnet report old >said && head -n 9 old/runs.csv | cmp - before.csv && "
                              "sqlite3 old/experiment.db 'pragma user_version'"),
                     "2\n");
    cr_assert_str_eq(shell_ok(CHASES, "old"), shell_ok(CHASES, "before"));
}
