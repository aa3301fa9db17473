"""Runs the comparisons of docs/performance.md, for `scripts/bench`."""

import json
import math
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

from web import forest

Figures = dict[str, float]
Measure = Callable[[], Figures]

ROUNDS = 5
# A drawn frame is long, and a busy machine disturbs it more.
DRAWN_ROUNDS = 15
# Each is the mean of twelve places already.
FOREST_ROUNDS = 3
FIRST_RELEASE = "7faa152"
MEADOW = Path("game/benches/meadow.ron")
CAMERA = ["--eye", "0,1.7,-45", "--look", "0,0,-35.36"]
CHARACTER = ["--actor", "0,0,-41"]
COLUMNS = [
    "added_frame_ms",
    "empty_frame_ms",
    "grass_cpu_ms",
    "worst_grass_cpu_ms",
    "draw_calls",
    "blades_drawn",
    "grass_bytes",
    "scatter_ms",
]

# With these, Mesa accepts every call and draws nothing, which leaves the CPU's share.
# Other drivers cannot, so on a GPU those rows are drawn too.
IS_ON_GPU = "GRASS_ON_GPU" in os.environ
CPU_ALONE = {} if IS_ON_GPU else {"GALLIUM_NOOP": "1", "GALLIUM_THREAD": "0"}


def figures_of(command: list[str], settings: dict[str, str], folder: Path) -> Figures:
    """Runs a program that prints a line of JSON."""
    ran = subprocess.run(
        command, env=os.environ | settings, cwd=folder, capture_output=True, text=True, check=False
    )
    lines = [line for line in ran.stdout.splitlines() if line.startswith("{")]
    if not lines:
        sys.exit(f"{command[0]} printed no figures:\n{ran.stdout}{ran.stderr}")
    return {key: value for key, value in json.loads(lines[-1]).items() if key in COLUMNS}


def compare(title: str, measures: dict[str, Measure], rounds: int = ROUNDS) -> list[Figures]:
    """Prints and returns medians. The measures take turns, so that all see the same machine."""
    runs = [[measure() for measure in measures.values()] for _ in range(rounds)]
    medians = [
        {key: statistics.median(run[key] for run in own) for key in own[0]}
        for own in zip(*runs, strict=True)
    ]
    title = title.replace("CPU alone", "Drawn") if IS_ON_GPU else title
    print(f"\n{title:<32}", *COLUMNS, "added/empty")
    for name, row in zip(measures, medians, strict=True):
        cells = (
            f"{row[key]:.8g}".rjust(len(key)) if key in row else " " * len(key) for key in COLUMNS
        )
        ratio = row["added_frame_ms"] / row["empty_frame_ms"]
        print(f"  {name:<30}", *cells, f"{ratio:11.2f}", flush=True)
    return medians


def print_ratio(name: str, over: Figures, under: Figures) -> None:
    """Of the time that two add to a frame."""
    print(f"  {name}: {over['added_frame_ms'] / under['added_frame_ms']:.2f}")


def compare_forests(title: str, measures: dict[str, Callable[[], forest.Views]]) -> None:
    """Prints medians for each view, and the first one's times over the last one's."""
    runs = [[measure() for measure in measures.values()] for _ in range(FOREST_ROUNDS)]
    for view, first in runs[0][0].items():
        print(f"\n{title}, from the {view}:")
        rows = [
            {key: statistics.median(run[view][key] for run in own) for key in first}
            for own in zip(*runs, strict=True)
        ]
        for name, row in zip(measures, rows, strict=True):
            print(f"  {name:<30}", *(f"{key} {value:<8.3g}" for key, value in row.items()))
        ratio = rows[0]["added_ms"] / rows[-1]["added_ms"]
        print(f"  Ours over three.js, drawn: {ratio:.2f}", flush=True)


def walkers(count: int) -> list[str]:
    """The flags for this many actors, evenly spread, each walking 20 m its own way."""
    flags = ["--time", "2"]
    for number in range(1, count + 1):
        x, z = (number * step % 1 * 100 - 50 for step in (0.7548776662, 0.5698402910))
        dx, dz = 20 * math.sin(number), 20 * math.cos(number)
        to_x, to_z = (at + by if abs(at + by) <= 50 else at - by for at, by in ((x, dx), (z, dz)))
        flags.append(f"--actor={x:.2f},0,{z:.2f}:{to_x:.2f},0,{to_z:.2f}")
    return flags


class Bench:
    """Each public method is one part."""

    def __init__(self, lab: Path, scratch: Path) -> None:
        self._lab_path, self._scratch = lab.resolve(), scratch

    def meadow(self) -> None:
        """The reference meadow against Godot."""
        curved = self._preset("curved", {"Triangle": "Curved"})
        for title, is_drawn in (("CPU alone", False), ("Drawn", True)):
            pairs, rounds = (15, DRAWN_ROUNDS) if is_drawn else (401, ROUNDS)
            measures = {
                "fyrox-grass": self._on(MEADOW, CHARACTER, pairs, is_drawn=is_drawn),
                "Godot, tiled": self._godot("tiled", pairs, is_drawn=is_drawn),
                "fyrox-grass, curved": self._on(curved, CHARACTER, pairs, is_drawn=is_drawn),
            }
            ours, theirs, _ = compare(f"The meadow. {title}", measures, rounds)
            print_ratio("Tiled Godot over ours", theirs, ours)
        compare("The meadow. Drawn", {"Godot, plain": self._godot("plain", 3, is_drawn=True)}, 1)

    def forest(self) -> None:
        """A forest against three.js."""
        peer = forest.install_peer(self._scratch)
        command = [
            "cargo",
            "bench",
            "-q",
            "--locked",
            "--workspace",
            "--bench",
            "drawn",
            "--",
            "forest",
        ]

        def ours(settings: dict[str, str]) -> forest.Views:
            printed = subprocess.check_output(command, env=os.environ | settings, text=True)
            views: forest.Views = json.loads(printed.splitlines()[-1])
            return views

        measures = {
            "fyrox-grass": lambda: ours({}),
            "fyrox-grass, CPU alone": lambda: ours(CPU_ALONE),
            "three.js": lambda: forest.measure(peer),
        }
        compare_forests("The forest", measures)

    def browser(self) -> None:
        """The same, with both in a browser."""
        ours, peer = forest.build_ours(self._scratch), forest.install_peer(self._scratch)
        measures = {
            "fyrox-grass": lambda: forest.measure(ours),
            "three.js": lambda: forest.measure(peer),
        }
        compare_forests("The forest in a browser", measures)

    def demo(self) -> None:
        """Today's demo and the first release's, with shadows."""
        old = self._scratch / "first-release"
        old.mkdir()
        archive = subprocess.check_output(["git", "archive", FIRST_RELEASE, "data"])
        subprocess.run(["tar", "-x", "-C", old], input=archive, check=True)
        flags = ["--scene", "data/scene.rgs", "--quality", "high", "--time", "2"]
        measures = {
            "Today's": self._lab(flags, 201, is_drawn=False),
            "The first release's": self._lab(flags, 201, is_drawn=False, folder=old),
        }
        compare("The demo. CPU alone", measures)

    def crowds(self) -> None:
        """Walkers on the reference meadow."""
        one, mix = ["--time", "2", "--actor=-6,0,-41:14,0,-41"], Path("game/benches/mix.ron")
        measures = {
            f"{count:,}": self._on(MEADOW, walkers(count), 101, is_drawn=False)
            for count in (100, 1000, 10_000)
        }
        measures["1,000, six species"] = self._on(mix, walkers(1000), 101, is_drawn=False)
        compare("Walkers. CPU alone", measures)
        measures = {
            "1": self._on(MEADOW, one, 31, is_drawn=True),
            "1,000": self._on(MEADOW, walkers(1000), 31, is_drawn=True),
        }
        few, many = compare("Walkers. Drawn", measures, DRAWN_ROUNDS)
        print_ratio("A thousand over one", many, few)

    def worlds(self) -> None:
        """The same view of larger fields."""
        measures = {}
        for name, span, count in (("1 km2", 500, 10**8), ("10 km2", 1581.14, 10**9)):
            edits = {"span: 50,": f"span: {span},", "count: 1000000,": f"count: {count},"}
            measures[name] = self._on(self._preset(name, edits), CHARACTER, 401, is_drawn=False)
        compare("Large worlds. CPU alone", measures)

    def trees(self) -> None:
        """The generator against ez-tree."""
        folder = forest.install_peer(self._scratch)
        print(flush=True)
        subprocess.run(["node", "tree.js"], cwd=folder, check=True)
        bench = ["cargo", "bench", "--locked", "--workspace", "--bench", "drawn", "--", "plants"]
        subprocess.run(bench, check=True)

    def rust(self) -> None:
        """The benchmarks in game/benches."""
        print(flush=True)
        subprocess.run(["cargo", "bench", "--locked", "--workspace", "--bench", "*"], check=True)

    def _preset(self, name: str, edits: dict[str, str]) -> Path:
        text, path = MEADOW.read_text(), self._scratch / f"{name}.ron"
        for old, new in edits.items():
            text = text.replace(old, new)
        path.write_text(text)
        return path

    def _on(self, preset: Path, flags: list[str], pairs: int, *, is_drawn: bool) -> Measure:
        return self._lab(["--preset", str(preset), *CAMERA, *flags], pairs, is_drawn=is_drawn)

    def _lab(
        self, flags: list[str], pairs: int, *, is_drawn: bool, folder: Path = Path()
    ) -> Measure:
        command = [str(self._lab_path), "bench", "--pairs", str(pairs), *flags]
        return lambda: figures_of(command, {} if is_drawn else CPU_ALONE, folder)

    def _godot(self, method: str, pairs: int, *, is_drawn: bool) -> Measure:
        # Godot writes into its project's folder.
        project = shutil.copytree("scripts/godot", self._scratch / "godot", dirs_exist_ok=True)
        command = ["godot3-runner", "--audio-driver", "Dummy", "--resolution", "640x360"]
        settings = {"METHOD": method, "PAIRS": str(pairs)} | ({} if is_drawn else CPU_ALONE)
        return lambda: figures_of([*command, "--path", str(project)], settings, Path())


def main() -> None:
    """The first argument is the path of grass-lab."""
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(Path(sys.argv[1]), Path(scratch))
        parts = [bench.meadow, bench.forest, bench.browser, bench.demo]
        parts += [bench.crowds, bench.worlds, bench.trees, bench.rust]
        by_name = {part.__name__: part for part in parts}
        wanted = sys.argv[2:] or list(by_name)
        if unknown := [name for name in wanted if name not in by_name]:
            sys.exit(f'There is no part "{unknown[0]}". Choose from {", ".join(by_name)}.')
        for name in wanted:
            by_name[name]()


if __name__ == "__main__":
    main()
