"""A whole policy as JSON: its hold table, and the turn totals above it where it rolls again.

{"format": 1, "game": "pig", "goal": 100, "hold": [[21, …], …],
 "roll_again": [[score, opponent, first turn total, last turn total], …]}
"""

import json
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Any

from dicewise._support.errors import InputError
from dicewise._support.text import quoted
from dicewise.pig._answers._answer import FORMAT
from dicewise.pig._rules import Rules

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

    Decisions = NDArray[np.bool_]


def policy_to_json(rules: Rules, rows: Iterable["Decisions"]) -> str:
    import numpy as np

    hold, runs = [], []
    for score, rolls in enumerate(rows):
        # A run of rolling has an edge at its first turn total, and another just past its last.
        edges = np.argwhere(np.diff(rolls, prepend=False, append=False)).reshape(-1, 4)
        hold.append(edges[edges[:, 1] == 0, 3].tolist())
        runs += [[score, j, first, past - 1] for j, first, _, past in edges.tolist() if first]
    document = {
        "format": FORMAT,
        "game": rules.name,
        "goal": rules.goal,
        "hold": hold,
        "roll_again": runs,
    }
    return json.dumps(document, separators=(",", ":")) + "\n"


def roll_again(rules: Rules, rows: Iterable["Decisions"], runs: Any) -> Iterator["Decisions"]:
    """A policy's rows, which now also roll in each run."""
    if not isinstance(runs, list):
        raise InputError(f'"roll_again" is a list, not {quoted(runs)}.')
    by_score = defaultdict(list)
    for run in runs:
        match run:
            case [int(i), int(j), int(first), int(last)] if (
                min(run) >= 0 and max(run) < rules.goal and first <= last
            ):
                by_score[i].append((j, slice(first, last + 1)))
            case _:
                raise InputError(
                    f'{quoted(run)} under "roll_again" is not [score, opponent, first, last].'
                )
    for score, rolls in enumerate(rows):
        for run in by_score[score]:
            rolls[run] = True
        yield rolls
