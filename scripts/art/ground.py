"""The demo's ground textures and the platformer's backdrop."""

import math

import numpy
from PIL import Image

from art.fields import Field, blend, grid, noise, to_image


def square(side: int) -> tuple[Field, Field]:
    return grid(numpy.linspace(0, 1, side), numpy.linspace(0, 1, side))


def turf() -> Image.Image:
    y, x = square(256)
    return to_image(blend((76, 108, 30), (98, 130, 38), noise(x, y, 8, 5) * 2 - 0.5))


def dirt() -> Image.Image:
    y, x = square(256)
    earth = blend((150, 118, 76), (186, 156, 108), noise(x, y, 4, 7) * 2 - 0.5)
    return to_image(blend(earth, (204, 190, 160), (noise(x, y, 48, 2) - 0.76) * 12))


def soil() -> Image.Image:
    y, x = square(384)
    earth = blend((132, 88, 60), (78, 54, 50), y * 1.3 + (noise(x, y, 6, 3) - 0.5) * 0.3)
    earth = blend(
        earth, earth * 0.84, numpy.sin((y + 0.012 * numpy.sin(x * math.tau * 2)) * 44) * 9 - 3
    )
    earth = blend(earth, (168, 134, 108), (noise(x, y, 22, 1) - 0.87) * 70)
    hem = 0.05 + 0.025 * numpy.abs(numpy.sin(x * math.tau * 5))
    earth = blend(earth, earth * 0.7, (hem + 0.02 - y) * 300)
    return to_image(blend(earth, blend((96, 164, 66), (48, 112, 54), y / 0.07), (hem - y) * 300))


def hills() -> Image.Image:
    y, x = grid(numpy.linspace(-1, 1, 512), numpy.linspace(0, 1, 1024))
    view = blend((255, 238, 198), (150, 208, 214), numpy.abs(y) * 2.2)
    for layer, color in enumerate([(150, 198, 190), (116, 172, 170), (84, 142, 146)]):
        ridge = (
            0.05
            + 0.09 * layer
            + 0.3 * noise(x, numpy.sign(y) * 0.2 + 0.13 * layer, 9 + 3 * layer, 2)
        )
        view = blend(view, color, (numpy.abs(y) - ridge) * 200)
    return to_image(view)
