"""Working a cheat sheet out from a game's solution.

The bluffs are as frequent as the solution's, and the lowest bid is one of its usual openings. That
and the limits are changed one at a time, for as long as a change wins more of the round. Each try
is valued by a walk over every deal, so no luck comes into it.

The opponent is mostly the solution, and otherwise a plain or a careless player. The solution alone
would not do: against it, many a challenge that loses to an honest player costs nothing.
"""

import math
from collections.abc import Iterable
from functools import cache, cached_property
from typing import Any

import numpy as np

from dicewise.equilibrium._cheat_sheet import SIXTHS, CheatSheet, Entry
from dicewise.equilibrium._games import dice_won, graph_of
from dicewise.equilibrium._measure import Walker, player_of
from dicewise.equilibrium._plain import PLAIN_PLAYERS, Style, plain_player
from dicewise.equilibrium._recall import least_recall
from dicewise.equilibrium._shipped import shipped, shipped_dice
from dicewise.equilibrium._solve import shipped_solution
from dicewise.equilibrium._start import Endgame, before_the_deal
from dicewise.equilibrium._strategy import Strategy
from dicewise.michigan import USUAL_DICE, Bid, Rules

_USUAL_OPENING = 0.02
_LEAST_GAIN = 0.001
"""Of the round's stake. Smaller gains would only make the tables ragged."""
_OTHERS = {style: 0.25 * share for style, share in PLAIN_PLAYERS.items()} | {Style(0.8): 0.15}
"""The opponents besides the solution, with their shares. The last one bids carelessly."""
_CUT = 1e-4


class Seat:
    """One side of a solved round, to be played from a sheet."""

    def __init__(self, game: Endgame, side: int) -> None:
        self._game, self._side, self._solved = game, side, shipped().read(game)
        graph, worth, start = self._solved.graph, self._solved.worth, before_the_deal(game)
        self._recall = least_recall(graph, side, np.ones(len(graph.move), bool))
        self._walker = Walker(graph, side, 1 - worth if side else worth)
        tables = {0: start.deal([(1,) * dice for dice in start.dice])}
        for node, move, target in zip(graph.source, graph.move, graph.target, strict=True):
            if target < graph.first_end and target not in tables:
                tables[target] = tables[node].play(graph.moves[move])
        self._turns = [
            (table, self._recall.first[self._recall.base[node]], graph.moves_at(node))
            for node, table in tables.items()
            if table.turn == side
        ]

    def strategy(self, entry: Entry) -> Strategy:
        graph, side = self._solved.graph, self._side
        weights = np.zeros((len(self._recall.edge), len(graph.rolls(0, side).cups)))
        for table, first, moves in self._turns:
            for move, shares in entry.policy(table).items():
                weights[first + moves.index(move)] = shares
        return Strategy(graph, side, self._recall, np.rint(SIXTHS * weights).astype(np.uint8))

    @cached_property
    def _opponents(self) -> dict[Strategy, float]:
        graph, side = self._solved.graph, 1 - self._side
        shares = {self._solved.strategies[side]: 1 - sum(_OTHERS.values())}
        paid = dice_won(self._game.single_round or self._game, side)
        for style, share in _OTHERS.items():
            recall, policy = plain_player(graph, side, paid, style)
            weights = np.rint(1000 * policy).astype(np.uint16)
            shares[Strategy(graph, side, recall, weights)] = share
        return shares

    def won(self, entry: Entry) -> float:
        """The share of the round's stake that the entry wins, against the mix of opponents."""
        graph, side, walker = self._solved.graph, self._side, self._walker
        own, chance = self.strategy(entry), 0.0
        for other, share in self._opponents.items():
            pair = (other, own) if side else (own, other)
            places, theirs = (pair[0].start, pair[1].start), graph.rolls(0, 1 - side).fair
            chances = walker.expected(pair, places, theirs, _CUT)
            chance += share * float(chances @ graph.rolls(0, side).fair)
        return (chance - walker.least) / walker.stake


def usual_openings(game: Endgame) -> dict[Bid, int]:
    """The solution's, each with how often to bluff if it is made the lowest bid.

    That is how often the solution bluffs, among the cups with which the sheet may.
    """
    grid, openings = shipped_solution(game).grid(), dict[Bid, int]()
    bids = [move for move in grid.moves if isinstance(move, Bid)]
    is_sure = grid.matching >= [[bid.count] for bid in bids]
    is_lacking = grid.matching == 0
    bluffs = (grid.probabilities * is_lacking).sum(axis=0)
    for row in np.flatnonzero(grid.shares >= _USUAL_OPENING).tolist():
        held = grid.held * ~is_sure[row:].any(axis=0) * is_lacking[row:].any(axis=0)
        openings[bids[row]] = round(SIXTHS * held @ bluffs / held.sum()) if held.any() else 0
    return openings


def fit_entry(rules: Rules, own: int, other: int) -> Entry:
    game = Endgame(dice=(own, other), rules=rules)
    seats, openings = (Seat(game, 0), Seat(game.swapped, 1)), usual_openings(game).items()

    @cache
    def won(entry: Entry) -> float:
        return sum(seat.won(entry) for seat in seats) / 2

    def changed(entry: Entry, changes: Iterable[dict[str, Any]]) -> Entry:
        best = max((entry._replace(**change) for change in changes), key=won)
        return best if won(best) > won(entry) + _LEAST_GAIN else entry

    fields = ["challenge", *["challenge_ones"] * bool(rules.wild_ones), "stop"]
    entry, before = Entry(*next(iter(openings)), min(other + 1, 3), 2, other + 1), None
    while entry != before:
        before = entry
        for field in fields:
            entry = changed(entry, ({field: limit} for limit in range(1, other + 2)))
        entry = changed(entry, ({"lowest": bid, "bluff": bluff} for bid, bluff in openings))
    return entry


def fit_cheat_sheet(rules: Rules) -> CheatSheet:
    """The sheet of a game that the package holds whole. It has no scores yet."""
    entries = {dice: fit_entry(rules, *dice) for dice in shipped_dice(rules)}

    @cache
    def best_response(game: Endgame, side: int) -> float:
        """A lower bound on its chance of the whole game, from this side of this round."""
        graph, outcomes = graph_of(game)
        paid = [best_response(g, int(s != side)) if g else float(s == side) for g, s in outcomes]
        sheet = Seat(game, 1 - side).strategy(entries[game.dice[1 - side], game.dice[side]])
        walker = Walker(graph, side, np.array(paid))
        return walker.best_response(player_of(sheet), 1e-4, concede=False)

    start = Endgame(dice=(USUAL_DICE, USUAL_DICE), rules=rules)
    beaten = (best_response(start, 0) + best_response(start, 1)) / 2
    return CheatSheet(rules, entries, math.floor(100 * beaten) / 100)
