"""Roads, and the shortest way along them."""
import heapq
import itertools
from collections.abc import Iterable
from dataclasses import dataclass

SAME_PLACE = 0.001


@dataclass(frozen=True)
class Road:
    """A line between two junctions. A one-way road has no backward lanes."""
    start: int
    end: int
    points: tuple[complex, ...]
    length: float
    limit: float
    half_width: float
    lanes_forward: int
    lanes_backward: int
    layer: int
    limit_backward: float
    police_only: bool


@dataclass(frozen=True)
class RoadSpot:
    """A place on a road's centre line. `direction` is a unit vector toward the road's end."""
    road: Road
    along: float
    position: complex
    direction: complex


# The roads at each junction, with how far along each the junction lies.
Exits = dict[int, list[tuple[Road, float]]]


def list_exits(roads: Iterable[Road]) -> Exits:
    exits: Exits = {}
    for road in roads:
        exits.setdefault(road.start, []).append((road, 0))
        exits.setdefault(road.end, []).append((road, road.length))
    return exits


@dataclass
class Leg:
    """A stretch of one road, from `begin` to `finish` metres along it, at the end of a route of `total` metres."""
    before: "Leg | None"
    road: Road
    begin: float
    finish: float
    total: float
    reaches: complex
    junction: int | None  # None if it reaches the goal

    def bends(self) -> list[complex]:
        """The road's points inside the stretch, last first."""
        points = self.road.points
        alongs = itertools.accumulate(abs(b - a) for a, b in itertools.pairwise(points))
        low, high = sorted((self.begin, self.finish))
        inside = [point for point, along in zip(points[1:-1], alongs) if low < along < high]
        return inside[::-1] if self.finish > self.begin else inside


def line_of(last: Leg, start: complex) -> list[complex]:
    points: list[complex] = []
    leg: Leg | None = last
    while leg:
        points += [leg.reaches, *leg.bends()]
        leg = leg.before
    line = [start]
    for point in reversed(points):
        if abs(point - line[-1]) > SAME_PLACE:
            line.append(point)
    return line


class Search:
    """A* over the junctions."""

    def __init__(self, goal: RoadSpot, one_way: bool) -> None:
        self.goal, self.one_way = goal, one_way
        self.queue: list[tuple[float, int, Leg]] = []
        self.order = itertools.count()

    def run(self, start: RoadSpot, exits: Exits) -> list[complex]:
        self.set_out(None, start.road, start.along)
        settled = set()
        while self.queue:
            leg = heapq.heappop(self.queue)[-1]
            if leg.junction is None:
                return line_of(leg, start.position)
            if leg.junction not in settled:
                settled.add(leg.junction)
                for road, begin in exits[leg.junction]:
                    self.set_out(leg, road, begin)
        return []

    def set_out(self, before: Leg | None, road: Road, begin: float) -> None:
        ends: list[tuple[float, complex, int | None]] = [(road.length, road.points[-1], road.end),
                                                         (0, road.points[0], road.start)]
        if road is self.goal.road:
            ends.append((self.goal.along, self.goal.position, None))
        for finish, place, junction in ends:
            if finish >= begin - SAME_PLACE or road.lanes_backward or not self.one_way:
                total = (before.total if before else 0) + abs(finish - begin)
                leg = Leg(before, road, begin, finish, total, place, junction)
                heapq.heappush(self.queue, (total + abs(self.goal.position - place), next(self.order), leg))
