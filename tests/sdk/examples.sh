#!/bin/sh
# Follows the tutorial to its verdict, runs `conform` on each Python example, and learns. All take too long for the suite.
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

if [ -z "${DRAGNET_GYM_PYTHON:-}" ]; then
    echo "skipped learn_to_escape.py: it needs a Python with Gymnasium in DRAGNET_GYM_PYTHON"
    exit
fi
PYTHONPATH="$DRAGNET_BUILD/sdk/lib/python3/dist-packages" "$DRAGNET_GYM_PYTHON" -B \
    "$DRAGNET_SOURCE/sdk/examples/learn_to_escape.py" | tee learned
tail -n 1 learned | awk '{ exit !($(NF - 1) > $(NF - 4) + 10) }'
conform players "learn_to_escape.py $folder/weights.npy"
