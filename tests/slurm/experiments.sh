#!/bin/bash
# Experiments on a real Slurm. `make test-slurm` runs it under two-nodes.sh.
set -eu
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
# Every path that reaches Slurm has what a shell or Slurm itself might take for code.
mkdir "$work/it's a \"folder\" \$(touch pwned) %j"
cd "$work"/it*

small=("$DRAGNET_SOURCE/tests/orchestrator/studies/experiments/quick.yaml")
ab=(dragnet ab "${small[@]}" --b-set police.sight_reach=5 --json)
figures() { jq -S 'del(.wall_seconds, .out, .a, .b)' "$@"; }
fail() { echo "FAIL: $*" >&2; exit 1; }
await() {
    for _ in $(seq 600); do
        if eval "$1"; then return; fi
        sleep 0.1
    done
    fail "waited a minute for: $1"
}
running() { squeue --noheader --array --states running --format "$1"; }
queue_is_empty() { [ -z "$(squeue --noheader)" ]; }

# In a task, these police wait while there is a file named `hold` or `hold-TASK`.
cat >'my police' <<'END'
#!/bin/sh
if [ -n "${SLURM_JOB_ID:-}" ]; then
    echo "$SLURMD_NODENAME $SLURM_JOB_PARTITION $SLURM_ARRAY_TASK_ID" >>starts
    while [ -e hold ] || [ -e "hold-$SLURM_ARRAY_TASK_ID" ]; do sleep 0.1; done
fi
exec dragnet-police
END
chmod +x 'my police'
held=("${ab[@]}" --b-service 'police="./my police"' --deadline none --seeds 24)
"${held[@]}" --out local | figures >expected

echo "slurm: a killed task and a doubled one leave exactly the local figures"
touch hold
"${held[@]}" --on slurm --task-seeds 4 --out 'on slurm' >answer 2>said &
submitter=$!
await '[ "$(running %i | wc -l)" = 4 ] && [ "$(sort -u starts 2>/dev/null | wc -l)" = 4 ]'
scancel --signal KILL --full "$(running %i | sort | head -n 1)"
touch hold-2
rm hold
# The last order is carried out a second time, after its first result has been merged.
round=$(echo "$PWD"/'on slurm'/tasks/dragnet-*)
await '[ "$(sqlite3 "on slurm/experiment.db" "select count(*) from runs where number >= 20" 2>/dev/null)" = 8 ]'
sbatch --quiet --array 0 --output /dev/null --job-name double "$round/job.sh" "$round" 5 "$PWD" "$(command -v dragnet)" \
    "${held[@]:1}" --on slurm
await '[ -z "$(squeue --noheader --name double)" ]'
rm hold-2
wait $submitter || fail "$(cat said)"
figures answer | diff expected - || fail "the figures differ"
cmp local/runs.csv 'on slurm/runs.csv' || fail "the runs differ"
grep -q '1 of 6 tasks left no result' said || fail "$(cat said)"
grep -q ^east starts && grep -q ^west starts || fail "a node was not used"
[ -z "$(find "$work" /tmp -maxdepth 2 -name pwned)" ] || fail "a path was run as code"

echo "slurm: Ctrl-C cancels the jobs, and the same command submits only what is missing"
touch hold-1
"${held[@]}" --on slurm --task-seeds 6 --partition spare --time 5 --sbatch='--comment=a "b"' --out cut >/dev/null 2>said &
submitter=$!
await '[ "$(sqlite3 cut/experiment.db "select count(*) from runs" 2>/dev/null)" = 36 ]'
await '[ "$(running "%P %l %k")" = "spare 5:00 a \"b\"" ]'
kill -TERM $submitter
wait $submitter && fail "it was not interrupted" || [ $? = 130 ] || fail "$(cat said)"
await queue_is_empty
rm hold-1
"${held[@]}" --on slurm --task-seeds 6 --out cut 2>said | figures | diff expected - || fail "the figures differ"
grep -q '(1 task)' said || fail "$(cat said)"

echo "slurm: a sweep with a target gives the local figures"
sweep=(dragnet sweep "${small[@]}" --vary police.sight_reach=0,80 --target seen_seconds=0..1 --seeds 4 --json)
diff <("${sweep[@]}" | figures) <("${sweep[@]}" --on slurm --task-seeds 2 --sbatch=--cpus-per-task=2 --out 'a\b' 2>said | figures) ||
    fail "$(cat said)"

echo "slurm: a folder that the nodes lack, and a refused option, are named"
refused() {
    "${@:2}" 2>said && fail "it ran" || [ $? = 2 ] || fail "$(cat said)"
    grep -q "$1" said || fail "$(cat said)"
}
refused 'must share the folder' "${ab[@]}" --seeds 1 --on slurm --out "$UNSHARED/ab"
refused 'nowhere' "${ab[@]}" --seeds 1 --on slurm --partition nowhere
await queue_is_empty

echo "slurm: a load test gives the local digests, and the same command then submits nothing"
load=(dragnet load --set city.size=400 --players 0,1 --cars 10 --pedestrians 0 --warm-up 1 --hold 1 --repeat 2 --json)
levels() { jq -c '[.levels[] | [.players, .ticks, .bodies, .digest]]'; }
"${load[@]}" 2>said | levels >expected
for _ in 1 2; do
    "${load[@]}" --on slurm --out 'load on slurm' 2>said | levels | diff expected - || fail "$(cat said)"
done
grep -q 'from the 4 measurements' said && ! grep -q 'task' said || fail "$(cat said)"
