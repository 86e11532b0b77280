#!/usr/bin/python3
"""Counts the chases in which `dragnet probe` finds five planted weaknesses, and those that random search needs."""
import argparse
import json
import pathlib
import statistics
import subprocess
import sys
import tempfile

HERE = pathlib.Path(__file__).parent
DEFAULT_BUDGET = 1000
MOST_SHARE = 1 / 3
TOWN = str(HERE / "town.yaml")
PLANTS = {
    "no resisting (H8)": [TOWN, "--set", "police.resist_time=0"],
    "clocks that do not wait for a late unit (S5)": [TOWN, "--set", "police={response_time: 0, dispatch_delay: 20}"],
    "officers who stay in their cars": [TOWN, "--service", "npc=npc_stays_in_cars"],
    "a maze": [str(HERE / "maze.yaml")],
    "a car park behind a barrier": [str(HERE / "car_park.yaml")],
}


def chases_to_find(words: list[str], first_budget: int = 2) -> int | None:
    """Each budget goes on from the last, so little is played after the first finding."""
    with tempfile.TemporaryDirectory() as folder:
        budget = first_budget
        while True:
            done = subprocess.run(["dragnet", "probe", *words, "--budget", str(budget), "--out", folder, "--json"],
                                  capture_output=True, text=True, check=False)
            if done.returncode > 1:
                sys.exit(done.stderr)
            findings = json.loads(done.stdout)["findings"]
            if findings or budget == DEFAULT_BUDGET:
                return min((finding["found_after"] for finding in findings), default=None)
            budget = min(3 * budget, DEFAULT_BUDGET)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, epilog="Other options go to `dragnet probe`.")
    parser.add_argument("--searches", type=int, default=5, help="of each kind, for each weakness")
    options, others = parser.parse_known_args()
    seeds = [["--seed", str(10000 * search + 1), *others] for search in range(options.searches)]
    if chases_to_find([TOWN, *others], DEFAULT_BUDGET):
        sys.exit("The town has a weakness with nothing planted.")
    totals, misses = [0.0, 0.0], 0
    for name, words in PLANTS.items():
        guided = [chases_to_find([*words, *seed]) for seed in seeds]
        uniform = [chases_to_find([*words, *seed, "--uniform"]) for seed in seeds]
        means = [statistics.mean(count or DEFAULT_BUDGET for count in counts) for counts in (guided, uniform)]
        totals = [total + mean for total, mean in zip(totals, means)]
        misses += guided.count(None)
        print(f"{name}: {means[0]:.1f} chases {guided}, and at random {means[1]:.1f} {uniform}", flush=True)
    print(f"In all: {totals[0]:.1f} chases, which is {totals[0] / totals[1]:.0%} of {totals[1]:.1f}; {misses} misses")
    return 0 if misses == 0 and totals[0] <= MOST_SHARE * totals[1] else 1


if __name__ == "__main__":
    sys.exit(main())
