"""Lint, type-check and test, with nothing installed but Python: `python check.py`.

Arguments go to pytest.
"""

import os
import shutil
import subprocess
import sys
import tomllib
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory

from run import PYTHON, ROOT, install

BROWSERS = "chromium-headless-shell", "chromium", "chromium-browser", "google-chrome"
LINTERS = ["ruff", "check"], ["ruff", "format", "--check"], ["lint-imports", "--no-cache"], ["mypy"]


def tool(*arguments: str) -> bool:
    print("==", *arguments, flush=True)
    return subprocess.call([str(PYTHON), "-m", *arguments], cwd=ROOT) == 0


def find_browser() -> None:
    """The web table's tests need Chromium: the machine's own, the system's, or Playwright's.

    Its headless shell is the same engine without a browser's windows, and takes half the time.
    """
    if os.environ.get("DICEWISE_CHROMIUM") or shutil.which(BROWSERS[0]):
        return
    if sys.platform == "linux" and os.geteuid() == 0 and shutil.which("apt-get"):
        subprocess.call(["apt-get", "update", "-qq"])
        for name in BROWSERS[:2]:
            if not subprocess.call(["apt-get", "install", "-qq", "-y", name, "fonts-dejavu-core"]):
                break
    if not any(map(shutil.which, BROWSERS)) and not tool("playwright", "install", "chromium"):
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


def compile_bytecode() -> None:
    """Tests start hundreds of commands, and where Python may save none, each would compile anew.

    pip would do this on one core, and for the libraries' own tests too, which nothing imports.
    """
    script = "import sysconfig; print(end=sysconfig.get_path('purelib'))"
    libraries = subprocess.check_output([PYTHON, "-c", script], text=True)
    tool("compileall", "-qq", "-j0", "-x", r"site-packages.*\Wtests\W", "src", libraries)


def lint(command: list[str]) -> bool:
    """It runs beside the tests, so what it prints is shown in one piece, when it ends."""
    program = PYTHON.with_name(command[0])
    done = subprocess.run([program, *command[1:]], cwd=ROOT, capture_output=True, text=True)
    print(f"\n== {' '.join(command)}\n{done.stdout}{done.stderr}", end="", flush=True)
    return done.returncode == 0


def main(arguments: list[str]) -> int:
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))
    if not install(".[all,train]", *project["dependency-groups"]["check"], "--no-compile"):
        sys.exit("The install failed; pip's message is above.")
    compile_bytecode()
    find_browser()
    find_proxy()
    # Many tests wait on a browser or a child process, so one more worker than cores fills them.
    workers = min(os.cpu_count() or 1, 3) + 1
    with ThreadPoolExecutor(1) as beside:
        linted = beside.map(lint, LINTERS)
        passed = tool("pytest", f"--numprocesses={workers}", "--dist=worksteal", *arguments)
    failed = [" ".join(command) for command, ok in zip(LINTERS, linted, strict=True) if not ok]
    if failed:
        print("Failed, as shown above:", ", ".join(failed))
    return 0 if passed and not failed else 1


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
