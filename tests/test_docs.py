"""The examples in the README and the docs run and print what is shown, and links lead somewhere.

A page's blocks run in order, in one folder. A fence with a title is saved as that file. `python`
blocks, and each `$ dicewise` line of a `console` block, run as one script. `sh` is not run.
What follows a command, or a `text` block straight after a `python` one, is its output, in which
`...` stands for anything.
"""

import doctest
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


MARK = "\n<next example>\n"
PROGRESS = re.compile(r"^(.*: \d+%|If this run is cut short.*)\n", re.MULTILINE)
# A page's commands share its process, so that Numba and the kernels load once.
PRELUDE = """
from pathlib import Path

def _dicewise(arguments):
    import os
    from dicewise.cli import main

    errors = os.dup(2)
    os.dup2(1, 2)
    status = main(arguments)
    os.dup2(errors, 2)
    assert status == 0, arguments
"""


def examples_of(page):
    """Each as Python, with the output that the page shows for it, if any."""
    text, examples, python_ends = page.read_text(encoding="utf-8"), [], None
    for fence in FENCE.finditer(text):
        language, title, body = fence.groups()
        if title:
            save = f"Path({title!r}).write_text({body!r}, encoding='utf-8')"
            examples.append(
                (f"Path({title!r}).parent.mkdir(parents=True, exist_ok=True); {save}", "")
            )
        elif language == "python":
            examples.append((body, ""))
            python_ends = fence.end()
        elif language == "text" and python_ends and not text[python_ends : fence.start()].strip():
            examples[-1] = examples[-1][0], body
        elif language == "console":
            for call in re.split(r"^\$ ", body.replace("\\\n", ""), flags=re.MULTILINE):
                line, _, shown = call.partition("\n")
                if line.startswith("dicewise "):
                    examples.append((f"_dicewise({shlex.split(line, comments=True)[1:]})", shown))
    return examples


@pytest.mark.parametrize(
    "page", [page for page in PAGES if examples_of(page)], ids=lambda p: p.name
)
def test_the_examples_run_and_print_what_is_shown(page, tmp_path):
    examples = examples_of(page)
    script = f"\nprint(end={MARK!r})\n".join(code for code, _ in examples)
    if "soar" in script and not find_spec("soar_sml"):
        pytest.skip("the Soar kernel has no build for this platform")
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    script = PRELUDE + script
    (tmp_path / "page_examples.py").write_text(script, encoding="utf-8")
    command = [sys.executable, "-u", "page_examples.py"]
    result = subprocess.run(command, cwd=tmp_path, input="", capture_output=True, encoding="utf-8")
    assert result.returncode == 0, result.stdout[-1000:] + result.stderr[-3000:]
    checker, loosely = doctest.OutputChecker(), doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
    printed = zip(examples, PROGRESS.sub("", result.stdout).split(MARK), strict=True)
    wrong = [
        f"The page shows:\n{shown}\nIt prints:\n{text[:3000]}"
        for (_, shown), text in printed
        if shown.strip() and not checker.check_output(shown, text, loosely)
    ]
    assert not wrong, "\n".join(wrong)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_files(page):
    prose = FENCE.sub("", page.read_text(encoding="utf-8"))
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", prose)
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_the_readme_lists_every_page():
    readme = PAGES[0].read_text(encoding="utf-8")
    assert [page.name for page in PAGES[1:] if f"docs/{page.name}" not in readme] == []
