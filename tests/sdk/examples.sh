#!/bin/sh
# Follows the tutorial to its verdict, and runs `conform` on each Python example. Both take too long for the suite.
set -eu
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
cd "$folder"

conform() {
    echo "$2"
    dragnet conform "$1" "dragnet-python $DRAGNET_SOURCE/sdk/examples/$2"
}

"$DRAGNET_SOURCE/tests/sdk/follow.sh" "$DRAGNET_SOURCE/docs/tutorial.md"
test -s answer/report.html
conform police short_police.py
conform players evader.py
conform sim minimal_sim.py
conform npc minimal_npc.py
