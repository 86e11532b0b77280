#!/usr/bin/python3
"""Measures how well units drive, over many chases: what they hit, how long they dither, and how the chases end."""
import argparse
import collections
import json
import math
import pathlib
import subprocess
import tempfile
from typing import Any

HARD_HIT = 3  # m/s, as police.crash_speed
STANDING = 1  # an officer who runs against a slower car has not been hit by it
AT_THE_PLAYER = 40
DITHER_SECONDS = 5
DITHER_METRES = 10
HIT_KINDS = ("traffic", "unit", "wall")

Row = dict[str, Any]
Tally = collections.Counter[str]


def dragnet(*arguments: str) -> str:
    return subprocess.run(["dragnet", *arguments], check=True, stdout=subprocess.PIPE, text=True).stdout


def distance(a: Row, b: Row) -> float:
    return math.hypot(a["x"] - b["x"], a["y"] - b["y"])


def tally_hits(events: list[Row], bodies: list[Row]) -> Tally:
    police = {body["id"] for body in bodies if body["kind"] == "police_car"}
    units = {body["id"] for body in bodies if body["kind"] == "police_car" and body.get("player") is not None}
    chased = {body.get("car") for body in bodies if body["kind"] == "player"} - {None}
    officers = {body["id"] for body in bodies if body["kind"] == "officer"}
    tally = Tally()
    for event in events:
        if event["type"] == "puncture":
            tally["punctures"] += event["car"] in units - chased
        elif event["type"] == "collision" and event["closing"] + event["other_closing"] > HARD_HIT:
            pair = {event["car"], event["other"]}
            is_run_into = event["other"] in officers and event["closing"] < STANDING
            if pair & units and not pair & chased and not is_run_into:
                tally["wall" if None in pair else "unit" if pair <= police else "traffic"] += 1
    return tally


def tally_time(bodies: list[Row]) -> Tally:
    """`bodies` are a second apart. A unit dithers while it gets nowhere, away from its player."""
    players = {body["tick"]: body for body in bodies if body["kind"] == "player"}
    crewed = {(body["tick"], body.get("car")) for body in bodies if body["kind"] == "officer"}
    trails: dict[int, list[Row]] = collections.defaultdict(list)
    tally = Tally()
    for car in bodies:
        if car["kind"] != "police_car":
            continue
        trail = trails[car["id"]]
        if car.get("player") is None or (car["tick"], car["id"]) not in crewed:
            trail.clear()
            continue
        trail.append(car)
        tally["seconds"] += 1
        tally["dithering"] += (len(trail) > DITHER_SECONDS and distance(car, players[car["tick"]]) > AT_THE_PLAYER
                               and distance(car, trail[-1 - DITHER_SECONDS]) < DITHER_METRES)
    return tally


def play(arguments: list[str]) -> Tally:
    with tempfile.TemporaryDirectory() as folder:
        summary = dragnet("run", "chase", *arguments, "--check", "chain", "--no-report", "--json", "--out", folder)
        events = [json.loads(line) for line in dragnet("events", folder).splitlines()]
        bodies = [json.loads(line) for line in dragnet("trace", "--every", "1", folder).splitlines()
                  if any(kind in line for kind in ('"police_car"', '"officer"', '"kind": "player"'))]
    tally = tally_hits(events, bodies) + tally_time(bodies)
    metrics = json.loads(summary)["metrics"]
    tally.update({name: metrics[name] for name in ("chases", "arrests", "rams", "seen_seconds", "wanted_seconds")})
    return tally


def report(name: str, tally: Tally) -> None:
    minutes = max(tally["seconds"], 1) / 60
    print(f"{name}: {tally['arrests']} arrests in {tally['chases']} chases, seen for "
          f"{tally['seen_seconds'] / max(tally['wanted_seconds'], 1):.0%}; in {minutes:.0f} minutes at the wheel, "
          f"{sum(tally[kind] for kind in HIT_KINDS) / minutes:.2f} hits a minute "
          f"({', '.join(f'{kind} {tally[kind]}' for kind in HIT_KINDS)}), {tally['rams'] / minutes:.2f} rams a minute, "
          f"{tally['punctures']} punctures, dithering for {tally['dithering'] / 60 / minutes:.1%}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, epilog="Other options go to `dragnet run`.")
    parser.add_argument("maps", nargs="+", metavar="MAP")
    parser.add_argument("--seeds", type=int, default=30, help="on each map, dealt out among the stars")
    options, others = parser.parse_known_args()
    total = Tally()
    for name in options.maps:
        tally = Tally()
        for seed in range(1, options.seeds + 1):
            tally += play(["--map", name, "--seed", str(seed), "--set", f"players.0.stars={seed % 3 + 1}", *others])
        report(pathlib.Path(name).name, tally)
        total += tally
    report("all", total)


if __name__ == "__main__":
    main()
