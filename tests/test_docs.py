"""The examples in the README and the docs run, and their links lead somewhere.

A page's blocks run in order, in one folder. A fence with a title is saved as that file, `python`
blocks run as one script, and so does each `$ dicewise` line of a `console` block. `sh` is not run.
"""

import re
import shlex
import shutil
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
FENCE = re.compile(r'^```(\w*)(?: title="(.+?)")?\n(.*?)^```$', re.MULTILINE | re.DOTALL)


def script_of(page):
    steps = ["import pathlib, subprocess, sys"]
    for language, title, body in FENCE.findall(page.read_text(encoding="utf-8")):
        if title:
            steps.append(f"pathlib.Path({title!r}).parent.mkdir(parents=True, exist_ok=True)")
            steps.append(f"pathlib.Path({title!r}).write_text({body!r}, encoding='utf-8')")
        elif language == "python":
            steps.append(body)
        elif language == "console":
            for line in re.findall(r"^\$ dicewise (.*)", body.replace("\\\n", ""), re.MULTILINE):
                command = [sys.executable, "-m", "dicewise", *shlex.split(line, comments=True)]
                steps.append(f"subprocess.run({command!r}, check=True, stdin=subprocess.DEVNULL)")
    return "\n".join(steps) if len(steps) > 1 else None


@pytest.mark.parametrize("page", [page for page in PAGES if script_of(page)], ids=lambda p: p.name)
def test_the_examples_run(page, tmp_path):
    script = script_of(page)
    if "soar" in script and not find_spec("soar_sml"):
        pytest.skip("the Soar kernel has no build for this platform")
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    (tmp_path / "page_examples.py").write_text(script, encoding="utf-8")
    command = [sys.executable, "page_examples.py"]
    result = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert result.returncode == 0, result.stderr[-3000:]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_files(page):
    prose = FENCE.sub("", page.read_text(encoding="utf-8"))
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", prose)
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_the_readme_lists_every_page():
    readme = PAGES[0].read_text(encoding="utf-8")
    assert [page.name for page in PAGES[1:] if f"docs/{page.name}" not in readme] == []
