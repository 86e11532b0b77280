#!/bin/sh
# run.sh BUILD TARGET OPTION...: seeds one fuzzer's corpus and runs it, in BUILD/work/TARGET. The corpus and any
# input that fails stay there; `../../PROGRAM-fuzzer FILE` in that folder runs one again.
set -eu
source=$PWD seeds=$PWD/tests/fuzz/seeds build=$(realpath "$1") target=$2
shift 2
mkdir -p "$build/work/$target/corpus"
cd "$build/work/$target"
cp "$seeds/scene.yaml" .

case $target in
scenario) cp scene.yaml "$source"/scenarios/*.yaml corpus ;;
osm-xml)
    cp "$seeds/hamlet.osm" corpus
    gzip <"$seeds/hamlet.osm" >corpus/gzip
    bzip2 <"$seeds/hamlet.osm" >corpus/bzip2
    ;;
osm-pbf)
    for options in pbf_compression=none pbf_compression=none,pbf_dense_nodes=false pbf_compression=zlib; do
        osmium cat "$seeds/hamlet.osm" --overwrite --output-format "pbf,$options" --output "corpus/$options"
    done
    ;;
browser) for verb in poll take keys pause step speed; do echo "{\"do\": \"$verb\", \"value\": 1}" >"corpus/$verb"; done ;;
control)
    for words in '"status", "arguments": []' '"set", "arguments": ["police.sight_reach=40", "police.crimes.punch=1"]' \
        '"swap", "arguments": ["police=./mine --fast"], "folder": "/"' '"shadow", "arguments": ["npc="]'; do
        echo "{\"do\": $words}" >"corpus/$(echo "$words" | cut -d '"' -f 2)"
    done
    ;;
stored)
    rm -rf run
    "$build/dragnet" run scene.yaml --frame-rate 2 --no-report --out run >/dev/null 2>&1
    cp run/run.db corpus
    ;;
esac

if FUZZ_CORPUS=corpus "../../${target%-*}-fuzzer" corpus -seed=1 -timeout=60 -rss_limit_mb=2000 -close_fd_mask=3 "$@" >log 2>&1; then
    echo "$target: $(tail -n 1 log); $(grep -o 'cov: [0-9]*' log | tail -n 1)"
else
    grep -v '^#[0-9]' log | tail -n 70
    exit 1
fi
