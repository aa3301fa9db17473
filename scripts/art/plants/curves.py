"""Curves through complex numbers: pixels from the root, with the imaginary axis up.

Angles are in radians, clockwise from straight up.
"""

import math
from dataclasses import dataclass

import numpy
from numpy.typing import NDArray

from art.fields import Field

Points = NDArray[numpy.complex128]

KNOTS = numpy.linspace(0, 1, 48)


def heading(angle: float) -> complex:
    return complex(math.sin(angle), math.cos(angle))


def spaced(start: float, end: float, count: int) -> list[float]:
    return [float(value) for value in numpy.linspace(start, end, count)]


@dataclass(frozen=True)
class Curve:
    """Runs through `points` as `t` goes from 0 to 1."""

    points: Points

    @property
    def length(self) -> float:
        return float(numpy.abs(numpy.diff(self.points)).sum())

    def sample(self, t: Field) -> tuple[Points, Points]:
        """Positions and unit tangents."""
        tangents = numpy.interp(t, KNOTS, numpy.gradient(self.points))
        return numpy.interp(t, KNOTS, self.points), tangents / numpy.abs(tangents)

    def at(self, t: float) -> complex:
        return complex(numpy.interp(t, KNOTS, self.points))

    def angle(self, t: float) -> float:
        tangent = complex(numpy.interp(t, KNOTS, numpy.gradient(self.points)))
        return math.atan2(tangent.real, tangent.imag)

    def part(self, start: float, end: float) -> "Curve":
        return Curve(self.sample(start + (end - start) * KNOTS)[0])

    def shoot(self, t: float, turn: float, length: float, bend: float = 0) -> "Curve":
        """An arc that leaves this curve at `t`."""
        return arc(self.at(t), self.angle(t) + turn, length, bend)


def arc(start: complex, angle: float, length: float, bend: float = 0, late: float = 1.5) -> Curve:
    """Turns by `bend` in all; a higher `late` keeps the turn for the tip."""
    steps = 1j * numpy.exp(-1j * (angle + bend * KNOTS**late)) * length / (len(KNOTS) - 1)
    return Curve(start + numpy.cumsum(steps) - steps[0])


def reach(start: complex, angle: float, end: complex, arrival: float) -> Curve:
    """Leaves `start` at `angle`, and meets `end` at the angle `arrival`."""
    span, t = abs(end - start), KNOTS
    first, second = start + heading(angle) * span * 0.4, end - heading(arrival) * span * 0.22
    near = (1 - t) ** 3 * start + 3 * (1 - t) ** 2 * t * first
    return Curve(numpy.asarray(near + 3 * (1 - t) * t**2 * second + t**3 * end, dtype=complex))
