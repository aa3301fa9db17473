"""Grasses in seed."""

import math

from art.plants.colors import FRESH, GLAUCOUS
from art.plants.curves import arc, reach, spaced
from art.plants.foliage import STRAP, Leaf, bud, fan, leaf, rosette, stalk, stem, tube
from art.plants.painter import Painter

BLADE = Leaf(0.3, 0.9, rib=0.08)


def timothy(p: Painter) -> None:
    ears = [(0x849848, 0xA8B868, 0xCCD08C), (0x9C9C5C, 0xC8C084, 0xE6DAA8)]
    for tip in [
        (-60 + 246j, 38 + 290j, -30 + 300j, 62 + 220j, 4 + 314j, -16 + 206j, 24 + 180j),
        (58 + 268j, -46 + 282j, 22 + 312j, -62 + 190j, -12 + 262j, 40 + 196j),
    ][p.column]:
        lean = tip.real / 330 + p.jitter(0.08)
        path = stalk(p, tip, lean, 1.8, (0x527420, 0x84A040, 0xB0B868))
        side = p.rng.choice((-1, 1))
        leaf(p, path.shoot(p.vary(0.4, 0.4), side * 0.25, 76, side * 0.9), 3.2, FRESH, BLADE)
        ear, ramp = (
            path.shoot(1, 0, p.vary(tip.imag * 0.15 + 17, 0.1), lean * 1.2 + p.jitter(0.25)),
            p.rng.choice(ears),
        )
        tube(p, ear, [1.5, 3.4, 3.8, 3.8, 3.6, 3.2, 2.6, 1.2], ramp)
        for t in spaced(0.93, 0.02, round(ear.length / 3.4)):
            for turn in (-0.65, 0.65, p.jitter(0.3)):
                p.light = p.vary(0.98 + 0.08 * t - 0.12 * turn, 0.06)
                bud(
                    p,
                    ear.at(t) + turn * 2 * (1 - t**2),
                    ear.angle(t) + turn * (1 - 0.6 * t**3),
                    p.vary(7),
                    1.6,
                    ramp,
                    0.1,
                )
        p.light = 1
    rosette(p, fan(p, 10, 0.28, 168, 0.75), 3.6, FRESH, BLADE)


def reed(p: Painter) -> None:
    plumes = [(0x6C4C44, 0x9C7868, 0xCCB090), (0x8C6C54, 0xC0A07C, 0xEAD8B4)]
    for tip, wind in [
        [(-36 + 336j, 0.5), (-10 + 416j, 1), (10 + 268j, 0.9)],
        [(8 + 346j, 0.8), (-30 + 416j, 0.9), (-14 + 252j, -0.7)],
    ][p.column]:
        path = stalk(p, tip, wind * 0.06, 2.5, (0x566C2C, 0x84984C, 0xB4AC6C))
        for index, t in enumerate(spaced(0.14, 0.84, 6)):
            side = 1 if index % 2 else -1
            room = 57 - side * path.at(t).real
            blade = path.shoot(
                t + p.jitter(0.04),
                side * 0.25,
                min(p.vary(92), room * 1.45),
                side * p.vary(1.0, 0.3),
            )
            leaf(p, blade, 4.6, GLAUCOUS if index % 3 else FRESH, BLADE)
        axis = path.shoot(1, 0, tip.imag * 0.16 + 18, wind * 0.75)
        stem(p, axis, 1.5, plumes[0])
        for ramp, count in zip(plumes, (34, 26), strict=True):
            for t in spaced(0, 0.95, count):
                turn = wind * 0.2 + p.jitter(0.55)
                wisp = axis.shoot(t, turn, p.vary(34 - 16 * t, 0.3), wind * p.vary(0.9, 0.7))
                p.light = p.vary(1, 0.08)
                tube(p, wisp, [0.9, 1.3, 1.7, 1.4, 0.6], ramp, 0.1)
        p.light = 1
    rosette(p, fan(p, 5, 0.12, 150, 0.4), 4, GLAUCOUS, BLADE)


def feather_grass(p: Painter) -> None:
    dry = (0x5C6C34, 0x8C9C54, 0xBCC084)
    silver = (0xB4B87C, 0xD4D4AC, 0xEAE8D0, 0xFAF6E4)
    rosette(p, fan(p, 18, 0.55, 122, 0.8), 1.9, dry, STRAP)
    for light in spaced(0.86, 1.03, 24):
        p.light = light
        place = p.rng.uniform(-1, 1)
        tip = complex(place * 54 - 26, p.rng.uniform(70, 140) - 20 * place)
        lean = place * 0.42 - 0.08
        stem(p, reach(place * 12 - 2j, lean * 0.5 - 0.14, tip, lean), 1.4, dry)
        bend = p.rng.uniform(1.6, 2.6) - 0.15 * p.column
        awn = arc(tip, lean, p.vary(112 - 14 * place, 0.1), bend, 1.2)
        for t in spaced(0.25, 0.92, 30):
            barb = awn.shoot(t, p.rng.choice((-0.16, 0.3)), 4 + 8 * math.sin(math.pi * t))
            tube(p, barb, [1.2, 0.6], silver[1:], 0)
        tube(p, awn, [1.4, 1.4, 1.7, 1.5, 0.8], silver, 0.16)
    rosette(p, fan(p, 14, 0.7, 84, 0.9), 1.9, dry, STRAP)
