"""Packs a cut-out picture into an 8-bit palette with alpha."""

import numpy
from numpy.typing import NDArray
from PIL import Image

from art.fields import Field, to_image

# How many colours each level of alpha gets.
LEVELS = {0: 10, 64: 12, 112: 14, 144: 14, 192: 20, 255: 112}


def bleed_blocks(colors: Field, weights: Field) -> Field:
    """Fills unweighted pixels from the finest mip-map that has colour there.

    That keeps fringes out of every mip-map, and flat blocks cost few bytes.
    """
    if weights.all():
        return colors
    height, width = weights.shape
    weighted = numpy.dstack([colors * weights[..., None], weights])
    even = numpy.pad(weighted, [(0, height % 2), (0, width % 2), (0, 0)])
    half = even[::2, ::2] + even[1::2, ::2] + even[::2, 1::2] + even[1::2, 1::2]
    coarse = bleed_blocks(half[..., :3] / numpy.maximum(half[..., 3:], 1e-9), half[..., 3])
    blocks = coarse.repeat(2, axis=0).repeat(2, axis=1)[:height, :width]
    return numpy.where(weights[..., None] > 0, colors, blocks)


def cluster(colors: Field, count: int) -> tuple[list[int], NDArray[numpy.uint8]]:
    """A flat list of at most `count` RGB colours, and each colour's place among them."""
    strip = to_image(colors[None]).quantize(count, Image.Quantize.MAXCOVERAGE, kmeans=8)
    indices = numpy.array(strip)[0]
    return (strip.getpalette() or [])[: 3 * (int(indices.max()) + 1)], indices


def pack(image: Image.Image) -> Image.Image:
    pixels = numpy.array(image, dtype=float)
    levels = numpy.array(list(LEVELS))
    alpha = levels[numpy.abs(pixels[..., 3:] - levels).argmin(axis=-1)]
    colors = bleed_blocks(pixels[..., :3], alpha / 255)
    indices = numpy.zeros(alpha.shape, numpy.uint8)
    palette: list[int] = []
    alphas: list[int] = []
    for level, count in LEVELS.items():
        entries, places = cluster(colors[alpha == level], count)
        indices[alpha == level] = places + len(alphas)
        palette += entries
        alphas += [level] * (len(entries) // 3)
    packed = Image.fromarray(indices)
    packed.putpalette(palette)
    packed.info["transparency"] = bytes(alphas)
    return packed
