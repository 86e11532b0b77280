"""A service's declaration, and its worlds. Between ticks a world's state is blocks, just as a snapshot holds it."""
import dataclasses
import inspect
import struct
import types
import typing
from collections.abc import Mapping
from typing import Any, ClassVar

import xxhash

from . import _wire as wire
from ._city import City
from ._frame import Frame
from ._layout import EMPTY, FORMATS, Block, Refused, layout_of
from ._own import own_declarations
from ._public import FLEETING, PUBLIC_TABLES
from ._service import Service, Setting
from ._setup import read_setup

PROTOCOL = 1


class ListTable:
    """An attribute that is a list of rows."""

    def __init__(self, role: str, name: str, row_type: type) -> None:
        self.name, self.layout = name, layout_of(row_type)
        self.is_public = f"{role}.{name}" in PUBLIC_TABLES
        self.is_fleeting = self.is_public and name in FLEETING

    def give(self, service: Service, rows: list[Any]) -> None:
        setattr(service, self.name, rows)

    def take(self, service: Service) -> list[Any]:
        return list(getattr(service, self.name))


class DictTable(ListTable):
    """An attribute that maps ids to rows."""

    def give(self, service: Service, rows: list[Any]) -> None:
        setattr(service, self.name, {row.id: row for row in rows})

    def take(self, service: Service) -> list[Any]:
        rows = getattr(service, self.name)
        for key, row in rows.items():
            if key != row.id:
                raise ValueError(f"{self.name}[{key}] holds a row whose id is {row.id}")
        return [rows[key] for key in sorted(rows)]


class ValuesTable(ListTable):
    """All the attributes that are single values, as one row."""

    def give(self, service: Service, rows: list[Any]) -> None:
        for name, _, _ in self.layout.fields:
            setattr(service, name, getattr(rows[0], name) if rows else getattr(type(service), name, 0))

    def take(self, service: Service) -> list[Any]:
        return [self.layout.row_type(*[getattr(service, name) for name, _, _ in self.layout.fields])]


def declare_table(role: str, name: str, hint: Any) -> ListTable:
    origin, arguments = typing.get_origin(hint), typing.get_args(hint)
    if origin not in (list, dict) or not arguments:
        raise TypeError(f"`{name}` is annotated, so it is state, and must be a dict[int, Row], a list[Row], a number "
                        "or a point. Start a cache's name with an underscore")
    table = (DictTable if origin is dict else ListTable)(role, name, arguments[-1])
    if table.layout.is_keyed != (origin is dict):
        raise TypeError(f"`{name}` must be a dict if its rows' first field is `id`, and a list if not")
    return table


def declare_tables(service: type[Service]) -> list[ListTable]:
    hints = {name: hint for name, hint in typing.get_type_hints(service, include_extras=True).items()
             if not name.startswith("_") and typing.get_origin(hint) not in (ClassVar, Setting)
             and name not in Service.__annotations__
             and not isinstance(inspect.getattr_static(service, name, None), Setting)}
    tables = [declare_table(service._role, name, hint) for name, hint in hints.items() if hint not in FORMATS]
    values = [(name, hint) for name, hint in hints.items() if hint in FORMATS]
    if values:
        tables.append(ValuesTable(service._role, "values", dataclasses.make_dataclass(service.__name__, values)))
    return tables


def make_hello(service: type[Service], tables: list[ListTable]) -> wire.Hello:
    settings = [wire.Setting(name=f"{service._role}.{name}", unit=setting._unit, default_value=setting._default,
                             minimum=setting._minimum, maximum=setting._maximum, meaning=setting._meaning)
                for name, setting in inspect.getmembers_static(service) if isinstance(setting, Setting)]
    return wire.Hello(protocol=PROTOCOL, role=service._role, name=service.__name__, behaviour=service.behaviour,
                      settings=settings, tables=[table.layout.schema(table.name) for table in tables],
                      reads=service.reads, no_snapshots=not service.snapshots, live=service.live is True,
                      **own_declarations(service))


class World:
    def __init__(self, service: type[Service], tables: list[ListTable], city: City, load: wire.Load) -> None:
        self.kind, self.tables, self.city, self.seed = service, tables, city, load.seed
        self.setup = read_setup(load.setup)
        self.settings = types.MappingProxyType({value.name: value.value for value in load.settings})
        self.begin(0, [EMPTY] * len(tables))

    def begin(self, tick: int, blocks: list[Block]) -> None:
        self.service = self.kind.__new__(self.kind)
        self.service._settings = self.settings
        self.service.__init__()  # type: ignore[misc]
        self.tick, self.blocks = tick, blocks

    def state_hash(self) -> int:
        return xxhash.xxh3_64_intdigest(struct.pack(f"<{len(self.blocks)}Q", *map(Block.hash, self.blocks)))

    def step(self, inputs: Mapping[str, Block]) -> None:
        """Rows are decoded afresh, so that a tick sees the same 32-bit floats whether or not a restore came before."""
        self.give_rows()
        self.service.tick(Frame(self.tick, self.seed, self.city, self.setup, self.settings, self.kind.reads, inputs))
        self.blocks = self.take_rows()
        self.tick += 1

    def give_rows(self) -> None:
        for table, block in zip(self.tables, self.blocks):
            table.give(self.service, [] if table.is_fleeting else table.layout.decode(block))

    def take_rows(self) -> list[Block]:
        return [table.layout.encode(table.take(self.service)) for table in self.tables]

    def snapshot(self) -> wire.Tables:
        return wire.Tables(tables=[wire.Table(schema=table.layout.schema(table.name), rows=rows, block=data)
                                   for table, (rows, data) in zip(self.tables, self.blocks)])

    def restore(self, restore: wire.Restore) -> None:
        adopts = restore.foreign and self.kind.adopt is not Service.adopt
        if restore.foreign and not adopts and not all(table.is_public for table in self.tables):
            raise Refused("it has private state, so it cannot start from another implementation's public tables "
                          "without a method adopt(self, tick)")
        given = {table.schema.name for table in restore.snapshot.tables}
        self.begin(restore.next_tick,
                   [EMPTY if restore.foreign and table.name not in given
                    else table.layout.find(restore.snapshot, table.name) for table in self.tables])
        if adopts:
            self.give_rows()
            self.service.adopt(self.tick)
            self.blocks = [old if table.is_fleeting else new
                           for table, old, new in zip(self.tables, self.blocks, self.take_rows())]
