"""What a benchmark yields."""

from collections.abc import Iterator
from dataclasses import dataclass


@dataclass
class Figure:
    label: str
    value: float
    at_least: float | None = None
    at_most: float | None = None

    def is_missed(self) -> bool:
        too_low = self.at_least is not None and not self.value >= self.at_least
        return too_low or (self.at_most is not None and not self.value <= self.at_most)


Figures = Iterator[Figure]
