"""What the work itself says of a candidate: in its title, its file's name, and its numbers."""

import re
from dataclasses import replace
from pathlib import PurePosixPath

from dicewise.pig._answers._reading import Candidate, Doubt, Reading, Standing

_MINE = re.compile(r"\b(my|mine|our|ours|answer|computed|actual|got|final|converged)\b(?! score)")
_FINAL = re.compile(r"\b(final|converged)\b")
_QUOTED = re.compile(
    r"\b(expected|reference|example|sample|known|handout|textbook|instructor|teacher|published)\b"
)
_DRAFT = re.compile(
    r"\b(initial|draft|old|buggy|first (try|attempt)"
    r"|(sweep|iteration) \d+|\d+ (sweep|iteration)s?)\b"
)
# The caption "Table 1" may stand under its table, and "not" may turn any word round.
_UNSURE = re.compile(r"^\W*(table|fig\w*)\W*\d|\bnot\b|n['’]t\b")
_DIFFERENCES = re.compile(r"\b(diff\w*|delta|errors?|changes?|residuals?|minus)\b")
_SIMULATED = re.compile(r"simulat|\brates?\b|empirical|observed|\bgames\b|\btrials\b|frequenc")
_VALUES = re.compile(r"\bvalues?\b|\b[vp]\b|probabilit|\bchances?\b")
_README = re.compile(r"\b(readme|notes?|instructions|licen[cs]e)\b")


def _words(text: str) -> str:
    return re.sub(r"[_/]", " ", text).lower()


def is_a_readme(name: PurePosixPath) -> bool:
    return bool(_README.search(_words(name.stem)))


def standing_of(name: PurePosixPath) -> Standing:
    """Of a file or a variable with this name."""
    if _QUOTED.search(words := _words(str(name))) and not _MINE.search(words):
        return Standing.QUOTED
    return Standing.README if is_a_readme(name) else Standing.HANDED_IN


def is_claimed(candidate: Candidate) -> bool | None:
    """True if it is called the answer, false if it is called something else, and else None."""
    for words in _words(candidate.title), _words(PurePosixPath(candidate.file).stem):
        mine = bool(_MINE.search(words))
        other = bool(_QUOTED.search(words) or (_DRAFT.search(words) and not _FINAL.search(words)))
        if mine or other:
            return None if mine == other or _UNSURE.search(words) else mine
    return None


def is_quoted(candidate: Candidate) -> bool:
    return is_claimed(candidate) is False and bool(_QUOTED.search(_words(candidate.title)))


def sifted(reading: Reading, name: str = "") -> Reading:
    """Without the tables that cannot be an answer. `name` is that of their file."""
    kept = Reading(doubts=list(reading.doubts))
    for candidate in reading.candidates:
        answer, words = candidate.answer, _words(f"{candidate.title} {name}")
        cells = [cell for row in answer.table or () for cell in row]
        large = [cell for cell in cells if cell > answer.goal + 1]
        is_square = answer.values is not None and _is_a_square(candidate)
        if (cells and not any(cells)) or (answer.values is None and _never_rolls(candidate)):
            what = "is all zeros"
        elif set(cells) == {0, 1}:
            what = "has only 0 and 1, and no turn totals"
        elif (0 in cells or is_square) and _DIFFERENCES.search(words):
            what = "has differences"
        elif 2 * len(large) > len(cells) and len(set(large)) > 2:
            what = "has counts or percentages, and no turn totals"
        elif is_square and _SIMULATED.search(words):
            what = "has simulated win rates"
        else:
            if is_square and not _VALUES.search(words):
                candidate = replace(candidate, standing=max(candidate.standing, Standing.LEFT_OVER))
            kept.candidates.append(_unpadded(candidate))
            continue
        place = f" ({candidate.place})" if candidate.place else ""
        kept.doubts.append(Doubt(f"its table{place} {what}.", slight=True))
    return kept


def _never_rolls(candidate: Candidate) -> bool:
    """Not even to start a turn: it is an array that was never filled in."""
    return candidate.answer.rolls is not None and not (candidate.answer.rolls == 1).any()


def _is_a_square(candidate: Candidate) -> bool:
    """Whether it has a chance for each pair of scores, and no more."""
    import numpy as np

    values = candidate.answer.values
    return values is not None and len(values) > 1 and bool(np.isnan(values[..., 1:]).all())


def _unpadded(candidate: Candidate) -> Candidate:
    """An array with room for the goal itself has zeros in its last row and column."""
    table = candidate.answer.table
    if not table or any(table[-1]) or any(row[-1] for row in table):
        return candidate
    inner = [row[:-1] for row in table[:-1]]
    return replace(candidate, answer=replace(candidate.answer, goal=len(inner), table=inner))
