"""Solved rounds that rest on each other.

A game for lives is often one round played over and over. Only that `single_round` is solved and
stored. The figures at any score follow from its chance p of being won:

    chance = p · (the chance after winning it) + (1 − p) · (the chance after losing it)
"""

from abc import ABC, abstractmethod
from typing import Any

import numpy as np

from dicewise.equilibrium._games import Outcome, lost_and_won
from dicewise.equilibrium._round import Round, Summary
from dicewise.equilibrium._start import AnyGame, Endgame


def single_rounds(game: AnyGame) -> tuple[Endgame, ...]:
    """Those that a game repeats, with either player to open. None, if it is no such game."""
    single = game.single_round if isinstance(game, Endgame) else None
    return tuple(dict.fromkeys((single, single.swapped))) if single else ()


class Summaries(dict[AnyGame, Summary]):
    """It lists the rounds that were solved, and also answers for the games that repeat them."""

    def __init__(self, *summaries: Any) -> None:
        super().__init__(*summaries)
        self._repeating: dict[AnyGame, Summary] = {}

    def is_stored(self, game: object) -> bool:
        return super().__contains__(game)

    def __contains__(self, game: object) -> bool:
        if self.is_stored(game) or game in self._repeating:
            return True
        singles = single_rounds(game) if isinstance(game, Endgame) else ()
        return bool(singles) and all(map(self.is_stored, singles))

    def get(self, game: AnyGame, default: Any = None) -> Any:
        return self[game] if game in self else default  # noqa: SIM401

    def __missing__(self, game: AnyGame) -> Summary:
        if not isinstance(game, Endgame) or game not in self:
            raise KeyError(game)
        if game not in self._repeating:
            singles = single_rounds(game)
            single, (lost, won) = self[singles[0]], map(self.chances, lost_and_won(game))
            first, second = single.best_responses or (1.0, 1.0)
            self._repeating[game] = Summary(
                game,
                lost[0] + single.value * (won[0] - lost[0]),
                single.exploitability * (won[0] - lost[0]),
                single.iterations,
                (
                    lost[1] + first * max(won[1] - lost[1], 0),
                    won[2] + second * max(lost[2] - won[2], 0),
                ),
                singles,
            )
        return self._repeating[game]

    def chances(self, outcome: Outcome) -> tuple[float, float, float]:
        """After an outcome: side 0's chance, and the bounds on a best response on each side."""
        value, bounds = 1.0, (1.0, 0.0)
        if outcome.game:
            later = self[outcome.game]
            value, bounds = later.value, later.best_responses or (1.0, 1.0)
        return (1 - value, *bounds[::-1]) if outcome.side else (value, *bounds)


class Rounds(ABC):
    def __init__(self, summaries: Summaries) -> None:
        self.summaries = summaries
        self._repeating: dict[AnyGame, Round] = {}

    def read(self, game: AnyGame) -> Round:
        if self.summaries.is_stored(game) or not isinstance(game, Endgame):
            return self._stored(game)
        if game not in self._repeating:
            summary = self.summaries[game]
            single = self._stored(summary.later[0])
            lost, won = (self.summaries.chances(outcome)[0] for outcome in lost_and_won(game))
            worth = np.where(single.worth > 0.5, won, lost)
            self._repeating[game] = Round(summary, single.strategies, worth)
        return self._repeating[game]

    @abstractmethod
    def _stored(self, game: AnyGame) -> Round: ...

    def from_here(self, game: AnyGame) -> list[AnyGame]:
        """The stored rounds that a game needs: its own, and all that it can lead on to."""
        games = [game]
        for found in games:
            games += [later for later in self.summaries[found].later if later not in games]
        return list(filter(self.summaries.is_stored, games))
