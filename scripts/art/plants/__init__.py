"""The card textures of the biomes' species: two different plants in each."""

from collections.abc import Callable

from PIL import Image

from art.atlas import side_by_side
from art.palette import pack
from art.plants import field, grasses, marsh, pasture, verge, woodland
from art.plants.painter import Painter

TALL = (192, 384)
SLENDER = (128, 512)
SQUARE = (256, 256)

SPECIES: dict[str, tuple[tuple[int, int], Callable[[Painter], None]]] = {
    "poppy": (TALL, field.poppy),
    "daisy": (TALL, field.daisy),
    "cornflower": (TALL, field.cornflower),
    "buttercup": (TALL, field.buttercup),
    "cow_parsley": (TALL, verge.cow_parsley),
    "thistle": (TALL, verge.thistle),
    "sage": (TALL, verge.sage),
    "timothy": (TALL, grasses.timothy),
    "iris": (TALL, marsh.iris),
    "loosestrife": (TALL, marsh.loosestrife),
    "foxglove": (TALL, woodland.foxglove),
    "cattail": (SLENDER, marsh.cattail),
    "reed": (SLENDER, grasses.reed),
    "clover": (SQUARE, pasture.clover),
    "dandelion": (SQUARE, pasture.dandelion),
    "dock": (SQUARE, pasture.dock),
    "sagebrush": (SQUARE, pasture.sagebrush),
    "feather_grass": (SQUARE, grasses.feather_grass),
    "fern": (SQUARE, woodland.fern),
    "bluebell": (SQUARE, woodland.bluebell),
}


def texture(name: str) -> Image.Image:
    size, paint = SPECIES[name]
    cards = []
    for column in range(2):
        painter = Painter(size, name, column)
        paint(painter)
        cards.append(painter.finish())
    return pack(side_by_side(cards))
