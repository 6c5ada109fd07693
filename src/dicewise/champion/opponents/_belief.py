"""Each opponent's kind and cup, by Bayes' rule.

    P(kind, cup | moves) ∝ P(kind | earlier showdowns) · P(cup) · Π P(move | kind, cup)

A push rolls a new cup, so the moves up to a player's last push are left out. In a solved round,
the solutions say how the champion and a perfect player move.
"""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache, lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from dicewise.agents import CupBelief
from dicewise.champion import solved_likelihood, start_of
from dicewise.champion.network import NotedPosition
from dicewise.champion.opponents._kernels import chances_of, replay, scratch
from dicewise.champion.opponents._model import (
    CHAMPIONS_WAY,
    PERFECT,
    PRIORS,
    WAYS,
    shipped_model,
)
from dicewise.equilibrium import endgame_chance, endgame_likelihood
from dicewise.michigan import (
    Action,
    Bid,
    Challenge,
    Exact,
    Floats,
    Pass,
    Showdown,
    State,
    View,
    all_cups,
)
from dicewise.michigan.batch import CHALLENGE, CHALLENGE_EARLIER, EXACT, FIRST_BID, PASS
from dicewise.michigan.batch.compiled import Games, Numbers
from dicewise.michigan.batch.position import take, tally_of

_CREDIT = 0.6
"""The power to which a showdown's likelihood is raised: nobody is just like any one kind."""
_NEVER = 1e-9


class OpponentBelief(CupBelief):
    """`opponents` has a name from `PRIORS` for each seat. With `endgames`, solutions are used."""

    def __init__(self, view: View, opponents: Sequence[str], endgames: bool) -> None:
        self.start = start_of(view)
        self.is_solved = (
            endgames and endgame_chance(replace(self.start, seat=view.seat)) is not None
        )
        self.unexplained: list[Action] = []
        """The moves of perfect players that the solution never makes. They are left out."""
        evidence, spent = np.zeros((view.players, len(WAYS))), frozenset[int]()
        for showdown in view.showdowns:
            evidence += _CREDIT * _evidence(showdown, spent, endgames)
            if isinstance(showdown.call.move, Exact):
                spent |= view.exact_used & {showdown.call.seat}
        self._joints: list[Floats] = []
        for seat, name in enumerate(opponents):
            logs = np.where(PRIORS[name] > 0, evidence[seat], -np.inf)
            joint = np.outer(
                PRIORS[name] * np.exp(logs - logs.max()), all_cups(view.hidden(seat)).fair
            )
            self._joints.append(joint / joint.sum())
        for number in _telling(view.history):
            if (seat := view.history[number].seat) != view.seat:
                moves = view.history[: number + 1]
                joint = self._joints[seat] * _likelihood(self.start, moves, self.is_solved)
                if opponents[seat] == "perfect" and self.is_solved and joint.sum() < _NEVER:
                    self.unexplained.append(moves[-1])
                else:
                    self._joints[seat] = joint / joint.sum()
        super().__init__(view, [joint.sum(0) for joint in self._joints])

    def joint(self, seat: int) -> Floats:
        """At [kind, cup], the chance of both."""
        return self._joints[seat]


def solved_likelihoods(start: View, moves: Sequence[Action]) -> Floats:
    """For each cup, how often the champion makes the last of these moves, and a perfect player."""
    return np.array([solved_likelihood(start, moves), endgame_likelihood(start, moves)])


@cache
def tallies(dice: int) -> Numbers:
    """Of `all_cups`."""
    return np.array([*map(tally_of, all_cups(dice).dice)])


def _telling(history: Sequence[Action]) -> list[int]:
    """The places of the moves that were made from the cups that their makers still hold."""
    pushes = {a.seat: n for n, a in enumerate(history) if isinstance(a.move, Bid) and a.move.push}
    return [n for n, action in enumerate(history) if n > pushes.get(action.seat, -1)]


@lru_cache(maxsize=512)
def _likelihood(start: View, moves: tuple[Action, ...], is_solved: bool) -> Floats:
    """At [kind, cup], the chance of the last of these moves."""
    games, choices, counts = _replayed(start, moves)
    cups = tallies(games["hidden"][-1, moves[-1].seat])
    by_way = _by_way(games[-1:], cups, choices[-1:], counts[-1:])
    if not is_solved:
        return _by_kind(by_way)
    by_way[CHAMPIONS_WAY], perfect = solved_likelihoods(start, moves)
    by_kind = _by_kind(by_way)
    by_kind[PERFECT] = perfect
    return by_kind


@lru_cache(maxsize=2048)
def _evidence(showdown: Showdown, spent: frozenset[int], endgames: bool) -> Floats:
    """At [seat, kind], the log likelihood of the moves that were made from the cup shown.

    `spent` has the seats that had used their exact by then.
    """
    evidence, history = np.zeros((len(showdown.dice), len(WAYS))), showdown.history
    if history[-1].move == Exact(showdown.call.seat):
        history = history[:-1]  # The model says only what a player does on turn.
    if showdown.claim is None or not _telling(history):
        return evidence
    table = State.new(len(showdown.dice), dice=showdown.starting_dice, rules=showdown.rules)
    table = replace(table, dice=showdown.dice, special=showdown.special, exact_used=spent)
    start = start_of(replace(table, lives=showdown.lives, opener=history[0].seat).view(0))
    games, choices, counts = _replayed(start, history)
    places = np.array(_telling(history))
    seats = [history[place].seat for place in places]
    cups = np.array([tally_of(showdown.cups[seat]) for seat in seats])
    by_way = _by_way(take(games, places), cups, choices[places], counts[places])
    if endgames and endgame_chance(start) is not None:
        for column, (place, seat) in enumerate(zip(places, seats, strict=True)):
            if place == len(showdown.history) - 1:
                break
            cup = all_cups(showdown.dice[seat] - len(showdown.pushed[seat])).column
            chances = solved_likelihoods(start, history[: place + 1])[0]
            by_way[CHAMPIONS_WAY, column] = chances[cup[showdown.cups[seat]]]
    np.add.at(evidence, seats, np.log(_by_kind(by_way)).T)
    return evidence


def _replayed(start: View, moves: Sequence[Action]) -> tuple[Games, Numbers, Numbers]:
    """For each move: the position before it, the nearest choice, and its count if it is a bid."""
    numbers = np.array([_numbers(moves, place) for place in range(len(moves))])
    games, choices = take(_row_of(start), np.zeros(len(moves), np.intp)), np.empty(len(moves), int)
    replay(games, numbers[:, :2].copy(), choices)
    return games, choices, numbers[:, 2].copy()


@lru_cache(maxsize=16)
def _row_of(start: View) -> Games:
    return NotedPosition.of(start).as_batch()


def _numbers(moves: Sequence[Action], place: int) -> tuple[int, int, int]:
    match move := moves[place].move:
        case Bid(count, face, push):
            return FIRST_BID + 6 * (count - 1) + face - 1, tally_of(push), count
        case Challenge(seat):
            return CHALLENGE if seat == moves[place - 1].seat else CHALLENGE_EARLIER, 0, 0
    return PASS if isinstance(move, Pass) else EXACT, 0, 0


def _by_way(games: Games, cups: Numbers, choices: Numbers, counts: Numbers) -> Floats:
    model, chances = shipped_model(), np.empty((WAYS.shape[1], len(cups)))
    chances_of(games, cups, choices, counts, model.manners, model.network, *scratch(), chances)
    return chances


def _by_kind(by_way: NDArray[Any]) -> Floats:
    return np.asarray(WAYS @ by_way)
