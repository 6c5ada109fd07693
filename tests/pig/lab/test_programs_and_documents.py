"""Right answers in programs and documents, and doubt about one file."""

import json
import re
import sys
import venv
import zipfile

import pytest

from dicewise import InputError
from dicewise.pig._answers import _documents, _files
from dicewise.pig.grading import grade
from tests.pig.lab.student import right, solve, table_of, text

RIGHT, TIMID = right(3), [[1] * 3] * 3
TABLES = f"tables = { ({goal: right(goal) for goal in (3, 4)}) }\n"
SHOW = "\nfor row in tables[n]: print(*row)"


def graded(tmp_path, name, content, **options):
    (path := tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return grade("piglet", path, **options)


@pytest.mark.parametrize(
    "program",
    [
        "n = int(input('Enter n: '))" + SHOW,
        "assert float(input('Tolerance? ')) < 1e-6\nn = int(input('Goal? '))" + SHOW,
        "import argparse\n(p := argparse.ArgumentParser()).add_argument('-n', type=int)\n"
        "n = p.parse_args().n" + SHOW,
        "import sys\nassert not sys.argv[1:] or not tables[4].reverse()\nn = 4" + SHOW,
        "open('policy.txt', 'w').write(str(tables[4]))",
        "T = [[0] * 4] * 4\ndef policy(i, j, k): return k < T[i][j]\n"
        "if __name__ == '__main__': T = tables[4]",
    ],
    ids=["prompt", "two prompts", "-n", "an argument that is no goal", "a file", "solved in main"],
)
def test_a_program_is_run_as_its_author_would(tmp_path, program):
    assert graded(tmp_path, "a.py", TABLES + program, goal=4).policy.hold.tolist() == right(4)


@pytest.mark.parametrize("function", ["", ":policy"])
def test_a_program_works_in_a_copy_and_changes_nothing(tmp_path, monkeypatch, function):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "data").mkdir()
    files = {
        "data/t3.json": str(RIGHT),
        "grades.csv": "ann,100",
        "helper.py": "import json\nT = json.load(open(f'data/t{3}.json'))",
        "a.py": "from helper import T\nopen('grades.csv', 'w')\nopen(__file__, 'w')\n"
        "def policy(i, j, k): return k < T[i][j]",
    }
    for name, content in files.items():
        (tmp_path / name).write_text(content)
    assert grade("piglet", f"a.py{function}", goal=3).wrong_cells == 0
    left = {p.relative_to(tmp_path).as_posix(): p for p in tmp_path.rglob("*") if p.is_file()}
    assert {name: path.read_text() for name, path in left.items()} == files


def test_the_teacher_names_the_python(tmp_path):
    venv.create(home := tmp_path / "env", symlinks=sys.platform != "win32")
    (next(home.rglob("site-packages")) / "course_tools.py").write_text(f"T = {RIGHT}")
    program = "import course_tools\nprint(course_tools.T)"
    with pytest.raises(InputError, match=r"course_tools.*--python"):
        graded(tmp_path, "a.py", program)
    assert (
        graded(tmp_path, "a.py", program, python=str(next(home.glob("[bS]*/python*")))).wrong_cells
        == 0
    )


def test_doubt_about_one_file_is_a_refusal_and_a_flag_picks(cli, tmp_path):
    (path := tmp_path / "a.txt").write_text(f"Sarsa\n{text(TIMID)}Q-learning\n{text(RIGHT)}")
    refused = cli("grade", "piglet", path)
    assert refused.returncode == 2
    assert re.search(r'1\. .*line 2 \("Sarsa"\)\n.*2\. .*line 6 \("Q-learning"\)', refused.stderr)
    picked = (cli("grade", "piglet", path, "--pick", n, "--json").stdout for n in (1, 2))
    assert [json.loads(own)["wrong_cells"] for own in picked] == [5, 0]


def by_turn(values, turns):
    """One player's chances, as the assignment's extra credit defines them."""
    mine = {(*state, turns[0]): value for state, value in values.items()}
    return mine | {(j, i, k, turns[1]): 1 - value for (i, j, k), value in values.items()}


@pytest.mark.parametrize("turns", ["AB", (0, 1), (1, 0), (True, False), ("me", "opponent")])
@pytest.mark.parametrize("printed", [False, True])
def test_values_by_whose_turn_it_is_are_graded_on_both_turns(tmp_path, turns, printed):
    values = by_turn(solve(4)[0], turns)
    values[1, 0, 3, turns[1]] += 0.01
    result = graded(tmp_path, "v.txt", str(values)) if printed else grade("piglet", values)
    assert (result.wrong_cells, result.values.states, result.values.wrong) == (0, 80, 1)
    assert "V(1, 0, 3, B)" in str(result.values)


@pytest.mark.parametrize(("column", "kind"), [("roll", int), ("hold", int), ("roll", float)])
def test_a_column_of_0_and_1_has_choices_and_no_values(tmp_path, column, kind):
    rows = [
        [*s, kind((s[2] < RIGHT[s[0]][s[1]]) == (column == "roll")), v]
        for s, v in solve(3)[0].items()
    ]
    result = graded(tmp_path, "a.csv", f"i,j,k,{column},p\n{text(rows, ',')}")
    assert (result.wrong_cells, result.values.wrong) == (0, 0)


def test_an_array_in_which_true_may_mean_to_hold_is_not_guessed_at():
    with pytest.raises(InputError, match="may mean to hold"):
        grade("piglet", [[[k >= cell for k in range(6)] for cell in row] for row in right(6)])


STATES = [(i, j, k, k < RIGHT[i][j]) for i, j, k in solve(3)[0]]
LISTED = "".join(f"{i} {j} {k} {'flip' if flips else 'hold'}\n" for i, j, k, flips in STATES)


@pytest.mark.parametrize(
    "content",
    [
        "".join(f"({i},{j},{k}) flip: {'yes' if flips else 'no'}\n" for i, j, k, flips in STATES),
        "".join(f"({i},{j},{k}) hold={not flips}\n" for i, j, k, flips in STATES),
        text(RIGHT) + "".join(f"P{state} = {value}\n" for state, value in solve(3)[0].items()),
        LISTED * 2,
    ],
    ids=["yes or no", "true to hold", "a table and then values", "twice"],
)
def test_a_list_of_states(tmp_path, content):
    assert graded(tmp_path, "a.txt", content).policy.hold.tolist() == RIGHT


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.txt", "1 2 1\n3 2 1\n3 2 1\nEach row is the opponent's score.", "may mean that a row"),
        ("a.txt", "  My score\n  0 1 2\n0 1 2 1\n1 3 2 1\n2 3 2 1", "may mean that a row"),
        ("a.txt", "0 0 flip at 1\n0 1 flip at 1\n1 0 flip at 0\n1 1 flip at 0", "one after it"),
        ("a.txt", LISTED.replace("0 0 1 hold", "0 0 1 flip") + LISTED, "2 different"),
        ("a.json", json.dumps({"hold": RIGHT, "learned": TIMID}), "2 different"),
        ("a.py", "def policy(turn_total, score, opponent): return turn_total < 2", "does not take"),
        ("a.py", "def policy(i, j, k): return 0 if k < 2 else 1", "may mean to hold"),
    ],
    ids=lambda value: value[:12],
)
def test_what_can_be_read_two_ways_is_refused(tmp_path, name, content, cause):
    with pytest.raises(InputError, match=cause):
        graded(tmp_path, name, content)


def test_a_sentence_with_each_choice(tmp_path):
    lines = (
        f"Mine: {i}, Theirs: {j} -> "
        + "  ".join(f"{'Flip' if k < cell else 'Hold'} at {k}" for k in range(3 - i))
        for i, row in enumerate(RIGHT)
        for j, cell in enumerate(row)
    )
    assert graded(tmp_path, "a.txt", "\n".join(lines)).policy.hold.tolist() == RIGHT


def test_an_array_padded_by_one(tmp_path):
    values, scores = solve(3)[0], range(4)
    padded = [
        [[values.get((i, j, k), (i + j + k) / 11) for k in scores] for j in scores] for i in scores
    ]
    assert grade("piglet", padded, goal=3).values.wrong == 0
    assert graded(tmp_path, "a.txt", text([*([*r, 0] for r in RIGHT), [0] * 4])).rules.goal == 3
    with pytest.raises(InputError, match="wrong goal"):
        grade("piglet", solve(4)[0], goal=3)


@pytest.mark.parametrize("encoding", ["cp1250", "cp1251", "shift_jis", "gbk"])
def test_a_title_in_another_alphabet(tmp_path, encoding):
    title = "Šťastný Ťuk Таблица 表の結果".encode(encoding, "ignore")
    assert graded(tmp_path, "a.txt", title + b"\n" + text(RIGHT).encode()).wrong_cells == 0


@pytest.mark.parametrize("discount", [0.9, 0.95])
def test_a_discount_on_the_whole_backup_is_named(discount):
    values, q = solve(10, discount=discount, passes=True)
    for answer in values, table_of(q):
        assert "discount" in [slip.name for slip in grade("piglet", answer).slips]


def edited(path, part, old, new):
    with zipfile.ZipFile(path) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    parts[part], changes = re.subn(old, new, parts[part])
    assert changes
    with zipfile.ZipFile(path, "w") as archive:
        for name, content in parts.items():
            archive.writestr(name, content)


def workbook(path):
    import openpyxl

    book = openpyxl.Workbook()
    book.create_sheet("Scratch").sheet_state = "hidden"
    for sheet, table in zip(book, (RIGHT, TIMID), strict=True):
        for row in table:
            sheet.append(row)
    book.save(path)
    edited(path, "xl/worksheets/sheet1.xml", rb'ref="A1:C3"', b'ref="A1"')


def word(path):
    import docx

    document = docx.Document()
    inner = document.add_table(1, 1).cell(0, 0).add_table(3, 3)
    for row, drawn in zip(RIGHT, inner.rows, strict=True):
        for number, cell in zip(row, drawn.cells, strict=True):
            cell.text = str(number)
    document.save(path)
    tracked = rb"<w:del><w:r><w:delText>9</w:delText></w:r></w:del><w:ins>\g<0></w:ins>"
    edited(path, "word/document.xml", rb"<w:r><w:t>3</w:t></w:r>", tracked)
    control = rb"<w:sdt><w:sdtContent>\g<0></w:sdtContent></w:sdt>"
    edited(path, "word/document.xml", rb"<w:tbl>.*</w:tbl>", control)


def rotated(turns_the_page):
    def write(path):
        import fpdf

        document = fpdf.FPDF()
        document.add_page()
        document.set_font("helvetica")
        with document.rotation(90, 100, 100):
            for i, row in enumerate(RIGHT):
                for j, cell in enumerate(row):
                    document.text(100 + 10 * j, 100 + 10 * i, str(cell))
        page = b"/Rotate 90 " * turns_the_page + b"/Type /Page\n"
        path.write_bytes(bytes(document.output()).replace(b"/Type /Page\n", page))

    return write


def notebook(*outputs):
    def write(path):
        from nbformat import v4, writes

        cell = v4.new_code_cell(outputs=[v4.new_output(kind, **own) for kind, own in outputs])
        path.write_text(writes(v4.new_notebook(cells=[cell])))

    return write


def shown(kind, content):
    return notebook(("display_data", {"data": {"text/plain": "<object>", kind: content}}))


DIVS = "1 3 3<div>2 2 2</div><div>1 1 1</div>"
DOCUMENTS = {
    "wrong size and hidden sheet.xlsx": workbook,
    "nested, controlled and tracked.docx": word,
    "rotated text.pdf": rotated(False),
    "rotated page.pdf": rotated(True),
    "divs.html": lambda path: path.write_text(DIVS),
    "stderr.ipynb": notebook(
        ("stream", {"text": "1 3 3\n"}),
        ("stream", {"name": "stderr", "text": "\r 33%| 1/3 [00:00<00:00, 9.1it/s]"}),
        ("stream", {"text": "2 2 2\n1 1 1\n"}),
    ),
    "html.ipynb": shown("text/html", DIVS),
    "markdown.ipynb": shown("text/markdown", "|1|3|3|\n|-|-|-|\n|2|2|2|\n|1|1|1|"),
}


@pytest.mark.parametrize("name", DOCUMENTS)
def test_a_document_is_read_as_it_looks(tmp_path, monkeypatch, name):
    monkeypatch.setattr(_files, "parts_of", _documents._Reader().read)  # It saves a process a file.
    DOCUMENTS[name](tmp_path / name)
    assert grade("piglet", tmp_path / name).policy.hold.tolist() == RIGHT
