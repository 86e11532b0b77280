#!/bin/bash
# two-nodes.sh COMMAND...: runs COMMAND with a Slurm of two nodes, `east` and `west`, that lasts as long as it does.
# It needs root. The cluster has its own network, mounts and processes, so nothing of it is reachable or left.
# On the nodes, $UNSHARED is an empty folder of their own, as on a cluster with no shared file system.
set -eu
[ "$$" = 1 ] || exec unshare --net --uts --pid --fork --kill-child --mount-proc "$0" "$@"

home=$(mktemp -d)
trap 'rm -rf "$home"' EXIT
chmod a+rx "$home"
export SLURM_CONF=$home/slurm.conf UNSHARED=$home/unshared
mkdir "$UNSHARED"
hostname localhost
# Slurm's name lookups fail on a host whose only addresses are in 127.0.0.0/8.
ip address add 192.0.2.1/32 dev lo
ip link set lo up

printf '%s\n' >"$SLURM_CONF" ClusterName=dragnet SlurmctldHost=localhost SlurmUser=root MaxArraySize=5 MailProg=/bin/true \
    "AuthInfo=socket=$home/munge" "StateSaveLocation=$home/saved" "SlurmdSpoolDir=$home/spool-%n" \
    "SlurmctldPidFile=$home/controller.pid" "SlurmdPidFile=$home/%n.pid" \
    ProctrackType=proctrack/linuxproc SelectType=select/cons_tres SelectTypeParameters=CR_CPU \
    SlurmdParameters=config_overrides SchedulerParameters=batch_sched_delay=0,sched_min_interval=0,sched_interval=1 \
    'NodeName=east NodeHostname=localhost Port=6821 CPUs=2 RealMemory=4000' 'NodeName=west NodeHostname=localhost Port=6822 CPUs=2 RealMemory=4000' \
    'PartitionName=main Nodes=ALL Default=YES' 'PartitionName=spare Nodes=west'

await() {
    for _ in $(seq 300); do
        if eval "$1" 2>/dev/null; then return; fi
        sleep 0.1
    done
    echo "Slurm did not start: $1" >&2
    tail "$home"/*.log >&2
    exit 1
}

head -c 128 /dev/urandom | install -m 400 /dev/stdin "$home/key"
munged --foreground --socket "$home/munge" --key-file "$home/key" --seed-file "$home/seed" \
    --pid-file "$home/munge.pid" &>"$home/munge.log" &
await 'test -S "$home/munge"'
slurmctld -D &>"$home/controller.log" &
await 'scontrol ping >/dev/null'
for node in east west; do
    unshare --mount sh -c 'mount -t tmpfs none "$UNSHARED" && exec slurmd -D -N "$0"' $node &>"$home/$node.log" &
done
await '[ "$(sinfo --noheader --partition main --states idle --format %D)" = 2 ]'
"$@"
