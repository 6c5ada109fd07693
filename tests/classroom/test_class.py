"""A class as it is downloaded goes in, and a row for each student comes out."""

import csv
import io
import json

import pytest

from dicewise import InputError
from dicewise.classroom import _download
from dicewise.pig.grading import grade_folder
from tests.classroom.conftest import zipped
from tests.pig.lab.student import right, solve, text

RIGHT, TIMID = text(right(3)), "1 1 1\n" * 3
TIMID_POINTS = 44.44  # 4 cells of 9


def points(source, **options):
    return {(s.student, s.id): s.points for s in grade_folder("piglet", source, **options).students}


CANVAS = {
    "leeann_101_9001_table.txt": RIGHT,
    "leeann_101_9002_README.md": "I ran 100 sweeps.",
    "leeann_101_9003_Piglet.java": "class Piglet {}",
    "bo_LATE_102_9004_hw.zip": zipped({"hw/out/table.txt": TIMID, "__MACOSX/._hw": "x"}),
    "cy_103_text.html": "<pre>" + RIGHT + "</pre>",
    "leeann_104_9005_photo.png": "",
}
MOODLE = {
    "Ann Lée_7_assignsubmission_file/table.txt": RIGHT,
    "Ann Lée_7_assignsubmission_onlinetext/onlinetext.html": "<p>See my file.</p>",
    "=Bo_8_assignsubmission_onlinetext_/onlinetext.html": TIMID.replace("\n", "<br>"),
    "Cy_9_assignsubmission_file_my_table.txt": RIGHT,
}


@pytest.mark.parametrize(("above", "zip_it"), [("", True), ("Fall/hw 2/", False)])
def test_canvas(download, above, zip_it):
    book = grade_folder(
        "piglet", download({above + name: work for name, work in CANVAS.items()}, zip_it)
    )
    rows = [(s.student, s.id, s.points, s.late, bool(s.error)) for s in book.students]
    assert rows == [
        ("bo", "102", TIMID_POINTS, True, False),
        ("cy", "103", 100, False, False),
        ("leeann", "101", 100, False, False),
        ("leeann", "104", None, False, True),
    ]
    assert [row.file.removeprefix(above) for row in book.submissions if row.error] == [
        "leeann_104_9005_photo.png"
    ]
    assert len(book.submissions) == len(CANVAS)


def test_moodle(download):
    assert points(download(MOODLE)) == {
        ("=Bo", "8"): TIMID_POINTS,
        ("Ann Lée", "7"): 100,
        ("Cy", "9"): 100,
    }


@pytest.mark.parametrize(
    "names",
    [
        ["hw/ann.txt", "hw/bo.txt", "hw/solution.txt"],
        ["ann/out/t.txt", "bo.txt", "solution/t.txt"],
        ["section-1/ann/t.txt", "section-2/bo/t.txt", "section-2/solution.txt"],
    ],
)
def test_folders_round_the_students_are_looked_through(download, names):
    found = points(download(dict.fromkeys(names, RIGHT)))
    assert [name for name, _ in found] == ["ann", "bo", "solution"]


def test_github_classroom(download):
    readme = f"Your table for goal 3 should be:\n\n{RIGHT}"
    files = {
        "hw-ann/src/main.py": "from helper import rows\nprint(rows)",
        "hw-ann/src/helper.py": f"rows = {right(3)}",
        "hw-bo-b/table.csv": TIMID,
        **{f"hw-{name}/README.md": readme for name in ("ann", "bo-b", "cy")},
        **{f"hw-{name}/.git/HEAD": "" for name in ("ann", "bo-b", "cy")},
    }
    found = points(download({f"hw-submissions/{name}": work for name, work in files.items()}))
    assert found == {
        ("hw-ann", "ann"): 100,
        ("hw-bo-b", "bo-b"): TIMID_POINTS,
        ("hw-cy", "cy"): None,
    }


def test_a_program_finds_its_own_modules_under_the_names_that_canvas_changed(download):
    files = {"ann_1_5_main.py": "import rows", "ann_1_6_rows-1.py": f"print({right(3)})"}
    book = grade_folder("piglet", download(files))
    assert [row.wrong_cells for row in book.submissions] == [0, 0]


def test_a_lone_1_or_another_goal_is_for_the_teacher_to_check(download):
    ten = text(right(10))
    book = grade_folder(
        "piglet", download({"ann.txt": ten, "bo.txt": "1", "cy.txt": RIGHT, "di.txt": ten})
    )
    assert [s.points for s in book.students] == [100, None, None, 100]
    assert "wrong goal" in book.students[2].check


@pytest.mark.parametrize("goal", [None, [3, 6]])
def test_several_goals_in_one_run(download, goal):
    six, both = text(right(6)), {3: right(3), 6: right(6)}
    files = {
        "ann.txt": f"Goal 3\n{RIGHT}\nGoal 6\n{six}",
        "bo_goal3.txt": RIGHT,
        "bo_goal6.txt": six,
        "cy.txt": six,
        "di.py": f"def policy(i, j, k, goal): return k < {both}[goal][i][j]",
        "ed.py": f"import sys\nprint({both}[int(sys.argv[1])])",
    }
    assert list(points(download(files), goal=goal).values()) == [100, 100, 50, 100, 100]


def test_the_teacher_sets_the_rule(download):
    source = download(
        {"a.txt": TIMID, "b.txt": RIGHT, "c.txt": RIGHT + str(solve(3, discount=0.9)[0])}
    )

    def marks(rule):
        return list(points(source, points=9, rule=rule).values())

    assert marks("cells") == [4, 9, 4.5]
    assert marks("exact") == [0, 9, 0]
    loss = grade_folder("piglet", source).students[0].loss
    assert marks("loss:0.5")[:2] == [round(9 * (1 - 2 * loss), 2), 9]
    with pytest.raises(InputError, match="no rule 'loss:x'"):
        marks("loss:x")


def test_values_that_were_not_handed_in_get_feedback_and_cost_nothing(download):
    program = f"V = {solve(3, discount=0.9)[0]}\nprint({right(3)})"
    (ann,) = grade_folder("piglet", download({"ann.py": program})).students
    assert (ann.points, ann.slips) == (100, ("discount",))


def test_a_students_link_reaches_nothing_of_anothers_or_the_teachers(tmp_path):
    for name in "ann", "bo":
        (tmp_path / name).mkdir()
    (tmp_path / "bo" / "table.txt").write_text(RIGHT)
    (tmp_path / "ann" / "table.txt").symlink_to("../bo/table.txt")
    assert points(tmp_path) == {("ann", None): None, ("bo", None): 100}


def rows_of(path):
    return list(csv.DictReader(io.StringIO(path.read_text(encoding="utf-8-sig"))))


def test_the_gradebook_the_upload_and_the_pages(cli, download, tmp_path, monkeypatch):
    import openpyxl

    monkeypatch.chdir(tmp_path)
    source = download({**MOODLE, "<b>Di_10_assignsubmission_file/x.txt": "<script>"})
    done = cli(
        "grade",
        "piglet",
        source,
        "--gradebook=g.xlsx",
        "--upload=up.csv",
        "--feedback=pages",
        "--json",
    )
    assert [s["points"] for s in json.loads(done.stdout)["students"]] == [
        None,
        TIMID_POINTS,
        100,
        100,
    ]
    name, id_ = openpyxl.load_workbook("g.xlsx").active[3][:2]
    assert (name.value, name.data_type, id_.value) == ("=Bo", "s", "8")
    bo = rows_of(tmp_path / "up.csv")[0]
    assert (bo["Identifier"], bo["Full name"], bo["Grade"]) == ("Participant 8", "'=Bo", "44.44")
    pages = {path.name: path.read_text() for path in (tmp_path / "pages").iterdir()}
    assert pages.keys() == {
        "ann-lée-7.html",
        "bo-8.html",
        "cy-9.html",
        "b-di-10.html",
        "class-summary.html",
    }
    assert "yours (* is wrong)" in pages["bo-8.html"]
    assert "Ann" not in pages["bo-8.html"]
    assert not any("<b>" in page or "<script" in page for page in pages.values())


def test_the_upload_for_canvas(cli, download, tmp_path):
    up, book = tmp_path / "up.csv", tmp_path / "book.csv"
    cli(
        "grade",
        "piglet",
        download(CANVAS),
        "--upload",
        up,
        "--assignment=HW 2",
        "--gradebook",
        book,
    )
    assert [(row["ID"], row["HW 2"]) for row in rows_of(up)][:2] == [
        ("", "100.0"),
        ("102", "44.44"),
    ]
    assert [row["ID"] for row in rows_of(up)] == ["", "102", "103", "101"]
    assert [row["id"] for row in rows_of(book)] == ["102", "103", "101", "104"]


def test_no_name_in_a_zip_leads_outside(tmp_path, monkeypatch):
    (scratch := tmp_path / "a" / "b").mkdir(parents=True)
    monkeypatch.setattr("tempfile.tempdir", str(scratch))
    files = {
        "ann/../../../x.py": f"print({right(3)})",
        f"{tmp_path}/y.txt": RIGHT,
        "bo\\..\\..\\z.txt": RIGHT,
    }
    (source := tmp_path / "class.zip").write_bytes(zipped(files))
    assert set(points(source).values()) == {100}
    assert sorted(path.name for path in tmp_path.rglob("*")) == ["a", "b", "class.zip"]


def test_a_zip_past_a_limit_fails_alone(download, monkeypatch):
    monkeypatch.setattr(_download, "MAX_MEGABYTES", 1)
    deep = zipped({"t.txt": RIGHT})
    for _ in range(3):
        deep = zipped({"in.zip": deep})
    files = {
        "ann.zip": zipped({"t.txt": RIGHT}),
        "big.zip": zipped({"t.txt": " " * 1_000_001}),
        "cut.zip": deep[:-30],
        "deep.zip": deep,
        "many.zip": zipped({f"{n}.txt": "" for n in range(2001)}),
    }
    ann, *others = grade_folder("piglet", download(files)).students
    assert ann.points == 100
    causes = "limit of 1 MB", "cut short", "more than 3 other zips", "limit of 2,000 files"
    assert all(cause in row.error for cause, row in zip(causes, others, strict=True))
