"""Runs programs on chosen cores, and watches their time and memory."""

import json
import os
import shutil
import subprocess
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from statistics import median
from typing import Any, TypeVar

Json = dict[str, Any]
Reading = TypeVar("Reading")
# Called every WATCH_SECONDS with the program's process id, while it runs.
Watcher = Callable[[int], None]
WATCH_SECONDS = 0.25


class Unavailable(Exception):
    """This machine lacks what a part needs."""


def children_of(parent: int) -> dict[int, str]:
    """The name of each child process, by id."""
    listing = subprocess.run(["ps", "--ppid", str(parent), "-o", "pid=,comm="], capture_output=True, text=True)
    return {int(pid): name for pid, name in (line.split(maxsplit=1) for line in listing.stdout.splitlines())}


def proportional_kibibytes(pid: int) -> int:
    """Resident memory, with each shared page divided among its sharers; 0 if the process has ended."""
    try:
        lines = Path(f"/proc/{pid}/smaps_rollup").read_text().splitlines()
    except (FileNotFoundError, ProcessLookupError):
        return 0
    return sum(int(line.split()[1]) for line in lines if line.startswith("Pss:"))


def family_megabytes(parent: int) -> float:
    """The resident memory of a process and all its descendants, with what they share counted once."""
    listing = subprocess.run(["ps", "-e", "-o", "pid=,ppid="], capture_output=True, text=True, check=True)
    rows = [[int(word) for word in line.split()] for line in listing.stdout.splitlines()]

    def kibibytes(root: int) -> int:
        return proportional_kibibytes(root) + sum(kibibytes(pid) for pid, ppid in rows if ppid == root)

    return kibibytes(parent) * 1024 / 1e6


@dataclass
class Machine:
    build: Path
    maps: Path
    scratch: Path
    rounds: int
    other_programs: Callable[[], Path]

    def other(self) -> "Machine":
        """The same machine, with the other build's programs."""
        return replace(self, build=self.other_programs())

    def map(self, name: str) -> Path:
        if not (self.maps / name).exists():
            raise Unavailable(f"there is no {name} in the folder that DRAGNET_MAPS names")
        return self.maps / name

    def run(self, command: Sequence[str | Path], cores: int | None = 1, watcher: Watcher | None = None) -> str:
        """Gives its output. It is pinned to the last `cores` of ours, or with None left to itself."""
        ours = sorted(os.sched_getaffinity(0))
        if cores and cores > len(ours):
            raise Unavailable(f"it needs {cores} cores")
        pinning = ["taskset", "-c", ",".join(map(str, ours[-cores:]))] if cores else []
        words = [*pinning, *map(str, command)]
        with subprocess.Popen(words, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as process:
            while True:
                try:
                    output, errors = process.communicate(timeout=WATCH_SECONDS if watcher else None)
                    break
                except subprocess.TimeoutExpired:
                    assert watcher
                    watcher(process.pid)
        if process.returncode != 0:
            raise RuntimeError(f"{' '.join(words)} exited {process.returncode}:\n{errors}")
        return output

    def dragnet(self, *words: str | Path, cores: int | None = 1, watcher: Watcher | None = None) -> Json:
        """Runs a command under `--check chain`, gives its JSON, and removes what it stored."""
        out = self.scratch / "out"
        common: list[str | Path] = ["--check", "chain", "--json", "--out", out]
        answer: Json = json.loads(self.run([self.build / "dragnet", *words, *common], cores, watcher))
        shutil.rmtree(out)
        return answer

    def seconds(self, command: Sequence[str | Path]) -> float:
        started = time.perf_counter()
        self.run(command)
        return time.perf_counter() - started

    def floor(self) -> float:
        return float(self.run([self.build / "bench" / "floor", "1"]))

    def in_turn(self, *measures: Callable[[], Reading]) -> list[list[Reading]]:
        """Each measure's readings. They are taken round after round, so that a slow spell falls on all alike."""
        rounds = [[measure() for measure in measures] for _ in range(self.rounds)]
        return [list(readings) for readings in zip(*rounds)]

    def medians(self, *measures: Callable[[], float]) -> list[float]:
        return [median(values) for values in self.in_turn(*measures)]
