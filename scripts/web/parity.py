"""Holds the pictures and plants that a browser makes against the native ones."""

import base64
import itertools
from pathlib import Path

import numpy as np
from PIL import Image

from .browser import opened, require

# Drivers filter textures and cover edges differently, so pictures are compared in blocks of this
# many pixels across. A block differs if a channel is off by more than LEVELS, of 255.
BLOCK = 8
LEVELS = 12
MAX_DIFFERING = 0.01
# In metres, or degrees for a heading. Libraries round a sine's last digit differently.
PLANT_TOLERANCE = 1e-4

MAKE_FILES = """async () => {
    const { default: init, files } = await import("./parity_web.js");
    await init();
    // A panic leaves the promise waiting for ever.
    const crash = new Promise((_, fail) => addEventListener("error", (it) => fail(it.error)));
    const made = await Promise.race([files(), crash]);
    return [...made].map(([name, bytes]) => [name, bytes.toBase64()]);
}"""


def differing(one: Path, other: Path) -> float:
    """The share of blocks that differ."""
    a, b = (np.asarray(Image.open(it).reduce(BLOCK), dtype=int) for it in (one, other))
    return float(np.mean(np.abs(a - b).max(axis=2) > LEVELS))


def compare_pictures(native: Path, web: Path) -> None:
    pictures = sorted(native.glob("*.png"))
    gaps = {it.stem: differing(it, web / it.name) for it in pictures}
    print("blocks that differ:", ", ".join(f"{name} {gap:.2%}" for name, gap in gaps.items()))
    worst = max(gaps, key=gaps.__getitem__)
    require(gaps[worst] <= MAX_DIFFERING, f"The browser draws {worst} differently.")
    # A tolerance that took a trail for untouched grass would prove nothing.
    gap, one, other = min((differing(*it), *it) for it in itertools.combinations(pictures, 2))
    print(f"the most alike of the scenes, {one.stem} and {other.stem}, differ in {gap:.2%}")
    require(gap > 2 * MAX_DIFFERING, "The tolerance is too wide to tell them apart.")


def compare_plants(native: Path, web: Path) -> None:
    for path in sorted(native.glob("*.txt")):
        a, b = np.loadtxt(path), np.loadtxt(web / path.name)
        require(a.shape == b.shape, f"{path.stem} has {len(a)} plants, and {len(b)} on the web.")
        gap = np.abs(a - b).max()
        print(f"{path.stem}: {len(a)} plants, at most {gap:.1e} apart")
        require(gap <= PLANT_TOLERANCE, f"The plants of {path.stem} differ.")


def compare_states(native: Path, web: Path) -> None:
    a, b = ((it / "played.state").read_bytes() for it in (native, web))
    require(a == b, "The same play gives another state on the web.")
    print(f"the state after the same play: {len(a)} equal bytes")


def compare(folder: Path, address: str, flags: list[str]) -> None:
    """The folder has the program that makes the files, and those made natively in `native`."""
    (folder / "index.html").write_text('<!doctype html><link rel="icon" href="data:,">')
    native, web = folder / "native", folder / "web"
    web.mkdir(exist_ok=True)
    with opened(address, (640, 360), flags) as page:
        for name, content in page.evaluate(MAKE_FILES):
            (web / name).write_bytes(base64.b64decode(content))
    compare_plants(native, web)
    compare_states(native, web)
    compare_pictures(native, web)
