"""Every picture by name, with the files that it makes."""

from collections.abc import Callable, Iterator
from functools import partial
from random import Random

from PIL import Image

from art import cards, ground, plants, props, sky, sprites
from art.plants import boughs

# These draw from one random sequence, in this order.
SEQUENCE = (cards.flowers, cards.wheat, sprites.leaves, sprites.tufts, sprites.platformer)


PROPS = (props.stone, props.stone_normal, props.dead_bark, props.dead_bark_normal, props.cut_wood)


def in_sequence(draw: Callable[[Random], Image.Image]) -> Image.Image:
    rng = Random(4)
    for earlier in SEQUENCE[: SEQUENCE.index(draw)]:
        earlier(rng)
    return draw(rng)


SINGLES: dict[str, tuple[str, Callable[[], Image.Image]]] = {
    "flowers": ("game/assets/flowers.png", partial(in_sequence, cards.flowers)),
    "wheat": ("game/assets/wheat.png", partial(in_sequence, cards.wheat)),
    "leaves": ("data/leaves.png", partial(in_sequence, sprites.leaves)),
    "tufts": ("game/assets/tufts.png", partial(in_sequence, sprites.tufts)),
    "sprites": ("data/platformer/sprites.png", partial(in_sequence, sprites.platformer)),
    "brush": ("editor/plugin/assets/brush.png", sprites.brush_icon),
    "area": ("editor/plugin/assets/area.png", sprites.area_icon),
    "ivy": ("editor/plugin/assets/ivy.png", sprites.ivy_icon),
    "turf": ("data/turf.jpg", ground.turf),
    "dirt": ("data/dirt.jpg", ground.dirt),
    "soil": ("data/platformer/soil.jpg", ground.soil),
    "hills": ("data/platformer/hills.jpg", ground.hills),
    **{
        name: (f"game/assets/plants/{name}.png", partial(plants.texture, name))
        for name in plants.SPECIES
    },
    **{
        name: (f"game/assets/models/{name}.png", partial(boughs.sprig, name))
        for name in boughs.SPRIGS
    },
    "rough_bark": ("game/assets/models/rough_bark.png", boughs.rough_bark),
    "birch_bark": ("game/assets/models/birch_bark.png", boughs.birch_bark),
    **{draw.__name__: (f"game/assets/models/{draw.__name__}.png", draw) for draw in PROPS},
}
SKIES = {"sky": sky.DAY, "dusk": sky.DUSK, "night": sky.NIGHT}
NAMES = [*SINGLES, *SKIES]


def files(name: str) -> Iterator[tuple[str, Image.Image]]:
    """Draws a picture, and gives each of its images with its path in the repository."""
    if name in SKIES:
        for face, image in sky.faces(SKIES[name]):
            yield f"data/{name}/{face}.jpg", image
    else:
        path, draw = SINGLES[name]
        yield path, draw()
