"""The cards of mixed flowers and of wheat."""

import math
from random import Random
from typing import NamedTuple

from PIL import Image

from art.atlas import bleed, side_by_side
from art.canvas import Canvas, Color, Gradient, mix, towards

CARD = (256, 512)
STEM = ((40, 70, 28), (92, 134, 52))


class Flower(NamedTuple):
    """`colors` run from the centre out; `heart` is a radius and a colour."""

    petals: int
    length: float
    width: float
    colors: Gradient
    heart: tuple[float, Color]


FLOWERS = [
    Flower(15, 36, 5, ((208, 210, 205), (255, 255, 250)), (11, (244, 190, 40))),
    Flower(5, 38, 17, ((150, 14, 16), (238, 52, 34)), (8, (40, 26, 34))),
    Flower(11, 32, 7, ((70, 60, 170), (104, 142, 246)), (7, (58, 36, 110))),
    Flower(5, 28, 11, ((226, 160, 14), (255, 222, 48)), (6, (176, 150, 30))),
]


def flower_card(rng: Random, flower: Flower) -> Image.Image:
    petals, length, width, colors, heart = flower
    canvas = Canvas(CARD)
    for _ in range(7):
        angle = rng.uniform(-0.3, 0.3)
        canvas.leaf((128, 512), angle, rng.uniform(130, 230), 5, STEM, droop=angle * 0.6)
    for head in [(58, rng.uniform(130, 190)), (196, rng.uniform(100, 150)), (122, 50)]:
        start, bend = (128, 512), (128 + (head[0] - 128) * 0.3, 260)
        canvas.stroke(start, bend, head, lambda t: 3.2 - t, STEM)
        for t in (0.35, 0.55):
            at = mix(mix(start, bend, t), mix(bend, head, t), t)
            canvas.leaf(at, rng.choice((-0.7, 0.7)), 58, 5, (STEM[1], (104, 146, 58)))
        turn = rng.random()
        for petal in range(petals):
            angle = (petal + turn) / petals * math.tau
            canvas.leaf(head, angle, length * rng.uniform(0.9, 1.1), width, colors)
            canvas.dot(towards(head, angle, length * 0.72), width * 0.8, mix(*colors, 0.8))
        canvas.dot(head, *heart)
        canvas.dot((head[0] - 2, head[1] - 2), heart[0] * 0.45, mix(heart[1], (255, 255, 200), 0.3))
    return canvas.finish()


def wheat_card(rng: Random) -> Image.Image:
    canvas = Canvas(CARD)
    for stalk in rng.sample(range(8), 8):
        light = rng.uniform(0.85, 1.05)
        root, straw, grain, awn = (
            [min(255, channel * light) for channel in color]
            for color in ((104, 80, 36), (200, 164, 78), (228, 190, 102), (240, 216, 146))
        )
        start = (52 + stalk * 22 + rng.uniform(-8, 8), 512)
        top = (38 + stalk * 26 + rng.uniform(-6, 6), rng.uniform(112, 200))
        canvas.stroke(start, (start[0], 300), top, lambda t: 2.6 - t, (root, straw))
        side = 1 if stalk < 4 else -1
        canvas.leaf(
            mix(start, top, rng.uniform(0.25, 0.55)),
            side * 0.2,
            110,
            3,
            (root, straw),
            droop=side * 0.4,
        )
        lean = (top[0] - start[0]) / 200 + rng.uniform(-0.08, 0.08)
        for row in range(9):
            at = towards(top, lean, row * 7.5)
            for side in (-1, 1):
                canvas.leaf(at, lean + side * 0.22, 46, 0.15, (grain, awn))
                canvas.leaf(
                    at, lean + side * 0.48, 16 - row * 0.4, 3.1, (mix(root, straw, 0.6), grain)
                )
    return canvas.finish()


def flowers(rng: Random) -> Image.Image:
    return bleed(side_by_side([flower_card(rng, flower) for flower in FLOWERS]))


def wheat(rng: Random) -> Image.Image:
    return bleed(side_by_side([wheat_card(rng), wheat_card(rng)]))
