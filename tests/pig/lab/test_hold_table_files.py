import io
import json

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, strategies as st

from dicewise import InputError
from dicewise.pig import load_rules
from dicewise.pig._answers._text import read_answers
from dicewise.pig.policies import load_policy, table_goal

TABLE = [[1, 3, 3], [2, 2, 2], [1, 1, 1]]
CELLS = [(i, j) for i in range(3) for j in range(3)]
PIGLET = load_rules("piglet", 3)


def parse_table(text):
    (candidate,) = read_answers(text, 500).candidates
    return candidate.answer.table


def savetxt(table, **options):
    text = io.StringIO()
    np.savetxt(text, table, **options)
    return text.getvalue()


def printed(frame):
    with pd.option_context("display.max_columns", None, "display.max_rows", None):
        return str(frame)


def named(table):
    return pd.DataFrame(table).rename_axis(index="my score", columns="opponent")


WRITERS = {
    "spaces": lambda t: savetxt(t, fmt="%3d"),
    "tabs": lambda t: savetxt(t, fmt="%d", delimiter="\t"),
    "semicolons": lambda t: savetxt(t, fmt="%d", delimiter=";"),
    "savetxt": lambda t: savetxt(t, header="hold table 1 2 3"),
    "list": str,
    "list of NumPy numbers": lambda t: str([list(row) for row in np.array(t)]),
    "assignment": lambda t: f"Goal {len(t)} [final]\nhold = {t}\nDone in 3 s",
    "a list a line": lambda t: "\n".join(f"{i}: {row}" for i, row in enumerate(t)),
    "indented JSON": lambda t: json.dumps(t, indent=2),
    "array": lambda t: np.array2string(np.array(t), threshold=10**6),
    "float array": lambda t: np.array2string(np.array(t, float), threshold=10**6),
    "array repr": lambda t: repr(np.array(t, np.int32)),
    "frame": lambda t: printed(pd.DataFrame(t)),
    "frame with named axes": lambda t: named(t).to_string(),
    "csv": lambda t: pd.DataFrame(t).to_csv(),
    "csv with named axes": lambda t: named(t).to_csv(),
    "csv without index": lambda t: pd.DataFrame(t).to_csv(index=False),
    "csv without header": lambda t: pd.DataFrame(t).to_csv(header=False),
    "quoted csv": lambda t: pd.DataFrame(t).to_csv(quoting=1),
    "decimal commas": lambda t: pd.DataFrame(t, dtype=float).to_csv(sep=";", decimal=","),
}


@st.composite
def tables(draw):
    goal = draw(st.sampled_from([2, 3, 4, 10, 30]))
    generator = np.random.default_rng(draw(st.integers(0, 2**32)))
    return [generator.integers(1, goal - i + 1, goal).tolist() for i in range(goal)]


@pytest.mark.parametrize("writer", WRITERS)
@given(table=tables())
def test_a_table_is_read_back_however_it_was_written(writer, table):
    assert parse_table(WRITERS[writer](table)) == table


@pytest.mark.parametrize(
    "text",
    [
        "goal 3\n1 3 3\n2 2 2\n1 1 1\n",
        "Piglet, goal 3, seed 12\n\n\n1, 3, 3,\n\n2, 2, 2,\n1, 1, 1,\n\nLoss: 0.0\n",
        "sep=;\nHold table;;;\n;;;\n;1;3;3\n;2;2;2\n;1;1;1\n",
        "i\\j 0 1 2\n0 1 3 3\n1 2 2 2\n2 1 1 1",
        "0 0 1 2\n0 1 3 3\n1 2 2 2\n2 1 1 1",
        ",1,2,3\n1,1,3,3\n2,2,2,2\n3,1,1,1",
        "     j=0 j=1 j=2\ni=0: 1 3 3\ni=1: 2 2 2\ni=2: 1 1 1",
        "me,opp 0,opp 1,opp 2\nscore 0,1,3,3\nscore 1,2,2,2\nscore 2,1,1,1",
        "|   | 0 | 1 | 2 |\n|--:|--:|--:|--:|\n"
        "| 0 | 1 | 3 | 3 |\n| 1 | 2 | 2 | 2 |\n| 2 | 1 | 1 | 1 |",
        "2 1 1 1\n1 2 2 2\n0 1 3 3",
        "s2 1 1 1\ns1 2 2 2\ns0 1 3 3",
        "Piglet to 3\nscore 2: [1, 1, 1]\nscore 1: [2, 2, 2]\nscore 0: [1, 3, 3]",
        "2 1 0\n3 3 1\n2 2 2\n1 1 1",
        "opponent\\score,0,1,2\n0,1,2,1\n1,3,2,1\n2,3,2,1",
        "j/i 0 1 2\n0 1 2 1\n1 3 2 1\n2 3 2 1",
        "Opponent's score vs my score;0;1;2\n0;1;2;1\n1;3;2;1\n2;3;2;1",
        "     i=0 i=1 i=2\nj=2: 3 2 1\nj=1: 3 2 1\nj=0: 1 2 1",
        "rows: opponent, columns: me\n1 2 1\n3 2 1\n3 2 1",
        "# rows = my score, cols = opponent\n1 3 3\n2 2 2\n1 1 1",
        "Seeds 3 2 1 agree\n1 3 3\n2 2 2\n1 1 1",
        "[0] 1 3 3\n[1] 2 2 2\n[2] 1 1 1",
        "(1, 3, 3)\n(2, 2, 2)\n(1, 1, 1)",
        "{1, 3, 3},\n{2, 2, 2},\n{1, 1, 1},",
        "int[][] hold = {{1, 3, 3}, {2, 2, 2}, {1, 1, 1}};",
        "{0: [1, 3, 3], 1: [2, 2, 2], 2: [1, 1, 1]}",
        "hold = [\n1 3 3\n2 2 2\n1 1 1\n]",
        "Cell (0,0) is at the top left, and (2,2) last.\n1 3 3\n2 2 2\n1 1 1",
        "Enter n: 1 3 3\n2 2 2\n1 1 1",
        "3\n1 3 3\n2 2 2\n1 1 1",
        "Goals 3, 6, 10\n1 3 3\n2 2 2\n1 1 1",
        "      opponent\n       0 1 2\n     0 1 3 3\nmine 1 2 2 2\n     2 1 1 1",
        ",,0,1,2\nOpponent,0,1,2,1\n,1,3,2,1\n,2,3,2,1",
        "1 3 3 (score 0)\n2 2 2 (score 1)\n1 1 1 (score 2)",
        "1 3 3\n2 2 2   my score\n1 1 1",
        "When my score is 0: 1 3 3\nWhen my score is 1: 2 2 2\nWhen my score is 2: 1 1 1",
        "The opponent's score goes down the side.\n1 2 1\n3 2 1\n3 2 1",
        "i/j 0 1 2\n0 1 3 3\n1 2 2 2\nPage 1 of 2\n\nHomework 2\ni/j 0 1 2\n2 1 1 1",
        "Таблица\n1 3 3\n2 2 2\n1 1 1",
        "".join(f"On {i} against {j}, I hold at {TABLE[i][j]} heads.\n" for i, j in CELLS),
        "".join(f"Opponent {j}, me {i}: hold at {TABLE[i][j]}\n" for i, j in CELLS),
        json.dumps({f"{i},{j}": TABLE[i][j] for i, j in CELLS}),
        "1\u00a03*\u00a03\n2 2 2\n1 1 1",
    ],
)
def test_titles_labels_and_decoration_are_not_cells(text):
    assert parse_table(text) == TABLE


@pytest.mark.parametrize("form", ["csv", "tsv", "print", "wrapped", "words", "frame"])
@given(table=tables(), data=st.data())
def test_labels_decide_the_order_and_the_way_round(form, table, data):
    scores = st.permutations(range(len(table))) | st.just(sorted(range(len(table)), key=str))
    frame = named(table).iloc[data.draw(scores), data.draw(scores)]
    frame = frame.T if data.draw(st.booleans()) else frame
    rows, columns = frame.index.name, frame.columns.name
    if form == "frame":
        assert load_policy(frame, load_rules("piglet", len(table))).hold.tolist() == table
        return
    text = {
        "csv": lambda: frame.to_csv(index_label=f"{rows}\\{columns}"),
        "tsv": lambda: frame.to_csv(index_label=f"{rows} / {columns}", sep="\t"),
        "print": frame.to_string,
        "wrapped": lambda: frame.rename_axis(index=None, columns=f"{rows}/{columns}").to_string(
            line_width=70
        ),
        "words": lambda: frame.add_prefix(f"{columns} ").to_csv(index_label=""),
    }[form]()
    assert parse_table(text) == table


def test_dicts_are_read_by_their_keys():
    table = {str(i): dict(reversed(list(enumerate(TABLE[i])))) for i in (2, 0, 1)}
    assert load_policy(table, PIGLET).hold.tolist() == TABLE


def test_a_first_row_of_1_2_3_is_not_a_header():
    assert parse_table("1 2 3\n2 2 2\n3 1 1") == [[1, 2, 3], [2, 2, 2], [3, 1, 1]]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1252"])
@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_encodings_and_line_ends_make_no_difference(tmp_path, encoding, end):
    path = tmp_path / "table.txt"
    path.write_bytes(end.join(["Zoë's table", "1 3 3", "2 2 2", "1 1 1"]).encode(encoding))
    assert table_goal(path) == 3
    assert load_policy(path, PIGLET).hold.tolist() == TABLE


def test_numpy_save_and_tables_in_memory_are_read(tmp_path):
    np.save(tmp_path / "table.npy", np.array(TABLE, float))
    for spec in tmp_path / "table.npy", TABLE, np.array(TABLE), pd.DataFrame(TABLE):
        assert load_policy(spec, PIGLET).hold.tolist() == TABLE


def test_a_pickle_in_a_numpy_file_is_not_loaded(tmp_path):
    np.save(tmp_path / "table.npy", np.array(TABLE, object))
    with pytest.raises(InputError, match="not an array of numbers"):
        load_policy(tmp_path / "table.npy", PIGLET)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("title\n1 3 3\n2 x 2\n1 1 1", r"row 2 \(line 3\), column 2 is 'x'.*score 1 against 1"),
        ("x 3 3\n2 2 2\n1 1 1", r"row 1 \(line 1\), column 1 is 'x'"),
        ("1 3 3\n2 2 2\n1 1 -1", "row 3 .* column 3 is '-1'"),
        ("1 3 3\n2 2.5 2\n1 1 1", "column 2 is '2.5'"),
        ("1;3;3\n2;2,5;2\n1;1;1", "column 2 is '2.5'"),
        ("1 3 3\n2 nan 2\n1 1 1", "column 2 is 'nan'"),
        ("1 3 3\n2 1e999 2\n1 1 1", "column 2 is '1e999'"),
        ("1,3,3\n2,,2\n1,1,1", "row 2 .* column 2 is empty"),
        ("[[1, 3, 3], [2, None, 2], [1, 1, 1]]", "row 2 .* column 2 is 'None'"),
        ("1 3 3\n2 2\n1 1 1", r"row 2 \(line 2\) has 2 cells, but other rows have 3"),
        ("2: 1 1\n1: 2 2\n0: 1 3", "3 rows of 2 cells"),
        ("1 3 3\n2 2 2", "2 rows of 3 cells"),
        ("0 1 2\n1 3 3\n2 2 2", "2 rows of 3 cells"),
        ("s2 1 1 1\ns1 2 2 2\ns1 1 3 3", "row labels are '2 1 1'"),
        ("0: [1, 3, 3]\n1: [2, 2, 2]\n5: [1, 1, 1]", "row labels are '0 1 5'"),
        ("j=0 j=2 j=2\n1 3 3\n2 2 2\n1 1 1", "column labels are '0 2 2'"),
        ("opponent,0,1,2\n0,1,2,1\n1,3,2,1\n2,3,2,1", "may name the rows or the columns"),
        (",j0,j1,j2\nj0,1,3,3\nj1,2,2,2\nj2,1,1,1", "both the rows and the columns"),
        ("needed,1,2,3\n1,1,1,1\n2,2,2,2\n3,3,3,1", "points still needed"),
        ("2 2\n1 1", "2 rows and columns, and piglet to 3 needs 3"),
        (str(np.ones((100, 100), int)), "left out in printing"),
        (pd.DataFrame(np.ones((99, 99), int)).to_string(max_rows=6), "left out in printing"),
        ("", "no table"),
        ("I could not finish.", "no table"),
        ('{"hold": [[1]', "JSON is broken at line 1"),
        ('{"format": 2, "hold": []}', "format 2"),
        ('{"goal": 3}', 'under "hold"'),
        ('{"hold": ' + "[" * 100_000, "nested too deeply"),
        (json.dumps({"hold": TABLE, "roll_again": [[0, 0, 1, 3]]}), "is not .score, opponent"),
    ],
    ids=lambda value: value[:25],
)
def test_a_fault_is_named_with_its_file_and_place(tmp_path, text, message):
    (tmp_path / "table.txt").write_text(text)
    with pytest.raises(InputError, match=f"table.txt: .*{message}"):
        load_policy(tmp_path / "table.txt", PIGLET)


@given(st.text(' \n\t,;|[]()"\\.:=-x0123', max_size=40))
def test_any_text_has_square_tables_or_a_clear_refusal(text):
    try:
        tables = [c.answer.table for c in read_answers(text, 500).candidates if c.answer.table]
    except InputError:
        return
    assert all({len(row) for row in table} == {len(table)} for table in tables)
