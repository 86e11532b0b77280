#!/usr/bin/python3
"""Plays many seeds over several maps, and has `dragnet check` judge each run."""
import argparse
import collections
import concurrent.futures
import json
import pathlib
import subprocess
import sys
import tempfile
from typing import Any, NamedTuple

SCENARIO = pathlib.Path(__file__).with_name("survey.yaml")
MOST_STUCK_SHARE = 0.02
LEAST_TRAFFIC_SPEED = 4
LONG_RUN_SECONDS = 600


class Play(NamedTuple):
    map: str
    seed: int
    is_long: bool

    def command(self) -> list[str]:
        duration = ["--duration", str(LONG_RUN_SECONDS)] if self.is_long else []
        return ["dragnet", "run", str(SCENARIO), "--map", self.map, "--seed", str(self.seed), *duration]


def judge(play: Play, services: list[str]) -> dict[str, Any]:
    with tempfile.TemporaryDirectory() as folder:
        flags = [f"--service={service}" for service in services]
        subprocess.run([*play.command(), *flags, "--check", "chain", "--no-report", "--json", "--out", folder],
                       check=True, stdout=subprocess.DEVNULL)
        check = subprocess.run(["dragnet", "check", "--json", folder], stdout=subprocess.PIPE, check=False)
    findings: dict[str, Any] = json.loads(check.stdout)
    for breach in findings["first"][:3]:
        print(f"{' '.join(play.command())}\n  {breach['rule']} at tick {breach['tick']}, "
              f"player {breach['player']}: {breach['text']}", flush=True)
    return findings


def report_map(name: str, results: list[dict[str, Any]]) -> bool:
    """The first of the results is the long run's."""
    breaches = sum(result["breaches"] for result in results)
    pursuit = sum(result["pursuit_seconds"] for result in results)
    stuck_share = sum(result["stuck_seconds"] for result in results) / max(pursuit, 1)
    accidents = sum(result["accidents"] for result in results)
    speed = results[0]["traffic_speed"] or 0
    print(f"{pathlib.Path(name).name}: {len(results)} runs, {breaches} breaches; units stuck {stuck_share:.2%} "
          f"of {pursuit:.0f} s; {accidents} accidents at one star; traffic at {speed:.1f} m/s after ten minutes")
    return bool(breaches == 0 and stuck_share < MOST_STUCK_SHARE and speed > LEAST_TRAFFIC_SPEED)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("maps", nargs="+", metavar="MAP")
    parser.add_argument("--seeds", type=int, default=200, help="in all, dealt out among the maps")
    parser.add_argument("--jobs", type=int, default=1)
    parser.add_argument("--service", action="append", default=[], metavar="ROLE=COMMAND")
    options = parser.parse_args()
    maps = options.maps
    plays = [Play(maps[index % len(maps)], index + 1, index < len(maps))
             for index in range(max(options.seeds, len(maps)))]
    with concurrent.futures.ThreadPoolExecutor(options.jobs) as pool:
        results = list(pool.map(lambda play: judge(play, options.service), plays))

    judged: collections.Counter[str] = collections.Counter()
    for result in results:
        judged.update({rule: counts["judged"] for rule, counts in result["rules"].items()})
    print("Judged:", ", ".join(f"{rule} {count}" for rule, count in judged.items()))
    verdicts = [report_map(name, results[index::len(maps)]) for index, name in enumerate(maps)]
    return 0 if all(verdicts) else 1


if __name__ == "__main__":
    sys.exit(main())
