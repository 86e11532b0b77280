#!/bin/sh
# package.sh FILE.deb: installs the package, uses it outside the checkout, and removes it.
set -eu
work=$(mktemp -d)
trap 'dpkg --purge dragnet >/dev/null; rm -rf "$work"' EXIT
dpkg --install "$1" >/dev/null
cd "$work"
PATH=/usr/bin:/bin:/usr/sbin:/sbin
dragnet --version
dragnet run chase --json --out chase | jq -e '.metrics | .chases > 0 and .dispatches > 0' >/dev/null
dragnet replay chase >/dev/null
test -s chase/report.html
unit=$(sed -n 's|^ExecStart=||p' /usr/lib/systemd/system/dragnet.service | sed 's|/var/lib/dragnet|served|; s|9470|0|')
DRAGNET_ARGUMENTS='chase --duration 1' sh -c "$unit" >/dev/null 2>&1
dragnet replay served/match-0/run-00000001 >/dev/null
examples=/usr/share/doc/dragnet/sdk/examples
dragnet run $examples/standstill.yaml --service "npc=python3 $examples/minimal_npc.py" >/dev/null
echo 'import dragnet; dragnet.serve(dragnet.StockPolice)' >stock.py
dragnet run chase --duration 1 --service "police=python3 stock.py" >/dev/null
# shellcheck disable=SC2046
c++ -o game_loop $examples/game_loop.cpp $(pkg-config --cflags --libs dragnet-engine)
./game_loop | grep -q "stars 1"
echo "The installed package ran a chase, replayed it, and was linked into a game loop."
