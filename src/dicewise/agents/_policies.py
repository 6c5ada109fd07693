"""Asking an agent how often it makes each move, with each cup that it might hold."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from dicewise._support.errors import IllegalMoveError, InputError
from dicewise._support.text import quoted
from dicewise._support.usercode import describe_error
from dicewise.michigan import Floats, Move, View, all_cups, faces_phrase


def policy_table(agent: Any, view: View, wanted: NDArray[np.bool_]) -> dict[Move, Floats]:
    """For each move, its chance with each of `all_cups` that is wanted, and 0 with the others."""
    cups = all_cups(len(view.cup)).dice
    table: dict[Move, Floats] = defaultdict(lambda: np.zeros(len(cups)))
    try:
        if hasattr(agent, "policy_for_cups"):
            for move, chances in _mapping(agent.policy_for_cups(view)).items():
                table[move] += np.where(wanted, chances, 0)
        else:
            for place in np.flatnonzero(wanted).tolist():
                for move, chance in _mapping(agent.policy(replace(view, cup=cups[place]))).items():
                    table[move][place] = chance
        for move in [move for move, chances in table.items() if chances.any()]:
            view.check(move)
    except IllegalMoveError as error:
        raise InputError(f"The policy makes an illegal move {_when(view)}: {error}") from None
    except (Exception, SystemExit) as error:
        raise InputError(f"The policy raised {describe_error(error)}, {_when(view)}.") from None
    chances = np.array([np.zeros(len(cups)), *table.values()])
    is_sound = (chances >= 0).all(axis=0) & (abs(chances.sum(axis=0) - wanted) < 1e-4)
    if not is_sound.all():
        raise InputError(
            f"The policy's chances must be 0 or more, and add up to 1. They do not with the cup "
            f"{faces_phrase(cups[np.argmin(is_sound)])}, {_when(view)}."
        )
    return {move: chances for move, chances in table.items() if chances.any()}


def _mapping(policy: object) -> Mapping[Move, Any]:
    if not isinstance(policy, Mapping):
        raise TypeError(f"a policy is a dict from moves to chances, not {quoted(policy)}")
    return policy


def _when(view: View) -> str:
    moves = ", ".join(str(action.move) for action in view.history)
    return f"after {moves}" if moves else "at the opening"
