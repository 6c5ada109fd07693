"""A grade in words."""

from collections.abc import Sequence

import numpy as np

from dicewise._support.tables import text_table
from dicewise._support.text import plural, printable
from dicewise.pig._table_file import OPEN
from dicewise.pig.grading._cells import WrongCell, as_written
from dicewise.pig.grading._measures import Measures
from dicewise.pig.grading._mistakes import points
from dicewise.pig.grading._turn import Bools, Ints

MOST_GOAL_SHOWN = 20
MOST_CELLS_LISTED = 100


def describe_loss(loss: float, wrong: Bools) -> str:
    size = f"{loss:.3g} ({points(loss)} points of percentage)" if loss else "0"
    return f"Loss against optimal play: {size}. Wrong cells: {wrong.sum():,} of {wrong.size:,}."


def report(grade: Measures, mistakes: int) -> str:
    rows = {
        f"It beats {printable(grade.against.name)}": (grade.first, grade.second),
        "The best response beats it": grade.best_response,
    }
    chances = ([label, f"{a:.4%}", f"{b:.4%}"] for label, (a, b) in rows.items())
    parts = [
        [printable(f"{grade.policy.name} at {grade.rules}")],
        [text_table([["", "moving first", "moving second"], *chances])],
        [describe_loss(grade.loss, grade.wrong), *([str(grade.values)] if grade.values else [])],
        _slips(grade),
    ]
    if grade.is_users and grade.wrong_cells:
        if grade.rules.goal <= MOST_GOAL_SHOWN:
            parts.append(_side_by_side(as_written(grade.policy), grade._optimal.hold, grade.wrong))
        parts.append(_cells(grade.cells, grade.rules.verb))
    parts.append(_mistakes(grade, mistakes))
    return "\n\n".join("\n".join(part) for part in parts if part)


def _slips(grade: Measures) -> list[str]:
    if len(grade.slips) > 1:
        return ["Any of these slips gives just this table:", *(f"- {slip}" for slip in grade.slips)]
    return [f"Likely slip: {slip}" for slip in grade.slips]


def _side_by_side(given: Ints, right: Ints, wrong: Bools) -> list[str]:
    width = len(str(max(given.max(), len(given))))
    left = [
        "".join(f"{n:{width}}{'*' if is_wrong else ' '} " for n, is_wrong in zip(*row, strict=True))
        for row in zip(given.tolist(), wrong, strict=True)
    ]
    beside = [
        "  ".join(f"{n or OPEN:>{width}}" for n in row) for row in np.ma.filled(right, 0).tolist()
    ]
    title = "yours (* is wrong)"
    room = max(len(title), len(left[0]))
    return [f"{a:{room}}   {b}" for a, b in zip([title, *left], ["right", *beside], strict=True)]


def _cells(cells: Sequence[WrongCell], verb: str) -> list[str]:
    listed = cells
    if len(cells) > MOST_CELLS_LISTED:
        listed = sorted(cells, key=lambda cell: -abs(cell.roll - cell.hold))[:10]
    rows: list[Sequence[object]] = [
        ("score", "opponent", "yours", "right", "with in hand", f"{verb} wins", "hold wins")
    ]
    for c in listed:
        digits = next((n for n in (2, 4, 6) if f"{c.roll:.{n}%}" != f"{c.hold:.{n}%}"), 2)
        chances = f"{c.roll:.{digits}%}", f"{c.hold:.{digits}%}", "a tie" * c.tie
        rows.append((c.score, c.opponent, c.given, c.right, c.turn_total, *chances))
    lines = [text_table(rows, left=())]
    if len(listed) < len(cells):
        lines.append(
            f"Those are the plainest of {len(cells):,} wrong cells. --json lists them all."
        )
    return lines


def _mistakes(grade: Measures, count: int) -> list[str]:
    found, lines = grade._mistakes, []
    if rows := [(points(m.cost), f"{m.visits:.3g}", m) for m in grade.mistakes(count)]:
        lines += [
            f"{plural(found.reached, 'mistake')}, the costliest first:",
            text_table([("cost in points", "times a game"), *rows], left={2}),
        ]
    if found.unreached:
        lines.append(
            f"In {plural(found.unreached, 'state')} that it never reaches against "
            "optimal play, it chooses wrongly at no cost."
        )
    if found.beyond_a_table:
        share = f"{found.beyond_a_table:.3g} of the loss" if grade.wrong_cells else "That loss"
        lines.append(
            f"{share} is no mistake of yours: best play sometimes {grade.rules.verb}s again "
            "above the total at which it first holds, and no table can say so."
        )
    return lines
