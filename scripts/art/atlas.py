"""Lays cards side by side in a texture."""

from collections.abc import Sequence

import numpy
from PIL import Image


def bleed(image: Image.Image) -> Image.Image:
    """Spreads colour under transparent pixels, so that mip-maps get no dark fringe."""
    pixels = numpy.array(image, dtype=float)
    known = pixels[..., 3] > 40
    while not known.all():
        shifts = [(axis, step) for axis in (0, 1) for step in (-1, 1)]
        count = numpy.sum([numpy.roll(known, step, axis) for axis, step in shifts], axis=0)
        colors = pixels[..., :3] * known[..., None]
        total = numpy.sum([numpy.roll(colors, step, axis) for axis, step in shifts], axis=0)
        fresh = ~known & (count > 0)
        pixels[fresh, :3] = total[fresh] / count[fresh, None]
        known |= fresh
    return Image.fromarray(pixels.round().astype(numpy.uint8))


def side_by_side(cards: Sequence[Image.Image]) -> Image.Image:
    width, height = cards[0].size
    atlas = Image.new("RGBA", (width * len(cards), height))
    for column, card in enumerate(cards):
        atlas.paste(card, (column * width, 0))
    return atlas
