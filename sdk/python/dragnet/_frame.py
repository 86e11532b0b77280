"""What a service is shown in one tick. A table is decoded only as far as it is looked at."""
import bisect
import functools
import struct
from collections.abc import ItemsView, Iterator, Mapping, Sequence, ValuesView
from typing import Any, Generic, TypeVar

import numpy
import xxhash

from ._city import City
from ._codes import body_id, player_id
from ._layout import EMPTY, Block, Columns, Layout, Row, layout_of
from ._public import (PUBLIC_TABLES, AirUnit, Body, Brief, Control, Event, Input, Pocket, Reason, Request,
                      RoadblockCar, RoutePoint, Sighting, Strip, Suspect, Unit)
from ._setup import Setup

View = TypeVar("View")


class RowsById(Mapping[int, Row]):
    def __init__(self, layout: Layout[Row], block: Block) -> None:
        self._layout, self._block = layout, block
        self.ids: tuple[int, ...] = struct.unpack_from(f"<{block.rows}I", block.data)
        self._decoded: dict[int, Row] = {}

    def __len__(self) -> int:
        return len(self.ids)

    def __iter__(self) -> Iterator[int]:
        return iter(self.ids)

    def __getitem__(self, key: int) -> Row:
        if key not in self._decoded:
            row = bisect.bisect_left(self.ids, key)
            if self.ids[row:row + 1] != (key,):
                raise KeyError(key)
            self._decoded[key] = self._layout.decode_row(self._block, row)
        return self._decoded[key]

    @functools.cached_property
    def _all(self) -> dict[int, Row]:
        return dict(zip(self.ids, self._layout.decode(self._block)))

    def values(self) -> ValuesView[Row]:
        return self._all.values()

    def items(self) -> ItemsView[int, Row]:
        return self._all.items()


class Read(Generic[View]):
    """A public table as an attribute of a frame."""

    def __init__(self, title: str) -> None:
        self.title, self.layout = title, layout_of(PUBLIC_TABLES[title])

    def __set_name__(self, owner: type, name: str) -> None:
        self.name = name

    def __get__(self, frame: "Frame", owner: type) -> View:
        if frame is None:
            return self
        block = frame._block(self.title)
        view: Any = RowsById(self.layout, block) if self.layout.is_keyed else self.layout.decode(block)
        frame.__dict__[self.name] = view
        return view  # type: ignore[no-any-return]


class Frame:
    """Tables that have ids are mappings from them, in rising order."""
    bodies = Read[Mapping[int, Body]]("sim.bodies")
    pockets = Read[Mapping[int, Pocket]]("sim.pockets")
    strips = Read[Mapping[int, Strip]]("sim.strips")
    sim_events = Read[Sequence[Event]]("sim.events")
    player_controls = Read[Mapping[int, Control]]("players.controls")
    player_requests = Read[Sequence[Request]]("players.requests")
    suspects = Read[Mapping[int, Suspect]]("police.suspects")
    units = Read[Mapping[int, Unit]]("police.units")
    briefs = Read[Mapping[int, Brief]]("police.briefs")
    sightings = Read[Sequence[Sighting]]("police.sightings")
    reasons = Read[Sequence[Reason]]("police.reasons")
    roadblock_cars = Read[Mapping[int, RoadblockCar]]("police.roadblock_cars")
    air_units = Read[Mapping[int, AirUnit]]("police.air_units")
    police_requests = Read[Sequence[Request]]("police.requests")
    police_events = Read[Sequence[Event]]("police.events")
    npc_controls = Read[Mapping[int, Control]]("npc.controls")
    npc_requests = Read[Sequence[Request]]("npc.requests")
    routes = Read[Sequence[RoutePoint]]("npc.routes")
    inputs = Read[Mapping[int, Input]]("orchestrator.inputs")

    def __init__(self, tick: int, seed: int, city: City, setup: Setup, settings: Mapping[str, float],
                 reads: Sequence[str], blocks: Mapping[str, Block]) -> None:
        self.tick, self.city, self.setup, self.settings = tick, city, setup, settings
        self.step = 1 / setup.tick_rate
        self._seed, self._reads, self._blocks = seed, reads, blocks

    def ticks(self, seconds: float) -> int:
        """The nearest whole number of ticks."""
        return int(seconds * self.setup.tick_rate + 0.5)

    def random(self, *keys: int | str) -> float:
        """From 0 up to 1: a pure function of the world's seed and the keys. For a new draw, add the tick."""
        text = "\0".join(key if isinstance(key, str) else f"{key:d}" for key in keys)
        return (xxhash.xxh3_64_intdigest(text.encode(), self._seed) >> 11) / (1 << 53)

    @functools.cached_property
    def players(self) -> Sequence[Body]:
        """The bodies of the players who are in the game, by number."""
        ids = tuple(self.bodies)
        first, end = bisect.bisect_left(ids, player_id(0)), bisect.bisect_left(ids, body_id("police", 0, 0, 0))
        return [self.bodies[body] for body in ids[first:end]]

    def near(self, point: complex, reach: float) -> list[Body]:
        """The bodies within reach, on any layer, by id."""
        columns = self._body_columns
        within = numpy.hypot(columns["x"] - point.real, columns["y"] - point.imag) <= reach
        return [self.bodies[body] for body in columns["id"][within].tolist()]

    def columns(self, table: str) -> Columns:
        """A table such as "sim.bodies" as read-only arrays, under the names that its columns have in proto/."""
        block = self._block(table)
        return layout_of(PUBLIC_TABLES[table]).columns(block)

    @functools.cached_property
    def _body_columns(self) -> Columns:
        return self.columns("sim.bodies")

    def _block(self, title: str) -> Block:
        if title not in self._reads:
            raise LookupError(f"the service does not read {title}: add it to the class's `reads`")
        return self._blocks.get(title, EMPTY)
