#!/bin/sh
# same-digest.sh BUILD: one run with chases must have one digest from every compiler, optimisation level,
# thread count and architecture. The builds are those that `make test-portable` makes in and under BUILD.
set -eu
build=$(realpath "$1")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
# The second world is large enough for the services to use their threads.
chases="downtown --duration 40"
crowd="downtown --duration 1 --set city.size=4000 --set traffic.cars=6000 --set traffic.pedestrians=10000"

# digests LABEL THREADS FOLDER [EMULATOR]
digests() {
    for scenario in "$chases" "$crowd"; do
        # shellcheck disable=SC2086
        ${4:-} "$3/dragnet" run $scenario --threads "$2" --check chain --deadline none --frame-rate 0 --json \
            --service "sim=${4:-} $3/dragnet-sim" --service "police=${4:-} $3/dragnet-police" \
            --service "npc=${4:-} $3/dragnet-npc" --service "players=${4:-} $3/dragnet-players" \
            --out "$(mktemp -d -p "$work")"
    done >"$work/summaries"
    jq -es 'length == 2 and (.[0].metrics | .chases > 0 and .dispatches > 0)' "$work/summaries" >/dev/null
    found=$(jq -rs 'map(.digest) | join(" ")' "$work/summaries")
    echo "$found  $1"
    [ "$found" = "${expected:=$found}" ] || { echo "The digests differ." >&2; exit 1; }
}

digests "gcc -O3" 1 "$build"
digests "gcc -O3, two threads" 2 "$build"
digests "gcc -O0" 1 "$build/gcc-O0"
digests "clang -O3, two threads" 2 "$build/clang-O3"
digests "gcc -O2 for aarch64, under qemu" 1 "$build/aarch64" "qemu-aarch64 -L $build/arm-libraries"
