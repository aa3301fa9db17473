"""Paints shaded surfaces from back to front, each with a soft shadow on those behind it."""

import math
from random import Random

import numpy
from PIL import Image, ImageFilter

from art.fields import Field, to_image
from art.plants.colors import shade
from art.plants.curves import Points

OVERSAMPLING = 3
# Room to overshoot the card; the plant is shrunk to fit.
SLACK = 64
MARGIN = 5


def samples(start: float, end: float, pixels: float) -> Field:
    """Enough steps to cover a length of `pixels` without holes."""
    return numpy.linspace(start, end, math.ceil(pixels * OVERSAMPLING * 1.7) + 4)


class Painter:
    def __init__(self, size: tuple[int, int], species: str, column: int) -> None:
        self.size = size
        self.column = column
        self.rng = Random(f"{species} {column}")
        shape = ((size[1] + SLACK) * OVERSAMPLING, (size[0] + 2 * SLACK) * OVERSAMPLING)
        self.colors = numpy.zeros((*shape, 3))
        self.covered = numpy.zeros(shape, bool)
        # Lowered for parts that stand further back.
        self.light = 1.0

    def jitter(self, amount: float) -> float:
        return self.rng.uniform(-amount, amount)

    def vary(self, value: float, share: float = 0.15) -> float:
        return value * (1 + self.jitter(share))

    def surface(self, points: Points, colors: Field, shadow: float) -> None:
        """Later points cover earlier ones."""
        height, width = self.covered.shape
        x = numpy.floor(width / 2 + points.real * OVERSAMPLING).astype(int)
        y = numpy.floor(height - points.imag * OVERSAMPLING).astype(int)
        inside = (x >= 0) & (x < width) & (y >= 0) & (y < height)
        x, y, colors = x[inside], y[inside], colors[inside]
        if not len(x):
            return
        if shadow:
            top, left = max(y.min() - 12, 0), max(x.min() - 12, 0)
            behind = self.colors[top : y.max() + 20, left : x.max() + 20]
            mask = numpy.zeros(behind.shape[:2], numpy.uint8)
            mask[y - top, x - left] = 255
            cast = Image.fromarray(numpy.roll(mask, (4, 2), (0, 1)))
            soft = numpy.array(cast.filter(ImageFilter.GaussianBlur(5))) / 255
            behind[soft > 0] = shade(behind[soft > 0], 1 - shadow * soft[soft > 0])
        self.colors[y, x] = shade(colors, numpy.full(len(x), self.light))
        self.covered[y, x] = True

    def finish(self) -> Image.Image:
        height, width = self.covered.shape
        y, x = numpy.nonzero(self.covered)
        rise = (height - y) / (self.size[1] * OVERSAMPLING)
        pixels = numpy.zeros((height, width, 4))
        pixels[y, x, :3] = shade(self.colors[y, x], 1 - 0.3 * numpy.clip(1 - rise * 2.4, 0, 1) ** 2)
        pixels[y, x, 3] = 255
        wide = (numpy.abs(x - width / 2).max() + 1) / (self.size[0] / 2 - MARGIN)
        scale = max(OVERSAMPLING, wide, (height - y.min()) / (self.size[1] - MARGIN))
        half, tall = self.size[0] * scale / 2, self.size[1] * scale
        box = (round(width / 2 - half), round(height - tall), round(width / 2 + half), height)
        return to_image(pixels).crop(box).resize(self.size, Image.Resampling.HAMMING)
