"""The four roles, which a user subclasses, and their settings."""
from collections.abc import Mapping, Sequence
from typing import ClassVar, Generic, TypeVar, cast

from ._codes import PERSON, body_id
from ._frame import Frame
from ._layout import u32
from ._public import Body, Brief, Control, Event, Request, Suspect, Unit

Value = TypeVar("Value", bool, int, float)
TYPES = {"flag": bool, "count": int}


class Setting(Generic[Value]):
    """As a class attribute `reach` of a police, declares `police.reach`, and reads as its value in this world.

    A bool default makes a flag, and the unit "count" a whole number.
    """

    def __init__(self, default: Value, minimum: float = 0, maximum: float = 1, unit: str = "",
                 meaning: str = "") -> None:
        self._default: float = default
        self._minimum, self._maximum, self._meaning = minimum, maximum, meaning
        self._unit = "flag" if isinstance(default, bool) else unit

    def __set_name__(self, owner: type["Service"], name: str) -> None:
        self._name = name

    def __get__(self, service: "Service | None", owner: type["Service"]) -> Value:
        settings = service._settings if service else {}
        value = settings.get(f"{owner._role}.{self._name}", self._default)
        return cast(Value, TYPES.get(self._unit, float)(value))


class Service:
    """One instance plays one world. Its state is its annotated attributes, and nothing else:

    `dict[int, Row]` is a table by id, `list[Row]` is a table in order, and a number or a point is one value.
    """
    behaviour: ClassVar[int] = 1
    snapshots: ClassVar[bool] = True
    live: ClassVar[bool] = False
    reads: ClassVar[Sequence[str]]
    _role: ClassVar[str]
    _settings: Mapping[str, float]

    def tick(self, frame: Frame) -> None:
        raise NotImplementedError(f"{type(self).__name__} needs a method tick(self, frame)")

    def adopt(self, tick: int) -> None:
        """Makes the private state fit public tables that another implementation left, just before `tick`."""


class Owner(Service):
    """A role that has bodies of its own, and asks the sim to add and remove them."""
    requests: list[Request]

    def car_id(self, slot: int, generation: int = 0) -> u32:
        return body_id(self._role, 0, slot, generation)

    def person_id(self, slot: int, generation: int = 0) -> u32:
        return body_id(self._role, PERSON, slot, generation)


class Sim(Service):
    _role = "sim"
    reads = ("players.controls", "npc.controls", "players.requests", "police.requests", "npc.requests")
    bodies: dict[int, Body]
    events: list[Event]


class Police(Owner):
    _role = "police"
    reads = ("sim.bodies", "sim.events", "sim.strips")
    suspects: dict[int, Suspect]
    units: dict[int, Unit]
    briefs: dict[int, Brief]
    events: list[Event]


class Npc(Owner):
    _role = "npc"
    reads = ("sim.bodies", "sim.events", "sim.strips", "police.briefs")
    controls: dict[int, Control]


class Players(Owner):
    _role = "players"
    reads = ("sim.bodies", "sim.events", "sim.strips", "police.suspects")
    controls: dict[int, Control]
