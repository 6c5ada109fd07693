"""How many ordinary hand-ins get a mark, and whether any mark is wrong.

The hand-ins are made up: each kind below, once with the right answer to Piglet to 10, and once with
that of a solver that has a discount. Each mark is held against the share of cells that are right.
"""

import io
import json
import subprocess
import sys
import zipfile
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np

from dicewise.classroom import grade_folder

SOLVER = """
GAMMA = {gamma}

def solve(goal, epsilon=1e-9, log=False):
    P = {{(i, j, k): 0.0 for i in range(goal) for j in range(goal) for k in range(goal - i)}}
    def p(i, j, k):
        return 1.0 if i + k >= goal else P[i, j, k]
    def q(i, j, k):
        return GAMMA * (p(i, j, k + 1) + 1 - p(j, i, 0)) / 2, GAMMA * (1 - p(j, i + k, 0))
    for sweep in range(1, 10000):
        delta = 0
        for s in P:
            v = max(q(*s))
            delta, P[s] = max(delta, abs(v - P[s])), v
        if log:
            print(f"Iteration {{sweep}}: max change = {{delta:.3e}}")
        if delta < epsilon:
            break
    def hold(i, j):
        return next((k for k in range(1, goal - i) if q(i, j, k)[1] > q(i, j, k)[0]), goal - i)
    return [[hold(i, j) for j in range(goal)] for i in range(goal)]

def show(table):
    for row in table:
        print(" ".join(f"{{n:2}}" for n in row))
"""
ESSAY = """CS 391, Homework 2 (due 10/5/2026)

I used value iteration with epsilon = 1e-9, and it converged after 57 sweeps.
The first player wins with probability P(0,0,0) = 0.5217.
At 0-0 you should hold at 2, but when the opponent has 9 you flip until you win.
Does self-play always find optimal play? No: see Section 3.
"""

Table = list[list[int]]
Work = Mapping[str, str | bytes]


def text(rows: Iterable[Iterable[object]], between: str = " ", end: str = "\n") -> str:
    return "".join(between.join(map(str, row)) + end for row in rows)


def labelled(table: Table) -> list[list[Any]]:
    return [["i\\j", *range(len(table))], *([i, *row] for i, row in enumerate(table))]


def saved(save: Callable[[io.BytesIO], object]) -> bytes:
    save(file := io.BytesIO())
    return file.getvalue()


def word(table: Table, as_text: bool) -> bytes:
    import docx

    document = docx.Document()
    for line in (ESSAY + "Results" + f"\n{text(table)}" * as_text).split("\n"):
        document.add_paragraph(line)
    if not as_text:
        for row, drawn in zip(labelled(table), document.add_table(11, 11).rows, strict=True):
            for value, cell in zip(row, drawn.cells, strict=True):
                cell.text = str(value)
    document.add_paragraph("Table 1: hold values for a goal of 10.")
    return saved(document.save)


def pdf(table: Table, code: str, lines_before: int) -> bytes:
    import fpdf

    document = fpdf.FPDF()
    document.add_page()
    document.set_font("helvetica", size=10)
    document.write(text=ESSAY + "\n" * lines_before)
    with document.table(headings_style=fpdf.FontFace()) as drawn:
        for row in labelled(table):
            drawn.row([str(cell) for cell in row])
    document.write(text=f"\nAppendix: my code\n{code}")
    return bytes(document.output())


def excel(table: Table) -> bytes:
    import openpyxl

    book = openpyxl.Workbook()
    sheet: Any = book.active
    for row in (
        ["Piglet"],
        [],
        [None, None, "Opponent's score"],
        *([None, *r] for r in labelled(table)),
    ):
        sheet.append(row)
    sheet["A9"] = "My score"
    book.create_sheet("Sheet2")
    return saved(book.save)


def notebook(code: str, printed: str, shown: Mapping[str, str]) -> str:
    outputs: list[object] = [{"output_type": "stream", "name": "stdout", "text": printed}]
    outputs += [{"output_type": "display_data", "metadata": {}, "data": shown}]
    cells = [
        {"cell_type": "markdown", "metadata": {}, "source": ESSAY},
        {
            "cell_type": "code",
            "metadata": {},
            "source": code,
            "execution_count": 1,
            "outputs": outputs,
        },
    ]
    return json.dumps({"cells": cells, "metadata": {}, "nbformat": 4, "nbformat_minor": 4})


def zipped(files: Work) -> bytes:
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return packed.getvalue()


def printed_by(code: str) -> str:
    return subprocess.check_output([sys.executable, "-c", code], text=True)


def hand_ins(gamma: float) -> tuple[Table, dict[str, Work]]:
    frames: Any = __import__("pandas")
    code = SOLVER.format(gamma=gamma)
    table: Table = json.loads(printed_by(f"{code}\nprint(solve(10))"))
    plain, frame, cells = text(table), frames.DataFrame(table), list(np.ndindex(10, 10))
    main = f"{code}\nif __name__ == '__main__':\n    show(solve(10))\n"
    logged = (
        f"{code}\nt = solve(10, log=True)\nprint('Hold values:')\nshow(t)\nprint('Done in 0.2 s')"
    )
    three = f"{code}\nfor g in 3, 6, 10:\n    print(f'\\nGoal = {{g}}')\n    show(solve(g))"
    rule = ["---"] * 11
    markdown = text([labelled(table)[0], rule, *labelled(table)[1:]], " | ")
    states = [(i, j, k) for i, j in cells for k in range(10 - i)]
    choices = [[*s, "flip" if s[2] < table[s[0]][s[1]] else "hold"] for s in states]
    early = text(json.loads(printed_by(f"{code}\nprint(solve(10, 0.2))")))
    return table, {
        "plain table": {"table.txt": plain},
        "labelled CSV": {"policy.csv": frame.to_csv()},
        "PowerShell's output": {"out.txt": plain.replace("\n", "\r\n").encode("utf-16")},
        "essay with a table": {"hw2.txt": f"{ESSAY}\n{plain}\nI worked alone, for 3 hours."},
        "pasted terminal": {"run.txt": f"$ python3 piglet.py\nGoal? 10\n{plain}$ "},
        "NumPy's print": {"output.txt": f"Converged in 57 iterations\n{np.array(table)}\n"},
        "Java and its output": {
            "Piglet.java": "class Piglet {}",
            "Piglet.class": b"\xca\xfe\xba\xbe\0",
            "output.txt": text(table, "\t"),
        },
        "C++ and its output": {"a.cpp": "int main() {}", "Makefile": "all:", "a.txt": plain},
        "Markdown report": {"report.md": f"# Piglet\n{ESSAY}\n{markdown}"},
        "README alone": {"README.md": f"{ESSAY}\n```\n{plain}```\n"},
        "LaTeX source": {
            "hw.tex": ESSAY + "\\begin{tabular}{c|cc}\n" + text(labelled(table), " & ", " \\\\\n")
        },
        "JSON": {"result.json": json.dumps({"goal": 10, "sweeps": 57, "table": table}, indent=2)},
        "a sentence a cell": {
            "policy.txt": text(
                [[f"Score {i}, opponent {j}: hold at {table[i][j]}"] for i, j in cells]
            )
        },
        "a state a line": {"policy.csv": "i,j,k,action\n" + text(choices, ",")},
        "saved array": {"hold.npy": saved(lambda file: np.save(file, table))},
        "Word table": {"report.docx": word(table, as_text=False)},
        "Word paragraphs": {"report.docx": word(table, as_text=True)},
        "PDF with code": {"report.pdf": pdf(table, code, 1)},
        "PDF over two pages": {"report.pdf": pdf(table, code, 58)},
        "Excel": {"piglet.xlsx": excel(table)},
        "text box": {"text.html": f"<p>Here it is:</p><p>{text(table, '&nbsp;', '<br>')}</p>"},
        "notebook that prints": {"hw.ipynb": notebook(code, printed_by(logged), {"image/png": ""})},
        "notebook with pandas": {
            "hw.ipynb": notebook(code, "", {"text/plain": str(frame), "text/html": frame.to_html()})
        },
        "program": {"piglet.py": main},
        "program with a log": {"piglet.py": logged},
        "program for three goals": {"piglet.py": three},
        "program that asks": {"piglet.py": f"{code}\nshow(solve(int(input('Enter the goal: '))))"},
        "program that asks twice": {
            "piglet.py": f"{code}\nshow(solve(int(input('N = ')), float(input('Epsilon = '))))"
        },
        "program with an argument": {
            "piglet.py": f"import sys{code}\nshow(solve(int(sys.argv[1])))"
        },
        "program with a function": {
            "piglet.py": f"{code}\nT = solve(10)\ndef policy(i, j, k):\n    return k < T[i][j]"
        },
        "program with pandas": {
            "piglet.py": f"import pandas{code}\nprint(pandas.DataFrame(solve(10)))"
        },
        "program that saves": {
            "piglet.py": f"import numpy{code}\nnumpy.savetxt('t.csv', solve(10), '%d', ',')"
        },
        "program, output and plot": {
            "piglet.py": main,
            "output.txt": plain,
            "heatmap.png": b"\x89PNG",
        },
        "program and report": {"piglet.py": main, "report.pdf": pdf(table, code, 1)},
        "program and essay": {"piglet.py": main, "answers.txt": ESSAY},
        "zipped project": {
            "hw2.zip": zipped(
                {
                    "hw2/main.py": "from solver import *\nshow(solve(10))",
                    "hw2/solver.py": code,
                    "hw2/test_solver.py": "import pytest\nEXPECTED = [[2, 2], [1, 1]]",
                    "hw2/README.md": "Run python3 main.py",
                    "hw2/requirements.txt": "numpy==2.1.0",
                }
            )
        },
        "early and final tables": {"out.txt": f"After 2 sweeps:\n{early}\nFinal table:\n{plain}"},
        "two methods that differ": {"out.txt": f"Value iteration\n{plain}\nQ-learning\n{early}"},
        "program and screenshot": {"piglet.py": main, "Screenshot 2026-10-05.png": b"\x89PNG"},
        "photograph": {"IMG_0412.jpg": b"\xff\xd8"},
    }


def main() -> None:
    classes = [hand_ins(1), hand_ins(0.9)]
    expected: dict[str, tuple[str, int]] = {}
    with TemporaryDirectory() as folder:
        for table, works in classes:
            for kind, files in works.items():
                expected[id_ := str(100 + len(expected))] = (
                    kind,
                    np.equal(table, classes[0][0]).sum(),
                )
                for number, (name, content) in enumerate(files.items(), start=10 * int(id_)):
                    data = content.encode() if isinstance(content, str) else content
                    Path(folder, f"student_{id_}_{number}_{name}").write_bytes(data)
        students = grade_folder("piglet", folder).students
    wrong = 0
    for student in students:
        kind, points = expected[str(student.id)]
        wrong += student.points not in (None, points)
        if student.points != points:
            print(f"{kind}, worth {points}: {student.check or student.points}")
    marked = sum(student.points is not None for student in students)
    print(f"{marked} of {len(students)} get a mark ({marked / len(students):.0%}). Wrong: {wrong}.")


if __name__ == "__main__":
    main()
