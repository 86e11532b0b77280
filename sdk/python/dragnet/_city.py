"""The map, and questions about it: sight, spots of road and routes."""
import functools
from dataclasses import dataclass

import numpy
from numpy.typing import NDArray

from . import _wire as wire
from ._layout import Row, i8, read_columns, read_rows, u8, u32
from ._lines import CELL, Indexes, Lines, Points, as_points
from ._roads import Exits, Road, RoadSpot, Search, list_exits

SPOT_SPACING = 10.0


@dataclass(frozen=True)
class Garage:
    position: complex
    radius: float


@dataclass(frozen=True)
class Barrier:
    """A line that stops cars, and nothing else."""
    start: complex
    end: complex
    layer: int


@dataclass
class BarrierRow:
    junction: u32
    setback: float
    from_position: complex
    to_position: complex
    layer: i8


@dataclass
class RoadRule:
    road: u32
    limit_backward: float
    police_only: bool


@dataclass
class Point:
    position: complex


@dataclass
class Facts:
    min: complex
    max: complex
    drives_on_left: bool
    from_osm: bool


@dataclass
class RoadPoint:
    position: complex
    along: float
    road: u32


@dataclass
class Ring:
    building: u32
    first_corner: u32
    corner_count: u32


@dataclass
class RoadRow:
    from_: u32
    to: u32
    first_point: u32
    point_count: u32
    length: float
    limit: float
    half_width: float
    lanes_forward: u8
    lanes_backward: u8
    layer: i8
    rank: u8
    flags: u8


def read_optional(tables: wire.Tables, name: str, row_type: type[Row]) -> list[Row]:
    is_there = any(table.schema.name == name for table in tables.tables)
    return read_rows(tables, name, row_type) if is_there else []


def read_roads(tables: wire.Tables, points: tuple[complex, ...]) -> tuple[Road, ...]:
    rules = {rule.road: rule for rule in read_optional(tables, "road_rules", RoadRule)}
    roads = []
    for number, row in enumerate(read_rows(tables, "roads", RoadRow)):
        rule = rules.get(number) or RoadRule(number, row.limit, False)
        roads.append(Road(row.from_, row.to, points[row.first_point:row.first_point + row.point_count], row.length,
                          row.limit, row.half_width, row.lanes_forward, row.lanes_backward, row.layer,
                          rule.limit_backward, rule.police_only))
    return tuple(roads)


def read_walls(tables: wire.Tables) -> Lines:
    rings, corners = read_columns(tables, "rings", Ring), read_columns(tables, "corners", Point)
    count = int(rings["corner_count"].sum())
    following = numpy.arange(1, count + 1)
    following[rings["first_corner"] + rings["corner_count"] - 1] = rings["first_corner"]
    places = as_points(corners["x"], corners["y"])
    return Lines(places[:count], places[following])


class City:
    """Every answer depends on the map and the question alone."""

    def __init__(self, tables: wire.Tables) -> None:
        points = read_columns(tables, "points", RoadPoint)
        places = as_points(points["x"], points["y"])
        self.roads = read_roads(tables, tuple(places.tolist()))
        self.barriers = tuple(dict.fromkeys(Barrier(row.from_position, row.to_position, row.layer)
                                            for row in read_optional(tables, "barriers", BarrierRow)))
        self.garages = tuple(read_rows(tables, "garages", Garage))
        self.spawns = tuple(row.position for row in read_rows(tables, "spawns", Point))
        self.drives_on_left = read_rows(tables, "facts", Facts)[0].drives_on_left
        self._walls = read_walls(tables)
        firsts = numpy.flatnonzero(points["road"][:-1] == points["road"][1:])
        self._pieces = Lines(places[firsts], places[firsts + 1])
        self._piece_roads = points["road"][firsts]
        self._piece_alongs = points["along"][firsts].astype(float)
        self._piece_layers = numpy.array([road.layer for road in self.roads])[self._piece_roads]

    def can_see(self, start: complex, end: complex, start_layer: int = 0, end_layer: int = 0) -> bool:
        """Layers hide each other, and buildings give cover on every layer but a tunnel's."""
        return start_layer == end_layer and (start_layer < 0 or not self._walls.any_crosses(start, end))

    def nearest_road(self, point: complex, layer: int | None = None) -> RoadSpot | None:
        """The nearest spot of road, on one layer or on any. None if there is no such road."""
        distance, piece, share = self._pieces.nearest(point, self._on_layer(self._pieces.about(point), layer))
        if distance > CELL:
            everywhere = self._on_layer(numpy.arange(len(self._piece_roads)), layer)
            if not len(everywhere):
                return None
            _, piece, share = self._pieces.nearest(point, everywhere)
        return self._spot(piece, share)

    def road_spots(self, centre: complex, nearest: float, farthest: float) -> list[RoadSpot]:
        """Spots 10 m apart on all roads, between two straight-line distances from the centre."""
        pieces, shares, places = self._spots
        distances = abs(places - centre)
        chosen = (distances >= nearest) & (distances <= farthest)
        return list(map(self._spot, pieces[chosen].tolist(), shares[chosen].tolist()))

    def route(self, start: RoadSpot, goal: RoadSpot, one_way: bool = True) -> list[complex]:
        """The shortest way along centre lines, with both its ends. Empty if there is none."""
        return Search(goal, one_way).run(start, self._exits)

    def _on_layer(self, pieces: Indexes, layer: int | None) -> Indexes:
        return pieces if layer is None else pieces.compress(self._piece_layers[pieces] == layer)

    def _spot(self, piece: int, share: float) -> RoadSpot:
        road, span = self.roads[self._piece_roads[piece]], self._pieces.spans.item(piece)
        along = min(self._piece_alongs.item(piece) + share * abs(span), road.length)
        return RoadSpot(road, along, self._pieces.starts.item(piece) + share * span, span / abs(span))

    @functools.cached_property
    def _spots(self) -> tuple[Indexes, NDArray[numpy.float64], Points]:
        """Each spot's piece of road, its share of the way along that, and its place."""
        lengths = abs(self._pieces.spans)
        firsts = numpy.ceil(self._piece_alongs / SPOT_SPACING - 0.5)
        counts = (numpy.ceil((self._piece_alongs + lengths) / SPOT_SPACING - 0.5) - firsts).astype(int)
        pieces = numpy.repeat(numpy.arange(len(counts)), counts)
        numbers = firsts[pieces] + numpy.arange(len(pieces)) - (counts.cumsum() - counts)[pieces]
        shares = ((numbers + 0.5) * SPOT_SPACING - self._piece_alongs[pieces]) / lengths[pieces]
        return pieces, shares, self._pieces.starts[pieces] + shares * self._pieces.spans[pieces]

    @functools.cached_property
    def _exits(self) -> Exits:
        return list_exits(self.roads)
