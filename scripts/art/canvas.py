"""A canvas for flat shapes, in pixels from the top left."""

import math
from collections.abc import Callable, Sequence

from PIL import Image, ImageDraw

Point = Sequence[float]
Color = Sequence[float]
Gradient = tuple[Color, Color]

OVERSAMPLING = 4


def mix(a: Sequence[float], b: Sequence[float], t: float) -> tuple[float, ...]:
    return tuple(x + (y - x) * t for x, y in zip(a, b, strict=True))


def towards(point: Point, angle: float, length: float) -> Point:
    """`angle` is in radians, clockwise from straight up."""
    return point[0] + math.sin(angle) * length, point[1] - math.cos(angle) * length


class Canvas:
    def __init__(self, size: tuple[int, int]) -> None:
        self.size = size
        self.image = Image.new("RGBA", (size[0] * OVERSAMPLING, size[1] * OVERSAMPLING))
        self.draw = ImageDraw.Draw(self.image)

    def dot(self, centre: Point, radius: float, color: Color) -> None:
        x, y, r = (value * OVERSAMPLING for value in (*centre, radius))
        self.draw.ellipse((x - r, y - r, x + r, y + r), fill=tuple(map(round, color)))

    def stroke(
        self,
        start: Point,
        bend: Point,
        end: Point,
        radius: Callable[[float], float],
        colors: Gradient,
    ) -> None:
        """A quadratic curve; `radius` is a function of how far along it a point lies."""
        steps = round(math.dist(start, end) * 3) + 8
        for step in range(steps + 1):
            t = step / steps
            self.dot(mix(mix(start, bend, t), mix(bend, end, t), t), radius(t), mix(*colors, t))

    def leaf(
        self,
        start: Point,
        angle: float,
        length: float,
        width: float,
        colors: Gradient,
        droop: float = 0.0,
    ) -> None:
        bend, end = towards(start, angle, length * 0.6), towards(start, angle + droop, length)
        self.stroke(start, bend, end, lambda t: 0.5 + width * math.sin(math.pi * t**0.8), colors)

    def finish(self) -> Image.Image:
        return self.image.resize(self.size, Image.Resampling.LANCZOS)
