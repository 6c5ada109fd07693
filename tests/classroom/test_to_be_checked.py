"""A student whose answer is in doubt has no points until the teacher has looked."""

import json

import pytest

from dicewise import InputError
from dicewise.classroom import grade_folder
from tests.pig.lab.student import right, solve, text

RIGHT, TIMID, TIMID_POINTS = text(right(3)), "1 1 1\n" * 3, 44.44
IN_DOUBT = {"ann/a.txt": TIMID, "ann/b.txt": RIGHT, "bo/a.txt": RIGHT, "bo/b.txt": RIGHT}
SETTLED = """{"format": 1, "students": {
 "ann": {"work": "dcf80adfd9539289", "picks": {"3": "df070c0849900928"}, "share": null},
 "bo": {"work": "3e3803d71cff2985", "picks": {}, "share": 0.8}}}"""


@pytest.mark.parametrize(
    ("files", "points"),
    [
        ({"a.txt": f"Expected:\n{RIGHT}\nMine:\n{TIMID}"}, TIMID_POINTS),
        ({"a.txt": f"Final table\n{RIGHT}\nAfter 1 sweep\n{TIMID}"}, 100),
        ({"final.txt": TIMID, "draft.txt": RIGHT}, TIMID_POINTS),
        ({"out.txt": TIMID, "expected_output.txt": RIGHT}, TIMID_POINTS),
        ({"README.md": TIMID}, TIMID_POINTS),
        ({"a.txt": TIMID, "plot.png": "", "A.java": ""}, TIMID_POINTS),
        ({"a.txt": RIGHT, "v.txt": str(solve(3)[0])}, 100),
        ({"a.py": f"table = {right(3)}\nfor _ in table: print(1, 1, 1)"}, TIMID_POINTS),
    ],
)
def test_the_work_says_which_answer_is_meant(download, files, points):
    (student,) = grade_folder("piglet", download(files), goal=3, layout="one").students
    assert (student.points, student.check) == (points, None)


@pytest.mark.parametrize(
    ("files", "reason"),
    [
        ({"a.txt": f"{TIMID}\n{RIGHT}"}, "2 different answers"),
        ({"a.txt": f"Not my final table\n{RIGHT}\nFirst try\n{TIMID}"}, "2 different answers"),
        ({"a.txt": f"Mine\n{RIGHT}Table 1: expected\n{TIMID}Table 2"}, "2 different answers"),
        ({"a.txt": TIMID, "README.md": RIGHT}, "2 different answers"),
        ({"a.txt": TIMID, "v.txt": str(solve(3)[0])}, "2 different answers"),
        ({"a.txt": f"1 1 1\n1 1\n1 1 1\nCompare:\n{RIGHT}"}, "row 2"),
        ({"expected.txt": RIGHT}, "for comparison"),
        ({"a.txt": f"The handout's table\n{RIGHT}"}, "for comparison"),
        ({"README.md": RIGHT, "out.png": ""}, "picture"),
        ({"README.md": RIGHT, "out.txt": "@@#\n#@@\n@@@"}, "out.txt"),
        ({"a.txt": RIGHT, "report.doc": ""}, "not read"),
        ({"a.txt": RIGHT, "a.py": "1 / 0"}, "ZeroDivisionError"),
        ({"a.py": f"table = {right(3)}\nprint('one\\n' * 3)"}, "what it prints"),
        ({"a.py": f"table = {right(3)}\ndef solve(): pass"}, "for comparison"),
        ({"a.txt": "I could not finish."}, "no table"),
    ],
)
def test_doubt_is_never_a_mark(download, files, reason):
    (student,) = grade_folder("piglet", download(files), goal=3, layout="one").students
    assert student.points is None
    assert reason in student.check


def test_a_starter_program_never_stands_in_for_a_students_own(download):
    files = {f"{name}/check.py": f"print({right(3)})" for name in ("ann", "bo")}
    files |= {"ann/mine.py": "def solve(): pass", "bo/mine.txt": RIGHT}
    assert [s.points for s in grade_folder("piglet", download(files)).students] == [None, 100]


def test_a_goal_is_missing_only_if_nothing_unread_could_be_it(download):
    six = text(right(6))
    files = {
        "ann.txt": six,
        "bo.txt": f"{six}\nGoal 3\n1 3 3\n2 2\n1 1 1",
        "cy.txt": six + text(right(4)),
    }
    book = grade_folder("piglet", download(files), goal=[3, 6])
    assert [student.points for student in book.students] == [50, None, None]


def test_they_come_first_with_their_candidates_side_by_side(cli, download, tmp_path):
    files = {"abe.txt": RIGHT, "zed.txt": f"<b>One\n{TIMID}Two\n{RIGHT}"}
    done = cli("grade", "piglet", download(files), "--feedback", tmp_path / "pages", "--json")
    abe, zed = json.loads(done.stdout)["students"]
    assert (abe["check"], zed["points"]) == (None, None)
    assert [(c["number"], c["points"]) for c in zed["candidates"]] == [(1, TIMID_POINTS), (2, 100)]
    assert "1 1* 1* 1 3* 3*" in " ".join(done.stderr.split())
    for shown in done.stderr, (tmp_path / "pages" / "class-summary.html").read_text():
        assert (
            shown.index("zed")
            < shown.index("44.44 points")
            < shown.index("--pick zed=")
            < shown.index("abe")
        )
    assert "<b>" not in shown


def test_a_pick_or_a_mark_is_kept_until_the_work_changes(cli, download):
    def points(*options):
        done = cli("grade", "piglet", source, "--json", *options)
        return [student["points"] for student in json.loads(done.stdout)["students"]]

    source = download(IN_DOUBT)
    assert points() == [None, 100]
    assert points("--pick", "Ann=1") == points() == [TIMID_POINTS, 100]
    assert points("--mark", "bo=80") == [TIMID_POINTS, 80]
    assert points("--points=9") == [4, 7.2]
    assert points("--pick", "bo=none") == [TIMID_POINTS, 100]
    download(IN_DOUBT | {"ann/c.txt": RIGHT})
    assert points() == [None, 100]


def test_what_was_settled_in_format_1_still_counts(download):
    source = download(IN_DOUBT)
    source.with_name("class.zip.settled.json").write_text(SETTLED)
    assert [s.points for s in grade_folder("piglet", source).students] == [TIMID_POINTS, 80]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"pick": {"ann": 3}}, "no candidate 3"),
        ({"pick": {"anne": 1}}, "Did you mean 'ann'"),
        ({"mark": {"ann": 101}}, "0 to 100"),
        ({"mark": {"ann": 1}, "settled": __file__}, "does not hold settled marks"),
    ],
)
def test_a_bad_ruling_is_refused_and_not_kept(download, options, cause):
    with pytest.raises(InputError, match=cause):
        grade_folder("piglet", source := download(IN_DOUBT), **options)
    assert list(source.parent.iterdir()) == [source]
