"""The pictures of the built-in rocks, logs and stumps. Each repeats at its edges."""

import numpy
from PIL import Image

from art.fields import Field, blend, grid, noise, to_image

SIDE = 256


def square() -> tuple[Field, Field]:
    steps = numpy.arange(SIDE, dtype=numpy.float64) / SIDE
    return grid(steps, steps)


def cells(x: Field, y: Field, columns: int, rows: int) -> tuple[Field, Field]:
    """Worley noise: how far inside its cell each point is, and a random value for that cell."""
    points = numpy.random.default_rng(columns).random((rows, columns, 3))
    (u, column), (v, row) = numpy.modf(x % 1 * columns), numpy.modf(y % 1 * rows)
    steps = [(dx, dy) for dx in (-1, 0, 1) for dy in (-1, 0, 1)]
    near = [
        points[(row.astype(int) + dy) % rows, (column.astype(int) + dx) % columns]
        for dx, dy in steps
    ]
    apart = numpy.stack(
        [
            numpy.hypot(dx + it[..., 0] - u, dy + it[..., 1] - v)
            for (dx, dy), it in zip(steps, near, strict=True)
        ]
    )
    values = numpy.stack([it[..., 2] for it in near])
    first, second = numpy.sort(apart, axis=0)[:2]
    return second - first, numpy.take_along_axis(values, apart.argmin(axis=0)[None], axis=0)[0]


def normal_map(heights: Field, steepness: float) -> Image.Image:
    """Green is up."""
    down, right = (numpy.roll(heights, -1, axis) - numpy.roll(heights, 1, axis) for axis in (0, 1))
    normals = numpy.stack([-right * steepness, down * steepness, numpy.ones_like(heights)], axis=-1)
    normals /= numpy.linalg.norm(normals, axis=-1, keepdims=True)
    return to_image(normals * 127.5 + 127.5).quantize(40)


def stone_heights() -> Field:
    y, x = square()
    wander = 0.09 * noise(x, y, 6, 4)
    inside, level = cells(x + wander, y - wander, 5, 5)
    flakes = level * numpy.clip(inside * 9, 0, 1) * numpy.clip(noise(x, y, 3, 2) * 4 - 1.6, 0, 1)
    heights: Field = 0.25 * flakes + 0.75 * noise(x, y, 7, 5)
    return heights


def stone() -> Image.Image:
    y, x = square()
    rock = blend((104, 102, 98), (146, 141, 130), noise(x, y, 4, 5) * 2.4 - 0.7)
    grained = rock * (0.72 + 0.36 * stone_heights() + 0.2 * noise(x, y, 64, 2))[..., None]
    lichen = blend(grained, (164, 168, 146), (noise(x, y, 11, 4) - 0.64) * 8)
    return to_image(blend(lichen, (92, 104, 62), (noise(x, y, 5, 6) - 0.59) * 5)).quantize(40)


def stone_normal() -> Image.Image:
    return normal_map(stone_heights(), 7)


def bark_heights() -> Field:
    y, x = square()
    inside, level = cells(x + 0.03 * noise(x, y, 8, 4), y + 0.05 * noise(x, y, 20, 2), 18, 4)
    heights: Field = numpy.clip(inside * 3.5, 0, 1) * (0.5 + 0.2 * level) + 0.3 * noise(x, y, 24, 3)
    return heights


def dead_bark() -> Image.Image:
    y, x = square()
    wood = blend((98, 78, 58), (134, 116, 92), noise(x, y, 6, 4) * 2 - 0.5)
    furrowed = blend((52, 41, 33), wood, bark_heights() * 1.5 - 0.1)
    moss = blend((70, 92, 40), (108, 128, 58), noise(x, y, 40, 2))
    return to_image(blend(furrowed, moss, (noise(x, y, 3, 6) - 0.55) * 9)).quantize(40)


def dead_bark_normal() -> Image.Image:
    return normal_map(bark_heights(), 2.2)


def cut_wood() -> Image.Image:
    y, x = square()
    radius, turn = 2 * numpy.hypot(x - 0.5, y - 0.5), numpy.arctan2(y - 0.5, x - 0.5) / numpy.pi / 2
    rings = numpy.sin((radius + 0.09 * noise(x, y, 4, 3)) * 75)
    wood = blend(
        (146, 112, 74), (190, 162, 118), radius * 0.6 + 0.2 * rings + 0.6 * noise(x, y, 9, 4) - 0.15
    )
    cracked = blend(
        wood, (78, 58, 42), (noise(turn, radius * 0.04, 70, 1) - 0.86) * 14 * (1.1 - radius)
    )
    return to_image(blend(cracked, (66, 52, 40), (radius - 0.88) * 25)).quantize(24)
