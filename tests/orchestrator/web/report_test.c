// report.html as a file. What it shows is tested in a browser, by viewer/tests.
#include "orchestrator/web/report/page.h"
#include "orchestrator/web/report/replay_data.h"
#include "tests/support/shell.h"

#include <criterion/criterion.h>
#include <stdlib.h>

TestSuite(report, .timeout = 300);

Test(report, is_written_again_from_the_stored_run_alone) {
    shell_ok(
        "cp \"$DRAGNET_SOURCE/tests/orchestrator/web/scenes/lookout.yaml\" . && dragnet run lookout.yaml "
        "--duration 3 --out first");
    shell_ok("rm lookout.yaml && mv first/report.html before.html && mv first moved");
    cr_assert_str_eq(shell_ok("dragnet report moved"), "moved/report.html\n");
    shell_ok("cmp before.html moved/report.html");
}

Test(report, that_cannot_be_written_exits_5_and_leaves_no_part) {
    shell_ok("dragnet run chase --duration 1 --no-report --out run && mkdir run/report.html");
    Outcome outcome = shell("dragnet report run");
    cr_expect(outcome.code == 5 && contains(outcome.err, "run/report.html"), "%s", outcome.err);
    cr_expect_not(contains(shell_ok("ls run"), ".part"));
}

Test(report, text_from_outside_opens_no_element) {
    const char *markup = "</title></script><img src=x><!--";
    json_t *data = json_pack("{ss}", markup, markup);
    Page page = {
        .title = markup, .style = "viewer/answer/style.css", .script = "viewer/page/dom.js", .data = data};
    Error error;
    cr_assert(page_write(&page, scratch_path("page.html"), &error));
    json_decref(data);
    const char *text = shell_ok("cat page.html");
    cr_expect(contains(text, "img src=x"));
    cr_expect_not(contains(text, "<img") || contains(text, "<!--"));
}

// Gives the size of the frames, and the notes as text that the caller frees.
static size_t make_replay_data(size_t budget, char **notes) {
    Error error;
    Store *store = store_open(scratch_path("run"), &error);
    cr_assert(store, "%s", error.message);
    Bytes packer = {0};
    json_t *run = json_pack("{s[]}", "notes");
    cr_assert(replay_data_make(store, budget, &packer, run, &error), "%s", error.message);
    *notes = json_dumps(json_object_get(run, "notes"), 0);
    json_decref(run);
    free(packer.data);
    store_close(store);
    return packer.size;
}

Test(report, a_run_over_the_budget_is_thinned_and_says_so) {
    shell_ok("dragnet run --duration 10 --check chain --no-report --out run");
    char *notes = NULL;
    size_t whole = make_replay_data(REPLAY_DATA_BUDGET, &notes);
    cr_expect_str_eq(notes, "[]");
    free(notes);
    size_t thinned = make_replay_data(whole / 2, &notes);
    cr_expect(thinned <= whole / 2 && thinned > whole / 8, "%zu of %zu", thinned, whole);
    cr_expect(contains(notes, "Thinned to one frame in"), "%s", notes);
    free(notes);
}

Test(report, a_crowd_is_thinned_and_says_so) {
    shell_ok("dragnet run --duration 1 --set traffic.pedestrians=5000 --set players.0.count=20 --check chain "
             "--out run");
    shell_ok("grep -q 'Thinned to one body in' run/report.html && grep -q 'first 16 of 20 players' "
             "run/report.html");
}
