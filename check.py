"""Lint, type-check and test, with nothing installed but Python: `python check.py`.

Arguments go to pytest.
"""

import os
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path
from tempfile import TemporaryDirectory

from run import PYTHON, ROOT, install


def tool(*arguments: str) -> bool:
    print("==", *arguments, flush=True)
    return subprocess.call([str(PYTHON), "-m", *arguments], cwd=ROOT) == 0


def find_browser() -> None:
    """The web table's tests need Chromium: the machine's own, the system's, or Playwright's."""
    names = ("chromium", "chromium-browser", "google-chrome")
    if os.environ.get("DICEWISE_CHROMIUM") or any(map(shutil.which, names)):
        return
    if sys.platform == "linux" and os.geteuid() == 0 and shutil.which("apt-get"):
        subprocess.call(["apt-get", "update", "-qq"])
        subprocess.call(["apt-get", "install", "-qq", "-y", "chromium", "fonts-dejavu-core"])
        if shutil.which("chromium"):
            return
    if not tool("playwright", "install", "chromium"):
        sys.exit("No Chromium could be installed. Put one on PATH, or set DICEWISE_CHROMIUM.")


def find_proxy() -> None:
    """One test needs Caddy. Debian's is unpacked, not installed: that would start a service."""
    home = PYTHON.parents[1] / "caddy"
    if not (shutil.which("caddy") or home.exists()) and shutil.which("apt-get"):
        with TemporaryDirectory() as folder:
            subprocess.call(["apt-get", "download", "-qq", "caddy"], cwd=folder)
            for package in Path(folder).glob("*.deb"):
                subprocess.call(["dpkg", "--extract", package, home])
    os.environ["PATH"] += f"{os.pathsep}{home / 'usr' / 'bin'}"


def main(arguments: list[str]) -> int:
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))
    if not install(".[all,train]", *project["dependency-groups"]["check"]):
        sys.exit("The install failed; pip's message is above.")
    find_browser()
    find_proxy()
    # Tests start hundreds of commands. Where Python may save no bytecode, each would compile anew.
    tool("compileall", "-q", "src")
    # Many tests wait on a browser or a child process, so one more worker than cores fills them.
    workers = min(os.cpu_count() or 1, 3) + 1
    passed = [
        tool("ruff", "check"),
        tool("ruff", "format", "--check"),
        tool("mypy"),
        subprocess.call([str(PYTHON.with_name("lint-imports")), "--no-cache"], cwd=ROOT) == 0,
        tool("pytest", f"--numprocesses={workers}", "--dist=worksteal", *arguments),
    ]
    return 0 if all(passed) else 1


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
