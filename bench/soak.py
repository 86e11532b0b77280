"""Drives a real server with real clients, and prints what came of it as JSON. It needs the Python SDK.

    dragnet-python -m bench.soak soak|stalls BUILD SCRATCH [SIMULATED_SECONDS]
"""

import contextlib
import json
import os
import random
import signal
import subprocess
import sys
import threading
import time
from collections import Counter
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from http.client import HTTPConnection
from pathlib import Path
from statistics import median
from typing import Any

from dragnet import Client, ClientRefused, Key

from bench.machine import Json, family_megabytes

ROLES = "sim", "players", "police", "npc"
TICK_RATE, MATCHES, CLIENTS, CAP_MEGABYTES, ROUNDS = 30, 2, 4, 32, 12
FIRST_SEAT = 1

# A match, a player, a tick and a fine.
Fine = tuple[int, int, int, int]


class Server:
    def __init__(self, build: Path, folder: Path, *words: str) -> None:
        self.build, self.folder = build, folder
        command = [str(build / "dragnet"), "serve", *words, "--json", "--out", str(folder)]
        self.process = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)
        assert self.process.stdout and self.process.stderr
        self.log: Iterator[str] = self.process.stderr
        addresses = json.loads(self.process.stdout.readline() or sys.exit("".join(self.log)))
        self.endpoint, self.http = addresses["endpoint"], addresses["http"].removeprefix("http://")

    def ctl(self, *words: str) -> Any:
        return json.loads(subprocess.check_output([self.build / "dragnet", "ctl", self.folder, *words, "--json"]))

    def tick(self) -> int:
        with contextlib.closing(HTTPConnection(self.http)) as connection:
            connection.request("GET", "/metrics")
            return int(connection.getresponse().read().split(b"dragnet_tick_seconds_count ")[1].split()[0])

    def kill(self, role: str) -> None:
        os.kill(next(row["pid"] for row in self.ctl("status")["services"] if row["role"] == role), signal.SIGKILL)

    def swap(self, role: str) -> None:
        self.ctl("swap", f"{role}={self.build}/dragnet-{role}")

    def close(self) -> None:
        self.process.terminate()
        if self.process.wait() != 0:
            sys.exit(f"the server exited {self.process.returncode}")

    def bytes_on_disk(self) -> int:
        total = 0
        for folder, _, names in os.walk(self.folder):
            for name in names:
                with contextlib.suppress(FileNotFoundError):
                    total += os.stat(os.path.join(folder, name)).st_size
        return total


def keep_runs(server: Server, kept: Path) -> int:
    """Links each run's file into `kept`, where the cap does not reach it. Gives the count of errors in the log."""
    errors = 0
    for entry in map(json.loads, server.log):
        errors += entry["level"] == "error"
        if entry["event"] == "run_started":
            folder = kept / str(entry["match"]) / Path(entry["run"]).name
            folder.mkdir(parents=True)
            os.link(Path(entry["run"], "run.db"), folder / "run.db")
    return errors


def visit(endpoint: str, match: int, dice: random.Random) -> list[Fine]:
    """Joins, walks and stands for a few simulated minutes, loses the connection now and then, and leaves."""
    client = Client(endpoint, match, timeout=60)
    arrests = list((view := client.view()).arrests)
    end = view.tick + dice.randrange(20, 240) * TICK_RATE
    while view.tick < end:
        client.control(dice.choice([0, 0, 0, 0, Key.UP, Key.LEFT | Key.PUNCH]))
        time.sleep(0.05)
        if dice.random() < 0.05:
            client.close()
            time.sleep(0.2)
            client = Client(endpoint, ticket=client.ticket, timeout=60)
        arrests += (view := client.view()).arrests
    return [(match, client.player, arrest.tick, arrest.fine) for arrest in arrests + client.leave()]


def come_and_go(endpoint: str, over: threading.Event, number: int) -> list[list[Fine]]:
    dice, visits = random.Random(number), []
    while not over.is_set():
        with contextlib.suppress(ClientRefused):
            visits.append(visit(endpoint, number % MATCHES, dice))
    return visits


def upheavals(server: Server) -> Iterator[Callable[[], object]]:
    for round_ in range(ROUNDS):
        yield partial(server.ctl, "set", f"police.sight_reach={70 + round_}")
        yield partial(server.swap, "police")
        yield from (partial(server.kill, role) for role in ROLES)


def disturb(server: Server, ticks: int) -> tuple[list[float], int]:
    """Spreads the upheavals over the ticks. Gives the memory before each, and the most that was on disk."""
    events, memory, most_bytes = list(upheavals(server)), [], 0
    for number, event in enumerate(events, 1):
        while server.tick() < ticks * number / len(events):
            most_bytes = max(most_bytes, server.bytes_on_disk())
            time.sleep(0.2)
        memory.append(family_megabytes(server.process.pid))
        event()
    return memory, most_bytes


def fines_in(build: Path, run: Path) -> Iterator[Fine]:
    for event in map(json.loads, subprocess.check_output([build / "dragnet", "events", run]).splitlines()):
        is_fine = event["type"] == "arrest" or (event["type"] == "respawned" and event["fine"] > 0)
        if is_fine and event["player"] >= FIRST_SEAT:
            yield int(run.parent.name), event["player"], event["tick"], event["fine"]


def fails_to_replay(build: Path, run: Path) -> bool:
    return subprocess.run([build / "dragnet", "replay", run], stdout=subprocess.DEVNULL).returncode != 0


def soak(build: Path, scratch: Path, seconds: int) -> Json:
    server = Server(build, scratch / "soak", str(Path(__file__).with_name("soak.yaml")), f"--matches={MATCHES}",
                    "--seats=16", f"--max-disk={CAP_MEGABYTES}", "--flat-out")
    over = threading.Event()
    with ThreadPoolExecutor(1 + CLIENTS) as pool, contextlib.closing(server):
        errors = pool.submit(keep_runs, server, scratch / "kept")
        clients = [pool.submit(come_and_go, server.endpoint, over, number) for number in range(CLIENTS)]
        try:
            memory, most_bytes = disturb(server, seconds * TICK_RATE)
        finally:
            over.set()
        visits = [visit for client in clients for visit in client.result()]
        status = server.ctl("status")
    runs = sorted((scratch / "kept").glob("*/*"))
    received = Counter(fine for visit in visits for fine in visit)
    stored = Counter(fine for run in runs for fine in fines_in(build, run))
    sixth = len(memory) // 6
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        unsound = sum(pool.map(partial(fails_to_replay, build), runs))
    return {"seconds": min(match["tick"] for match in status["matches"]) // TICK_RATE, "visits": len(visits),
            "restarts": status["restarts"], "errors": errors.result(),
            "memory_growth": median(memory[-sixth:]) / median(memory[sixth:2 * sixth]) - 1,
            "disk_share": most_bytes / (CAP_MEGABYTES * 1e6), "arrests": stored.total(),
            "lost": (stored - received).total(), "doubled": (received - stored).total(), "runs": len(runs),
            "deleted": len(runs) - len(list(server.folder.glob("match-*/run-*"))), "unsound": unsound}


def longest_gap(client: Client, event: Callable[[], object]) -> float:
    """Between two views, from just before the event until a second after it."""
    with ThreadPoolExecutor(1) as pool:
        client.view()
        times = [time.monotonic()]
        done, quiet = pool.submit(event), 0
        while quiet < TICK_RATE:
            client.view()
            times.append(time.monotonic())
            quiet += done.done()
        done.result()
    return max(later - earlier for earlier, later in zip(times, times[1:]))


def stalls(build: Path, scratch: Path) -> Json:
    with contextlib.closing(Server(build, scratch / "stalls", "play", "--matches=10")) as server:
        with Client(server.endpoint) as client:
            gap = partial(longest_gap, client)
            return {"set": gap(partial(server.ctl, "set", "police.sight_reach=70")),
                    "swap": max(gap(partial(server.swap, role)) for role in ROLES),
                    "recovery": max(gap(partial(server.kill, role)) for role in ROLES)}


if __name__ == "__main__":
    places = Path(sys.argv[2]).resolve(), Path(sys.argv[3])
    print(json.dumps(soak(*places, int(sys.argv[4])) if sys.argv[1] == "soak" else stalls(*places)))
