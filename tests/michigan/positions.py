"""Rounds on dice chosen by hand."""

from dataclasses import replace

import pytest

from dicewise import IllegalMoveError
from dicewise.michigan import MICHIGAN, State


def dealt(rules, *cups, moves=(), most=5, lives=None):
    rules = replace(MICHIGAN, **rules) if isinstance(rules, dict) else rules
    dice = [len(cup) for cup in cups]
    state = State.new(len(cups), dice=dice, rules=rules, most=most, lives=lives).deal(cups)
    for move in moves:
        state = state.play(move)
    return state


def refusal(state, *move):
    with pytest.raises(IllegalMoveError) as caught:
        state.play(*move)
    return str(caught.value)
