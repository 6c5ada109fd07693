"""A policy's exact chances, the best response to it, and its loss against optimal play."""

import hashlib
from dataclasses import asdict
from functools import cached_property
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from dicewise._support.errors import InputError
from dicewise.pig._dice import dice_of
from dicewise.pig._rules import Rules
from dicewise.pig._solver import Progress
from dicewise.pig.grading._cells import WrongCell, wrong_cells_of
from dicewise.pig.grading._duel import Duel
from dicewise.pig.grading._mistakes import Mistake, Mistakes
from dicewise.pig.grading._slips import Slip, slips_in_table, slips_in_values
from dicewise.pig.grading._turn import Bools, Floats, Turns, best_turns, turns_of
from dicewise.pig.grading._values import grade_values
from dicewise.pig.policies import Policy
from dicewise.pig.policies._built_in import DecisionTable, HoldAt, KeepPace, Optimal, optimal_for
from dicewise.pig.policies._policy import MAX_TABLE_GOAL

MAX_GOAL_WITH_WIPES = 200
LISTED_MISTAKES = 10
# A loss smaller than this is the rounding of two chances near one half.
ROUNDING = 1e-14
_USUAL_ROUNDS = 8

_known_turns: WeakKeyDictionary[Policy, Turns] = WeakKeyDictionary()


class Seats(NamedTuple):
    """A chance of winning when moving first, and when moving second."""

    first: float
    second: float


def check_goal(rules: Rules) -> None:
    limit = MAX_GOAL_WITH_WIPES if rules.wipe else MAX_TABLE_GOAL
    if rules.goal > limit:
        raise InputError(f"{rules.name} can be graded at goals up to {limit}, not {rules.goal:,}.")


def check_tolerance(tolerance: float | None) -> None:
    if tolerance is not None and not 0 <= tolerance <= 1:
        raise InputError(f"The tolerance runs from 0 to 1, not {tolerance}.")


def duel(policy: Policy, other: Policy) -> Duel:
    if policy.rules != other.rules:
        raise InputError(f"{policy.name} plays {policy.rules}, but {other.name} {other.rules}.")
    check_goal(policy.rules)
    for player in policy, other:
        if player not in _known_turns:
            _known_turns[player] = turns_of(player.rows(), dice_of(player.rules))
    return Duel(_known_turns[policy], _known_turns[other])


def _seats(game: Duel) -> Seats:
    (first, _), (_, second) = np.minimum(game.chances[:, 0, 0], 1).tolist()
    return Seats(first, second)


def _shortfall(seats: Seats) -> float:
    shortfall = 0.5 - (seats.first + seats.second) / 2
    return shortfall if shortfall > ROUNDING else 0.0


def win_chances(policy: Policy, other: Policy) -> Seats:
    """The chance that `policy` beats `other`, in each seat."""
    return _seats(duel(policy, other))


def loss(policy: Policy) -> float:
    """One half, less the policy's chance against optimal play averaged over both seats."""
    return _shortfall(win_chances(policy, optimal_for(policy.rules)))


def wrong_cells(policy: Policy) -> Bools:
    """A cell that the solver leaves open is never wrong."""
    return np.ma.filled(policy.hold != optimal_for(policy.rules).hold, False)


def best_reply(policy: Policy, other: Policy, name: str) -> Policy:
    """The best turn from each pair of scores, if `policy` then plays on against `other`."""
    turns = best_turns(duel(policy, other).chances[1], dice_of(policy.rules))
    return DecisionTable(name, policy.rules, (rolls for rolls, _ in turns))


def best_response(policy: Policy, progress: Progress | None = None) -> Policy:
    """The policy that beats this one most often, from every state and in either seat."""
    # Policy iteration. Each round wins at least as often, so it ends by repeating itself.
    response: Policy = optimal_for(policy.rules)
    seen: set[bytes] = set()
    while True:
        response = best_reply(response, policy, f"best response to {policy.name}")
        if (mark := fingerprint(response)) in seen:
            return response
        seen.add(mark)
        if progress:
            progress(len(seen), max(_USUAL_ROUNDS, len(seen) + 1))


def fingerprint(policy: Policy) -> bytes:
    digest = hashlib.blake2b()
    for rolls in policy.rows():
        digest.update(np.packbits(rolls).tobytes())
    return digest.digest()


class Measures:
    """The figures on one policy.

    `first` and `second` are its chances against `against`. `loss`, `wrong_cells` and the mistakes
    always measure it against optimal play. If it came with `values`, they are graded too.
    """

    def __init__(
        self,
        policy: Policy,
        against: Policy,
        progress: Progress | None = None,
        tolerance: float | None = None,
    ) -> None:
        check_tolerance(tolerance)
        self._progress = progress
        self.policy, self.against, self.rules = policy, against, policy.rules
        self._optimal = optimal_for(self.rules)
        self._duel = duel(policy, self._optimal)
        versus_optimal = _seats(self._duel)
        self.loss = _shortfall(versus_optimal)
        self.first, self.second = (
            versus_optimal if isinstance(against, Optimal) else win_chances(policy, against)
        )
        self.values = None
        if policy.answer:
            self.values = grade_values(policy.answer, self._optimal.solution, tolerance)
        self.is_users = not isinstance(policy, Optimal | HoldAt | KeepPace)

    @cached_property
    def best_response(self) -> Seats:
        """The chances of the opponent who best exploits this policy."""
        return win_chances(best_response(self.policy, self._progress), self.policy)

    @property
    def wrong(self) -> Bools:
        """[score, opponent]: where its hold table is not the optimal one."""
        return wrong_cells(self.policy)

    @property
    def wrong_cells(self) -> int:
        return int(self.wrong.sum())

    @cached_property
    def cells(self) -> list[WrongCell]:
        """The wrong ones, row by row."""
        return wrong_cells_of(self.policy, self._optimal.solution, self.wrong)

    @cached_property
    def slips(self) -> list[Slip]:
        """The usual bugs that would give this answer. Values tell more than a table does."""
        solution, values = self._optimal.solution, self.policy.answer and self.policy.answer.values
        if self.values and self.values.wrong:
            assert isinstance(values, np.ndarray)
            return slips_in_values(values, solution, self.values.tolerance)
        return slips_in_table(self.policy, solution, self.cells) if self.is_users else []

    @property
    def costs(self) -> Floats:
        """[score, opponent]: what its mistakes there cost. They add up to `loss`."""
        return self._mistakes.costs

    def mistakes(self, count: int | None = LISTED_MISTAKES) -> list[Mistake]:
        """The costliest `count` of its mistakes in states that it reaches; with None, all."""
        return self._mistakes.costliest(count)

    @cached_property
    def _mistakes(self) -> Mistakes:
        return Mistakes(self.policy, self._optimal.solution, self._duel.visits[0])

    def to_json(self, *, mistakes: int = LISTED_MISTAKES) -> dict[str, object]:
        return {
            "game": self.rules.name,
            "goal": self.rules.goal,
            "policy": self.policy.name,
            "against": self.against.name,
            "first": self.first,
            "second": self.second,
            "best_response": self.best_response._asdict(),
            "loss": self.loss,
            "wrong_cells": self.wrong_cells,
            "wrong": [cell.to_json() for cell in self.cells],
            "values": self.values and self.values.to_json(),
            "slips": [asdict(slip) for slip in self.slips],
            "reached_mistakes": self._mistakes.reached,
            "unreached_mistakes": self._mistakes.unreached,
            "mistakes": [mistake.to_json() for mistake in self.mistakes(mistakes)],
        }
