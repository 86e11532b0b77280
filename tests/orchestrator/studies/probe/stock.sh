#!/bin/bash
# stock.sh FOLDER BUDGET MAP...: probes the stock police on each map, and fails on a stalemate. It also fails unless, in
# a fair sample of a fifth of the size, 98% of the players who stay put are arrested.
set -u
folder=$1 budget=$2
shift 2
rm -rf "$folder" && mkdir -p "$folder" || exit 2
for map in "$@"; do
    out=$folder/$(basename "${map%%.osm*}")
    dragnet probe --map "$map" --budget "$budget" --out "$out" --json >>"$folder/searches.json"
    [ $? -le 1 ] || exit 2
    dragnet probe --map "$map" --budget $((budget / 5)) --uniform --out "$out-sample" --json >>"$folder/samples.json"
    [ $? -le 1 ] || exit 2
done
jq -r '"\(.out): \(.chases) chases", (.findings[] | "  \(.text): \(.scenario)")' "$folder/searches.json"
staying='[.[].tactics | .stand, .park, .in_and_out, .circle, .shuttle] | (map(.arrests) | add) as $arrests | (map(.chases) | add) as $chases'
jq -rs "$staying"' | "Staying put: \($arrests) of \($chases) arrested"' "$folder/samples.json"
jq -es "$staying"' | $arrests >= 0.98 * $chases' "$folder/samples.json" >/dev/null &&
    jq -es 'all(.[].findings[]; .kind != "stalemate")' "$folder/searches.json" "$folder/samples.json" >/dev/null
