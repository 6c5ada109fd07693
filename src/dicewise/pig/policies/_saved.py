"""A whole policy as JSON: its hold table, and the turn totals above it where it rolls again.

{"format": 1, "game": "pig", "goal": 100, "hold": [[21, …], …],
 "roll_again": [[score, opponent, first turn total, last turn total], …]}
"""

import json
from typing import TYPE_CHECKING, Any

from dicewise._errors import InputError
from dicewise._text import quoted
from dicewise.pig.policies._policy import Policy

if TYPE_CHECKING:
    from dicewise.pig.policies._policy import Decisions

FORMAT = 1


def policy_to_json(policy: Policy) -> str:
    import numpy as np

    goal = policy.rules.goal
    again = policy.decisions & (np.arange(goal) > policy.hold[..., np.newaxis])
    # A run of rolling has an edge at its first turn total, and another just past its last.
    edges = np.argwhere(np.diff(again, prepend=False, append=False))
    document = {
        "format": FORMAT,
        "game": policy.rules.name,
        "goal": goal,
        "hold": policy.hold.tolist(),
        "roll_again": np.column_stack([edges[::2], edges[1::2, 2] - 1]).tolist(),
    }
    return json.dumps(document, separators=(",", ":")) + "\n"


def policy_from_json(text: str) -> tuple[list[list[Any]], Any]:
    """The hold table and the runs of rolling again, both still to be checked.

    What `solve --json` and `learn --json` print has a hold table too, and is read the same way.
    """
    try:
        document = json.loads(text)
    except json.JSONDecodeError as error:
        raise InputError(f"the JSON is broken at line {error.lineno}: {error.msg}.") from None
    except (RecursionError, ValueError):
        raise InputError("the JSON is nested too deeply, or has a number too long.") from None
    if (version := document.get("format", FORMAT)) != FORMAT:
        raise InputError(
            f"it has format {quoted(version)}, and this dicewise reads format {FORMAT}. "
            "A newer dicewise may read it."
        )
    hold = document.get("hold")
    if not isinstance(hold, list) or not all(isinstance(row, list) for row in hold):
        raise InputError('a policy in JSON has a list of rows under "hold", or is just that list.')
    return hold, document.get("roll_again", [])


def roll_again(decisions: "Decisions", runs: Any) -> "Decisions":
    """A copy of `decisions` that also rolls in each run."""
    if not isinstance(runs, list):
        raise InputError(f'"roll_again" is a list, not {quoted(runs)}.')
    decisions = decisions.copy()
    for run in runs:
        match run:
            case [int(i), int(j), int(first), int(last)] if (
                min(run) >= 0 and max(run) < len(decisions) and first <= last
            ):
                decisions[i, j, first : last + 1] = True
            case _:
                raise InputError(
                    f'{quoted(run)} under "roll_again" is not [score, opponent, first, last].'
                )
    return decisions
