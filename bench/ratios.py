"""The benchmarks of the worst tick, and of this build against another commit's."""

import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import median
from typing import Any

from bench.figure import Figure, Figures
from bench.machine import Json, Machine

# The cluster takes a checkpoint every 900 ticks, so a hold of this length has one.
CHECKPOINT_HOLD = "--hold=30"


def level(machine: Machine, *words: str | Path, cores: int = 1) -> Json:
    answer: Json = machine.dragnet("load", *words, cores=cores)["levels"][0]
    return answer


def middle(levels: list[Json], figure: Callable[[Json], Any]) -> float:
    return median(float(figure(each)) for each in levels)


def wanted(machine: Machine) -> Figures:
    """1,000 wanted players, against the other build and on two cores"""
    words = ("--players=1000", "--cars=1000", "--pedestrians=1000", CHECKPOINT_HOLD)
    theirs, ours, shared = machine.in_turn(
        partial(level, machine.other(), *words),
        partial(level, machine, *words),
        partial(level, machine, *words, "--threads=2", cores=2),
    )
    for name, levels in (("the other build", theirs), ("this build", ours)):
        yield Figure(f"{name}: wanted players", middle(levels, lambda each: each["wanted"]), at_least=950)
        yield Figure(f"{name}: units out", middle(levels, lambda each: each["units"]))
        for figure in ("p50", "p99", "max"):
            yield Figure(f"{name}: {figure} of a tick, ms", middle(levels, lambda each: each["tick_ms"][figure]))
    yield Figure("starved levels", sum(each["starved"] for each in theirs + ours), at_most=0)
    p99s = [middle(levels, lambda each: each["tick_ms"]["p99"]) for levels in (ours, theirs)]
    yield Figure("p99 of a tick, over the other build's", p99s[0] / p99s[1], at_most=0.5)
    worst = middle(ours, lambda each: each["tick_ms"]["max"] / each["tick_ms"]["p50"])
    yield Figure("the worst tick, with a checkpoint, over the median", worst, at_most=2)
    rates = [middle(levels, lambda each: each["ticks_per_second"]) for levels in (shared, ours)]
    yield Figure("two cores over one", rates[0] / rates[1], at_least=1.5)
    yield Figure("different digests, on one core and two", len({each["digest"] for each in ours + shared}), at_most=1)


def crowded(machine: Machine) -> Figures:
    """From 50 to 175 wanted players on Manhattan"""
    words = ("--map", machine.map("manhattan.osm.pbf"), "--warm-up=30")
    counts = (50, 175)
    costs = []
    for count, levels in zip(counts, machine.in_turn(*(partial(level, machine, *words, f"--players={count}")
                                                       for count in counts))):
        costs.append(middle(levels, lambda each: 1e3 * each["service_ms"]["police"] / each["wanted"]))
        yield Figure(f"{count} players: units out", middle(levels, lambda each: each["units"]))
        yield Figure(f"{count} players: the police's time for each, us a tick", costs[-1])
    yield Figure("the police's time for each player, 175 over 50", costs[1] / costs[0], at_most=1.5)


def against_other(machine: Machine, rate: Callable[[Machine], float], unit: str, at_least: float) -> Figures:
    theirs, ours = machine.medians(partial(rate, machine.other()), partial(rate, machine))
    yield Figure(f"the other build, {unit} a second", theirs)
    yield Figure(f"this build, {unit} a second", ours)
    yield Figure("this build over the other", ours / theirs, at_least=at_least)


def traffic(machine: Machine) -> Figures:
    """10,000 cars, against the other build"""

    def rate(build: Machine) -> float:
        cars = level(build, "--players=0", "--set=traffic.patrols=0", "--cars=10000", "--pedestrians=0", "--hold=30")
        return float(1e3 * cars["bodies"] / cars["tick_ms"]["mean"])

    return against_other(machine, rate, "car updates", 1.4)


def experiment(machine: Machine) -> Figures:
    """An A/B test of one short chase, against the other build"""

    def rate(build: Machine) -> float:
        started = time.perf_counter()
        scenario = Path(__file__).with_name("chase.yaml")
        answer = build.dragnet("ab", scenario, "--b-set=police.sight_reach=60", "--seeds=64", "--jobs=1")
        return float(answer["ticks"] / (time.perf_counter() - started))

    return against_other(machine, rate, "world-ticks", 1.25)


RATIOS = (wanted, crowded, traffic, experiment)
