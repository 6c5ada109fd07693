"""How a student who is to be checked is shown: the reason, and the candidates side by side."""

import shlex
from itertools import groupby, zip_longest

from dicewise._support.tables import text_table
from dicewise._support.text import plural
from dicewise.classroom._rows import Candidate, Student

STARS = "A star marks a cell where they differ."

_MOST_SCORES = 12
_COLUMNS = 100


def caption(candidate: Candidate) -> str:
    cells = plural(candidate.wrong_cells, "wrong cell")
    return f"{candidate.number}. {candidate.place}: {candidate.points:g} points, {cells}"


def tables(student: Student) -> list[list[str]]:
    """Each candidate's hold table, or part of it, with a star wherever they differ."""
    found = []
    for goal, own in groupby(student.candidates, lambda candidate: candidate.goal):
        holds = [candidate.hold for candidate in own]
        cells = ((i, j) for i in range(goal) for j in range(goal))
        differ = [(i, j) for i, j in cells if len({hold[i][j] for hold in holds}) > 1]
        size, starred = min(goal, _MOST_SCORES), set(differ)
        top, left = (min(first, goal - size) for first in (differ or [(0, 0)])[0])
        for hold in holds:
            rows = [
                "".join(
                    f"{hold[i][j]:{len(str(goal))}}{'*' if (i, j) in starred else ' '} "
                    for j in range(left, left + size)
                )
                for i in range(top, top + size)
            ]
            found.append([f"from {top}–{left}:"] * (size < goal) + rows)
    return found


def how_to_settle(student: Student) -> str:
    name = shlex.quote(student.label)
    pick = f"--pick {name}=NUMBER or " * bool(student.candidates)
    return f"Settle it with {pick}--mark {name}=POINTS."


def check_text(student: Student) -> str:
    lines = [f"{student.label}: {student.check}", *map(caption, student.candidates)]
    shown = [
        [f"{c.number}.", *rows] for c, rows in zip(student.candidates, tables(student), strict=True)
    ]
    across = max(1, _COLUMNS // max((len(table[-1]) + 3 for table in shown), default=1))
    for start in range(0, len(shown) if len(shown) > 1 else 0, across):
        beside = zip_longest(*shown[start : start + across], fillvalue="")
        lines += text_table(beside, left=range(across), gap=3).split("\n")
    lines += [STARS] * (len(shown) > 1)
    return "\n  ".join([*lines, how_to_settle(student)])
