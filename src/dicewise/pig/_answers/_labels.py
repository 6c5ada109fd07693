"""What a hold table's labels say: which score each row and column is for, and whose."""

import re
from collections.abc import Sequence
from typing import Any, Literal, NamedTuple

from dicewise._support.errors import InputError
from dicewise._support.text import quoted

Player = Literal["own", "opponent"]

_LABEL = re.compile(r"(?<!\D)(\D*+)(\d+)(?:[.,]0+\b(?![.,]\d))?")
_PLAYER = re.compile(
    r"""(?<![a-z])(?:
        (?P<opponent> opp[a-z]*|op|other|theirs?|them|against|rival|enemy
            |j|p2|player[ _]?2(?!\d))
        | my|me|mine|own|self|your?|i|p1|player|score
    )(?![a-z])(?:['’]?s\b)?(?:[ _]*(?:score|points)s?\b)?""",
    re.VERBOSE | re.IGNORECASE,
)
_AXIS_FIRST = re.compile(r"(?i)\b(row|col)(?:umn)?s?\s*(?:[:=]|are|is)((?:(?! and )[^,;.\n])*)")
_AXIS_LAST = re.compile(
    r"(?i)((?:[\w'’]{1,20} )?scores?) (?:(?:is|goes|runs|in|on|by|the) ){,3}"
    r"\(?(row|col|down|across)"
)
_BOUND = re.compile(r"(?i)up to|through|above|more than|exceed|at most|<=|≤|(?<![-=])>(?!=)")
_COUNTS_DOWN = re.compile(r"\b(need|remain|to[ _]go\b)", re.IGNORECASE)


class Axis(NamedTuple):
    """The rows or the columns: their `labels` in order, if any, and the words that name them."""

    labels: Sequence[int] = ()
    name: str = ""


def is_numbering(labels: Sequence[int], start: int) -> bool:
    return bool(labels) and sorted(labels) == list(range(start, start + len(labels)))


def axis_of(labels: Sequence[object], name: str = "") -> Axis:
    """From labels such as 3, "3", "opp 3" or "j=3". Those without numbers say nothing."""
    found = [list(_LABEL.finditer(str(label))) for label in labels]
    if not found or not all(found):
        return Axis((), name)
    words = str(labels[0])[: found[0][-1].end(1)]
    return Axis([_number(matches[-1]) for matches in found], f"{name} {words}")


def header_axis(line: str, size: int) -> tuple[str, Axis] | None:
    """The corner and the columns of a line that ends in `size` labels which are all alike."""
    # Between commas alone, "1,0" is two labels.
    text = line if ";" in line or "\t" in line else line.replace(",", " ")
    found = list(_LABEL.finditer(text))[-size:]
    if size < 2 or len(found) < size or _letters(text[found[-1].end() :]):
        return None
    words, *others = {_letters(label[1]) for label in found[1:]}
    corner = text[: found[0].end(1)]
    if others or not _letters(corner).endswith(words):
        return None
    if words:
        corner = corner[: corner.lower().rindex(words.split()[0])]
    return corner, Axis(list(map(_number, found)), words)


def name_axes(rows: Axis, columns: Axis, corner: str, titles: str) -> tuple[Axis, Axis]:
    """Add what the corner says, and any title such as "rows: opponent"."""
    down, across = rows.name, columns.name
    named = [found[0] for found in _PLAYER.finditer(corner)]
    if len(set(map(player_of, named))) > 1:
        down, across = f"{down} {named[0]}", f"{across} {named[-1]}"
    elif player_of(down) and named:
        across += f" {corner}" if player_of(down) != player_of(corner) else ""
    elif player_of(corner) == "opponent" and not player_of(across):
        raise InputError(
            f"the corner reads {quoted(corner.strip())}, which may name the rows or the columns. "
            r"Write score\opponent if a row is the player's own score, or else opponent\score."
        )
    else:
        down += f" {corner}"
    for kind, name in _AXIS_FIRST.findall(titles) or (f[::-1] for f in _AXIS_LAST.findall(titles)):
        if found := _PLAYER.search(name):
            is_down = kind.lower() in ("row", "down")
            down, across = down + f" {found[0]}" * is_down, across + f" {found[0]}" * (not is_down)
    if _COUNTS_DOWN.search(f"{corner} {down} {across}"):
        raise InputError("its labels seem to be points still needed. Label it by the scores.")
    return Axis(rows.labels, down), Axis(columns.labels, across)


def check_captions(rows: Axis, columns: Axis, over: str, under: str) -> None:
    """Words over the header or under the table may be meant for it, and would turn it round."""
    if player_of(rows.name) or player_of(columns.name):
        return
    down, across = name_axes(Axis(), Axis(), "", under)
    spans = re.fullmatch(r"(?i)\W*(my|own|your|player'?s?) (own )?score\W*\w?\W*", over)
    if spans or player_of(down.name) == "opponent" or player_of(across.name) == "own":
        raise InputError(
            f"{quoted((over if spans else under).strip())} may mean that a row is the opponent's "
            r"score. Say so in the corner, as opponent\score, or else write score\opponent."
        )


def arrange(table: list[list[Any]], rows: Axis, columns: Axis) -> list[list[Any]]:
    """The table with a row for each own score, and a column for each opponent's, from 0 up."""
    down, across = _order(rows, len(table), "row"), _order(columns, len(table), "column")
    by_row, by_column = player_of(rows.name), player_of(columns.name)
    if by_row and by_row == by_column:
        raise InputError(
            "its labels give both the rows and the columns to one player. "
            r"Name them in the corner, as score\opponent."
        )
    if by_row == "opponent" or by_column == "own":
        return [[table[i][j] for i in down] for j in across]
    return [[table[i][j] for j in across] for i in down]


def _order(axis: Axis, size: int, what: str) -> Sequence[int]:
    if not axis.labels:
        return range(size)
    if not (is_numbering(axis.labels, 0) or is_numbering(axis.labels, 1)):
        raise InputError(
            f"the {what} labels are {quoted(' '.join(map(str, axis.labels)))}, "
            f"and should be each score from 0 to {size - 1} once."
        )
    return sorted(range(size), key=axis.labels.__getitem__)


def player_of(name: str) -> Player | None:
    """Whose score these words speak of. "Score of the opponent" is the opponent's."""
    found = list(_PLAYER.finditer(name))
    return "opponent" if any(f["opponent"] for f in found) else "own" if found else None


def names_the_opponent_first(line: str) -> bool:
    """As in "opponent 3, me 0"."""
    first, second, *_ = *re.split(r"(?<![A-Za-z])\d+", line, maxsplit=2), ""
    return player_of(first) == "opponent" != player_of(second)


def check_bounds(line: str) -> None:
    """Words that may move a threshold by one."""
    if found := _BOUND.search(line):
        raise InputError(f"{quoted(found[0])} leaves it unclear at which turn total it holds.")


def _letters(text: str) -> str:
    return " ".join(re.findall(r"[^\W\d_]+", text.lower()))


def _number(label: re.Match[str]) -> int:
    return int(label[2][:9])
