"""Serves a StockPolice: the C police holds all the state, and calls back for the steps that are overridden."""
import ctypes
import functools
import struct
import types
from collections.abc import Callable, Iterator, Mapping
from ctypes import c_bool, c_size_t, c_uint32, c_uint64
from typing import Any

from . import _wire as wire
from ._city import City
from ._frame import Frame
from ._layout import Block
from ._public import Body
from ._setup import read_setup
from ._stock import as_block, give_up, public_block, run_stock, stock_library
from ._stock_police import RUNNING, STEPS, StockPolice
from ._world import ListTable, declare_tables, make_hello

STEP_CALLBACK = ctypes.CFUNCTYPE(None, c_uint32, c_uint64, c_uint32)
SIGHT_CALLBACK = ctypes.CFUNCTYPE(c_bool)
# As StockLook in sdk/stock/stock.h.
LOOK = struct.Struct("=QII" + "I6fIBBbB" * 2)
# An instance is only a cache, so one that is dropped too soon is made again.
KEPT_WORLDS = 1024


@functools.lru_cache(1)
def decode_city(data: bytes) -> City:
    return City(wire.Tables.FromString(data))


class CityOnDemand:
    """Stands for the city, which most steps never ask about and which is slow to decode."""

    def __getattr__(self, name: str) -> Any:
        if "_city" not in self.__dict__:
            self._city = decode_city(as_block(stock_library().stock_city()).data)
        return getattr(self._city, name)


class BlocksOnDemand(Mapping[str, Block]):
    def __getitem__(self, title: str) -> Block:
        return public_block(title)

    def __iter__(self) -> Iterator[str]:
        return iter(StockPolice.reads)

    def __len__(self) -> int:
        return len(StockPolice.reads)


def body_from(cells: tuple[Any, ...]) -> Body:
    number, x, y, heading_x, heading_y, vx, vy, link, kind, flags, layer, health = cells
    return Body(number, complex(x, y), complex(heading_x, heading_y), complex(vx, vy), link, kind, flags, layer, health)


class StockWorld:
    def __init__(self, kind: type[StockPolice], tables: list[ListTable]) -> None:
        load = wire.Load.FromString(as_block(stock_library().stock_load()).data)
        self.tables, self.seed, self.setup = tables, load.seed, read_setup(load.setup)
        self.city: Any = CityOnDemand()
        self.police = kind.__new__(kind)
        self.police._settings = types.MappingProxyType({value.name: value.value for value in load.settings})
        self.police.__init__()  # type: ignore[misc]
        self.frame: Frame | None = None

    def frame_at(self, tick: int) -> Frame:
        if not self.frame or self.frame.tick != tick:
            self.frame = Frame(tick, self.seed, self.city, self.setup, self.police._settings, StockPolice.reads,
                               BlocksOnDemand())
        return self.frame

    def run(self, step: str, *arguments: object) -> object:
        # A stock step may ask `sight`, which then shares the state that the outer step has open.
        outer, RUNNING.step = RUNNING.step, step
        opens_state = self.tables and not outer
        if opens_state:
            self._read_state()
        answer = getattr(self.police, step)(*arguments)
        if opens_state:
            self._write_state()
        RUNNING.step = outer
        return answer

    def _read_state(self) -> None:
        for index, table in enumerate(self.tables):
            table.give(self.police, table.layout.decode(as_block(stock_library().stock_own_table(index))))

    def _write_state(self) -> None:
        for index, table in enumerate(self.tables):
            stock_library().stock_set_own_table(index, *table.layout.encode(table.take(self.police)))


def serve_stock_police(kind: type[StockPolice]) -> None:
    if kind.tick is not StockPolice.tick or kind.reads != StockPolice.reads or not kind.snapshots or kind.live:
        raise TypeError("a StockPolice has the stock `tick`, `reads`, `snapshots` and `live`. "
                        f"Its steps are {', '.join(STEPS)} and sight")
    tables = declare_tables(kind)
    hello = make_hello(kind, tables).SerializeToString()
    world_numbered: Callable[[int], StockWorld] = functools.lru_cache(KEPT_WORLDS)(lambda _: StockWorld(kind, tables))

    def step(index: int, number: int, tick: int) -> None:
        try:
            world = world_numbered(number)
            world.run(STEPS[index], world.frame_at(tick))
        except BaseException as error:
            give_up(error)

    look = ctypes.create_string_buffer(LOOK.size)

    def sight() -> bool:
        try:
            cells = LOOK.unpack_from(look)
            world, officer, player = world_numbered(cells[0]), body_from(cells[3:15]), body_from(cells[15:])
            RUNNING.look = officer.id, player.id, cells[2]
            sees = world.run("sight", world.frame_at(cells[1]), officer, player)
            if sees is None:
                raise TypeError("`sight` must return True or False")
            return bool(sees)
        except BaseException as error:
            give_up(error)

    steps = sum(1 << index for index, name in enumerate(STEPS) if getattr(kind, name) is not getattr(StockPolice, name))
    run_stock("police", lambda library: int(library.stock_serve_police(
        hello, c_size_t(len(hello)), steps, STEP_CALLBACK(step),
        None if kind.sight is StockPolice.sight else SIGHT_CALLBACK(sight), look)))
