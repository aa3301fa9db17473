"""Noise and blending over whole pictures."""

import numpy
from numpy.typing import ArrayLike, NDArray
from PIL import Image

Field = NDArray[numpy.float64]


def grid(rows: Field, columns: Field) -> tuple[Field, Field]:
    """Each pixel's value from `rows`, and its value from `columns`."""
    down, across = numpy.meshgrid(rows, columns, indexing="ij")
    return down, across


def noise(x: Field, y: Field, cells: int, octaves: int) -> Field:
    """Value noise from 0 to 1 that repeats at each whole step of `x` and `y`."""
    total = numpy.zeros_like(x)
    for octave in range(octaves):
        side = cells << octave
        values = numpy.random.default_rng(side).random((side, side))
        (u, column), (v, row) = (numpy.modf(at % 1 * side) for at in (x, y))
        u, v = (t * t * (3 - 2 * t) for t in (u, v))
        a, b, c, d = (
            values[(row.astype(int) + dy) % side, (column.astype(int) + dx) % side]
            for dy in (0, 1)
            for dx in (0, 1)
        )
        total += ((a * (1 - u) + b * u) * (1 - v) + (c * (1 - u) + d * u) * v) * 0.55**octave
    return total / sum(0.55**octave for octave in range(octaves))


def blend(a: ArrayLike, b: ArrayLike, t: Field) -> Field:
    start, end = numpy.asarray(a, dtype=float), numpy.asarray(b, dtype=float)
    mixed: Field = start + (end - start) * numpy.clip(t, 0, 1)[..., None]
    return mixed


def to_image(pixels: Field) -> Image.Image:
    return Image.fromarray(numpy.clip(pixels, 0, 255).round().astype(numpy.uint8))
