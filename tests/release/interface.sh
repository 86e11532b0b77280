#!/bin/sh
# Prints the names that users' programs rely on, a line each: flags, settings, and the fields of JSON answers.
# interface.txt is what the last release printed. It writes into the present folder.
set -eu
scenario=$(dirname "$0")/format1/scenarios/every-key.yaml

# fields LABEL COMMAND...: every path in what the command prints, whose exit code may be a verdict.
fields() {
    label=$1
    shift
    "$@" >answer.json 2>said.txt || [ $? = 1 ] || { cat said.txt >&2; exit 1; }
    jq -r --arg of "$label" 'paths | map(if type == "number" then "[]" else . end) | "\($of) \(join("."))"' answer.json
}

names() {
    for command in run report why events trace hashes check replay diff fork ab sweep load conform map settings \
        scenario keygen; do
        dragnet $command --help | sed -n "s/^      \(--[a-z-]*\).*/flag $command \1/p"
    done
    dragnet settings --json | jq -r '.settings[] | "setting \(.name) \(.unit)"'
    fields settings dragnet settings --json
    fields run dragnet run "$scenario" --check chain --no-report --json --out first
    fields replay dragnet replay first --check chain --json
    fields fork dragnet fork first --at 2 --duration 4 --set police.sight_reach=5 --no-report --json --out second
    fields futures dragnet fork first --at 20 --futures 2 --json --out futures
    fields diff dragnet diff first second --json
    fields why dragnet why first --at 3 --json
    fields check dragnet check first --json
    fields hashes dragnet hashes first
    fields trace dragnet trace first --every 4
    fields map dragnet map "$scenario" --json --geometry
    fields ab dragnet ab "$scenario" --seeds 4 --jobs 1 --b-set police.sight_reach=50 --json --out ab
    fields sweep dragnet sweep "$scenario" --seeds 3 --jobs 1 --vary police.sight_reach=50,70 \
        --target arrest_rate=0..1 --json --out sweep
    fields load dragnet load --set city.size=600 --players 1 --cars 10 --pedestrians 10 --hold 0.5 --warm-up 5 \
        --threshold 'bodies>0' --json --out load
    fields conform dragnet conform players dragnet-players --json
}

names >names.txt
# Which event differs first is a matter of behaviour.
grep -v '^diff event\.[ab]\.' names.txt | LC_ALL=C sort -u
