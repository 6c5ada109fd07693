"""Whatever form the right answer comes in, it has no wrong cell; and one wrong cell is found."""

import io
import json
import pprint

import numpy as np
import pytest
from hypothesis import given, strategies as st

from dicewise import InputError
from dicewise.pig.grading import grade
from dicewise.pig.policies import load_policy
from tests.pig.lab.student import right, solve, text

GOAL = 6
SCORES = range(GOAL)
STATES = [(i, j, k) for i in SCORES for j in SCORES for k in range(GOAL - i)]
VALUES, Q = solve(GOAL)


def word(table, i, j, k):
    return "flip" if k < table[i][j] else "hold"


def excel(table, path):
    import openpyxl

    book = openpyxl.Workbook()
    book.active.append(["My Piglet table"])
    sheet = book.create_sheet("Goal 6")
    for row in [], [None, "i\\j", *SCORES], *([None, i, *row] for i, row in enumerate(table)):
        sheet.append(row)
    book.save(path)


def word_document(table, path):
    import docx

    document = docx.Document()
    document.add_paragraph("CS 391, homework 2. I ran 1000 sweeps.")
    for row, cells in zip(table, document.add_table(GOAL, GOAL).rows, strict=True):
        for number, cell in zip(row, cells.cells, strict=True):
            cell.text = str(number)
    document.add_paragraph("The first player wins 0.5293 of the time.")
    document.save(path)


def pdf(table, path):
    import fpdf

    document = fpdf.FPDF()
    document.add_page()
    document.set_font("helvetica")
    document.write(text="Homework 2: my table for goal 6\n\n")
    with document.table(first_row_as_headings=False) as drawn:
        for row in table:
            drawn.row([str(cell) for cell in row])
    document.write(text="\nIt took 40 sweeps.\n\n1")
    document.output(path)


def notebook(table, path):
    from nbformat import v4, writes

    cell = v4.new_code_cell("[[9, 9], [9, 9]]")
    cell.outputs = [
        v4.new_output("stream", text="sweep 1 delta 0.5\nsweep 2 delta 0.25\n"),
        v4.new_output("execute_result", {"text/plain": repr(np.array(table))}),
    ]
    path.write_text(writes(v4.new_notebook(cells=[v4.new_markdown_cell("# Piglet"), cell])))


def rolls(table):
    return np.arange(GOAL) < np.array(table)[..., None]


def quoted_csv(t):
    header = ",".join(['""', *(f'"V{n + 1}"' for n in SCORES)])
    return header + "\n" + text([[f'"{i + 1}"', *row] for i, row in enumerate(t)], ",")


FORMS = {
    "a.xlsx": excel,
    "a.docx": word_document,
    "a.pdf": pdf,
    "a.ipynb": notebook,
    "cells.html": lambda t: (
        "<h1>Goal 6</h1><table><tr><td>"
        + text(t, "</td><td>").strip().replace("\n", "</td></tr><tr><td>")
        + "</td></tr></table>"
    ),
    "onlinetext.html": lambda t: "<p>" + text(t, "&nbsp;").replace("\n", "<br>") + "</p>",
    "prints.py": lambda t: (
        f"def main():\n    print('Table:')\n    for row in {t}: print(*row)\n"
        "if __name__ == '__main__': main()"
    ),
    "words.py": lambda t: (
        f"GOAL = 6\ndef policy(i, j, k): return 'flip' if k < {t}[i][j] else 'hold'"
    ),
    "tuples.txt": lambda t: "\n".join(str(tuple(row)) for row in t),
    "r.csv": quoted_csv,
    "report.tex": lambda t: "\\begin{tabular}{cccccc}\n" + text(t, " & ").replace("\n", " \\\\\n"),
    "pairs.txt": lambda t: str({(i, j): t[i][j] for i in SCORES for j in SCORES}),
    "pairs.csv": lambda t: (
        "opponent,score,hold\n" + text([[j, i, t[i][j]] for i in SCORES for j in SCORES], ",")
    ),
    "comments.txt": lambda t: "".join(f"{text([r]).strip()}  # i = {i}\n" for i, r in enumerate(t)),
    "result.txt": lambda t: text(t) + "P(0,0,0) = 0.5293 after 57 sweeps\n",
    "numbers.txt": lambda t: text(t) + "0.5293 57\n",
    "roll.npy": lambda t, path: np.save(path, rolls(t)),
    "roll.txt": lambda t: str(rolls(t).tolist()),
    "roll.json": lambda t: json.dumps(rolls(t).astype(int).tolist()),
    "lines.txt": lambda t: text([[*s, word(t, *s)] for s in STATES]),
    "lines.csv": lambda t: (
        "i,j,k,flip\n" + text([[*s, int(s[2] < t[s[0]][s[1]])] for s in STATES], ",")
    ),
    "dict.txt": lambda t: pprint.pformat({s: word(t, *s) for s in STATES}),
    "changes.txt": lambda t: text(
        [[i, j, "flip", t[i][j], "hold"] for i in SCORES for j in SCORES]
    ),
}


@pytest.mark.parametrize("name", FORMS)
def test_a_policy_in_any_form(name, tmp_path):
    table, path, form = right(GOAL), tmp_path / name, FORMS[name]
    table[1][3] += 1
    if form.__code__.co_argcount == 2:
        form(table, path)
    else:
        path.write_text(form(table))
    result = grade("piglet", path)
    assert [(cell.score, cell.opponent) for cell in result.cells] == [(1, 3)]


PARSER = "import argparse; p = argparse.ArgumentParser()"


@pytest.mark.parametrize(
    "asks",
    [
        "goal = input('Goal? ')",
        "import sys; goal = sys.argv[1]",
        f"{PARSER}; p.add_argument('n'); goal = p.parse_args().n",
        f"{PARSER}; p.add_argument('--goal'); goal = p.parse_args().goal",
    ],
)
def test_a_program_that_asks_is_told_the_goal(tmp_path, asks):
    (path := tmp_path / "a.py").write_text(f"{asks}\nprint([[1] * int(goal)] * int(goal))")
    assert grade("piglet", path, goal=7).policy.hold.tolist() == [[1] * 7] * 7


def test_a_table_of_zeros_and_ones_is_no_list_of_states_and_no_hold_table(tmp_path):
    table = (np.array(right(10)) > 1).astype(int).T
    (path := tmp_path / "a.txt").write_text(text(np.sort(table)))
    with pytest.raises(InputError, match="has only 0 and 1"):
        grade("piglet", path)


def cube(values, size=GOAL):
    array = np.zeros((size, size, size, *np.shape(values[0, 0, 0])))
    for state, value in values.items():
        array[state] = value
    return array


def saved(array):
    np.save(file := io.BytesIO(), array)
    return file.getvalue()


DATA = {
    "V": lambda v, q: v,
    "V with won games": lambda v, q: {**v, (GOAL, 2, 0): 1, (1, GOAL, 0): 0, (4, 1, 2): 1},
    "Q": lambda v, q: q,
    "Q by name": lambda v, q: {s: {"hold": hold, "flip": flip} for s, (flip, hold) in q.items()},
    "Q by action": lambda v, q: {
        (s, a): x for s in q for a, x in zip(("flip", "hold"), q[s], strict=True)
    },
    "array": lambda v, q: cube(v),
    "array to the goal": lambda v, q: cube(v, GOAL + 1),
    "Q array, hold first": lambda v, q: cube(q)[..., ::-1],
    "lists": lambda v, q: [[[v[i, j, k] for k in range(GOAL - i)] for j in SCORES] for i in SCORES],
    "percentages": lambda v, q: {s: 100 * x for s, x in v.items()},
    "rewards of 1 and -1": lambda v, q: {s: 2 * x - 1 for s, x in v.items()},
    "v.npy": lambda v, q: saved(cube(v)),
    "v.txt": lambda v, q: "".join(f"P{s} = {x:.4f}\n" for s, x in v.items()),
    "printed.txt": lambda v, q: str(v),
    "v.json": lambda v, q: json.dumps({str(s): x for s, x in v.items()}),
    "v.csv": lambda v, q: (
        "i;j;k;V\n" + text([[*s, x] for s, x in v.items()], ";").replace(".", ",")
    ),
    "q.csv": lambda v, q: "i,j,k,hold,flip\n" + text([[*s, *x[::-1]] for s, x in q.items()], ","),
    "backwards.csv": lambda v, q: (
        "value,turn total,opponent,score\n"
        + text([[x, *s[::-1]] for s, x in v.items()], ",").replace("\n", "\n,,,\n")
    ),
    "savetxt.txt": lambda v, q: text([[f"{n:.18e}" for n in (*s, x)] for s, x in v.items()]),
    "starts.txt": lambda v, q: text([[f"{v[i, j, 0]:.5f}" for j in SCORES] for i in SCORES]),
    "leaves.py": lambda v, q: f"V = {v}",
}


@pytest.mark.parametrize("name", DATA)
def test_values_in_any_form(name, tmp_path):
    def graded(values, q):
        answer = DATA[name](values, q)
        if "." in name:
            (tmp_path / name).write_bytes(answer.encode() if isinstance(answer, str) else answer)
        return grade("piglet", tmp_path / name if "." in name else answer)

    result = graded(VALUES, Q)
    assert (result.rules.goal, result.wrong_cells, result.values.wrong) == (GOAL, 0, 0)
    assert [slip.name for slip in graded(*solve(GOAL, discount=0.9)).slips] == ["discount"]


@pytest.mark.parametrize("between", ["\nGoal {}:\n", "\n", ""])
def test_goal_picks_among_the_tables_of_one_file(cli, tmp_path, between):
    (path := tmp_path / "all.txt").write_text(
        "".join(between.format(g) + text(right(g)) for g in (3, 6, 10))
    )
    assert "goals 3, 6 and 10" in cli("grade", "piglet", path).stderr
    grades = json.loads(cli("grade", "piglet", path, "--goal=3", "--goal=10", "--json").stdout)[
        "grades"
    ]
    assert [(g["goal"], g["wrong_cells"]) for g in grades] == [(3, 0), (10, 0)]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.xlsx", "1 2\n1 1", "Excel"),
        ("a.pdf", "%PDF-1.4", "PDF"),
        ("a.png", "", "picture"),
        ("a.py", "print(1 / 0)", "ZeroDivisionError"),
        ("a.txt", "0 0 0 flip\n0 1 0 flip\n1 0 0 flip\n1 1 0 flip\n", "neither"),
        ("v.csv", text([[*s, x] for s, x in VALUES.items()][1:], ","), "no value for the start"),
        (
            "v.csv",
            text([[*s, "#DIV/0!" if s[2] == 5 else x] for s, x in VALUES.items()], ","),
            "entry 6,",
        ),
        ("a.csv", ("1," * 1500 + "\n") * 1500, "too large"),
    ],
    ids=lambda value: value[:12],
)
def test_what_holds_no_answer_is_refused_with_the_cause(tmp_path, name, content, cause):
    (tmp_path / name).write_text(content)
    with pytest.raises(InputError, match=f"{name}.*{cause}"):
        grade("piglet", tmp_path / name)


def test_one_wild_value_and_a_repeated_line_spoil_nothing_else(tmp_path):
    lines = [[*state, value] for state, value in {**VALUES, (0, 0, 5): 1e308}.items()]
    (path := tmp_path / "v.txt").write_text(text([*lines, lines[-1]]))
    assert grade("piglet", path).values.wrong == 1


PIECES = [
    "0",
    "1",
    "2",
    "0.5",
    "1/2",
    "flip",
    "hold",
    " ",
    " ",
    ",",
    "\n",
    "\n",
    *"[](){}:#",
    "0 0 0 ",
]


@given(st.lists(st.sampled_from(PIECES), max_size=40).map("".join))
def test_any_text_is_read_or_refused(tmp_path_factory, content):
    (path := tmp_path_factory.getbasetemp() / "any.txt").write_text(content)
    try:
        assert load_policy(path, "piglet").rules.goal == 10
    except InputError as error:
        assert "any.txt" in str(error)  # noqa: PT017
