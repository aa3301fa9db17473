"""The command line of `scripts/draw-art`."""

import argparse
from pathlib import Path

from art import catalogue

ROOT = Path(__file__).resolve().parents[2]


def main() -> None:
    parser = argparse.ArgumentParser(
        description="Draws the named pictures, or all of them.",
        epilog=f"names: {', '.join(catalogue.NAMES)}",
    )
    parser.add_argument("names", nargs="*", metavar="NAME")
    parser.add_argument(
        "--out", type=Path, default=ROOT, help="a folder to use in place of the repository"
    )
    arguments = parser.parse_args()
    if unknown := [name for name in arguments.names if name not in catalogue.NAMES]:
        parser.error(f"no picture is named {', '.join(unknown)}; --help lists the names")

    for name in arguments.names or catalogue.NAMES:
        for relative, image in catalogue.files(name):
            path = arguments.out / relative
            path.parent.mkdir(parents=True, exist_ok=True)
            if path.suffix == ".jpg":
                image.save(path, quality=93)
            else:
                image.save(path, optimize=True)
            print(f"{relative}: {path.stat().st_size / 1000:.0f} KB")
