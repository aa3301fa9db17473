"""Plants of wet ground."""

import math

from art.plants.colors import DEEP, FRESH, GLAUCOUS, GREEN
from art.plants.curves import arc, heading, reach, spaced
from art.plants.foliage import STRAP, Leaf, bud, fan, leaf, rosette, stalk, stem, tube
from art.plants.heads import Head, Whorl
from art.plants.painter import Painter


def iris_flower(p: Painter, centre: complex, size: float, lean: float) -> None:
    """Three upright standards over three drooping falls."""
    yellow = (0xC8981C, 0xF0C830, 0xFCE468)
    spoon = Leaf(0.68, 0.7, rib=0, wave=0.05)
    bud(p, centre - heading(lean) * size * 0.85, lean, size, size * 0.14, FRESH)
    for turn in (-0.5, 0.5, 0):
        leaf(p, arc(centre, lean + turn, size * 0.72, -turn * 0.5), size * 0.14, yellow, spoon)
    for side in (-1, 1):
        fall = arc(centre, lean + side * 0.9, size * 1.25, side * 2.2, 1.1)
        leaf(p, fall, size * 0.24, yellow, spoon)
        leaf(
            p,
            arc(centre, lean + side * 0.95, size * 0.55, side * 0.2),
            size * 0.1,
            yellow[1:],
            spoon,
        )
    front = arc(centre + 3j, lean + math.pi + p.jitter(0.2), size * 0.95)
    leaf(p, front, size * 0.33, yellow, Leaf(0.6, 0.6, rib=0, wave=0.04), 0.4)
    bud(p, front.at(0.12), front.angle(0), size * 0.46, size * 0.14, (0xD08C14, 0xF0B420), 0)
    for turn in (-0.45, 0, 0.45):
        tube(p, front.shoot(0.2, turn, size * 0.36), [0.7, 0.4], (0x7C4814, 0xB87818), 0)


def iris(p: Painter) -> None:
    sword = Leaf(0.36, 0.55, rib=0.12)
    rosette(p, fan(p, 7, 0.24, 280, 0.2), 7.5, GLAUCOUS, sword)
    tip, *flowers = [
        (40 + 306j, -12 + 346j, 48 + 256j, -50 + 236j),
        (58 + 228j, 24 + 348j, -44 + 288j),
    ][p.column]
    path = stalk(p, tip, 0.15, 2.4)
    bud(p, path.at(0.98), 0.1, 42, 5.4, (0x5C8A2E, 0x8AB046, 0xF0C830, 0xFCE468))
    for centre in flowers:
        stalk(p, centre, centre.real / 240, 2.8)
    rosette(p, fan(p, 6, 0.26, 190, 0.45), 7, GREEN, sword)
    for centre in flowers:
        iris_flower(p, centre, 24 + centre.imag / 26, centre.real / 240)


def loosestrife(p: Painter) -> None:
    floret = Whorl(5, 1, 0.34, (0.4, 0.1), (0x70245C, 0xB84894, 0xE488C4), rounding=0.4)
    for tip in [
        (-58 + 284j, 52 + 312j, -8 + 370j, 22 + 246j),
        (64 + 268j, -36 + 340j, 20 + 370j, -64 + 240j),
    ][p.column]:
        path = reach(tip.real * 0.14 - 2j, tip.real / 190, tip, p.jitter(0.16))
        stem(p, path, 2.4, (0x4A6028, 0x74703C, 0x7C3858))
        for t in spaced(0.12, 0.52, 5):
            for side in (-1.0, 1.0):
                shoot = path.shoot(t, side * p.vary(0.75, 0.3), p.vary(54 - 46 * t), side * 0.4)
                leaf(p, shoot, 6.5 - 4 * t, GREEN if tip.imag > 320 else DEEP)
        spike = path.part(0.52, 1)
        tube(p, spike, [1.6, 2.4, 4, 3, 1.3], (0x5C2450, 0x8C3470))
        for t in spaced(0.98, 0.76, 7):
            for side in (-1, 1):
                bud(
                    p,
                    spike.at(t),
                    side * (2 - 1.9 * t),
                    p.vary(19 - 12 * t),
                    2.2,
                    (0x6C3458, 0xBC5C9C),
                )
        for t in [*spaced(0.78, 0.2, round(spike.length / 11)), 0.08]:
            for side in (-1, 1, p.jitter(0.4)):
                p.light = p.vary(1.02 - 0.07 * side, 0.12)
                centre = spike.at(t) + side * p.vary(9.5 - 8 * t, 0.45) + 1j * p.jitter(3)
                Head(p, centre, p.vary(7.8 - 3 * t), side, 1.3 - 0.5 * abs(side)).petals(
                    floret
                ).paint()
        p.light = 1


def cattail(p: Painter) -> None:
    velvet = (0x462A1A, 0x6A4226, 0x82562E)
    rosette(p, fan(p, 6, 0.055, 410, 0.13), 5, GLAUCOUS, STRAP)
    for tip in [(28 + 396j, -8 + 502j), (-32 + 430j, 16 + 500j, 6 + 348j)][p.column]:
        path = stalk(p, tip - 48j, tip.real / 420, 2.8)
        tube(p, path.shoot(1, 0, 47), [2.2, 2.7, 2, 1], (0x9C8448, 0xD0B878))
        start = 1 - p.vary(66) / path.length * 1.25
        tube(p, path.part(start, 1), [3, 7.4, *[8.4] * 14, 7.4, 3], velvet)
    rosette(p, fan(p, 5, 0.075, 290, 0.2), 5.2, GREEN, STRAP)
    for side in (-1, 1):
        leaf(p, arc(side * 4, side * 0.03, p.vary(230), side * 2.0, 13), 4.6, FRESH, STRAP)
