"""`ChampionAgent`'s play, in every game of a batch at once."""

from functools import cache, partial

import numpy as np

from dicewise.champion._weights import Weights, heads_up_kind
from dicewise.champion.batch._endgames import SolvedTurns
from dicewise.champion.batch._kernels import choose, in_parts, moves_for
from dicewise.champion.batch._tables import index_of, look_up
from dicewise.champion.guard import by_choice, chances_of, guarded_logits, within_reach
from dicewise.champion.network import CHOICES, Floats, Sight, mix, think
from dicewise.michigan import Rules
from dicewise.michigan.batch.compiled import Games, Numbers
from dicewise.michigan.batch.position import take


class BatchChampion:
    """The games are `NOTED` ones, and may differ in their rules and their number of seats."""

    def __init__(self, weights: Weights, daring: float | None = None) -> None:
        self._weights, self._daring, self._index_of = weights, daring, cache(index_of)
        self._guards = weights.guards_by_kind
        self._solved_turns = cache(partial(SolvedTurns, weights=weights, daring=daring))

    def moves(self, games: Games, rows: Numbers, solved_for: Rules | None = None) -> Numbers:
        """For each row, a move's number and the tally that it pushes, by the game's own dice.

        Given the games' rules, it plays their solved rounds.
        """
        position, moves = take(games, rows), np.empty((len(rows), 2), np.int64)
        solved = list(self._solved_turns(solved_for).find(position)) if solved_for else []
        others = np.setdiff1d(np.arange(len(rows)), [row for row, _, _ in solved])
        if len(others):
            position, chances = take(position, others), np.empty((len(others), CHOICES), np.float32)
            for some, sight, seen in in_parts(position, np.arange(len(others))):
                chances[some] = self.chances(sight, seen)
            chosen, choices = np.empty((len(others), 2), np.int64), np.empty_like(others)
            choose(games, rows[others], chances, choices)
            moves_for(position, choices, chosen)
            moves[others] = chosen
        if solved:
            chances = np.zeros((len(solved), max(len(turn[1]) for turn in solved)), np.float32)
            for padded, (_, _, shares) in zip(chances, solved, strict=True):
                padded[: len(shares)] = shares
            choices = np.empty(len(solved), np.int64)
            choose(games, rows[[row for row, _, _ in solved]], chances, choices)
            for (row, numbers, _), choice in zip(solved, choices, strict=True):
                moves[row] = numbers[choice]
        return moves

    def chances(self, sight: Sight, games: Games) -> Floats:
        """Of each choice of the menu, with no solved rounds."""
        chances, tabled = np.empty_like(sight.odds), games["players_in"] == 2
        if not self._weights.exploiter:
            tabled &= np.isin(heads_up_kind(games), list(self._guards))
        if (rows := np.flatnonzero(tabled)).size:
            seen = sight.take(rows)
            chances[rows] = chances_of(self.heads_up_logits(seen, take(games, rows)), seen.legal)
        if (rows := np.flatnonzero(~tabled)).size:
            chances[rows] = mix(self._weights.player, sight.take(rows))
        return chances

    def heads_up_logits(self, sight: Sight, games: Games) -> Floats:
        player, kinds = self._weights.player, heads_up_kind(games)
        logits = np.empty_like(sight.odds)
        for kind in np.unique(kinds).tolist():
            rows = np.flatnonzero(kinds == kind)
            if guard := self._guards.get(kind):
                by_group, plain = look_up(take(games, rows), self._index_of(guard), False)
                daring = guard.daring_for(plain) if self._daring is None else self._daring
                logits[rows] = guarded_logits(by_group, player, sight.take(rows), daring)
            else:
                logits[rows] = think(player, sight.take(rows)).logits
        if exploiter := self._weights.exploiter:
            learned = by_choice(look_up(games, self._index_of(exploiter), True)[0])
            logits = within_reach(logits, sight.legal) + learned
        return logits
