"""The browser's half of `scripts/test-web` and `scripts/try-adoption`."""

import argparse
import sys
from pathlib import Path

from . import browser, parity, playing


def photograph(address: str, flags: list[str], path: Path) -> None:
    """Starts a game from the page of Fyrox's template, and keeps a picture of it."""
    with browser.opened(address, (800, 600), flags) as page:
        page.click("#button-start")
        page.locator("canvas").evaluate("it => { it.width = 800; it.height = 600; }")
        page.evaluate("""async () => {
            for (let frame = 0; frame < 40; frame++) await new Promise(requestAnimationFrame);
        }""")
        page.screenshot(path=path)


def main() -> None:
    parser = argparse.ArgumentParser()
    parser.add_argument("check", choices=["play", "parity", "template"])
    parser.add_argument("folder", type=Path, help="what to serve; pictures go beside it")
    parser.add_argument("--gpu", action="store_true")
    args = parser.parse_args()
    flags = browser.GPU if args.gpu else browser.SOFTWARE
    with browser.served(args.folder) as address:
        if args.check == "play":
            playing.play(args.folder, address, flags, args.folder.parent)
        elif args.check == "parity":
            parity.compare(args.folder, address, flags)
        else:
            photograph(address, flags, args.folder.with_suffix(".png"))


try:
    main()
except browser.CheckError as error:
    sys.exit(str(error))
