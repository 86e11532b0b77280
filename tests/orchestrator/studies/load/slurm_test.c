// What Dragnet asks of Slurm, seen by the stand-ins in tests/slurm/fake.
#include "tests/support/shell.h"

#include <criterion/criterion.h>

TestSuite(slurm, .timeout = 120);

#define FAKE "PATH=\"$DRAGNET_SOURCE/tests/slurm/fake:$PATH\" "
#define LOAD FAKE "dragnet load s.yaml --players 0 --warm-up 0 --hold 0.1 --on slurm --out o "

static const char *calls_of(const char *command) {
    scratch_write("s.yaml", "city: {size: 300}\nduration: 0.1\nplayers: [{bot: rampage}]\n");
    shell_ok("%s", command);
    return shell_ok("paste -sd, calls");
}

Test(slurm, a_warning_is_no_task_so_a_lost_task_is_submitted_again) {
    scratch_write("drop", "1\n");
    cr_assert_str_eq(calls_of(LOAD "--cars 1,2"), "submit 0-1%2,cancel,submit 0-0%1,cancel\n");
}

Test(slurm, a_users_filters_hide_no_job) {
    cr_assert_str_eq(calls_of("SQUEUE_PARTITION=gpu SCANCEL_PARTITION=gpu SBATCH_WAIT=1 " LOAD),
                     "submit 0-0%1,cancel\n");
}

Test(slurm, an_array_keeps_within_max_array_tasks) {
    cr_assert_str_eq(calls_of("FAKE_SCHEDULER=defer,max_array_tasks=2 " LOAD "--cars 1,2,3"),
                     "submit 0-1%2,submit 0-0%1,cancel\n");
}

Test(slurm, jobs_holds_over_all_arrays) {
    cr_assert_str_eq(calls_of(FAKE "dragnet ab s.yaml --b-set police.sight_reach=5 --seeds 7 --task-seeds 1 "
                                   "--jobs 4 --on slurm --out o"),
                     "submit 0-2%3,submit 0-2%1,cancel,submit 0-0%1,cancel\n");
}

Test(slurm, a_failed_sbatch_is_tried_again_and_spares_the_arrays_before_it) {
    scratch_write("refuse", "1\n3\n");
    cr_assert_str_eq(calls_of(LOAD "--cars 1,2,3,4"),
                     "submit 0-2%3,submit 0-2%3,submit 0-0%1,cancel,submit 0-0%1,cancel\n");
}

Test(slurm, a_job_that_got_in_though_sbatch_failed_is_not_doubled) {
    scratch_write("lose", "1\n");
    cr_assert_str_eq(calls_of(LOAD), "submit 0-0%1,cancel\n");
}

Test(slurm, a_bad_option_is_not_tried_again) {
    cr_assert_str_eq(calls_of(LOAD "--partition nowhere; [ $? = 2 ]"),
                     "sbatch: error: invalid partition specified: nowhere,cancel\n");
}

Test(slurm, a_task_refuses_a_scenario_that_was_edited_in_the_queue) {
    scratch_write("queue", "sed -i s/300/400/ s.yaml\n");
    calls_of(LOAD "; [ $? != 0 ] && grep -q 'orders another load test' tasks.log && [ ! -e o/load.json ]");
}
