// The CPU quota, read from made-up /proc and /sys folders.
#include "orchestrator/cores.h"
#include "tests/support/shell.h"

#include <criterion/criterion.h>
#include <math.h>

Test(cores, the_least_quota_above_a_process_holds) {
    shell_ok("mkdir -p proc/self sys/fs/cgroup/pod/box && echo 0::/pod/box >proc/self/cgroup && "
             "echo max 100000 >sys/fs/cgroup/pod/box/cpu.max");
    cr_assert(isinf(cores_quota(scratch_path("."))));
    scratch_write("sys/fs/cgroup/pod/cpu.max", "150000 100000\n");
    scratch_write("sys/fs/cgroup/cpu.max", "400000 100000\n");
    cr_assert_eq(cores_quota(scratch_path(".")), 1.5);
}

Test(cores, a_container_under_the_first_cgroups_has_its_quota_at_the_mount) {
    shell_ok("mkdir -p proc/self sys/fs/cgroup/cpu");
    scratch_write("proc/self/cgroup", "3:cpuset:/\n2:cpuacct,cpu:/docker/1f\n0::/\n");
    scratch_write("sys/fs/cgroup/cpu/cpu.cfs_period_us", "50000\n");
    scratch_write("sys/fs/cgroup/cpu/cpu.cfs_quota_us", "-1\n");
    cr_assert(isinf(cores_quota(scratch_path("."))));
    scratch_write("sys/fs/cgroup/cpu/cpu.cfs_quota_us", "100000\n");
    cr_assert_eq(cores_quota(scratch_path(".")), 2);
}
