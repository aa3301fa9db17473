"""Stems, leaves and other shapes that follow a curve."""

import math
from dataclasses import dataclass

import numpy

from art.fields import Field, grid
from art.plants.colors import STEM, Ramp, along, shade
from art.plants.curves import Curve, arc, heading, reach, spaced
from art.plants.painter import Painter, samples


def ribbon_grid(path: Curve, radius: float) -> tuple[Field, Field]:
    """How far along (0 to 1) and across (-1 to 1) each point of a ribbon lies."""
    return grid(samples(0, 1, path.length * 1.4 + radius * 2), samples(-1, 1, radius * 2))


def tube(p: Painter, path: Curve, radii: list[float], ramp: Ramp, shadow: float = 0.2) -> None:
    """A round body, lit from the upper left, whose radius runs through `radii`."""
    t, s = ribbon_grid(path, max(radii))
    centre, tangent = path.sample(t)
    across = tangent * -1j * s
    light = 1.06 - 0.14 * s**2 + 0.17 * (across.imag * 0.6 - across.real * 0.8)
    radius = numpy.interp(t, numpy.linspace(0, 1, len(radii)), radii)
    p.surface(centre + across * radius, shade(along(ramp, t), light), shadow)


def stem(p: Painter, path: Curve, radius: float = 2.0, ramp: Ramp = STEM) -> None:
    tube(p, path, [radius, max(1.45, radius * 0.65)], ramp)


def stalk(p: Painter, tip: complex, lean: float, radius: float = 2.1, ramp: Ramp = STEM) -> Curve:
    """A stem from the root to `tip`."""
    path = reach(
        tip.real * 0.14 + p.jitter(4) - 2j, tip.real / tip.imag * 0.6 + p.jitter(0.12), tip, lean
    )
    stem(p, path, radius, ramp)
    return path


def bud(
    p: Painter,
    base: complex,
    angle: float,
    length: float,
    radius: float,
    ramp: Ramp,
    shadow: float = 0.2,
) -> None:
    radii = [radius * math.sqrt(max(0, 1 - (2 * t**0.9 - 1) ** 2)) for t in spaced(0, 1, 17)]
    tube(p, arc(base, angle, length), radii, ramp, shadow)


def bead(p: Painter, centre: complex, radius: float, ramp: Ramp, shadow: float = 0.15) -> None:
    bud(p, centre - heading(-0.4) * radius, -0.4, radius * 2, radius, ramp, shadow)


@dataclass(frozen=True)
class Leaf:
    # Where along the leaf it is widest.
    widest: float = 0.42
    # Below 1 the ends are rounder.
    point: float = 0.9
    teeth: int = 0
    # How deep the teeth cut; negative ones point back to the stalk.
    cut: float = 0.0
    veins: int = 0
    rib: float = 0.22
    wave: float = 0.0


LANCE = Leaf()
STRAP = Leaf(widest=0.3, point=0.55, rib=0.08)


def leaf(
    p: Painter, path: Curve, radius: float, ramp: Ramp, shape: Leaf = LANCE, shadow: float = 0.3
) -> None:
    """A blade folded along its midrib, so that one half catches more light."""
    t, s = ribbon_grid(path, radius)
    centre, tangent = path.sample(t)
    width = numpy.abs(numpy.sin(math.pi * t ** math.log(0.5, shape.widest))) ** shape.point
    if shape.teeth:
        phase = (t * shape.teeth * math.copysign(1, shape.cut) + 0.3 * (s > 0)) % 1
        width *= 1 - abs(shape.cut) * numpy.interp(phase, [0, 0.35, 0.78, 1], [1, 0.35, 0, 1])
    ripple = shape.wave * numpy.sin(t * path.length / 3.6 + p.jitter(3) + 2 * (s > 0))
    offset = s * numpy.maximum(
        radius * width * (1 + ripple), numpy.minimum(1.35, 0.7 + 8 * (1 - t))
    )
    across = tangent * -1j
    facing = numpy.tanh(offset * 1.5) * (across.real * 0.7 - across.imag * 0.7)
    light = p.vary(1, 0.07) + 0.14 * facing + ripple * s**2 * 0.8
    rib = shape.rib * numpy.exp(-((offset / (0.5 + radius * 0.05)) ** 2)) * (1 - 0.6 * t)
    if shape.veins:
        between = ((t - numpy.abs(offset) * 0.9 / path.length) * shape.veins + 0.4 * (s > 0)) % 1
        light += 0.12 * (between - 0.5) + 0.14 * numpy.exp(-(((between - 0.9) / 0.08) ** 2))
    colors = shade(along(ramp, t * 0.85 + 0.15 * s**2), light)
    colors += (numpy.array((206, 220, 150)) - colors) * rib[..., None]
    p.surface(
        centre + across * offset + tangent * numpy.abs(offset) * shape.cut * 0.7, colors, shadow
    )


def pinnate(
    p: Painter, path: Curve, pairs: int, length: float, ramp: Ramp, shape: Leaf, girth: float = 0.2
) -> None:
    """A frond whose longest leaflets have `length`."""
    for t in spaced(0, 0.96, pairs):
        size = length * (0.14 + 0.86 * math.sin(math.pi * (0.1 + 0.9 * t) ** 0.6) ** 1.1)
        for side in (-1, 1):
            leaflet = path.shoot(
                0.24 + 0.74 * t + side * 0.006,
                side * (1.35 - 0.6 * t),
                p.vary(size, 0.08),
                -side * 0.4,
            )
            leaf(p, leaflet, 1 + size * girth, ramp, shape, 0.22)
    tube(p, path, [1.8, 1.5, 1.3, 1.2, 0.7], ramp, 0.1)


def fan(p: Painter, count: int, spread: float, length: float, bend: float) -> list[Curve]:
    """Arcs from the root, in a random order; the outer ones are shorter and droop more."""
    paths = []
    for place in spaced(-1, 1, count):
        side = place + p.jitter(0.7 / count)
        size = p.vary(length) * (1 - 0.25 * abs(side))
        paths.append(
            arc(side * 9 - 2j, side * spread, size, side * p.vary(bend, 0.35) + p.jitter(0.15))
        )
    p.rng.shuffle(paths)
    return paths


def rosette(p: Painter, paths: list[Curve], radius: float, ramp: Ramp, shape: Leaf) -> None:
    """Leaves that get lighter towards the front."""
    for path, light in zip(paths, spaced(0.8, 1.04, len(paths)), strict=True):
        p.light = light
        leaf(p, path, p.vary(radius), ramp, shape)
    p.light = 1


def alternate(
    p: Painter,
    path: Curve,
    count: int,
    length: float,
    radius: float,
    ramp: Ramp,
    shape: Leaf = LANCE,
    top: float = 0.62,
) -> None:
    """Leaves on either side of a stem in turn, smaller towards `top`."""
    side = p.rng.choice((-1, 1))
    for t in spaced(0.2, top, count):
        side, size = -side, p.vary(1.2 - t * 0.8)
        shoot = path.shoot(
            t + p.jitter(0.03), side * p.vary(0.5, 0.3), length * size, side * p.vary(0.5, 0.8)
        )
        leaf(p, shoot, radius * size, ramp, shape)
