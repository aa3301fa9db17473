"""Plants of the woodland floor."""

import math

from art.plants.colors import DEEP, FRESH, GREEN
from art.plants.curves import Curve, arc, heading, spaced
from art.plants.foliage import (
    STRAP,
    Leaf,
    alternate,
    bead,
    bud,
    fan,
    pinnate,
    rosette,
    stalk,
    stem,
    tube,
)
from art.plants.heads import Head
from art.plants.painter import Painter


def foxglove_spike(p: Painter, spike: Curve, size: float) -> None:
    """Bells from the bottom up, each over the neck of the last, and then buds."""
    pink, throat = (
        (0x8C3C78, 0xB85894, 0xD078AC, 0xE4A0C8),
        (*[0x5C184C] * 4, 0x842866, 0xB04C8C, 0xFCE4EC),
    )
    bell = [0.08, 0.15, 0.22, 0.25, 0.26, 0.27, 0.35]
    for row, t in enumerate(spaced(0, 0.66, round(spike.length / 21))):
        length = size * (1 - 0.68 * t)
        for side in (-0.85, 0.85, 0.3 if row % 2 else -0.3):
            p.light = p.vary(1.08 - 0.1 * abs(side), 0.05)
            base = spike.at(t) + side * 3 + 1j * p.jitter(4)
            lean = math.pi - side * p.vary(0.85)
            head = Head(p, base, p.vary(length, 0.08), lean, 0.85 - 0.4 * abs(side))
            head.lathe(bell, (0, 1), pink, throat, lobes=0.05).paint(0.4)
    p.light = 1
    for row, t in enumerate(spaced(0.68, 1, 12)):
        ramp = (0x6A9234, 0xD088B0, 0xECC0D0) if t < 0.85 else (0x5C8A2E, 0xC4D08C)
        turn = (1 if row % 2 else -1) * (2.3 - (t - 0.68) * 6.2)
        bud(p, spike.at(t), turn, 38 - 30 * t, 9 - 6.4 * t, ramp)


def foxglove(p: Painter) -> None:
    downy = Leaf(0.5, 0.8, 12, 0.08, 7, 0.35)
    for tip, size in [[(48 + 262j, 26), (-16 + 370j, 36)], [(-50 + 290j, 28), (24 + 370j, 35)]][
        p.column
    ]:
        path = stalk(p, tip, tip.real / 200, 3.2)
        alternate(p, path, 4, 54, 10, GREEN, downy, 0.42)
        foxglove_spike(p, path.part(0.55, 1), size)
    rosette(p, fan(p, 7, 0.65, 104, 0.7), 17, DEEP, downy)


def fern(p: Painter) -> None:
    pinna = Leaf(0.22, 0.8, 6, 0.3, rib=0.1)
    # Each frond's angle, length and bend, from the back to the front.
    fronds = [
        [
            (-0.12, 232, -1.6),
            (0.2, 208, 1.6),
            (-0.04, 268, 1.1),
            (-0.42, 160, -1.9),
            (0.5, 146, 1.9),
            (-0.04, 150, -0.9),
        ],
        [
            (0.1, 240, 1.5),
            (0.04, 270, -1.2),
            (-0.24, 198, -1.7),
            (0.36, 168, 1.8),
            (-0.6, 128, -1.8),
            (0.1, 140, 1.2),
        ],
    ][p.column]
    for index, (angle, length, bend) in enumerate(fronds):
        p.light = 0.9 + index * 0.025
        path = arc(angle * 14 - 2j, angle, length, bend, 2.4)
        pinnate(
            p,
            path,
            round(length / 13.5),
            length * 0.16,
            (DEEP, GREEN, FRESH)[(index + 2) // 3],
            pinna,
            0.115,
        )
    side = 1 - 2 * p.column
    crozier = arc(side * 5, side * 0.2, 112, side * 10, 6)
    tube(p, crozier, [2, 2, 2.2, 3], (0x60582C, 0x8CA440, 0xB8CC64), 0.4)


def bluebell(p: Painter) -> None:
    blue, throat = (0x444090, 0x6060BC, 0x8088D8, 0xB0B8F0), (0x282060, 0x484098, 0xA8B0F4)
    bell = [0.08, 0.18, 0.2, 0.2, 0.19, 0.22, 0.4]
    rosette(p, fan(p, 9, 0.6, 146, 1.1), 6, DEEP, STRAP)
    for x, angle, length, side in [
        [(-10, -0.2, 226, -1), (0, -0.02, 284, 1), (12, 0.26, 192, 1), (-4, -0.06, 166, -1)],
        [(8, 0.14, 244, 1), (-2, 0.0, 280, -1), (-12, -0.28, 178, -1), (4, 0.08, 170, 1)],
    ][p.column]:
        path = arc(x - 2j, angle, length, side * 2.0, 5)
        stem(p, path, 2.3, (0x466A24, 0x6A9234, 0x62844C, 0x504884))
        bud(p, path.at(0.99), path.angle(1) + side * 0.4, 14, 3.4, blue[:3])
        for index, t in enumerate(spaced(0.96, 0.62, round(length / 32))):
            swing = side * (0.3 + (0.96 - t) * 1.4) * (-0.7 if index % 3 == 2 else 1)
            lean = math.pi - swing + p.jitter(0.15)
            base = path.at(t) + heading(lean - swing) * 4
            p.light = p.vary(1.04, 0.08)
            bead(p, (base + path.at(t)) / 2, 2.2, blue[:2])
            head = Head(p, base, p.vary(19 + (1 - t) * 18, 0.08), lean, p.rng.uniform(0.1, 0.55))
            head.lathe(bell, (0, 1), blue, throat, lobes=0.12).paint()
        p.light = 1
    rosette(p, fan(p, 6, 0.8, 104, 1.3), 6, GREEN, STRAP)
