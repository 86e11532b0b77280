"""SUMO as a peer: cars on a two-lane grid, stepped 30 times a second, at its fast setting.

`python3 -m bench.sumo_peer CARS` prints its vehicle updates a second.
"""

import math
import random
import re
import subprocess
import sys
import tempfile
from pathlib import Path
from xml.etree import ElementTree

STEP = 0.033  # SUMO counts whole milliseconds
DECISION_STEPS = 30  # the fast setting: a driver decides once a second, and moves every step
WARM_UP_STEP = 15 * STEP  # a whole number of steps, or restored drivers would skip their decisions
WARM_UP = 40 * WARM_UP_STEP
BLOCK = 100
CARS_A_JUNCTION = 4
ROUTE_EDGES = 30
QUIET = ["--xml-validation", "never", "--no-warnings"]


def write_routes(network: Path, cars: int, routes: Path) -> None:
    """Gives each car a place of its own and a random route that never turns straight back."""
    ends = {
        edge.attrib["id"]: (edge.attrib["from"], edge.attrib["to"])
        for edge in ElementTree.parse(network).iter("edge")
        if "from" in edge.attrib
    }
    exits: dict[str, list[str]] = {}
    for edge, (start, _) in ends.items():
        exits.setdefault(start, []).append(edge)
    onward = {edge: [way for way in exits[end] if ends[way][1] != start] for edge, (start, end) in ends.items()}
    draws = random.Random(1)
    places = [(edge, lane, along) for edge in ends for lane in range(2) for along in (12, 32, 52)]
    root = ElementTree.Element("routes")
    for number, (edge, lane, along) in enumerate(draws.sample(places, cars)):
        path = [edge]
        for _ in range(ROUTE_EDGES - 1):
            path.append(draws.choice(onward[path[-1]]))
        start_at = {"depart": "0", "departLane": str(lane), "departPos": str(along)}
        vehicle = ElementTree.SubElement(root, "vehicle", start_at, id=str(number))
        ElementTree.SubElement(vehicle, "route", edges=" ".join(path))
    ElementTree.ElementTree(root).write(routes)


class SumoPeer:
    """A warmed-up SUMO world in `folder`, from which each measurement starts."""

    def __init__(self, cars: int, folder: Path) -> None:
        self.cars = cars
        self.network = folder / "grid.net.xml"
        self.state = folder / "warm.xml"
        routes = folder / "cars.rou.xml"
        side = max(20, math.isqrt(cars // CARS_A_JUNCTION))
        grid = ["--grid", f"--grid.number={side}", f"--grid.length={BLOCK}", "--default.lanenumber=2"]
        making = ["netgenerate", *QUIET, *grid, "--no-turnarounds", f"--output-file={self.network}"]
        subprocess.run(making, check=True, capture_output=True)
        write_routes(self.network, cars, routes)
        saving = [f"--save-state.times={WARM_UP:.3f}", f"--save-state.files={self.state}"]
        warming = [f"--route-files={routes}", f"--step-length={WARM_UP_STEP:.3f}", f"--end={WARM_UP + 1:.3f}"]
        subprocess.run(self.command(*warming, *saving), check=True, capture_output=True)

    def command(self, *options: str) -> list[str]:
        unchecked = ["--xml-validation.net=never", "--xml-validation.routes=never"]
        return ["sumo", *QUIET, *unchecked, "--no-step-log", f"--net-file={self.network}", *options]

    def timed_command(self, steps: int) -> list[str]:
        return self.command(
            f"--load-state={self.state}",
            f"--begin={WARM_UP:.3f}",
            f"--end={WARM_UP + steps * STEP:.3f}",
            f"--step-length={STEP}",
            f"--default.action-step-length={DECISION_STEPS * STEP:.3f}",
            "--verbose",
        )

    def updates_a_second(self, output: str) -> float:
        """SUMO's own figure from the output of `timed_command`, which leaves its loading out."""
        rate, running = re.search(r" UPS: ([\d.]+)", output), re.search(r" Running: (\d+)", output)
        if not rate or not running or int(running[1]) < 0.95 * self.cars:
            raise RuntimeError(f"SUMO did not keep {self.cars} cars running:\n{output}")
        return float(rate[1])


def main() -> None:
    if len(sys.argv) != 2 or not sys.argv[1].isdigit():
        sys.exit("usage: python3 -m bench.sumo_peer CARS")
    with tempfile.TemporaryDirectory() as folder:
        peer = SumoPeer(int(sys.argv[1]), Path(folder))
        output = subprocess.run(peer.timed_command(90), check=True, capture_output=True, text=True).stdout
        print(f"{peer.updates_a_second(output):.0f}")


if __name__ == "__main__":
    main()
