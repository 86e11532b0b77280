"""The crimes, events and metrics that a service adds to the game. Each is a class attribute, which gives its name."""
from collections.abc import Mapping, Sequence
from typing import Any, ClassVar, TypeVar

from . import _wire as wire

MOST_OF_A_KIND, MOST_FIELDS, MOST_CONDITIONS = 32, 4, 4
Kind = TypeVar("Kind")


def declared(service: type, kind: type[Kind]) -> dict[str, Kind]:
    """In the order of writing, a base class's first, so that a subclass keeps its numbers."""
    members = {name: value for base in reversed(service.__mro__) for name, value in vars(base).items()}
    return {name: value for name, value in members.items() if isinstance(value, kind)}


class Numbered:
    _first: ClassVar[Mapping[str, int]]

    def __get__(self, service: object, owner: Any) -> int:
        return self._first[owner._role] + list(declared(owner, type(self)).values()).index(self)


class OwnCrime(Numbered):
    """Reads as the crime's `kind`. `words` say what the player does: "robs a bank"."""
    _first = {"police": 96, "sim": 128, "players": 160}

    def __init__(self, words: str = "") -> None:
        self._words = words


class OwnEvent(Numbered):
    """Reads as the event's `type`. `words` may hold {player}, and `fields` name the columns a to d."""
    _first = {"police": 128, "sim": 160}

    def __init__(self, words: str = "", fields: Sequence[str] = ()) -> None:
        self._words, self._fields = words, [fields] if isinstance(fields, str) else list(fields)
        if len(self._fields) > MOST_FIELDS:
            raise ValueError(f"an event has at most {MOST_FIELDS} fields of its own")


class OwnMetric:
    """Counts an event, or sums "EVENT.FIELD", over the events whose fields are as in `where`."""

    def __init__(self, *, count: str = "", sum: str = "", where: Mapping[str, str | float] | None = None) -> None:
        self._count, self._sum, self._where = count, sum, dict(where or {})
        if len(self._where) > MOST_CONDITIONS:
            raise ValueError(f"a metric has at most {MOST_CONDITIONS} conditions")


def own_declarations(service: type) -> dict[str, Any]:
    """As the fields of a hello."""
    fields: dict[str, Any] = {
        "crimes": [wire.Crime(name=name, words=crime._words) for name, crime in declared(service, OwnCrime).items()],
        "events": [wire.Event(name=name, words=event._words, fields=event._fields)
                   for name, event in declared(service, OwnEvent).items()],
        "metrics": [wire.Metric(name=name, count=metric._count, sum=metric._sum,
                                where=[wire.Condition(field=field, value=str(value))
                                       for field, value in metric._where.items()])
                    for name, metric in declared(service, OwnMetric).items()],
    }
    for kind, items in fields.items():
        if len(items) > MOST_OF_A_KIND:
            raise TypeError(f"a service may declare at most {MOST_OF_A_KIND} {kind}")
    return fields
