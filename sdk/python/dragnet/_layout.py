"""Rows as dataclasses, to and from the blocks of the wire."""
import dataclasses
import functools
import operator
import struct
import typing
from collections.abc import Iterable, Sequence
from typing import Annotated, Any, Generic, NamedTuple, TypeVar

import numpy
import xxhash
from numpy.typing import NDArray

from . import _wire as wire

# Each carries its format in the `struct` module.
u8 = Annotated[int, "B"]
i8 = Annotated[int, "b"]
u16 = Annotated[int, "H"]
u32 = Annotated[int, "I"]

FORMATS: dict[object, str] = {u8: "B", i8: "b", u16: "H", u32: "I", int: "i", float: "f", bool: "?", complex: "f"}
WIRE_TYPES = {"B": "U8", "?": "U8", "b": "I8", "H": "U16", "I": "U32", "i": "I32", "f": "F32"}

Row = TypeVar("Row")
Columns = dict[str, NDArray[Any]]


class Block(NamedTuple):
    rows: int
    data: bytes

    def hash(self) -> int:
        return xxhash.xxh3_64_intdigest(self.data, self.rows)


EMPTY = Block(0, b"")


def point_columns(field: str) -> list[str]:
    """`goal` is goal_x and goal_y, `position` is x and y, and `known_velocity` is known_vx and known_vy."""
    if field.endswith("velocity"):
        stem = field.removesuffix("velocity") + "v"
    else:
        stem = field.removesuffix("position") if field.endswith("position") else field + "_"
    return [stem + "x", stem + "y"]


class Layout(Generic[Row]):
    """The columns of a dataclass."""

    def __init__(self, row_type: type[Row]) -> None:
        if not dataclasses.is_dataclass(row_type):
            raise TypeError(f"a table's rows must be of a dataclass, and {row_type} is none")
        self.row_type = row_type
        self.names: list[str] = []
        self.formats: list[str] = []
        # Each field's name, its first column, and whether it is a point.
        self.fields: list[tuple[str, int, bool]] = []
        hints = typing.get_type_hints(row_type, include_extras=True)
        for field in dataclasses.fields(row_type):
            self._add_field(field.name, hints[field.name])
        self.is_keyed = self.names[:1] == ["id"]
        self._cells = [struct.Struct("<" + code) for code in self.formats]
        self._shape = functools.lru_cache(256)(self._measure)

    def _add_field(self, name: str, hint: object) -> None:
        if hint not in FORMATS:
            raise TypeError(f"{self.row_type.__name__}.{name} must be int, float, bool, complex, u8, i8, u16 or u32")
        columns = point_columns(name) if hint is complex else [name.removesuffix("_")]
        self.fields.append((name, len(self.names), hint is complex))
        self.names += columns
        self.formats += FORMATS[hint] * len(columns)

    def _measure(self, rows: int) -> tuple[struct.Struct, list[int]]:
        """The format of a whole block, and where each column starts in it."""
        text, starts = "<", []
        for code, cell in zip(self.formats, self._cells):
            starts.append(struct.calcsize(text))
            text += f"{rows}{code}{-rows * cell.size % 4}x"
        return struct.Struct(text), starts

    def schema(self, name: str) -> wire.Schema:
        return wire.Schema(name=name, columns=[wire.Column(name=column, type=WIRE_TYPES[code])
                                               for column, code in zip(self.names, self.formats)])

    def size(self, rows: int) -> int:
        return self._shape(rows)[0].size

    def decode(self, block: Block) -> list[Row]:
        rows = block.rows
        if not rows:
            return []
        cells = self._shape(rows)[0].unpack(block.data)
        columns = [cells[start:start + rows] for start in range(0, len(cells), rows)]
        fields: list[Iterable[Any]] = [map(complex, columns[at], columns[at + 1]) if is_point else columns[at]
                                       for _, at, is_point in self.fields]
        return list(map(self.row_type, *fields))

    def decode_row(self, block: Block, row: int) -> Row:
        cells = [cell.unpack_from(block.data, start + row * cell.size)[0]
                 for cell, start in zip(self._cells, self._shape(block.rows)[1])]
        return self.row_type(*[complex(cells[at], cells[at + 1]) if is_point else cells[at]
                               for _, at, is_point in self.fields])

    def columns(self, block: Block) -> Columns:
        return {name: numpy.frombuffer(block.data, "<" + code, block.rows, start)
                for name, code, start in zip(self.names, self.formats, self._shape(block.rows)[1])}

    def encode(self, rows: Sequence[Row]) -> Block:
        if not rows:
            return EMPTY
        cells: list[Any] = []
        try:
            for name, _, is_point in self.fields:
                values = list(map(operator.attrgetter(name), rows))
                cells += [point.real for point in values] + [point.imag for point in values] if is_point else values
            return Block(len(rows), self._shape(len(rows))[0].pack(*cells))
        except (struct.error, OverflowError, AttributeError) as error:
            raise ValueError(self._misfit(rows) or error) from None

    def _misfit(self, rows: Sequence[Row]) -> str | None:
        for row in rows:
            if not isinstance(row, self.row_type):
                return f"{row!r} is in a table of {self.row_type.__name__}"
            for name, at, is_point in self.fields:
                value = getattr(row, name)
                try:
                    self._cells[at].pack(abs(value) if is_point else value)
                except (struct.error, OverflowError, TypeError):
                    kind = "point" if is_point else WIRE_TYPES[self.formats[at]].lower()
                    return f"{self.row_type.__name__}.{name} is {value!r}, which does not fit its type, {kind}"
        return None

    def find(self, tables: wire.Tables, name: str) -> Block:
        """The table of this name, which must be there with these columns."""
        for table in tables.tables:
            if table.schema == self.schema(name) and len(table.block) == self.size(table.rows):
                return Block(table.rows, table.block)
        raise Refused(f"table {name} is missing, or has other columns than expected")


class Refused(Exception):
    """A request that cannot be carried out, which is answered with a Failure."""


def read_rows(tables: wire.Tables, name: str, row_type: type[Row]) -> list[Row]:
    layout = layout_of(row_type)
    return layout.decode(layout.find(tables, name))


def read_columns(tables: wire.Tables, name: str, row_type: type[Row]) -> Columns:
    layout = layout_of(row_type)
    return layout.columns(layout.find(tables, name))


layout_of: typing.Callable[[type], Layout[Any]] = functools.cache(Layout)
