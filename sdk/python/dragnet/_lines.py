"""A set of straight lines, walls or pieces of road, with an index that is filled in where it is asked."""
import functools
import math
from typing import Any

import numpy
from numpy.typing import NDArray

CELL = 48.0
CELLS_KEPT = 1 << 14

Points = NDArray[numpy.complex128]
Indexes = NDArray[numpy.int64]


def as_points(x: NDArray[Any], y: NDArray[Any]) -> Points:
    return x.astype(numpy.complex128) + 1j * y.astype(numpy.complex128)


class Lines:
    def __init__(self, starts: Points, ends: Points) -> None:
        self.starts, self.spans = starts, ends - starts
        self._west, self._east = numpy.minimum(starts.real, ends.real), numpy.maximum(starts.real, ends.real)
        self._south, self._north = numpy.minimum(starts.imag, ends.imag), numpy.maximum(starts.imag, ends.imag)
        self._about = functools.lru_cache(CELLS_KEPT)(self._find_about)
        self._within = functools.lru_cache(CELLS_KEPT)(self._find_within)

    def _touching(self, column: int, row: int, margin: float) -> Indexes:
        west, south, side = column * CELL - margin, row * CELL - margin, CELL + 2 * margin
        return numpy.flatnonzero((self._east >= west) & (self._west <= west + side)
                                 & (self._north >= south) & (self._south <= south + side))

    def _find_about(self, column: int, row: int) -> Indexes:
        return self._touching(column, row, CELL)

    def _find_within(self, column: int, row: int) -> list[tuple[complex, complex]]:
        found = self._touching(column, row, 0.01)
        return list(zip(self.starts[found].tolist(), self.spans[found].tolist()))

    def about(self, point: complex) -> Indexes:
        """Every line within CELL of the point, and some others."""
        return self._about(math.floor(point.real / CELL), math.floor(point.imag / CELL))

    def nearest(self, point: complex, among: Indexes) -> tuple[float, int, float]:
        """The distance to the nearest line, its index, and the share of the way along it. The first wins a tie."""
        if not len(among):
            return math.inf, 0, 0
        offsets, spans = point - self.starts[among], self.spans[among]
        shares = numpy.minimum(numpy.maximum((offsets / spans).real, 0), 1)
        distances = abs(offsets - shares * spans)
        best = distances.argmin()
        return float(distances[best]), int(among[best]), float(shares[best])

    def any_crosses(self, start: complex, end: complex) -> bool:
        if start.real > end.real:
            start, end = end, start
        span = end - start
        for column in range(math.floor(start.real / CELL), math.floor(end.real / CELL) + 1):
            low, high = start.imag, end.imag
            if span.real:
                low = start.imag + span.imag * max((column * CELL - start.real) / span.real, 0)
                high = start.imag + span.imag * min(((column + 1) * CELL - start.real) / span.real, 1)
            for row in range(math.floor(min(low, high) / CELL), math.floor(max(low, high) / CELL) + 1):
                if crosses(start, span, self._within(column, row)):
                    return True
        return False


def crosses(start: complex, span: complex, lines: list[tuple[complex, complex]]) -> bool:
    turned = span.conjugate()
    for corner, side in lines:
        slant = (turned * side).imag
        if slant:
            offset = corner - start
            if 0 <= -(turned * offset).imag / slant <= 1 and 0 <= (offset.conjugate() * side).imag / slant <= 1:
                return True
    return False
