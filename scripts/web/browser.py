"""A folder served on this machine, and a browser that fails on any error."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Thread

from playwright.sync_api import ConsoleMessage, Page, sync_playwright

# A software renderer may take a minute over a first frame.
PATIENCE_MS = 300_000
SOFTWARE = ["--use-angle=swiftshader", "--enable-unsafe-swiftshader"]
GPU = ["--enable-gpu", "--ignore-gpu-blocklist"]


class CheckError(Exception):
    """A check has failed."""


def require(is_so: bool, failure: str) -> None:
    if not is_so:
        raise CheckError(failure)


class QuietHandler(SimpleHTTPRequestHandler):
    def log_message(self, *_: object) -> None:
        pass


@contextmanager
def served(folder: Path) -> Iterator[str]:
    """Yields the folder's address."""
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(QuietHandler, directory=folder)) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/"
        server.shutdown()


def is_error(message: ConsoleMessage) -> bool:
    """The engine prints its errors as plain lines, and the browser those of WebGL as warnings."""
    marks = ("[ERROR]", "GL_INVALID", "WebGL: INVALID", "GL_OUT_OF_MEMORY")
    return message.type == "error" or any(mark in message.text for mark in marks)


@contextmanager
def opened(
    address: str,
    size: tuple[int, int],
    flags: list[str],
    is_phone: bool = False,
    has_window: bool = False,
) -> Iterator[Page]:
    """Yields a page, and fails afterwards if its console has shown an error."""
    errors: list[str] = []
    scale = 1.5 if is_phone else 1
    # An emulated scale alone does not reach the size of a canvas in device pixels.
    flags = [*flags, f"--force-device-scale-factor={scale}"]
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=shutil.which("chromium"), args=flags, headless=not has_window
        )
        page = browser.new_page(
            viewport={"width": size[0], "height": size[1]},
            has_touch=is_phone,
            is_mobile=is_phone,
            device_scale_factor=scale,
        )
        page.set_default_timeout(PATIENCE_MS)
        page.on("console", lambda line: errors.append(line.text) if is_error(line) else None)
        page.on("response", lambda it: errors.append(it.url) if it.status >= 400 else None)
        page.on("pageerror", lambda error: errors.append(error.message))
        try:
            page.goto(address)
            yield page
        finally:
            browser.close()
            require(not errors, "The console has errors:\n" + "\n".join(dict.fromkeys(errors)))
