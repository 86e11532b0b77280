#!/bin/sh
# four-hosts.sh ARGUMENT...: a paced `dragnet run` with each service on a host of its own, and the police's
# link cut for a while. Run it in a new network namespace: it joins the hosts to a bridge there.
set -eu

await() {
    tries=0
    until eval "$1"; do
        tries=$((tries + 1))
        [ $tries -lt 2400 ] || { echo "never: $1" >&2; exit 99; }
        sleep 0.05
    done
}

started=
trap 'cat err >&2; kill $started 2>/dev/null || true' EXIT
ip link add hub type bridge
ip address add 10.77.0.1/24 dev hub
ip link set hub up

dragnet run "$@" --out run --realtime --deadline 2 --listen 10.77.0.1 \
    --remote sim --remote police --remote npc --remote players 2>err &
run=$!
started=$run
await '[ "$(grep -c DRAGNET_ENDPOINT err)" = 4 ]'

number=1
for role in sim police npc players; do
    number=$((number + 1))
    unshare --net sh -c "until ip link set wire up 2>/dev/null; do sleep 0.05; done
        ip address add 10.77.0.$number/24 dev wire
        exec env $(grep -m 1 "dragnet-$role\$" err)" &
    host=$!
    started="$started $host"
    await "[ \"\$(readlink /proc/$host/ns/net)\" != \"\$(readlink /proc/$$/ns/net)\" ]"
    ip link add "$role" type veth peer name wire netns $host
    ip link set "$role" master hub up
done

await '[ -n "$(dragnet hashes run 2>/dev/null | head -n 1)" ]'
ip link set police down
await 'grep -q "police service missed its deadline" err'
ip link set police up
wait $run
