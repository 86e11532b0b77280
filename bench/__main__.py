"""Runs the benchmarks, and prints each figure beside its target."""

import argparse
import os
import sys
import tempfile
from pathlib import Path

from bench.figure import Figure
from bench.machine import Machine, Unavailable
from bench.other_build import OtherBuild
from bench.parts import PARTS
from bench.ratios import RATIOS

FIRST_RELEASE = "0323a4d"


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python3 -m bench", description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART",
                        help=f"any of {', '.join(PARTS)}; or ratios, for the last {len(RATIOS)} (default: all)")
    parser.add_argument("--build", type=Path, default=Path("build"), help="the folder of the built programs")
    parser.add_argument("--maps", type=Path, default=Path("."), help="the folder that holds the real maps")
    parser.add_argument("--against", default=FIRST_RELEASE, metavar="COMMIT",
                        help="the other build: a commit, or a folder of built programs (default: the first release)")
    parser.add_argument("--make", action="append", default=[], metavar="NAME=VALUE",
                        help="a variable for building that commit, such as OPT=-O3; repeatable")
    parser.add_argument("--rounds", type=int, default=3, help="how often each rate is measured (default: 3)")
    arguments = parser.parse_args()
    groups = {"ratios": [part.__name__ for part in RATIOS]}
    arguments.parts = [part for name in arguments.parts for part in groups.get(name, [name])]
    for name in arguments.parts:
        if name not in PARTS:
            parser.error(f"there is no part '{name}'; there are {', '.join(PARTS)}")
    if arguments.rounds < 1:
        parser.error("--rounds must be at least 1")
    return arguments


def line_of(figure: Figure) -> str:
    is_whole = abs(figure.value) >= 100 or isinstance(figure.value, int)
    line = f"  {figure.label:<58}{figure.value:>12,.{0 if is_whole else 2}f}"
    if figure.at_least is None and figure.at_most is None:
        return line
    target = f"at least {figure.at_least:g}" if figure.at_most is None else f"at most {figure.at_most:g}"
    return f"{line}  {target:<14}{'MISSED' if figure.is_missed() else 'met'}"


def describe(machine: Machine) -> str:
    facts = machine.dragnet("load", "--players=0", "--cars=0", "--pedestrians=0", "--hold=0.1")["machine"]
    return (
        f"{facts['processor']}, {facts['cores']} cores, {facts['memory_gb']} GB; {facts['system']}; "
        f"{facts['compiler']}; load average {os.getloadavg()[0]:.1f}.\n"
        f"Under --check chain, pinned to one core unless said; {machine.rounds} round(s)."
    )


def run_part(machine: Machine, name: str) -> int:
    """Gives the number of targets that it missed."""
    print(f"\n{name}: {PARTS[name].__doc__}", flush=True)
    missed = 0
    try:
        for figure in PARTS[name](machine):
            print(line_of(figure), flush=True)
            missed += figure.is_missed()
    except Unavailable as lack:
        print(f"  skipped: {lack}")
    return missed


def main() -> None:
    arguments = parse_arguments()
    with tempfile.TemporaryDirectory(prefix="dragnet-bench-") as scratch:
        build = arguments.build.resolve()
        other = OtherBuild(arguments.against, build / "bench" / "commits", arguments.make)
        machine = Machine(build, arguments.maps, Path(scratch), arguments.rounds, other.programs)
        try:
            print(f"{describe(machine)} The other build is {other.name}.")
            missed = sum(run_part(machine, name) for name in arguments.parts or PARTS)
        except (RuntimeError, OSError) as failure:
            sys.exit(f"bench: {failure}")
    print(f"\nTargets missed: {missed}")
    sys.exit(1 if missed else 0)


if __name__ == "__main__":
    main()
