"""Run dicewise from a clone, with nothing installed but Python: `python run.py play`.

The first run makes `.venv` and installs into it. Arguments go to the `dicewise` command.
"""

import hashlib
import os
import signal
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
HOME = ROOT / ".venv"
PYTHON = HOME / ("Scripts/python.exe" if os.name == "nt" else "bin/python")


def install(*requirements: str) -> bool:
    """Install into `.venv`, unless that was done for this pyproject.toml. True if it worked."""
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("dicewise needs Python 3.11 or later.")
    wanted = (ROOT / "pyproject.toml").read_bytes() + repr((str(ROOT), requirements)).encode()
    stamp = HOME / f"installed-{hashlib.sha256(wanted).hexdigest()[:16]}"
    if stamp.exists() and PYTHON.exists():
        return True
    print(f"Installing {requirements[0]} into .venv, once ...", file=sys.stderr, flush=True)
    if not (PYTHON.exists() and any(PYTHON.parent.glob("pip*"))):
        venv.create(HOME, with_pip=True, clear=True, symlinks=os.name != "nt")
    pip = [str(PYTHON), "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
    if subprocess.call([*pip, "--editable", *requirements], cwd=ROOT, stdout=sys.stderr):
        return False
    stamp.touch()
    return True


def extras_for(arguments: list[str]) -> list[str]:
    """The extras that a command line calls for."""
    needs = {
        "web": arguments[:1] in (["serve"], ["join"], ["backup"]),
        "documents": arguments[:1] == ["grade"],
        "train": arguments[:1] == ["train"],
        "soar": any(word == "soar" or word.startswith("soar:") for word in arguments),
        "cluster": any(word.startswith("--scheduler") for word in arguments),
    }
    return [extra for extra, needed in needs.items() if needed]


def main(arguments: list[str]) -> int:
    extras = ",".join(extras_for(arguments))
    if not install(f".[{extras}]" if extras else "."):
        sys.exit("The install failed; pip's message is above.")
    command = [str(PYTHON), "-m", "dicewise", *arguments]
    if os.name != "nt":
        os.execv(PYTHON, command)
    signal.signal(signal.SIGINT, lambda *_: None)  # Ctrl-C is for the command to handle.
    return subprocess.call(command)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
