"""Flower heads, modelled in 3D so that they can be seen from any angle."""

import cmath
import math
from dataclasses import dataclass

import numpy

from art.fields import Field, grid
from art.plants.colors import Ramp, along, shade
from art.plants.painter import Painter, samples

SUN = numpy.array((-0.42, 0.72, 0.55))


@dataclass(frozen=True)
class Whorl:
    """A ring of petals. Lengths are shares of the head's size."""

    count: int
    length: float
    width: float
    # The slope at the base and at the tip: 0 is flat, and pi / 2 is along the axis.
    rise: tuple[float, float]
    ramp: Ramp
    # Near 0 a petal is a strap, and at 1 a wedge.
    taper: float = 0.6
    rounding: float = 0.3
    notch: float = 0.0
    ruffle: float = 0.0
    unruly: float = 0.1


class Head:
    """`lean` turns the axis clockwise; `tilt` turns it to the viewer, whom it faces at pi / 2."""

    def __init__(self, p: Painter, centre: complex, size: float, lean: float, tilt: float) -> None:
        self.p = p
        self.centre = centre
        self.size = size
        self.lean = lean
        self.tilt = tilt
        self.parts: list[Field] = []

    def add(
        self, radius: Field, turn: Field, height: Field, colors: Field, inside: Field | None = None
    ) -> None:
        """Adds a surface in cylindrical coordinates, lit on whichever side is seen."""
        x, depth = radius * numpy.cos(turn), radius * numpy.sin(turn)
        y = height * math.cos(self.tilt) - depth * math.sin(self.tilt)
        z = height * math.sin(self.tilt) + depth * math.cos(self.tilt)
        flat = (x + 1j * y) * cmath.exp(-1j * self.lean)
        points = numpy.dstack([flat.real, flat.imag, z]) * self.size
        normals = numpy.cross(numpy.gradient(points, axis=0), numpy.gradient(points, axis=1))
        normals /= numpy.linalg.norm(normals, axis=-1, keepdims=True) + 1e-12
        if inside is not None:
            colors = numpy.where(normals[..., 2:] < 0, inside, colors)
        light = 0.84 + 0.24 * (normals @ SUN) * numpy.sign(normals[..., 2])
        self.parts.append(numpy.dstack([points, shade(colors, light)]).reshape(-1, 6))

    def petals(self, whorl: Whorl, lift: float = 0) -> "Head":
        p, first = self.p, self.p.jitter(3)
        t, s = grid(
            samples(0, 1, whorl.length * self.size * 1.3),
            samples(-1, 1, whorl.width * self.size * 2.8),
        )
        for petal in range(whorl.count):
            length = p.vary(whorl.length, whorl.unruly)
            start, end = whorl.rise[0], whorl.rise[1] + p.jitter(whorl.unruly * 2.5)
            folds = numpy.sin(s * p.vary(6) + p.jitter(3)) + 0.5 * numpy.sin(s * 13 + p.jitter(3))
            edge = 1 - whorl.rounding * (1 - numpy.sqrt(1 - s**2 * 0.97))
            out = t * (edge - whorl.notch * numpy.abs(numpy.sin(s * 4.7)) + whorl.ruffle * folds)
            slope = start + (end - start) * out / 2
            chord = length * out * numpy.sinc((end - start) * out / math.tau)
            radius = chord * numpy.cos(slope) + 0.02
            width = whorl.width * t**whorl.taper
            turn = (
                first
                + (petal + p.jitter(0.16)) / whorl.count * math.tau
                + s * width / (numpy.abs(radius) + width * 0.4 + 0.01)
            )
            height = chord * numpy.sin(slope) + lift + t * (0.05 * s + whorl.ruffle * 0.6 * folds)
            light = p.vary(1, 0.05) + 0.09 * s - 0.1 * s**6 * (1 - t)
            self.add(radius, turn, height, shade(along(whorl.ramp, out), light))
        return self

    def lathe(
        self,
        radii: list[float],
        heights: tuple[float, float],
        ramp: Ramp,
        inside: Ramp | None = None,
        lobes: float = 0,
        scales: float = 0,
    ) -> "Head":
        """A body of revolution. `lobes` scallops its rim, and `scales` shingles it."""
        extent = abs(heights[1] - heights[0]) + float(numpy.abs(numpy.diff(radii)).sum()) * 2
        t, turn = grid(
            samples(0, 1, extent * self.size),
            samples(0, math.tau, max(radii) * self.size * math.tau),
        )
        t = t * (1 - lobes * numpy.abs(numpy.sin(turn * 3)))
        radius = numpy.interp(t, numpy.linspace(0, 1, len(radii)), radii)
        shingle = (t * 4 + numpy.abs(numpy.sin(turn * 5))) % 1 - 0.5
        colors = shade(along(ramp, t), 1 + scales * shingle)
        height = heights[0] + (heights[1] - heights[0]) * t
        self.add(radius, turn, height, colors, along(inside, t) if inside else None)
        return self

    def dome(self, radius: float, heights: tuple[float, float], ramp: Ramp) -> "Head":
        radii = [radius * math.sqrt(1 - (step / 10) ** 2) for step in range(11)]
        return self.lathe(radii, heights, ramp)

    def paint(self, shadow: float = 0.3) -> None:
        points = numpy.concatenate(self.parts)
        points = points[points[:, 2].argsort(kind="stable")]
        self.p.surface(self.centre + points[:, 0] + 1j * points[:, 1], points[:, 3:], shadow)
