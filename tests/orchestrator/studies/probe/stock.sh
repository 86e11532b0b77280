#!/bin/bash
# stock.sh FOLDER BUDGET MAP...: probes the stock police on each map, and fails on a stalemate.
set -u
folder=$1 budget=$2
shift 2
rm -rf "$folder" && mkdir -p "$folder" || exit 2
for map in "$@"; do
    out=$folder/$(basename "${map%%.osm*}")
    dragnet probe --map "$map" --budget "$budget" --out "$out" --json >>"$folder/searches.json"
    [ $? -le 1 ] || exit 2
done
jq -r '"\(.out): \(.chases) chases", (.findings[] | "  \(.text): \(.scenario)")' "$folder/searches.json"
jq -es 'all(.[].findings[]; .kind != "stalemate")' "$folder/searches.json" >/dev/null
