"""What the built-in models are clothed in: one sprig or frond to a picture, and bark."""

import math
from collections.abc import Callable

import numpy
from PIL import Image

from art.fields import blend, grid, noise, to_image
from art.palette import pack
from art.plants.colors import FRESH, GREEN, Ramp
from art.plants.curves import Curve, arc, spaced
from art.plants.foliage import Leaf, bead, leaf, tube
from art.plants.painter import Painter

TWIG = (0x4C3C28, 0x5C4C2C, 0x6C6C34)
OAK = (0x3A5E20, 0x548428, 0x7AA63A)
BIRCH = (0x58842A, 0x80AC38, 0xA8C850)
NEEDLES = (0x24442A, 0x366436, 0x5C8C48)


def twigs(p: Painter, pairs: int, spread: float, length: float) -> list[Curve]:
    """A leader and its side shoots."""
    leader = arc(-2j, p.jitter(0.1), 205, p.jitter(0.3))
    paths = [leader]
    for t in spaced(0.16, 0.7, pairs):
        for side in (-1, 1):
            size = p.vary(length) * (1.15 - 0.7 * t)
            paths.append(leader.shoot(t + p.jitter(0.04), side * p.vary(spread), size, -side * 0.4))
    for path in paths:
        tube(p, path, [2.4 if path is leader else 1.5, 1.1], TWIG, 0)
    return paths


def clothe(
    p: Painter, paths: list[Curve], size: tuple[float, float], ramps: list[Ramp], shape: Leaf
) -> None:
    """Leaves of a length and a radius all along the twigs, lighter towards the front."""
    length, radius = size
    shoots = []
    for path in paths:
        side = p.rng.choice((-1, 1))
        for t in spaced(0.3, 0.96, max(2, round(path.length / length * 2))):
            side = -side
            shoots.append(
                path.shoot(t, side * p.vary(0.9, 0.4), p.vary(length, 0.2), p.jitter(0.6))
            )
        shoots.append(path.shoot(1, p.jitter(0.3), length, p.jitter(0.4)))
    p.rng.shuffle(shoots)
    for shoot, light in zip(shoots, spaced(0.88, 1.08, len(shoots)), strict=True):
        p.light = light
        leaf(p, shoot, p.vary(radius), p.rng.choice(ramps), shape, 0.22)


def oak(p: Painter) -> None:
    clothe(p, twigs(p, 3, 1.0, 104), (37, 12.5), [OAK, OAK, GREEN], Leaf(0.62, 0.6, 4, 0.35, 4))


def birch(p: Painter) -> None:
    clothe(p, twigs(p, 4, 0.75, 112), (24, 9), [BIRCH, BIRCH, FRESH], Leaf(0.32, 0.9, rib=0.1))


def hazel(p: Painter) -> None:
    paths = twigs(p, 2, 0.9, 92)
    clothe(p, paths, (48, 17), [GREEN, FRESH, OAK], Leaf(0.5, 0.62, 11, 0.1, 6))
    for path in paths[1:3]:
        for _ in range(3):
            centre = path.at(0.62) + complex(p.jitter(7), p.jitter(7))
            bead(p, centre, 4.2, (0x8C1C1C, 0xC03028, 0xE86848))


def spruce(p: Painter) -> None:
    leader = arc(-2j, 0, 240)
    paths = [leader]
    for t in spaced(0.12, 0.88, 8):
        size = 22 + 82 * math.sin(math.pi * (0.2 + 0.8 * t)) ** 1.2
        paths += [
            leader.shoot(t, side * p.vary(0.9), p.vary(size), -side * 0.3) for side in (-1, 1)
        ]
    for path in reversed(paths):
        p.light = p.vary(1, 0.1)
        tube(p, path, [4.5, 5, 3], NEEDLES, 0.25)
        for t in spaced(0.05, 1, round(path.length / 2.6)):
            for side in (-1, 1):
                needle = path.shoot(t, side * p.vary(0.7, 0.3), p.vary(13))
                tube(p, needle, [1.3, 0.8], NEEDLES[1:] if t > 0.7 else NEEDLES, 0)


def frond(p: Painter) -> None:
    path = arc(-2j, 0, 378)
    for t in spaced(0, 0.98, 23):
        size = 58 * (0.1 + 0.9 * math.sin(math.pi * (0.12 + 0.88 * t) ** 0.62) ** 1.05)
        for side in (-1, 1):
            pinna = path.shoot(
                0.14 + 0.85 * t + side * 0.006, side * (1.45 - 0.5 * t), size, -side * 0.3
            )
            ramp = GREEN if t < 0.6 else FRESH
            leaf(p, pinna, 1.5 + size * 0.115, ramp, Leaf(0.2, 0.7, 7, 0.4, rib=0.12), 0.15)
    tube(p, path, [2.2, 1.9, 1.5, 1.2, 0.7], (0x54502C, 0x5C7C30, 0x84A444), 0.1)


SPRIGS: dict[str, tuple[tuple[int, int], Callable[[Painter], None]]] = {
    "oak_leaves": ((256, 256), oak),
    "birch_leaves": ((256, 256), birch),
    "hazel_leaves": ((256, 256), hazel),
    "spruce_needles": ((256, 256), spruce),
    "fern_frond": ((128, 384), frond),
}


def sprig(name: str) -> Image.Image:
    size, paint = SPRIGS[name]
    painter = Painter(size, name, 0)
    paint(painter)
    return pack(painter.finish())


def rough_bark() -> Image.Image:
    y, x = grid(numpy.linspace(0, 1, 256), numpy.linspace(0, 1, 128))
    ridges = numpy.abs(noise(x + 0.05 * noise(x, y, 6, 2), y * 0.22, 9, 3) - 0.5) * 7
    wood = blend((96, 78, 58), (132, 114, 88), noise(x, y, 8, 4) * 2 - 0.5)
    mossy = blend(wood, (98, 112, 62), (noise(x, y, 3, 4) - 0.56) * 3)
    return to_image(blend((58, 46, 38), mossy, ridges)).quantize(48)


def birch_bark() -> Image.Image:
    y, x = grid(numpy.linspace(0, 1, 256), numpy.linspace(0, 1, 128))
    paper = blend((196, 190, 174), (232, 228, 214), noise(x * 0.5, y, 8, 4) * 2 - 0.5)
    lined = blend(paper, (138, 128, 112), (noise(x * 0.12, y, 56, 2) - 0.68) * 7)
    return to_image(blend(lined, (52, 46, 42), (noise(x * 0.3, y, 11, 4) - 0.64) * 16)).quantize(48)
