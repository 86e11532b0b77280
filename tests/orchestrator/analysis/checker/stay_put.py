#!/usr/bin/python3
"""Plays the tricks of a player who stays put, at each star and at random places, and counts the arrests."""
import argparse
import cmath
import concurrent.futures
import json
import math
import pathlib
import random
import subprocess
import sys
import tempfile
from collections.abc import Callable
from typing import Any, NamedTuple

from places import CAR_ROOM, PERSON_ROOM, Map, Place, Point

LEAST_ARREST_SHARE = 0.98
SECONDS = 120
HEAT = {1: 100, 2: 400, 3: 700}
Player = dict[str, Any]


def pair(point: Point) -> list[float]:
    return [round(point.real, 2), round(point.imag, 2)]


def waits(place: Place, *, car: bool = False) -> Player:
    return {"at": pair(place.at), "heading": round(place.heading, 1), "car": car, "script": []}


def laps(place: Place, lap: list[Point], speed: float, *, car: bool = False) -> Player:
    length = sum(abs(point - lap[index - 1]) for index, point in enumerate(lap))
    points = [pair(point) for point in lap] * math.ceil(SECONDS * speed / max(length, 4))
    return waits(place, car=car) | {"script": [{"do": "go", "speed": speed, "to": points}]}


def jogs(place: Place, speed: float) -> Player:
    back = place.back - place.at
    return laps(place, [place.at + back * min(1, 30 / abs(back)), place.at], speed)


def circles(place: Place) -> Player:
    return laps(place, [place.at + cmath.rect(8, turn * math.tau / 6) for turn in range(6)], 7, car=True)


def gets_in_and_out(place: Place) -> Player:
    steps = [{"time": time, "do": "enter" if time % 4 == 0 else "exit"} for time in range(2, SECONDS, 2)]
    return waits(place, car=True) | {"script": steps}


TRICKS: dict[str, Callable[[Map, random.Random], Player]] = {
    "stand": lambda town, draw: waits(town.on_road(draw, town.streets)),
    "park": lambda town, draw: waits(town.on_road(draw, town.streets), car=True),
    "jog": lambda town, draw: jogs(town.gap(draw, PERSON_ROOM), draw.uniform(2, 6)),
    "circle": lambda town, draw: circles(town.clearing(draw)),
    "gap": lambda town, draw: waits(town.gap(draw, PERSON_ROOM)),
    "car-in-a-gap": lambda town, draw: waits(town.gap(draw, CAR_ROOM), car=True),
    "barrier": lambda town, draw: waits(town.by_barrier(draw)),
    "yard": lambda town, draw: waits(town.yard(draw)),
    "field": lambda town, draw: waits(town.field(draw), car=draw.random() < 0.5),
    "in-and-out": lambda town, draw: gets_in_and_out(town.on_road(draw, town.streets)),
    "layer": lambda town, draw: waits(town.on_road(draw, town.decks or town.streets), car=draw.random() < 0.5),
}


class Play(NamedTuple):
    name: str
    scenario: dict[str, Any]


class Outcome(NamedTuple):
    is_arrested: bool
    stalemates: int
    breaches: int


def plays_on(map_name: str, seeds: range) -> list[Play]:
    town = Map(map_name)
    path = pathlib.Path(map_name)
    plays = []
    for seed in seeds:
        for trick, make_player in TRICKS.items():
            for stars, heat in HEAT.items():
                name = f"{path.name.split('.')[0]}-{trick}-{stars}-{seed}"
                draw = random.Random(name)
                player = make_player(town, draw)
                player["script"].insert(0, {"time": 1, "do": "heat", "amount": heat})
                plays.append(Play(name, {
                    "map": map_name if map_name == "city" else str(path.resolve()), "seed": draw.randrange(10**6),
                    "traffic": {"cars": 20}, "players": [player], "duration": SECONDS + 1, "end": "chase"}))
    return plays


def judge(play: Play, failures: pathlib.Path) -> Outcome:
    with tempfile.TemporaryDirectory() as folder:
        scenario, run = pathlib.Path(folder, "scenario.yaml"), f"{folder}/run"
        scenario.write_text(json.dumps(play.scenario))
        summary = subprocess.run(["dragnet", "run", str(scenario), "--check", "chain", "--checkpoint-every", "0",
                                  "--no-report", "--json", "--out", run], stdout=subprocess.PIPE, check=True)
        check = subprocess.run(["dragnet", "check", "--json", run], capture_output=True, check=False)
    metrics, findings = json.loads(summary.stdout)["metrics"], json.loads(check.stdout)
    outcome = Outcome(metrics["arrests"] == 1, metrics["stalemates"], findings["breaches"])
    if outcome != Outcome(True, 0, 0):
        failures.mkdir(parents=True, exist_ok=True)
        kept = failures / f"{play.name}.yaml"
        kept.write_text(json.dumps(play.scenario))
        ending = next(end for end in ("arrests", "escapes", "resprays", "deaths", "unfinished") if metrics[end])
        breaches = "".join(f"\n  {breach['rule']}: {breach['text']}" for breach in findings["first"][:1])
        print(f"dragnet run {kept}: {ending}, seen for {metrics['seen_seconds']:.0f} s{breaches}", flush=True)
    return outcome


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("maps", nargs="+", metavar="MAP")
    parser.add_argument("--places", type=int, default=2, help="for each trick, star and map")
    parser.add_argument("--first-seed", type=int, default=1)
    parser.add_argument("--jobs", type=int, default=1)
    parser.add_argument("--failures", type=pathlib.Path, default=pathlib.Path("build/stay-put"),
                        help="the folder for the scenarios that fail")
    options = parser.parse_args()
    seeds = range(options.first_seed, options.first_seed + options.places)
    plays = [play for name in options.maps for play in plays_on(name, seeds)]
    with concurrent.futures.ThreadPoolExecutor(options.jobs) as pool:
        outcomes = list(pool.map(lambda play: judge(play, options.failures), plays))
    arrests, stalemates, breaches = (sum(column) for column in zip(*outcomes))
    print(f"Staying put: {arrests} of {len(plays)} arrested within {SECONDS} s; "
          f"{stalemates} stalemates, {breaches} breaches")
    return 0 if arrests >= LEAST_ARREST_SHARE * len(plays) and stalemates == 0 and breaches == 0 else 1


if __name__ == "__main__":
    sys.exit(main())
