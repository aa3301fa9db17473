"""The demo's sky boxes."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy
from PIL import Image

from art.canvas import Color
from art.fields import blend, grid, noise, to_image


class Sky(NamedTuple):
    """`shade` and `light` colour the clouds; `glow` surrounds a sun that is low in the north."""

    horizon: Color
    zenith: Color
    shade: Color
    light: Color
    ground: Color
    glow: Color | None = None


DAY = Sky((196, 208, 206), (58, 116, 190), (186, 196, 210), (252, 248, 238), (104, 128, 70))
DUSK = Sky(
    (244, 168, 104), (74, 98, 160), (140, 116, 144), (255, 196, 146), (96, 96, 60), (255, 236, 180)
)
NIGHT = Sky((40, 52, 84), (14, 22, 50), (24, 30, 52), (58, 68, 100), (12, 20, 18))


def faces(sky: Sky) -> Iterator[tuple[str, Image.Image]]:
    v, u = grid(numpy.linspace(-1, 1, 768), numpy.linspace(-1, 1, 768))
    one = numpy.ones_like(u)
    directions = {
        "left": (one, -v, -u),
        "right": (-one, -v, u),
        "top": (u, one, v),
        "bottom": (u, -one, -v),
        "front": (u, -v, one),
        "back": (-u, -v, -one),
    }
    for name, direction in directions.items():
        x, y, z = direction / numpy.linalg.norm(direction, axis=0)
        rise = numpy.clip(y, 0, 1)
        view = blend(sky.horizon, sky.zenith, rise**0.55 * 1.15)
        sunward = numpy.clip(0.2 * x + 0.17 * y + 0.965 * z, 0, 1)
        if sky.glow:
            view = blend(view, sky.glow, sunward**24 * 0.8 + sunward**900 * 2)
        cloud, shifted = (
            noise(x / (rise + 0.22) / 9 + shift, z / (rise + 0.22) / 9 + shift, 9, 6)
            for shift in (0, 0.006)
        )
        lit = blend(sky.shade, sky.light, 0.6 + (cloud - shifted) * 9)
        view = blend(view, lit, (cloud - 0.535) * 8 * numpy.clip(rise * 9, 0, 1))
        yield name, to_image(blend(view, sky.ground, -y * 9))
