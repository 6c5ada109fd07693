"""The built wheel is complete, and does its jobs away from the checkout."""

import os
import subprocess
import sys
import zipfile
from pathlib import Path

from hatchling.builders.wheel import WheelBuilder

ROOT = Path(__file__).parent.parent


def test_the_wheel_plays_and_solves(tmp_path):
    (wheel,) = WheelBuilder(str(ROOT)).build(directory=str(tmp_path), versions=["standard"])
    package = [path for path in (ROOT / "src").rglob("*.*") if "__pycache__" not in path.parts]
    with zipfile.ZipFile(wheel) as archive:
        assert {p.relative_to(ROOT / "src").as_posix() for p in package} <= {*archive.namelist()}

    site = tmp_path / "site"
    pip = [sys.executable, "-m", "pip", "install", "--quiet", "--no-deps", "--no-index"]
    subprocess.run([*pip, "--no-compile", "--target", site, wheel], check=True)

    def run(*command, typed=""):
        env = os.environ | {"PYTHONPATH": str(site)}
        return subprocess.check_output(command, input=typed, cwd=tmp_path, env=env, text=True)

    assert str(site) in run(sys.executable, "-c", "import dicewise; print(dicewise.__file__)")
    dicewise = next(site.glob("*/dicewise*.exe" if os.name == "nt" else "bin/dicewise"))
    assert "1 3 3\n2 2 2\n1 1 1" in run(dicewise, "solve", "piglet", "--goal", "3")
    assert " the game." in run(dicewise, "play", typed="c\nc pass\n1 2\n" * 80)
