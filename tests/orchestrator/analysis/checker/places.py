"""Random places on a map, each found by moving there from a road, so that a player can reach it."""
import cmath
import collections
import json
import math
import random
import subprocess
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

Point = complex
Segment = tuple[Point, Point]
CELL = 25
PERSON_ROOM = 0.45
CAR_ROOM = 1.0
CAR_HALF_LENGTH = 2.25
GARAGE_ROOM = 30


class Place(NamedTuple):
    at: Point
    back: Point  # a point in the clear behind it

    @property
    def heading(self) -> float:
        return math.degrees(cmath.phase(self.at - self.back))


def distance_to(point: Point, segment: Segment) -> float:
    start, span = segment[0], segment[1] - segment[0]
    share = min(max(((point - start) / span).real, 0), 1) if span else 0
    return abs(start + share * span - point)


def straddles(one: Segment, other: Segment) -> bool:
    span = (one[1] - one[0]).conjugate()
    return ((other[0] - one[0]) * span).imag * ((other[1] - one[0]) * span).imag < 0


def distance_between(one: Segment, other: Segment) -> float:
    if straddles(one, other) and straddles(other, one):
        return 0
    return min(*(distance_to(end, other) for end in one), *(distance_to(end, one) for end in other))


def cells_of(segment: Segment, reach: float) -> list[tuple[int, int]]:
    def span(one: float, other: float) -> range:
        return range(int((min(one, other) - reach) // CELL), int((max(one, other) + reach) // CELL) + 1)
    return [(x, y) for x in span(segment[0].real, segment[1].real) for y in span(segment[0].imag, segment[1].imag)]


class Lines:
    def __init__(self, segments: Iterable[Segment]) -> None:
        self.cells: dict[tuple[int, int], list[Segment]] = collections.defaultdict(list)
        for segment in segments:
            for cell in cells_of(segment, 0):
                self.cells[cell].append(segment)

    def near(self, line: Segment, reach: float) -> Iterable[Segment]:
        return (segment for cell in cells_of(line, reach) for segment in self.cells.get(cell, ()))

    def clearance(self, point: Point, reach: float) -> float:
        return min([reach, *(distance_to(point, segment) for segment in self.near((point, point), reach))])

    def is_clear(self, line: Segment, room: float) -> bool:
        return all(distance_between(line, segment) >= room for segment in self.near(line, room))


def segments_of(points: list[list[float]]) -> list[Segment]:
    return [(complex(*one), complex(*other)) for one, other in zip(points, points[1:])]


def rings_of(building: Any) -> list[list[list[float]]]:
    return [building["outline"], *building.get("holes", [])] if isinstance(building, dict) else [building]


class Map:
    def __init__(self, name: str) -> None:
        printed = subprocess.run(["dragnet", "map", name, "--json", "--geometry"], stdout=subprocess.PIPE, check=True)
        drawn = json.loads(printed.stdout)["map"]
        self.walls = Lines(wall for building in drawn["buildings"] for ring in rings_of(building)
                           for wall in segments_of([*ring, ring[0]]))
        self.streets = [line for road in drawn["roads"] if road["layer"] == 0 for line in segments_of(road["points"])]
        self.decks = [line for road in drawn["roads"] if road["layer"] != 0 for line in segments_of(road["points"])]
        self.roads = Lines(self.streets + self.decks)
        self.barriers = [complex(*barrier) for barrier in drawn.get("barriers", [])]
        self.garages = [complex(*garage["at"]) for garage in drawn.get("garages", [])]

    def on_road(self, draw: random.Random, lines: list[Segment]) -> Place:
        """Away from garages, where a car would be resprayed."""
        while True:
            start, end = draw.choice(lines)
            place = Place(start + (end - start) * draw.uniform(0.5, 0.9), start)
            if self.is_fair(place):
                return place

    def is_fair(self, place: Place) -> bool:
        return all(abs(place.at - garage) > GARAGE_ROOM for garage in self.garages)

    def off_road(self, draw: random.Random, room: float, stride: float,
                 score: Callable[[Place, Point], float]) -> Place:
        """The best of the places that a body this wide gets to in random straight moves from a few streets."""
        scored = []
        for _ in range(3):
            start = self.on_road(draw, self.streets)
            places = [start]
            for _ in range(120):
                back = draw.choice(places[-8:]).at
                direction = cmath.rect(1, draw.uniform(0, math.tau))
                place = Place(back + direction * draw.uniform(0.2, 1) * stride, back)
                nose = place.at + direction * (CAR_HALF_LENGTH if room >= CAR_ROOM else 0)
                if self.walls.is_clear((back, nose), room) and self.is_fair(place):
                    places.append(place)
            scored += [(score(place, start.at), place) for place in places]
        return max(scored, key=lambda pair: pair[0])[1]

    def gap(self, draw: random.Random, room: float) -> Place:
        def narrowness(place: Place, _: Point) -> float:
            side = 1j * (place.at - place.back) / abs(place.at - place.back)
            return sum(not self.walls.is_clear((place.at, place.at + side * reach), 0.01)
                       for reach in (-4, -2.5, -1.5, 1.5, 2.5, 4))
        return self.off_road(draw, room, 15, narrowness)

    def yard(self, draw: random.Random) -> Place:
        def shelter(place: Place, _: Point) -> float:
            return sum(not self.walls.is_clear((place.at, place.at + cmath.rect(25, turn * math.tau / 8)), 0.01)
                       for turn in range(8)) + self.roads.clearance(place.at, 25) / 10
        return self.off_road(draw, PERSON_ROOM, 20, shelter)

    def clearing(self, draw: random.Random) -> Place:
        return self.off_road(draw, CAR_ROOM, 20, lambda place, _: self.walls.clearance(place.at, 12))

    def field(self, draw: random.Random) -> Place:
        return self.off_road(draw, CAR_ROOM, 50, lambda place, start: self.roads.clearance(place.at, 100)
                             if abs(place.at - start) < 270 else 0)

    def by_barrier(self, draw: random.Random) -> Place:
        """In a yard, on a map that has none."""
        barrier = draw.choice(self.barriers) if self.barriers else None
        lines = [line for line in self.streets if barrier is not None and distance_to(barrier, line) < 10]
        if not lines:
            return self.yard(draw)
        start, end = draw.choice(lines)
        return Place((start + end) / 2, start)
