"""Each student is graded on their own work alone, and no file goes unmentioned."""

import json
import os
import textwrap

import pytest

from dicewise.pig.grading import grade_folder

RIGHT, TIMID = [[1, 3, 3], [2, 2, 2], [1, 1, 1]], [[1] * 3] * 3
POLICY = "\ndef policy(i, j, k): return k < table[i][j]\n"


@pytest.fixture
def hand_in(tmp_path, monkeypatch):
    (folder := tmp_path / "class").mkdir()
    monkeypatch.chdir(folder)

    def write(name, text):
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(textwrap.dedent(text))

    return write


def grades(**options):
    rows = grade_folder("piglet", ".", goal=3, **options).submissions
    return {row.file: row.error or row.note or row.wrong_cells for row in rows}


@pytest.mark.parametrize(
    "place", ["Path()", "Path(__file__).parent", "Path(tempfile.gettempdir())", "Path.home()"]
)
def test_two_students_who_cache_under_one_name_get_their_own_grades(hand_in, place):
    for name, table in ("ann.py", TIMID), ("bo.py", RIGHT):
        hand_in(
            name,
            f"import json, tempfile\nfrom pathlib import Path\ncache = {place} / 'table.json'\n"
            f"if not cache.exists(): cache.write_text('{table}')\n"
            f"table = json.loads(cache.read_text()){POLICY}",
        )
    assert grades() == {"ann.py": 5, "bo.py": 0}
    assert sorted(os.listdir()) == ["ann.py", "bo.py"]  # noqa: PTH208


def test_nobody_imports_or_overwrites_anothers_work(hand_in, shell):
    hand_in("ann.py", "from bo import policy")
    hand_in("art.py", f"open('bo.py', 'w').close()\ntable = {TIMID}{POLICY}")
    hand_in("bo.py", f"table = {RIGHT}{POLICY}")
    ann, art, bo = json.loads(shell("grade", "piglet", ".", "--goal=3", "--json").stdout)[
        "submissions"
    ]
    assert "No module named 'bo'" in ann["error"]
    assert (art["wrong_cells"], bo["wrong_cells"]) == (5, 0)


def test_a_students_own_modules_and_data_come_along_at_any_depth(hand_in):
    hand_in("ann/src/main.py", f"from helper import table{POLICY}")
    hand_in("ann/src/helper.py", "import json\ntable = json.load(open('../data/a/table.json'))")
    hand_in("ann/data/a/table.json", str(RIGHT))
    found = grades()
    assert (found["ann/src/main.py"], found["ann/data/a/table.json"]) == (0, 0)


def test_what_cannot_be_graded_is_listed_with_the_reason(hand_in, tmp_path):
    hand_in(".ann.txt", str(RIGHT))
    hand_in(".git/config", "")
    os.mkfifo("pipe")
    for name, target in ("lost", "nowhere"), ("loop", "."):
        (tmp_path / "class" / name).symlink_to(target)
    (tmp_path / "class" / "bo").mkdir()
    found = grades()
    assert found.pop(".ann.txt") == 0
    causes = {"bo": "empty", "loop": "inside itself", "lost": "link to nothing", "pipe": "ordinary"}
    assert found.keys() == causes.keys()
    assert all(cause in found[name] for name, cause in causes.items())


def test_a_submission_that_eats_memory_fails_alone(hand_in, cli):
    hand_in("ann.py", "import time\nheld = b'x' * 300_000_000\ntime.sleep(100)")
    hand_in("bo.py", f"table = {RIGHT}{POLICY}")
    done = cli("grade", "piglet", ".", "--goal=3", "--memory-limit=100", "--json")
    ann, bo = json.loads(done.stdout)["submissions"]
    assert ("more than 100 MB of memory" in ann["error"], bo["wrong_cells"]) == (True, 0)
