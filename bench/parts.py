"""The benchmarks. Each part yields its figures, with a target where it has one."""

import json
import os
import shlex
import signal
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from statistics import median

from bench.figure import Figure, Figures
from bench.machine import Json, Machine, Unavailable, children_of, family_megabytes
from bench.ratios import RATIOS
from bench.relay import LOOPBACK, free_port, serve_through_relay
from bench.sumo_peer import SumoPeer

NO_PLAYERS = ("--players", "0", "--set", "traffic.patrols=0")


def cars(machine: Machine) -> Figures:
    """10,000 cars, against SUMO"""
    peer = SumoPeer(10_000, machine.scratch)

    def ours() -> float:
        level = machine.dragnet("load", *NO_PLAYERS, "--cars=10000", "--pedestrians=0", "--hold=20")["levels"][0]
        return float(level["bodies"] * level["ticks_per_second"])

    dragnet, sumo = machine.medians(ours, lambda: peer.updates_a_second(machine.run(peer.timed_command(60))))
    yield Figure("Dragnet, car updates a second", dragnet)
    yield Figure("SUMO at its fast setting, car updates a second", sumo)
    yield Figure("Dragnet over SUMO", dragnet / sumo, at_least=25)


def run_rate(machine: Machine, *words: str, cores: int | None = 1) -> float:
    return float(machine.dragnet("run", "--no-report", *words, cores=cores)["ticks_per_second"])


def empty(machine: Machine) -> Figures:
    """An empty world, against the ZeroMQ floor"""
    scenario = machine.scratch / "empty.yaml"
    scenario.write_text("duration: 400\n")
    world, floor = machine.medians(partial(run_rate, machine, str(scenario)), machine.floor)
    yield Figure("the empty world, ticks a second", world)
    yield Figure("the floor, ticks a second", floor)
    yield Figure("the empty world over the floor", world / floor, at_least=0.5)


def placement(machine: Machine) -> Figures:
    """The default run, placing its own processes"""
    run = partial(run_rate, machine, "--duration=60")
    free, pinned = machine.medians(partial(run, cores=None), run)
    yield Figure("left to itself, ticks a second", free)
    yield Figure("pinned from outside, ticks a second", pinned)
    yield Figure("left to itself over pinned", free / pinned, at_least=0.8)


def bodies(machine: Machine) -> Figures:
    """From 10,000 to 100,000 bodies, half of them cars"""
    counts = ("--cars=5000,50000", "--pedestrians=5000,50000")
    levels = machine.dragnet("load", *NO_PLAYERS, *counts, "--hold=3", f"--repeat={machine.rounds}")["levels"]
    few, many = (1e6 * level["tick_ms"]["mean"] / level["bodies"] for level in levels)
    yield Figure("a body among 10,000, ns a tick", few)
    yield Figure("a body among 100,000, ns a tick", many)
    yield Figure("growth of the cost of a body", many / few, at_most=1.5)


def players(machine: Machine) -> Figures:
    """From 25 to 250 players at three stars"""
    none, few, many = machine.dragnet("load", "--players=0,25,250", f"--repeat={machine.rounds}")["levels"]

    def cost(level: Json) -> float:
        return float(1e3 * (level["tick_ms"]["mean"] - none["tick_ms"]["mean"]) / level["wanted"])

    yield Figure("a wanted player among 25, us a tick", cost(few))
    yield Figure("a wanted player among 250, us a tick", cost(many))
    yield Figure("growth of the cost of a wanted player", cost(many) / cost(few), at_most=1.5)
    cpu = many["cpu_ms"]
    yield Figure("250 players: p99 over p50 of a tick's CPU time", cpu["p99"] / cpu["p50"], at_most=3)


def threads(machine: Machine) -> Figures:
    """100,000 bodies on two cores"""
    levels: list[Json] = []

    def rate(cores: int) -> float:
        counts = ("--cars=50000", "--pedestrians=50000", "--hold=4", f"--threads={cores}")
        levels.extend(machine.dragnet("load", *NO_PLAYERS, *counts, cores=cores)["levels"])
        return float(levels[-1]["ticks_per_second"])

    two, one = machine.medians(partial(rate, 2), partial(rate, 1))
    yield Figure("one core, ticks a second", one)
    yield Figure("two cores, ticks a second", two)
    yield Figure("two cores over one", two / one, at_least=1.4)
    yield Figure("different digests among these runs", len({level["digest"] for level in levels}), at_most=1)
    yield Figure("memory of all processes, MB", max(level["rss_mb"] for level in levels), at_most=400)


def storing(machine: Machine) -> Figures:
    """Storing a run at the default frame rate"""
    runs = {
        "the default run": ("--duration=60",),
        "250 players": ("rush", "--set=players.0.count=250", "--duration=25"),
    }
    for name, words in runs.items():
        run = partial(run_rate, machine, *words)
        bare, stored = machine.medians(partial(run, "--frame-rate=0", "--checkpoint-every=0"), run)
        yield Figure(f"{name}: time added by frames and checkpoints, %", 100 * (bare / stored - 1), at_most=25)


def sampled_memory(machine: Machine, *words: str) -> list[float]:
    samples: list[float] = []
    machine.dragnet(*words, watcher=lambda pid: samples.append(family_megabytes(pid)))
    return samples


def hour(machine: Machine) -> Figures:
    """Memory over a simulated hour of the default run"""
    samples = sampled_memory(machine, "run", "--duration=3600", "--frame-rate=1", "--no-report")
    sixth = len(samples) // 6
    early, late = median(samples[sixth:2 * sixth]), median(samples[-sixth:])
    yield Figure("in the second ten minutes, MB", early)
    yield Figure("in the last ten minutes, MB", late)
    yield Figure("growth, %", 100 * (late / early - 1), at_most=5)


def malta(machine: Machine) -> Figures:
    """Importing Malta, against osmium"""
    path = machine.map("malta.osm.pbf")
    ours, osmium = machine.medians(
        partial(machine.seconds, [machine.build / "dragnet", "map", path]),
        partial(machine.seconds, ["osmium", "cat", path, "--overwrite", "-o", machine.scratch / "malta.osm"]),
    )
    yield Figure("dragnet map, ms", 1e3 * ours)
    yield Figure("osmium cat to XML, ms", 1e3 * osmium)
    yield Figure("Dragnet over osmium", ours / osmium, at_most=3)


def pacing(machine: Machine) -> Figures:
    """A paced load test, with the sim stopped for a second"""
    words = ("load", "--players=4", "--cars=100", "--pedestrians=100", "--warm-up=0", "--hold=4")
    stall_at = time.monotonic() + 1.5

    def stall(orchestrator: int) -> None:
        nonlocal stall_at
        for pid, name in children_of(orchestrator).items():
            if name == "dragnet-sim" and time.monotonic() > stall_at:
                stall_at = float("inf")
                os.kill(pid, signal.SIGSTOP)
                time.sleep(1)
                os.kill(pid, signal.SIGCONT)

    paced = machine.dragnet(*words, "--realtime", watcher=stall)["levels"][0]
    flat_out = machine.dragnet(*words)["levels"][0]
    yield Figure("p99 of a tick, ms", paced["tick_ms"]["p99"], at_least=900)
    yield Figure("different digests, paced and flat out", len({paced["digest"], flat_out["digest"]}), at_most=1)


def ab(machine: Machine) -> Figures:
    """An A/B test of `chase`"""
    words = ("ab", "chase", "--b-set=police.sight_reach=60")

    def rate(jobs: int) -> float:
        answer = machine.dragnet(*words, "--seeds=128", f"--jobs={jobs}", cores=jobs)
        return float(answer["ticks"] / answer["wall_seconds"])

    one, floor, two = machine.medians(partial(rate, 1), machine.floor, partial(rate, 2))
    yield Figure("one job, world-ticks a second", one)
    yield Figure("the floor, ticks a second", floor)
    yield Figure("one job over the floor", one / floor, at_least=3)
    yield Figure("two jobs over one", two / one, at_least=1.7)
    brief = (*words, "--duration=3", "--jobs=1")
    few, many = (max(sampled_memory(machine, *brief, f"--seeds={seeds}")) for seeds in (100, 1000))
    yield Figure("memory with 100 seeds, MB", few)
    yield Figure("memory with 1,000 seeds, MB", many)
    yield Figure("growth, %", 100 * (many / few - 1), at_most=10)


def latency(machine: Machine) -> Figures:
    """The default run, with its police behind a slow link"""

    def tick_ms(round_trip_ms: float) -> float:
        port = free_port()
        with ThreadPoolExecutor() as pool:
            remote = ("--remote=police", f"--listen={LOOPBACK}:{port}")
            rate = pool.submit(run_rate, machine, "--duration=100", *remote)
            serve_through_relay(machine.build / "dragnet-police", port, round_trip_ms / 2e3)
            return 1e3 / rate.result()

    local, near, far = machine.medians(
        lambda: 1e3 / run_rate(machine, "--duration=100"), partial(tick_ms, 0), partial(tick_ms, 1)
    )
    yield Figure("a tick with all services local, ms", local)
    yield Figure("with the police over TCP, ms", near)
    yield Figure("and with a round trip 1 ms longer, ms", far)


def gym(machine: Machine) -> Figures:
    """The Gymnasium environment, against the library from C"""
    python = os.environ.get("DRAGNET_GYM_PYTHON")
    if not python:
        raise Unavailable("it needs a Python with Gymnasium in DRAGNET_GYM_PYTHON")
    counts = set()

    def rate(*command: str | Path) -> float:
        steps, seconds = machine.run(command).split()
        counts.add(steps)
        return int(steps) / float(seconds)

    path = f"PYTHONPATH={machine.build}/sdk/lib/python3/dist-packages"
    environment, library = machine.medians(partial(rate, "env", path, python, Path(__file__).with_name("gym_steps.py")),
                                           partial(rate, machine.build / "bench" / "library"))
    yield Figure("the environment, steps a second", environment)
    yield Figure("the library from C, steps a second", library)
    yield Figure("the environment over the library", environment / library, at_least=0.5)
    yield Figure("different counts of steps among these runs", len(counts), at_most=1)


def steps(machine: Machine) -> Figures:
    """An A/B test of `chase`, with a step of the police in Python"""

    def rate(*flags: str) -> float:
        answer = machine.dragnet("ab", "chase", "--b-set=police.sight_reach=60", "--seeds=32", "--jobs=1", *flags)
        return float(answer["ticks"] / answer["wall_seconds"])

    police = shlex.join([str(machine.build / "dragnet-python"), str(Path(__file__).with_name("python_sight.py"))])
    stock, python = machine.medians(rate, partial(rate, f"--service=police={police}"))
    yield Figure("the stock police, world-ticks a second", stock)
    yield Figure("with sight in Python, world-ticks a second", python)
    yield Figure("Python over stock", python / stock, at_least=0.2)


def served(machine: Machine, test: str, *words: str) -> Json:
    scratch = machine.scratch / test
    scratch.mkdir()
    python = machine.build / "dragnet-python"
    command: list[str | Path] = [python, "-B", "-m", "bench.soak", test, machine.build, scratch, *words]
    answer: Json = json.loads(machine.run(command, cores=None))
    return answer


def stalls(machine: Machine) -> Figures:
    """The longest that a client waits for a view, with ten matches of `play` in real time"""
    answer = served(machine, "stalls")
    yield Figure("across a change of settings, seconds", answer["set"], at_most=1)
    yield Figure("across a swap of any service, seconds", answer["swap"], at_most=1)
    yield Figure("across the death of any service, seconds", answer["recovery"], at_most=1)


def soak(machine: Machine) -> Figures:
    """Two simulated hours of a server, with clients, changes, swaps and kills"""
    answer = served(machine, "soak", "7200")
    yield Figure("simulated seconds of each match", answer["seconds"], at_least=7200)
    yield Figure("clients that came and went", answer["visits"], at_least=50)
    yield Figure("services killed and restarted", answer["restarts"], at_least=40)
    yield Figure("errors in the log", answer["errors"], at_most=0)
    yield Figure("growth of memory, second sixth to last, percent", 100 * answer["memory_growth"], at_most=5)
    yield Figure("the most on disk over the cap", answer["disk_share"], at_most=1)
    yield Figure("runs deleted", answer["deleted"], at_least=1)
    yield Figure("clients' arrests and fines", answer["arrests"], at_least=50)
    yield Figure("those that never reached their client", answer["lost"], at_most=0)
    yield Figure("those that came twice, or never happened", answer["doubled"], at_most=0)
    yield Figure("runs stored, with those deleted", answer["runs"])
    yield Figure("those that do not replay", answer["unsound"], at_most=0)


def clients(machine: Machine) -> Figures:
    """200 clients in 10 served matches, for a minute, on two cores that the clients share"""
    level = machine.dragnet("load", "--clients=200", "--matches=10", "--hold=60", cores=2)["levels"][0]
    yield Figure("ticks a second", level["ticks_per_second"], at_least=29.9)
    yield Figure("from a control to its frame, p50 in ms", level["input_to_frame_ms"]["p50"])
    yield Figure("from a control to its frame, p99 in ticks", level["input_to_frame_ms"]["p99"] * 30 / 1e3, at_most=3)
    yield Figure("processor time of a tick, with the clients', ms", level["cpu_ms"]["mean"])
    yield Figure("wanted players", level["wanted"])


PARTS: dict[str, Callable[[Machine], Figures]] = {
    part.__name__: part
    for part in (cars, empty, placement, bodies, players, threads, storing, hour, malta, pacing, ab, latency,
                 gym, steps, clients, stalls, soak, *RATIOS)
}
