"""Flowers of meadows and cornfields, with one head to a stem."""

from dataclasses import replace

from art.plants.colors import DEEP, GLAUCOUS, GREEN, STEM
from art.plants.curves import Curve, arc, heading, reach, spaced
from art.plants.foliage import Leaf, alternate, bead, bud, fan, leaf, pinnate, rosette, stalk, stem
from art.plants.heads import Head, Whorl
from art.plants.painter import Painter

# For each column, its heads: position, size, lean and tilt.
Layout = tuple[list[tuple[complex, float, float, float]], ...]

POPPIES: Layout = (
    [(52 + 270j, 33, 0.4, 0.4), (-12 + 334j, 39, -0.15, 0.92), (-52 + 226j, 33, -0.5, 1.1)],
    [(-48 + 298j, 35, -0.35, 0.4), (34 + 330j, 38, 0.3, 0.8), (22 + 232j, 35, 0.3, 1.15)],
)
DAISIES: Layout = (
    [
        (56 + 296j, 28, 0.55, 0.58),
        (-56 + 286j, 29, -0.45, 0.7),
        (4 + 346j, 33, 0.1, 0.85),
        (-44 + 190j, 23, -0.6, 0.6),
        (24 + 232j, 30, 0.2, 1.15),
    ],
    [
        (-30 + 352j, 31, -0.25, 0.6),
        (48 + 318j, 32, 0.4, 0.9),
        (58 + 212j, 25, 0.6, 0.55),
        (-40 + 256j, 32, -0.35, 1.1),
    ],
)
CORNFLOWERS: Layout = (
    [
        (-56 + 282j, 28, -0.45, 0.3),
        (6 + 344j, 32, 0.1, 0.7),
        (56 + 284j, 29, 0.45, 0.5),
        (-14 + 226j, 29, -0.2, 1.1),
    ],
    [
        (36 + 348j, 30, 0.25, 0.3),
        (-38 + 320j, 32, -0.3, 0.95),
        (50 + 246j, 30, 0.45, 0.85),
        (-56 + 218j, 25, -0.55, 0.3),
    ],
)
BUTTERCUPS: Layout = (
    [
        (-30 + 350j, 21, -0.2, 0.7),
        (-66 + 296j, 19, -0.6, 0.35),
        (-14 + 278j, 20, 0.2, 1.1),
        (40 + 326j, 22, 0.25, 0.95),
        (68 + 268j, 18, 0.6, 0.4),
        (30 + 226j, 19, -0.1, 0.8),
    ],
    [
        (22 + 354j, 21, 0.15, 0.45),
        (62 + 302j, 21, 0.5, 0.9),
        (6 + 290j, 19, -0.2, 0.75),
        (-46 + 316j, 22, -0.3, 1.1),
        (-66 + 250j, 18, -0.6, 0.5),
        (-20 + 218j, 18, 0.3, 1.0),
    ],
)


def poppy(p: Painter) -> None:
    red = (0x2A1420, 0x8E1820, 0xD03222, 0xE84A2A, 0xF4703E)
    outer = Whorl(3, 1.25, 1.3, (0.2, 1.25), red, rounding=0.34, ruffle=0.022, unruly=0.07)
    flip = 1 - 2 * p.column
    for x, length, side in [(-7, 322, -1), (9, 222, 1)]:
        path = arc(x * flip - 2j, side * flip * 0.09, length, side * flip * 2.9, late=14)
        stem(p, path, 1.9)
        bud(p, path.at(0.99), path.angle(1), 22, 7, (0x5E8A48, 0x9AB86C, 0x9AB86C, 0xD8503A))
    pod = stalk(p, complex(30 * flip, 300 - 40 * p.column), 0.1 * flip).at(1)
    Head(p, pod, 15, 0.1 * flip, 0.3).lathe(
        [0.1, 0.35, 0.45, 0.45, 0.36], (0, 1), GLAUCOUS[1:]
    ).dome(0.48, (1, 1.2), (0x6A6048, 0xA8A870)).paint()
    for centre, size, lean, tilt in POPPIES[p.column]:
        alternate(p, stalk(p, centre, lean), 2, 56, 10, GLAUCOUS, Leaf(teeth=5, cut=0.7), 0.42)
        head = Head(p, centre, size, lean, tilt).petals(outer)
        head.petals(replace(outer, length=1.05, width=0.9, rise=(0.4, 1.4)), 0.03)
        head.petals(Whorl(16, 0.3, 0.04, (0.5, 0.7), (0x1E1424, 0x3C2840)), 0.12)
        head.dome(0.12, (0.14, 0.34), (0x4E6A3C, 0xB4C07C)).paint()
    for path in fan(p, 5, 0.5, 118, 0.7):
        pinnate(p, path, 5, 25, GLAUCOUS, Leaf(teeth=3, cut=0.4))


def daisy(p: Painter) -> None:
    white = (0xB0BC9C, 0xE6EAE4, 0xFCFAF0, 0xFFFDF4)
    rays = Whorl(17, 1.0, 0.135, (0.3, -0.15), white, taper=0.5, rounding=0.2)
    for tip in (complex(-18 + 30 * p.column, 292), complex(66 - 130 * p.column, 168)):
        path = stalk(p, tip, tip.real / 160)
        bud(p, path.at(0.99), path.angle(1), 14, 7, (0x4E7A2C, 0x86A850, 0xF4F2DC, 0xFFFDF4))
    for centre, size, lean, tilt in DAISIES[p.column]:
        alternate(p, stalk(p, centre, lean), 4, 40, 5, GREEN, Leaf(0.6, teeth=5, cut=0.35))
        head = Head(p, centre, size, lean, tilt).petals(rays)
        head.dome(0.3, (-0.02, -0.22), GREEN[1:])
        head.dome(0.31, (0.1, 0.28), (0xCC8A1C, 0xF2BC30, 0xFCD850)).paint()
    rosette(p, fan(p, 8, 0.6, 104, 0.7), 10, GREEN, Leaf(0.72, 0.8, 8, 0.3))


def cornflower(p: Painter) -> None:
    blue = (0x3A2C8C, 0x464EAC, 0x5478D4, 0x98B6F4)
    florets = Whorl(8, 1.12, 0.29, (0.55, 0.05), blue, taper=1.5, rounding=0.2, notch=0.24)
    heart = Whorl(12, 0.5, 0.06, (0.9, 0.9), (0x2C1C5C, 0x62309C, 0xA468CC), unruly=0.2)
    cup = (0x54783C, 0x7C9460, 0x62685C)
    for tip in (complex(-28 + 30 * p.column, 300 - 24 * p.column), 52 + 186j):
        path = stalk(p, tip, tip.real / 150, 1.9, GLAUCOUS)
        bud(p, path.at(0.99), path.angle(1), 19, 5.6, (*cup, 0x5464D4))
    for centre, size, lean, tilt in CORNFLOWERS[p.column]:
        path = stalk(p, centre, lean, 2, GLAUCOUS)
        alternate(p, path, 5, 58, 3.4, GLAUCOUS, top=0.7)
        head = Head(p, centre, size, lean, tilt).petals(florets).petals(heart, 0.08)
        head.petals(replace(florets, count=6, length=0.78, width=0.22, rise=(0.8, 0.45)), 0.02)
        head.lathe([0.05, 0.2, 0.26, 0.24, 0.15], (-0.55, 0.03), cup, scales=0.5).paint()
    rosette(p, fan(p, 7, 0.45, 116, 0.7), 5, GLAUCOUS, Leaf(0.6))


def palmate(p: Painter, path: Curve, size: float) -> None:
    stem(p, path, 1.6, GREEN)
    for turn in (-1.6, 1.6, -0.8, 0.8, 0):
        lobe = path.shoot(1, turn, size * (1 - 0.14 * abs(turn)))
        leaf(p, lobe, size * 0.24, GREEN if p.rng.random() < 0.7 else DEEP, Leaf(0.62, 1, 3, 0.55))


def buttercup(p: Painter) -> None:
    gold = (0xB88410, 0xE8B018, 0xFAD232, 0xFFE768)
    cup = Whorl(5, 1.05, 0.56, (0.15, 0.95), gold, taper=0.8, rounding=0.42, unruly=0.05)
    main = arc(0, 0, 1)
    for index, (centre, _, lean, _) in enumerate(BUTTERCUPS[p.column]):
        if index % 3 == 0:
            main = stalk(p, centre, lean, 2.3)
            twig = main.shoot(0.74, -lean * 2, 46, lean)
            stem(p, twig, 1.5)
            bead(p, twig.at(1) + heading(twig.angle(1)) * 3, 5, (0x6A9234, 0xE4D048))
            continue
        fork = 0.56 - 0.12 * (index % 3)
        stem(p, reach(main.at(fork), main.angle(fork) + lean * 0.7, centre, lean), 1.6, STEM[1:])
        for turn in spaced(-0.8, 0.8, 2):
            leaf(p, main.shoot(fork, turn, 27, turn * 0.4), 2.8, GREEN)
    for centre, size, lean, tilt in BUTTERCUPS[p.column]:
        head = Head(p, centre, size, lean, tilt).petals(cup)
        head.petals(Whorl(12, 0.38, 0.07, (0.5, 0.6), (0xA8700C, 0xE09C14)), 0.1)
        head.dome(0.16, (0.14, 0.36), (0x7C9428, 0xB8C440)).paint()
    for path in fan(p, 4, 0.4, 106, 0.4) + fan(p, 4, 0.8, 58, 0.4):
        palmate(p, path, p.vary(31))
