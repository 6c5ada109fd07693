"""Wherever an answer stands, and whatever is round it, it gets its own mark or none."""

import json
from html import escape
from itertools import count

import numpy as np
import pytest
from hypothesis import given, settings, strategies as st

from dicewise.classroom import grade_folder
from dicewise.pig._answers import _documents, _files
from tests.pig.lab.student import right, text

GOAL = 6
SCORES = range(GOAL)
RIGHT = right(GOAL)
NOISE = np.random.default_rng(0).random((GOAL, GOAL))
FOLDERS = count()


def cells(table):
    return [(i, j, table[i][j]) for i in SCORES for j in SCORES]


READABLE = [
    lambda t: t,
    lambda t: [["i/j", *SCORES], *([i, *row] for i, row in enumerate(t))],
    lambda t: str(np.array(t)),
    lambda t: str(t),
    lambda t: "".join("{" + ", ".join(map(str, row)) + "},\n" for row in t),
    lambda t: "".join(f"On {i} against {j} I hold at {n}.\n" for i, j, n in cells(t)),
]
UNREADABLE = [
    lambda t: t[:-1],
    lambda t: [t[0][1:], *t[1:]],
    lambda t: [*t[:3], [*t[3][:2], "?", *t[3][3:]], *t[4:]],
    lambda t: text(t, ""),
    lambda t: "".join(f"Score {i}\n{text([row])}" for i, row in enumerate(t)),
    lambda t: "".join(
        f"Hold at {n} if I need {GOAL - i}, they {GOAL - j}\n" for i, j, n in cells(t)
    ),
    lambda t: "".join(f"{i} v {j}: flip up to {n - 1}\n" for i, j, n in cells(t)),
]
TITLES = ["", "Hold values", "My table", "Goal 6:", "Final answer", "Optimal policy, as expected"]
HARMLESS = [
    ["Cell (0,0) is at the top left, and [5, 5] is the last."],
    ["CS 391, homework 2, 2026-10-05"],
    ["P(0,0,0) = 0.5293 after 57 sweeps"],
    ["".join(f"sweep {n} delta {0.5**n:.4f}\n" for n in range(1, 9))],
    ["Check", [[0] * GOAL] * GOAL],
    ["Differences from my first try", np.eye(GOAL, dtype=int).tolist()],
    ["Simulated win rates", NOISE.round(3).tolist()],
    ["Results", NOISE.round(2).tolist()],
    ["Visits", (NOISE * 900 + 50).astype(int).tolist()],
    ["For a goal of 3", right(3)],
]
RIVALS = [
    [title, table]
    for title in ("", "Expected", "From the handout", "After 2 sweeps", "Q-learning")
    for table in (RIGHT, [[1] * GOAL] * GOAL)
]
OTHER_FILES = [
    {"plot.png": "", "Piglet.java": "class Piglet {}"},
    {"expected.txt": text(RIGHT)},
    {"README.md": f"It should print\n\n{text(RIGHT)}"},
    {"backup/table.txt": text([[2] * GOAL] * GOAL)},
]


def as_text(blocks, separator=" "):
    return "\n".join(b if isinstance(b, str) else text(b, separator) for b in blocks)


def page(blocks, path):
    def table(rows):
        return (
            "<table>"
            + "".join("<tr><td>" + "<td>".join(map(str, row)) for row in rows)
            + "</table>"
        )

    path.write_text(
        "".join(f"<pre>{escape(b)}</pre>" if isinstance(b, str) else table(b) for b in blocks)
    )


def word(blocks, path):
    import docx

    document = docx.Document()
    for block in blocks:
        if isinstance(block, str):
            document.add_paragraph(block)
            continue
        drawn = document.add_table(len(block), max(map(len, block)))
        for row, boxes in zip(block, drawn.rows, strict=True):
            for value, box in zip(row, boxes.cells, strict=False):
                box.text = str(value)
    document.save(path)


def excel(blocks, path):
    import openpyxl

    book = openpyxl.Workbook()
    for block in blocks:
        for row in (
            [[line] for line in block.split("\n")] if isinstance(block, str) else [*block, []]
        ):
            book.active.append(row)
    book.save(path)


def pdf(blocks, path):
    import fpdf

    document = fpdf.FPDF()
    document.add_page()
    document.set_font("courier", size=14)
    document.write(text=as_text(blocks))
    document.output(path)


def notebook(blocks, path):
    outputs = ([{"output_type": "stream", "name": "stdout", "text": as_text([b])}] for b in blocks)
    cell = {"cell_type": "code", "metadata": {}, "source": "", "execution_count": 1}
    own = [cell | {"outputs": output} for output in outputs]
    path.write_text(json.dumps({"cells": own, "metadata": {}, "nbformat": 4, "nbformat_minor": 4}))


FORMATS = {
    "txt": (lambda blocks, path: path.write_text(as_text(blocks)), 150),
    "csv": (lambda blocks, path: path.write_text(as_text(blocks, ",")), 40),
    "html": (page, 25),
    "docx": (word, 8),
    "xlsx": (excel, 20),
    "pdf": (pdf, 20),
    "ipynb": (notebook, 20),
    "py": (lambda blocks, path: path.write_text(f"table = {RIGHT}\nprint({as_text(blocks)!r})"), 6),
}


@pytest.mark.parametrize("ending", FORMATS)
def test_the_mark_is_the_answers_own_or_the_student_is_to_be_checked(ending, tmp_path, monkeypatch):
    monkeypatch.setattr(_files, "parts_of", _documents._Reader().read)  # It saves a process a file.
    write, examples = FORMATS[ending]

    @settings(max_examples=examples)
    @given(
        st.sets(st.tuples(st.integers(0, 4), st.integers(0, 5)), max_size=3),
        st.sampled_from(READABLE * 2 + UNREADABLE),
        st.sampled_from(TITLES),
        st.lists(st.sampled_from(HARMLESS), max_size=3),
        st.lists(st.sampled_from(RIVALS), max_size=1),
        st.lists(st.sampled_from(OTHER_FILES), max_size=1),
        st.randoms(use_true_random=False),
    )
    def check(wrong, form, title, harmless, rivals, files, random):
        table = [row.copy() for row in RIGHT]
        for i, j in wrong:
            table[i][j] = 1 if table[i][j] > 1 else 2
        parts = [[title, form(table)], *harmless, *rivals]
        random.shuffle(parts)
        (own := tmp_path / str(next(FOLDERS))).mkdir()
        write([block for part in parts for block in part], own / f"work.{ending}")
        for name, content in (files or [{}])[0].items():
            (own / name).parent.mkdir(exist_ok=True)
            (own / name).write_text(content)
        (student,) = grade_folder("piglet", own, goal=GOAL, points=GOAL**2, layout="one").students
        assert (student.points is None) == bool(student.check)
        assert student.points in (GOAL**2 - len(wrong), None)
        if form in READABLE and title in TITLES[1:-1] and not (rivals or files):
            assert student.check is None

    check()
