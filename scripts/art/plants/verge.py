"""Tall herbs of verges and rough grassland."""

import math

from art.plants.colors import DEEP, FRESH, GLAUCOUS, GREEN
from art.plants.curves import Curve, arc, heading, reach, spaced
from art.plants.foliage import (
    Leaf,
    alternate,
    bead,
    bud,
    fan,
    leaf,
    pinnate,
    rosette,
    stalk,
    stem,
    tube,
)
from art.plants.heads import Head, Whorl
from art.plants.painter import Painter


def umbel(p: Painter, hub: complex, size: float, lean: float) -> None:
    """Rays from one hub, each with a cushion of florets; the far row comes first."""
    up, right = heading(lean), heading(lean + math.pi / 2)
    for count, width, height, light in [(4, 0.62, 1.08, 0.9), (5, 1, 0.92, 1), (3, 0.5, 0.66, 1)]:
        for side in spaced(-width, width, count):
            p.light = light
            end = hub + (right * side + up * (height - 0.3 * side**2 + p.jitter(0.04))) * size
            if light == 1:
                tube(p, reach(hub, lean + side * 1.2, end, lean + side * 0.4), [1.3], FRESH[1:], 0)
            for floret in range(15):
                spot = heading(floret * 2.4) * math.sqrt(1 - floret / 15) * size * 0.23
                ramp = (0xF0F0DC, 0xFFFEF6) if spot.imag > -1.5 else (0xBCCC9C, 0xF4F4E2)
                centre = end + complex(spot.real, spot.imag * 0.55) * heading(
                    math.pi / 2 + lean + side * 0.4
                )
                bead(p, centre, p.vary(2.05, 0.2), ramp, 0.1)
    p.light = 1


def cow_parsley(p: Painter) -> None:
    top, *branches = [
        [(-4 + 330j, 40), (52 + 268j, 30), (-52 + 250j, 31), (18 + 204j, 26)],
        [(24 + 332j, 38), (-46 + 290j, 35), (56 + 232j, 27), (-40 + 196j, 26)],
    ][p.column]
    main = stalk(p, top[0], top[0].real / 200, 3.2)
    for hub, _ in branches:
        fork = hub.imag / 340 - 0.36
        stem(p, reach(main.at(fork), hub.real / 80, hub, hub.real / 220), 2, FRESH[1:])
        frond = main.shoot(fork, -math.copysign(0.7, hub.real), 54, -hub.real / 90)
        pinnate(p, frond, 5, 16, GREEN, Leaf(teeth=3, cut=0.5))
    for hub, size in [top, *branches]:
        umbel(p, hub, size, hub.real / 220)
    for path in fan(p, 5, 0.48, 122, 0.7):
        p.light = p.vary(0.95, 0.1)
        pinnate(p, path, 7, 30, GREEN, Leaf(teeth=5, cut=0.65))


def thistle(p: Painter) -> None:
    spiny = Leaf(0.4, 0.8, 5, 0.78, rib=0.5)
    top, *branches = [
        [(2 + 334j, 33), (-52 + 276j, 28), (54 + 252j, 29), (34 + 304j, 16)],
        [(-24 + 332j, 32), (42 + 298j, 32), (-58 + 240j, 18), (60 + 212j, 17)],
    ][p.column]
    main = stalk(p, top[0], top[0].real / 130, 3.8, GLAUCOUS)
    for centre, _ in branches:
        branch = reach(
            main.at(centre.imag / 340 - 0.36), centre.real / 70, centre, centre.real / 170
        )
        leaf(p, branch, 5, GLAUCOUS, Leaf(0.5, 0.3, 9, 0.7))
        alternate(p, branch, 2, 30, 7, GLAUCOUS, spiny)
    alternate(p, main, 8, 74, 14, GLAUCOUS, spiny, 0.76)
    purple = (0x5C2A74, 0x9A44A8, 0xC66CCC, 0xE6A4E4)
    for centre, size in [top, *branches]:
        head = Head(p, centre, size, centre.real / 170, 0.25)
        head.lathe([0.08, 0.33, 0.43, 0.43, 0.35, 0.24], (-0.3, 0.5), GLAUCOUS, scales=0.55)
        for lift, rise in [(-0.2, -0.1), (0, 0.25), (0.15, 0.5)]:
            head.petals(
                Whorl(11, 0.66, 0.09, (rise, rise), (0x3C6034, 0x6E9458, 0xC4CC94), 0.1, 0.6), lift
            )
        opened = size > 20
        for count, rise in [(24, 0.35), (22, 0.75), (16, 1.1), (8, 1.4)] if opened else [(10, 1.4)]:
            head.petals(
                Whorl(count, 1.05 if opened else 0.6, 0.05, (1.3, rise), purple, 0.2, unruly=0.16),
                0.3,
            )
        head.paint()
    rosette(p, fan(p, 6, 0.65, 104, 0.7), 17, GLAUCOUS, spiny)


def sage_spike(p: Painter, path: Curve) -> None:
    """Whorls of hooded flowers, which give way to dark buds at the tip."""
    violet = (0x44307C, 0x7058B8, 0xA894E8)
    stem(p, path, 1.7, (0x6A8040, 0x54386C))
    count = round(path.length / 15)
    for t in spaced(1, 0, count):
        at, size = 1 - (1 - t) ** 1.25, 1 - 0.68 * t**1.8
        for turn in (-1.05, 1.05, p.jitter(0.5)):
            p.light = p.vary(1, 0.12)
            base, angle = path.at(at) + 1j * p.jitter(3), path.angle(at) + p.vary(turn, 0.25)
            if t > 0.8:
                bud(p, base, angle - turn * 0.5, 10, 2.8, (0x46306C, 0x7858B8))
                continue
            lip = base + heading(angle) * 7 * size
            bud(p, lip, angle + math.copysign(0.9, turn), 11 * size, 3.8 * size, violet[1:])
            hood = arc(base, angle - turn * 0.45, p.vary(24) * size, math.copysign(1.5, turn))
            tube(p, hood, [radius * size for radius in (2.2, 3, 4.2, 3.6, 1)], violet)
    p.light = 1


def sage(p: Painter) -> None:
    wrinkled = Leaf(0.4, 0.7, 10, 0.12, 7)
    for tip in [
        (56 + 300j, -58 + 282j, -4 + 368j, 20 + 226j),
        (-40 + 338j, 64 + 262j, 24 + 366j, -52 + 214j),
    ][p.column]:
        path = reach(tip.real * 0.12 - 2j, tip.real / 170, tip, p.jitter(0.15))
        stem(p, path.part(0, 0.52), 2.3)
        for side in (-1, 1):
            leaf(p, path.shoot(0.33, side * 0.8, 34, side * 0.6), 6, GREEN, wrinkled)
        sage_spike(p, path.part(0.52, 1))
    rosette(p, fan(p, 7, 0.7, 92, 0.7), 15, DEEP, wrinkled)
