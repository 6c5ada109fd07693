"""The policy that an answer gives, or that its values lead to."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from dicewise._support.errors import InputError
from dicewise.pig._answers._answer import Answer
from dicewise.pig._rules import Rules
from dicewise.pig.policies._built_in import DecisionTable, HoldTable, optimal_for
from dicewise.pig.policies._policy import Policy
from dicewise.pig.policies._saved import roll_again

if TYPE_CHECKING:
    from dicewise.pig.policies._policy import Decisions


@contextmanager
def blaming(name: str) -> Iterator[None]:
    """Start each refusal with the file's name."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{name}: {error}") from None


def policy_of(name: str, rules: Rules, answer: Answer) -> Policy:
    policy: Policy
    if answer.table is not None:
        policy = HoldTable(name, rules, answer.table)
        if answer.runs:
            policy = DecisionTable(name, rules, roll_again(rules, policy.rows(), answer.runs))
    else:
        rolls = _greedy(rules, answer) if answer.rolls is None else (r == 1 for r in answer.rolls)
        policy = DecisionTable(name, rules, rolls)
    policy.answer = answer
    return policy


def _greedy(rules: Rules, answer: Answer) -> "Decisions":
    """The better choice by the values. Where they have too few digits to tell, it is the best."""
    import numpy as np

    from dicewise.pig._sweep import complete, rounding_of, sweep

    assert answer.values is not None
    advantage = answer.advantage
    if advantage is None:
        _, roll, hold = sweep(rules, complete(rules, answer.values))
        advantage = roll - hold
    best = optimal_for(rules).solution.choices()
    doubt = 2 * rounding_of(answer.values) + 1e-12
    is_blurred = (np.abs(advantage) <= doubt) & (np.abs(best.advantage) <= 2 * doubt)
    return np.where(is_blurred, best.rolls, advantage > 0)
