"""The stock police as a class, whose steps a subclass may override. Each method is a call into the C police."""
import cmath
import ctypes
from collections.abc import Mapping, Sequence
from ctypes import c_bool, c_float, c_uint32
from dataclasses import dataclass

from ._codes import ArrestCause, BoxPlace, Crime, Task, player_of
from ._frame import Frame, RowsById
from ._layout import layout_of
from ._own import MOST_FIELDS, OwnCrime, OwnEvent, declared
from ._public import Body, Sighting, Suspect, Unit
from ._service import Service
from ._stock import public_block, stock_library

# As STEPS in sdk/stock/police.c.
STEPS = ("crimes", "arrests", "dispatch", "goals", "strips")
NO_SUCH = -1
SUBJECTS = {"sight": "pair of bodies", "send_unit": "wanted player", "leader": "unit", "order": "unit"}


@dataclass(slots=True)
class Running:
    """The step that is running. For `sight`, also whom it asks about, and the stock answer."""
    step: str = ""
    look: tuple[int, int, int] = (0, 0, 0)


RUNNING = Running()


def finite(value: float) -> c_float:
    rounded = c_float(value)
    if not cmath.isfinite(rounded.value):
        raise ValueError(f"expected a finite number, and got {value}")
    return rounded


class Vector(ctypes.Structure):
    _fields_ = [("x", c_float), ("y", c_float)]


class Placing(ctypes.Structure):
    _fields_ = [("position", Vector), ("heading", Vector), ("layer", ctypes.c_int)]


def vector(point: complex) -> Vector:
    return Vector(finite(point.real), finite(point.imag))


def placing(position: complex, heading: complex, layer: int) -> Placing:
    if not heading:
        raise ValueError("a heading cannot be 0")
    return Placing(vector(position), vector(heading / abs(heading)), layer)


class StockPolice(Service):
    """A `player` is a body's id, and a `unit` a unit's. An action is for the step under which it stands here."""
    _role = "police"
    reads = ("sim.bodies", "sim.pockets", "sim.strips", "sim.events")

    @property
    def suspects(self) -> Mapping[int, Suspect]:
        """Like `units` and `sightings`, a copy of the table as it is now."""
        return RowsById(layout_of(Suspect), public_block("police.suspects"))

    @property
    def units(self) -> Mapping[int, Unit]:
        return RowsById(layout_of(Unit), public_block("police.units"))

    @property
    def sightings(self) -> Sequence[Sighting]:
        return layout_of(Sighting).decode(public_block("police.sightings"))

    def crimes(self, frame: Frame) -> None:
        """Says what counts as a crime."""
        self._run_stock("crimes")

    def charge(self, player: int, kind: int, heat: float, seen: bool = False) -> None:
        """`kind` is a Crime, or one of the class's own."""
        kind = kind if self._declares(OwnCrime, kind) else Crime(kind)
        self._act("crimes", "charge", player, kind, finite(heat), c_bool(seen))

    def report(self, player: int, event: int, *values: float, actor: int = 0, target: int = 0) -> None:
        """Reports one of the class's own events at the player's place, with its fields in order. For any step."""
        if not self._declares(OwnEvent, event) or len(values) > MOST_FIELDS:
            raise ValueError(f"expected an OwnEvent of this class, and at most {MOST_FIELDS} values")
        if RUNNING.step not in STEPS:
            raise RuntimeError(f"report may be called only during the steps {', '.join(STEPS)}")
        self._act(RUNNING.step, "report", player, event, c_uint32(actor), c_uint32(target),
                  (c_float * MOST_FIELDS)(*map(finite, values)))

    def sight(self, frame: Frame, officer: Body, player: Body) -> bool:
        """Whether the officer sees the player. It is asked of every officer on duty, however far off."""
        asker, asked, answer = RUNNING.look
        if RUNNING.step == "sight" and asker == officer.id and asked == player.id:
            return bool(answer)
        return bool(self._act("sight", "sight", officer.id, c_uint32(player.id)))

    def arrests(self, frame: Frame) -> None:
        """Says who is arrested."""
        self._run_stock("arrests")

    def arrest(self, player: int, cause: ArrestCause = ArrestCause.STANDING) -> None:
        """Does nothing to a player with no stars."""
        self._act("arrests", "arrest", player, ArrestCause(cause))

    def dispatch(self, frame: Frame) -> None:
        """Sends the units that are due."""
        self._run_stock("dispatch")

    def unit_is_due(self, player: int) -> bool:
        return bool(self._act("dispatch", "unit_is_due", player))

    def may_appear(self, position: complex, heading: complex, layer: int = 0) -> bool:
        """Whether the place is free, and out of every player's sight."""
        return bool(self._library("dispatch", "may_appear").stock_may_appear(placing(position, heading, layer)))

    def send_unit(self, player: int, position: complex, heading: complex, layer: int = 0, speed: float = 0) -> None:
        """Adds a car and its crew, to go after a wanted player."""
        self._act("dispatch", "send_unit", player, placing(position, heading, layer), finite(speed))

    def goals(self, frame: Frame) -> None:
        """Says where each unit goes."""
        self._run_stock("goals")

    def squad(self, player: int) -> list[Unit]:
        """The units that are after the player."""
        return [unit for unit in self.units.values() if 0 <= unit.player == player_of(player)]

    def leader(self, frame: Frame, unit: int) -> Body | None:
        """The officer who leads the unit. None on the tick on which it is sent."""
        row = self._act("goals", "leader", unit)
        return frame.bodies[tuple(frame.bodies)[row - 1]] if row else None

    def order(self, unit: int, task: Task, goal: complex, layer: int = 0, place: BoxPlace = BoxPlace.REAR) -> None:
        """It stands until the next."""
        self._act("goals", "order", unit, Task(task), vector(goal), layer, BoxPlace(place))

    def strips(self, frame: Frame) -> None:
        """Lays and picks up nail strips."""
        self._run_stock("strips")

    def lay_strip(self, player: int, position: complex, heading: complex, half_length: float, layer: int = 0) -> None:
        """`heading` is the road's. It takes the place of the player's last strip."""
        self._act("strips", "lay_strip", player, placing(position, heading, layer), finite(half_length))

    def lift_strip(self, player: int) -> None:
        self._act("strips", "lift_strip", player)

    def _declares(self, kind: type, number: int) -> bool:
        return any(getattr(self, name) == number for name in declared(type(self), kind))

    def _library(self, step: str, action: str) -> ctypes.CDLL:
        if RUNNING.step != step:
            raise RuntimeError(f"{action} may be called only during the step `{step}`")
        return stock_library()

    def _run_stock(self, step: str) -> None:
        self._library(step, f"the stock {step}").stock_run_step(STEPS.index(step))

    def _act(self, step: str, action: str, subject: int, *arguments: object) -> int:
        answer: int = getattr(self._library(step, action), "stock_" + action)(c_uint32(subject), *arguments)
        if answer == NO_SUCH:
            raise LookupError(f"{action} cannot be for {subject}: there is no such {SUBJECTS.get(action, 'player')}")
        return answer
