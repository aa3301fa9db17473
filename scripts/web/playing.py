"""Plays the demo: every scene by keys, and the first by touch."""

import io
import math
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
from PIL import Image
from playwright.sync_api import Page

from .browser import PATIENCE_MS, opened, require

Status = dict[str, float]

SCENES = ["meadow", "squish", "platformer", "planet", "top-down", "farm"]
MAX_PROGRAM_BYTES = 10_000_000
READ_STATUS = """async () => {
    const { scenes, frames, plants, x, y, z } = (await import("./program.js")).status();
    return { scenes, frames, plants, x, y, z };
}"""


def wait_for(page: Page, what: str, is_done: Callable[[Status], bool]) -> Status:
    deadline = time.monotonic() + PATIENCE_MS / 1000
    while True:
        status: Status = page.evaluate(READ_STATUS)
        if is_done(status):
            return status
        require(time.monotonic() < deadline, f"Still waiting for {what}: {status}")
        require(page.is_hidden("#loading"), page.inner_text("#message"))
        page.wait_for_timeout(200)


def pass_frames(page: Page, count: int) -> Status:
    start = page.evaluate(READ_STATUS)["frames"]
    return wait_for(page, "frames", lambda status: status["frames"] >= start + count)


def wait_for_start(page: Page) -> None:
    page.wait_for_selector("#loading[hidden], #bar[hidden]", state="attached")
    require(page.is_hidden("#loading"), page.inner_text("#message"))


def wait_for_scene(page: Page, count: int) -> None:
    wait_for(page, f"scene {count}", lambda it: it["scenes"] == count and it["plants"] > 0)


def wait_for_walk(page: Page, start: Status) -> None:
    wait_for(page, "a step", lambda it: math.hypot(it["x"] - start["x"], it["z"] - start["z"]) > 1)


def green_share(page: Page, path: Path) -> float:
    """Keeps a screenshot, and returns how much of it has the colour of plants."""
    picture = Image.open(io.BytesIO(page.screenshot(path=path))).convert("RGB")
    _, green, blue = np.moveaxis(np.asarray(picture, dtype=int), 2, 0)
    return float(np.mean(green > blue + 25))


def require_fit(page: Page) -> None:
    sizes = page.evaluate("""() => {
        const { width, height } = document.querySelector("canvas");
        return [width, height, innerWidth * devicePixelRatio, innerHeight * devicePixelRatio];
    }""")
    require(math.dist(sizes[:2], sizes[2:]) < 2, f"The canvas does not fit its window: {sizes}")


def play_by_keys(address: str, flags: list[str], shots: Path) -> None:
    with opened(address, (640, 360), flags) as page:
        wait_for_start(page)
        for number, name in enumerate(SCENES, 1):
            if number > 1:
                page.keyboard.press(f"Digit{number}")
            wait_for_scene(page, number)
            start = pass_frames(page, 3)
            for key in ("KeyD", "KeyF"):
                page.keyboard.down(key)
            # The planet turns under a player who stays on top of it.
            if name != "planet":
                wait_for_walk(page, start)
            page.keyboard.press("Space")
            pass_frames(page, 3)
            for key in ("KeyD", "KeyF"):
                page.keyboard.up(key)
            share = green_share(page, shots / f"demo-{name}.png")
            print(f"{name}: {start['plants']} plants drawn, {share:.0%} of the picture green")
            require(share > 0.05, f"The scene {name} shows no plants.")
        page.keyboard.press("Digit1")
        wait_for_scene(page, len(SCENES) + 1)
        # The year, a torch and snow, each of which has shaders of its own.
        for key in ("KeyY", "KeyG", "KeyN"):
            page.keyboard.down(key)
            pass_frames(page, 12)
            page.screenshot(path=shots / f"demo-{key}.png")
            page.keyboard.up(key)
        page.set_viewport_size({"width": 1000, "height": 480})
        pass_frames(page, 4)
        require_fit(page)
        page.screenshot(path=shots / "demo-wide.png")


def play_by_touch(address: str, flags: list[str], shots: Path) -> None:
    width, height = 360, 560
    with opened(address, (width, height), flags, is_phone=True) as page:
        wait_for_start(page)
        require_fit(page)
        session = page.context.new_cdp_session(page)

        def touch(kind: str, *points: tuple[float, float]) -> None:
            fingers = [{"x": x, "y": y} for x, y in points]
            session.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": fingers})

        def tap(point: tuple[float, float]) -> None:
            touch("touchStart", point)
            touch("touchEnd")

        start = pass_frames(page, 1)
        touch("touchStart", (82, height - 120))
        wait_for_walk(page, start)
        touch("touchEnd")
        before = green_share(page, shots / "phone.png")
        for name in ("Year", "Torch", "Rain", "Snow"):
            box = page.get_by_role("button", name=name).bounding_box()
            assert box is not None
            touch("touchStart", (box["x"] + box["width"] / 2, box["y"] + box["height"] / 2))
            pass_frames(page, 4)
            touch("touchEnd")
        deadline = time.monotonic() + PATIENCE_MS / 1000
        while green_share(page, shots / "phone-snow.png") > 0.7 * before:
            require(time.monotonic() < deadline, "The Snow button brings no snow.")
        tap((width - 47, 34))
        pass_frames(page, 3)
        page.screenshot(path=shots / "phone-menu.png")
        tap((width - 60, 69))
        wait_for_scene(page, 2)
        print("phone: walked by the stick, made it snow, and chose a scene in the menu")


def play(folder: Path, address: str, flags: list[str], shots: Path) -> None:
    size = (folder / "program.bin").stat().st_size
    require(size < MAX_PROGRAM_BYTES, f"The program has grown to {size} bytes.")
    with opened(address, (640, 360), ["--disable-webgl2"]) as page:
        page.wait_for_selector("#bar", state="hidden")
        require("needs WebGL 2" in page.inner_text("#message"), "Missing WebGL 2 goes unsaid.")
    play_by_keys(address, flags, shots)
    play_by_touch(address, flags, shots)
