#!/bin/sh
# Prints a digest of each service's state hashes over two runs, as golden.txt has them. It writes into the present
# folder. A change that is meant to alter one raises that service's `behaviour`; then `make golden` records them.
set -eu

digests() {
    name=$1
    shift
    dragnet run "$@" --check chain --frame-rate 0 --no-report --out "$name" >/dev/null 2>said.txt ||
        { cat said.txt >&2; exit 1; }
    dragnet hashes "$name" >hashes.txt
    for role in sim police npc players; do
        echo "$name $role $(jq -r ".$role" hashes.txt | sha256sum | cut -c 1-16)"
    done
}

digests city downtown --duration 60
digests drawn "$(dirname "$0")/format1/scenarios/every-key.yaml" --duration 60
