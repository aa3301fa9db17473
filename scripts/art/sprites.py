"""The 2D tufts, the platformer's sprites, the bushes' leaves and the brush icon."""

import math
from random import Random

from PIL import Image

from art.atlas import bleed, side_by_side
from art.canvas import Canvas, Color, mix, towards
from art.cards import FLOWERS, Flower


def tuft(rng: Random, blades: int, flower: Flower | None = None) -> Image.Image:
    canvas = Canvas((192, 192))
    for blade in range(blades):
        light = blade / blades
        fan = rng.uniform(-1, 1)
        tip = mix((74, 142, 56), (164, 204, 78), light * rng.uniform(0.6, 1))
        length = rng.uniform(120, 182) * (1 - 0.3 * abs(fan)) * (1 - 0.35 * light)
        start = (96 + fan * 34, 200)
        bend, end = towards(start, fan * 0.12, length * 0.65), towards(start, fan * 0.42, length)
        canvas.stroke(
            start,
            bend,
            end,
            lambda t: 0.5 + 6.5 * (1 - t**1.6),
            (mix((30, 84, 48), tip, 0.25), tip),
        )
    if flower is None:
        return canvas.finish()
    petals, _, width, colors, (heart, heart_color) = flower
    for head in [(66, 52), (124, 30)]:
        canvas.stroke(
            (96, 196),
            (head[0] * 0.4 + 58, 110),
            head,
            lambda t: 2.4 - t,
            ((40, 96, 50), (104, 160, 62)),
        )
        for petal in range(petals):
            canvas.dot(
                towards(head, petal / petals * math.tau, 11), 2 + width * 0.45, mix(*colors, 0.85)
            )
        canvas.dot(head, heart * 0.6, heart_color)
    return canvas.finish()


def fern() -> Image.Image:
    canvas = Canvas((192, 192))
    for fan, length in [(-1, 120), (1, 124), (-0.45, 160), (0.5, 156), (0, 172)]:
        start = (96 + fan * 8, 196)
        bend, end = towards(start, fan * 0.15, length * 0.7), towards(start, fan * 0.62, length)
        green = mix((96, 178, 100), (44, 120, 84), abs(fan))
        for step in range(2, 15):
            t = step / 14
            at = mix(mix(start, bend, t), mix(bend, end, t), t)
            for side in (-1, 1):
                canvas.leaf(
                    at,
                    fan * t + side * (1.3 - 0.7 * t),
                    8 + 26 * (1 - t),
                    3.2,
                    ((30, 88, 62), green),
                )
    return canvas.finish()


def tufts(rng: Random) -> Image.Image:
    plain = [tuft(rng, blades) for blades in (16, 22, 12, 19, 25)]
    flowering = [tuft(rng, 12, FLOWERS[0]), tuft(rng, 14, FLOWERS[3])]
    return bleed(side_by_side([*plain, *flowering, fern()]))


def shrub(rng: Random) -> Image.Image:
    canvas = Canvas((192, 192))
    for leaf in range(170):
        angle, light = rng.uniform(-1.45, 1.45), leaf / 170
        reach = rng.random() ** 0.5 * (1 - 0.25 * light)
        start = (96 + math.sin(angle) * 66 * reach, 190 - math.cos(angle) * 150 * reach)
        tip = mix((36, 100, 72), (104, 172, 76), light * rng.uniform(0.5, 1))
        canvas.leaf(
            start, angle * 0.8 + rng.uniform(-0.5, 0.5), 28, 7, (mix((24, 72, 56), tip, 0.5), tip)
        )
    for _ in range(9):
        berry = (rng.uniform(52, 140), rng.uniform(60, 160))
        canvas.dot(berry, 5, (226, 66, 72))
        canvas.dot((berry[0] - 1.5, berry[1] - 1.5), 1.5, (255, 190, 180))
    return canvas.finish()


def reeds() -> Image.Image:
    canvas = Canvas((192, 192))
    for fan, length in [(-0.3, 130), (0.34, 120), (-0.12, 150), (0.16, 140)]:
        canvas.leaf((96, 198), fan * 0.5, length, 4.5, ((36, 92, 56), (122, 176, 80)), droop=fan)
    for top in [(76, 34), (100, 14), (120, 50)]:
        canvas.stroke(
            (96, 196), (top[0], 120), top, lambda t: 2.2 - t, ((44, 100, 54), (132, 170, 80))
        )
        start, bend, end = [(top[0], top[1] + down) for down in (12, 26, 40)]
        canvas.stroke(start, bend, end, lambda t: 5.5, ((150, 98, 56), (104, 62, 40)))
    return canvas.finish()


def hopper(coat: Color, belly: Color) -> Image.Image:
    canvas = Canvas((192, 192))
    for x in (72, 120):
        canvas.stroke(
            (x - 8, 179), (x, 179), (x + 10, 179), lambda t: 12, (mix(coat, (30, 20, 40), 0.5),) * 2
        )
    canvas.leaf((92, 44), -0.5, 42, 8, ((52, 128, 60), (150, 206, 84)), droop=-0.4)
    canvas.leaf((92, 44), 0.5, 30, 6, ((52, 128, 60), (150, 206, 84)), droop=0.4)
    canvas.stroke(
        (96, 118), (96, 106), (96, 94), lambda t: 60 - 4 * t, (mix(coat, (30, 20, 40), 0.25), coat)
    )
    canvas.dot((104, 138), 30, belly)
    for x in (94, 130):
        canvas.dot((x, 86), 14, (255, 255, 255))
        canvas.dot((x + 4, 87), 7, (34, 28, 48))
    return canvas.finish()


def platformer(rng: Random) -> Image.Image:
    hoppers = [hopper((238, 112, 56), (255, 214, 160)), hopper((112, 108, 226), (206, 214, 255))]
    return bleed(side_by_side([shrub(rng), reeds(), *hoppers]))


def leaves(rng: Random) -> Image.Image:
    canvas, centre = Canvas((256, 256)), (128, 128)
    for count, start, length, light in [(13, 58, 60, 0.2), (9, 28, 56, 0.6), (6, 2, 48, 1.0)]:
        for leaf in range(count):
            angle = (leaf + rng.random() * 0.7) / count * math.tau
            tip = mix((58, 104, 44), (112, 158, 62), light * rng.uniform(0.6, 1))
            canvas.leaf(
                towards(centre, angle, start),
                angle + rng.uniform(-0.5, 0.5),
                length,
                13,
                ((34, 70, 34), tip),
            )
    for _ in range(4):
        blossom = towards(centre, rng.random() * math.tau, rng.uniform(20, 90))
        for petal in range(5):
            canvas.dot(towards(blossom, petal / 5 * math.tau, 6), 5, (246, 176, 206))
        canvas.dot(blossom, 3, (250, 226, 120))
    return bleed(canvas.finish())


def brush_icon() -> Image.Image:
    canvas, white = Canvas((48, 48)), (255, 255, 255)
    for root, tip in [(17, (3, 17)), (21, (15, 3)), (26, (32, 2)), (31, (45, 15))]:
        canvas.stroke((root, 44), (root, 20), tip, lambda t: 3.2 * (1 - t) + 0.5, (white, white))
    return bleed(canvas.finish())


def area_icon() -> Image.Image:
    canvas, white = Canvas((48, 48)), (255, 255, 255)
    points = [(8, 40), (24, 24), (40, 8)]
    for start, bend, end in zip(points, [(6, 22), (42, 26)], points[1:], strict=False):
        canvas.stroke(start, bend, end, lambda _: 2.0, (white, white))
    for point in points:
        canvas.dot(point, 5.5, white)
    return bleed(canvas.finish())


def ivy_icon() -> Image.Image:
    canvas, white = Canvas((48, 48)), (255, 255, 255)
    canvas.stroke((18, 46), (34, 28), (22, 6), lambda _: 1.6, (white, white))
    for x, y, side in [(24, 36, -1), (27, 24, 1), (25, 12, -1)]:
        for reach, rise in [(19, 0), (12, -8), (12, 8)]:
            bend, tip = (x + side * reach / 2, y + rise / 2), (x + side * reach, y + rise)
            canvas.stroke((x, y), bend, tip, lambda t: 0.5 + 13 * t * (1 - t), (white, white))
    return bleed(canvas.finish())
