#!/bin/bash
# stock.sh FOLDER BUDGET MAP...: probes the stock police on each map. It fails on a stalemate, or if too few of the
# players who stay put are arrested.
set -u
folder=$1 budget=$2 code=0
shift 2
rm -rf "$folder"
for map in "$@"; do
    out=$folder/$(basename "${map%%.osm*}")
    answer=$(dragnet probe --map "$map" --budget "$budget" --out "$out" --json)
    [ $? -le 1 ] || exit 2
    jq -r '[.tactics | .stand, .park, .in_and_out, .circle, .shuttle] as $staying |
           ([$staying[].arrests] | add) as $arrests | ([$staying[].chases] | add) as $chases |
           "\(.out): \(.chases) chases; \($arrests) of \($chases) who stayed put were arrested",
           (.findings[] | "  \(.text): \(.scenario)"),
           (select(any(.findings[]; .kind == "stalemate") or $arrests < 0.95 * $chases) | "  failed\n" | halt_error)' \
        <<<"$answer" || code=1
done
exit $code
