"""Whose each file is. The names follow Canvas's and Moodle's own code for their downloads."""

import pytest

from dicewise.classroom import grade_folder
from dicewise.classroom._download import HandIn, Name
from dicewise.classroom._layouts import roster_of
from tests.pig.lab.student import right

FILE = "_assignsubmission_file/t.txt"


def roster(names, layout=None):
    files = [HandIn(Name(name), Name(name)) for name in names if ".git" not in name]
    clones = {Name(name).parent for name in names if ".git" in name}
    return roster_of(files, clones, "download", layout)


@pytest.mark.parametrize(
    ("names", "layout", "students"),
    [
        (["ann_2026_10_05.txt", "bo_2026_10_05.txt"], "plain", "ann_2026_10_05 bo_2026_10_05"),
        (["ann_2025_10_15.txt", "bo_11_16_2026.txt"], "plain", "ann_2025_10_15 bo_11_16_2026"),
        (["ann_3_10_t.txt", "bo_3_10_t.txt"], "plain", "ann_3_10_t bo_3_10_t"),
        (["ann_1_5_a.py", "ann_1_6_b.py", "late.txt"], "plain", "ann_1_5_a ann_1_6_b late"),
        (["ann_1_5_a.py", "ann_1_6_b.py", "README.md"], "canvas", "ann:1"),
        (
            ["a/ann_1_5_a.py", "a/bo_2_6_a.py", "b/cy_3_7_a.py", "b/di_4_8_a.py"],
            "canvas",
            "ann:1 bo:2 cy:3 di:4",
        ),
        (
            ["lee_ann11_question_7_5_t.txt", "bo12_question_7_6_t.txt"],
            "canvas-quiz",
            "lee_ann:11 bo:12",
        ),
        (["student_112_question_7_5_t.txt"], "canvas-quiz", "student"),
        (["anon_12345_5_t.txt", "LATE_anon_aB3_6_t.txt"], "canvas-anonymous", "12345 aB3"),
        ([f"Ann_7{FILE}"], "moodle", "Ann:7"),
        ([f"Red_7{FILE}", f"Default{FILE}"], "moodle-groups", "Red Default"),
        ([f"Team-1_7{FILE}", f"Team-2_8{FILE}"], "moodle-groups", "Team-1 Team-2"),
        (
            ["v-submissions/v-a-lee/t", "v-submissions/v-a-kim/t"],
            "github",
            "v-a-lee:a-lee v-a-kim:a-kim",
        ),
        (["v-a-lee/t", "v-a-lee/.git", "v-a-kim/t", "v-a-kim/.git"], "github", "v-a-lee v-a-kim"),
        (["hw-2-ann/t", "hw-2-bo-b/t"], "github", "hw-2-ann:ann hw-2-bo-b:bo-b"),
        (["mary-ann/t", "mary-jo/t"], "plain", "mary-ann mary-jo"),
        (["Classy/x.txt", "Classy/y.txt", "Perioda/x.txt"], "plain", "Classy Perioda"),
        (["Period A/ann/t", "period-2/bo.txt"], "plain", "ann bo"),
        (["ann/piglet.py", "ann/hold_values.txt"], "plain", "ann"),
        (["hw2/ann/src/x.py", "hw2/ann/results/y.txt"], "plain", "ann"),
        (["ann/whatever.txt"], "plain", "ann"),
        (["marking/ann.txt", "marking/bo.txt"], "plain", "ann bo"),
    ],
)
def test_one_layout_fits_the_whole_download(names, layout, students):
    found = roster(names)
    assert found.layout == layout
    assert " ".join(":".join(filter(None, [w.student, w.id])) for w in found.works) == students


def test_a_name_that_does_not_fit_is_told_and_the_teacher_overrides():
    names = ["ann_1_5_a.py", "ann_1_6_b.py", "late.txt"]
    assert "late.txt does not" in str(roster(names))
    assert [(w.student, w.id) for w in roster(names, "canvas").works] == [
        ("ann", "1"),
        ("late", None),
    ]


def test_two_students_of_one_name_are_told_apart():
    assert [w.label for w in roster(["lee_1_5_t", "lee_2_6_t"]).works] == ["lee (1)", "lee (2)"]
    assert [w.label for w in roster(["class1/lee.txt", "class2/lee.txt"]).works] == [
        "lee (class1)",
        "lee (class2)",
    ]


@pytest.mark.parametrize(
    ("names", "kept"),
    [
        (["10_a-1.txt", "9_a.txt"], {"10_a-1.txt": "a.txt"}),
        (
            ["5_part-1.txt", "6_part-2.txt"],
            {"5_part-1.txt": "part-1.txt", "6_part-2.txt": "part-2.txt"},
        ),
        (["5_t.txt", "6_t-6.txt"], {"5_t.txt": "t.txt", "6_t-6.txt": "t-6.txt"}),
        (["5_w.zip/old.py", "6_w-1.zip/new.py"], {"6_w-1.zip/new.py": "w.zip/new.py"}),
    ],
)
def test_only_a_file_that_was_handed_in_again_is_replaced(names, kept):
    (work,) = roster([f"ann_1_{name}" for name in names]).works
    assert {str(f.name)[6:]: str(name) for f, name in work.files.items()} == kept


def test_the_latest_program_imports_the_latest_module(download):
    main = "from solver import rows\nprint(rows)"
    files = {"jo_7_8_main.py": main, "jo_7_9_solver.py": f"rows = {[[1] * 3] * 3}"}
    files |= {"jo_7_10_main-1.py": main, "jo_7_11_solver-1.py": f"rows = {right(3)}"}
    (jo,) = grade_folder("piglet", download(files)).students
    assert (jo.points, jo.file) == (100, "jo_7_10_main-1.py")
