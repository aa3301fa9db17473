"""Low plants of pasture and steppe."""

import math

from art.plants.colors import DEEP, FRESH, GREEN
from art.plants.curves import arc, heading, reach, spaced
from art.plants.foliage import Leaf, bead, bud, fan, leaf, rosette, stalk, stem, tube
from art.plants.heads import Head, Whorl
from art.plants.painter import Painter


def clover(p: Painter) -> None:
    # The pale stop is the chevron on each leaflet.
    green = (0x35622A, 0x42742E, 0x4A7E32, 0x88B066, 0x548A36, 0x62983C, 0x74A844)
    trefoil = Whorl(3, 1, 0.5, (0.25, 0.0), green, taper=0.85, rounding=0.4, unruly=0.06)
    pink, white = (0x8C3464, 0xD46C9C, 0xF6B8D0), (0xA0AC74, 0xEAE6D0, 0xFFFCF0)
    blooms = [
        [(-62 + 172j, pink), (8 + 206j, pink), (70 + 160j, white)],
        [(-30 + 206j, white), (46 + 190j, white), (-80 + 136j, white), (14 + 142j, pink)],
    ][p.column]
    for centre, _ in blooms:
        stalk(p, centre, centre.real / 200)
    for count, radius, light in [(7, 134, 0.74), (5, 104, 0.92), (4, 66, 1.12), (2, 34, 1.0)]:
        p.light = light
        turns = spaced(-1.2, 1.2, count)
        spots = [heading(turn + p.jitter(0.1)) * p.vary(radius, 0.1) for turn in turns]
        spots = [complex(spot.real * 0.7, spot.imag + 6) for spot in spots]
        for spot in spots:
            stem(p, reach(spot.real * 0.2, spot.real / 110, spot, spot.real / 150), 1.6, GREEN)
        for spot in spots:
            p.light = p.vary(light, 0.1)
            head = Head(p, spot, p.vary(28, 0.1), spot.real / 150, p.rng.uniform(0.9, 1.5))
            head.petals(trefoil).paint(0.55)
    p.light = 1
    for centre, ramp in blooms:
        bead(p, centre + 4j, 14, ramp[:2])
        for row, count in [(11, 5), (5, 7), (-1, 8), (-6, 6)]:
            for side in sorted(spaced(-1, 1, count), key=lambda side: -abs(side)):
                base = centre + side * (9 - abs(row) * 0.3) + 1j * (row - 2 * side**2)
                p.light = p.vary(1 - 0.07 * side, 0.04)
                bud(p, base, side * (1.15 - row * 0.05), p.vary(12), 2.8, ramp)
    p.light = 1


def clock(p: Painter, centre: complex, radius: float) -> None:
    """A dandelion's globe of seeds."""
    down = (0xD4D8CC, 0xFAFAF2)
    for ray in range(17):
        tube(p, arc(centre, ray / 17 * math.tau, radius * 0.9), [1.2], (0x94946C, *down), 0)
    bead(p, centre, 5.5, (0x6C5C38, 0xA89464))
    for seed in range(58):
        spot = heading(seed * 2.4) * radius * (1 - seed / 64) ** 0.36 * 0.88
        p.light = 0.92 + 0.12 * (spot.imag - spot.real * 0.6) / radius
        for hair in range(6):
            tube(p, arc(centre + spot, seed + hair * math.tau / 6, 4.6), [1.1, 0.5], down[::-1], 0)
    p.light = 1


def dandelion(p: Painter) -> None:
    toothed = Leaf(0.72, 0.8, 6, -0.66, rib=0.45)
    gold = (0xB87410, 0xECAC1C, 0xFFE04E)
    globe, closed, *flowers = [
        (36 + 214j, -14 + 120j, -42 + 186j, 78 + 134j, -80 + 122j),
        (-48 + 208j, 80 + 122j, 44 + 184j, -6 + 134j),
    ][p.column]
    rosette(p, fan(p, 8, 0.85, 132, 0.7), 16, GREEN, toothed)
    for tip in (globe, closed, *flowers):
        stalk(p, tip, tip.real / 170, 2.6, (0x7C6C44, 0x8CA44C, 0xA4BC64))
    bud(p, closed - 2j, closed.real / 170, 25, 6, (*GREEN, gold[2]))
    clock(p, globe, 31)
    for centre, tilt in zip(flowers, (0.75, 0.95, 0.5), strict=False):
        head = Head(p, centre, p.vary(28, 0.08), centre.real / 170, tilt)
        for ring, (count, length) in enumerate([(24, 1), (20, 0.8), (15, 0.56), (9, 0.32)]):
            rise = (0.2 + ring * 0.25, ring * 0.25 - 0.1)
            head.petals(Whorl(count, length, 0.095, rise, gold, 0.35, 0.1), ring * 0.03)
        head.dome(0.28, (0, -0.42), GREEN).paint()
    rosette(p, fan(p, 6, 1.1, 98, 0.6), 14, FRESH, toothed)


def dock(p: Painter) -> None:
    rust = [(0x642C20, 0xA45430), (0x80482C, 0xC07C44), (0x70682C, 0xA89C4C)]
    broad = Leaf(0.48, 0.75, veins=8, rib=0.5, wave=0.07)
    for tip in [(-14 + 244j, 34 + 204j), (18 + 242j,)][p.column]:
        path = stalk(p, tip, tip.real / 120, 2.8, (0x5C7028, 0x80743C, 0x8C4C30))
        spikes = [path.part(0.66, 1)]
        spikes += [path.shoot(t, turn, 54, -turn * 0.6) for t, turn in [(0.56, 0.6), (0.62, -0.6)]]
        for spike in spikes:
            stem(p, spike, 1.5, rust[1])
            for t in spaced(1, 0.15, round(spike.length / 1.7)):
                seed = spike.at(t) + p.jitter(6.5 - 5 * t)
                bead(p, seed, p.vary(3.2 - t), p.rng.choice(rust[: 3 - p.column]))
    rosette(p, fan(p, 6, 0.75, 168, 0.85), 22, DEEP, broad)
    rosette(p, fan(p, 4, 0.85, 122, 1.0), 20, GREEN, broad)
    rosette(p, fan(p, 2, 0.3, 88, 0.5), 16, FRESH, broad)


def sagebrush(p: Painter) -> None:
    bark = (0x443A30, 0x6C604E, 0x84806A)
    grey = (0x5E785C, 0x8AA280, 0xB8C8A4)
    wedge = Leaf(0.66, 0.7, rib=0)
    for count, radius, light in [(8, 170, 0.8), (6, 134, 0.9), (5, 96, 1.0), (3, 58, 1.04)]:
        turns = spaced(-1.15, 1.15, count)
        spots = [heading(turn + p.jitter(0.12)) * p.vary(radius, 0.12) for turn in turns]
        spots = [complex(spot.real * 0.5, spot.imag * (1 - 0.1 * p.column)) for spot in spots]
        p.light = light
        for spot in spots:
            stem(
                p,
                reach(p.jitter(7) - 2j, spot.real / 55 + p.jitter(0.4), spot, p.jitter(0.6)),
                3.6,
                bark,
            )
        for spot in spots:
            lean = spot.real / 150
            if radius > 130 and abs(lean) < 0.45:
                p.light = 1
                wand = arc(spot, lean + p.jitter(0.2), p.vary(50), -lean * 0.4)
                stem(p, wand, 1.4, grey[1:])
                for t in spaced(1, 0.45, 10):
                    bead(p, wand.at(t) + p.jitter(2.5), 2.3, (0xA4A870, 0xD8D49C))
            for height in spaced(14, -14, 21):
                side = p.jitter(1)
                p.light = light * (1.02 + height / 90 - side * 0.05)
                base = spot + complex(side * 13 * (1 - (height / 22) ** 2), height)
                leaf(
                    p, arc(base, lean + side * 0.9, p.vary(17), side * 0.3), 3.8, grey, wedge, 0.12
                )
