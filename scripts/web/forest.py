"""Times the forest in a browser: the peer's in scripts/three, or ours."""

import shutil
import subprocess
from pathlib import Path

from .browser import opened, served

# The figures of each view.
Views = dict[str, dict[str, float]]

SIZE = (640, 360)
# The browser then draws with the driver that the native programs have.
SAME_DRIVER = ["--use-angle=gl", "--ignore-gpu-blocklist"]

OUR_PAGE = """<!doctype html><link rel="icon" href="data:,"><script type="module">
import init, { forest_figures } from "./parity_web.js";
window.figures = init().then(forest_figures).then(JSON.parse);
</script>"""


def install_peer(scratch: Path) -> Path:
    """Returns its folder."""
    folder = shutil.copytree("scripts/three", scratch / "three", dirs_exist_ok=True)
    subprocess.run(["npm", "install", "--silent", "--no-audit"], cwd=folder, check=True)
    return folder


def build_ours(scratch: Path) -> Path:
    """Returns its folder."""
    folder = scratch / "ours"
    subprocess.run(["scripts/lab-for-web", folder], check=True)
    (folder / "index.html").write_text(OUR_PAGE)
    (folder / "data").mkdir(exist_ok=True)
    (folder / "data/resources.registry").write_text("{}")
    return folder


def measure(folder: Path) -> Views:
    """Runs a page that sets `figures`."""
    with served(folder) as address, opened(address, SIZE, SAME_DRIVER, has_window=True) as page:
        page.wait_for_function("'figures' in window")
        views: Views = page.evaluate("figures")
        return views
