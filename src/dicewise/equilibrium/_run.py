"""Solving rounds, each after those that it leads on to, on every core."""

import logging
import math
import os
from collections import deque
from collections.abc import Callable, Iterable, Mapping, Sequence
from concurrent.futures import FIRST_COMPLETED, CancelledError, Future, ThreadPoolExecutor, wait
from contextlib import suppress
from graphlib import TopologicalSorter
from pathlib import Path
from threading import Event
from typing import Any

import numpy as np

from dicewise._common.outputs import FileKind, check_outputs
from dicewise._support.errors import InputError
from dicewise._support.files import StrPath
from dicewise._support.text import printable
from dicewise.agents import ReaderAgent
from dicewise.equilibrium._file import Archive, write_rounds
from dicewise.equilibrium._games import Outcome, graph_of
from dicewise.equilibrium._round import Effort, Round
from dicewise.equilibrium._rounds import Rounds, Summaries, single_rounds
from dicewise.equilibrium._shipped import shipped
from dicewise.equilibrium._start import AnyGame, Endgame, before_the_deal
from dicewise.games import referee
from dicewise.michigan import Floats, Game, SeededDice

Worth = Callable[[Endgame], float]
"""The opener's chance of winning a game that a round leads on to."""
Progress = Callable[[float, float], None]

_PLAYED_GAMES = 400

_log = logging.getLogger("dicewise")


def estimated(game: Endgame) -> float:
    """The worth of a game that is too large to solve: as shipped, or as `reader` plays it out."""
    if game in shipped().measured:
        return shipped().measured[game].value
    _log.warning("Too large to solve, so estimated by play: %s.", printable(str(game)))
    agents, start, wins = [ReaderAgent(0), ReaderAgent(1)], before_the_deal(game), 0
    for deal in range(_PLAYED_GAMES):
        played = Game.from_state(start, SeededDice(0, deal))
        deque(referee(played, agents), maxlen=0)
        wins += played.winner == start.opener
    return wins / _PLAYED_GAMES


class Run(Rounds):
    """Rounds as they are solved. `worth` values the games that are not."""

    def __init__(
        self,
        effort: Callable[[AnyGame], Effort],
        worth: Worth = estimated,
        *,
        solves_later: bool = True,
    ) -> None:
        super().__init__(Summaries())
        self._effort = effort
        self.needed: dict[AnyGame, list[Endgame]] = {}
        """Each round that was asked for or follows one, and the solved ones that it leads on to."""
        self._worth, self._solves_later, self._stop = worth, solves_later, Event()
        self._sources: dict[AnyGame, Round | Rounds] = {}
        self._given: dict[Endgame, float] = {}

    def _stored(self, game: AnyGame) -> Round:
        source = self._sources[game]
        return source if isinstance(source, Round) else source.read(game)

    def reuse(self, rounds: Rounds, but: AnyGame | None = None) -> None:
        anew = (but, *single_rounds(but)) if but else ()
        known = {game: summary for game, summary in rounds.summaries.items() if game not in anew}
        self.summaries |= known
        self._sources |= dict.fromkeys(known, rounds)

    def solve_into(
        self,
        path: StrPath,
        games: Sequence[AnyGame],
        settings: Mapping[str, Any] | None,
        progress: Progress,
    ) -> None:
        """Save the rounds in a file. Until the last is solved, they are kept in one beside it.

        Rounds in either that were solved with the same `settings` are not solved again.
        """
        checkpoint = Path(path).with_name(f"{Path(path).stem}-checkpoint.npz")
        for file in path, checkpoint:
            check_outputs(own={FileKind.ROUND: file})
            with suppress(InputError):
                if settings and (saved := Archive(file)).settings == settings:
                    # The file is about to be replaced, so its rounds are read now.
                    self._sources |= {own: saved.read(own) for own in saved.summaries}
                    self.summaries |= saved.summaries

        def save(file: StrPath) -> None:
            rounds = [self.read(own) for own in self.needed if self.summaries.is_stored(own)]
            write_rounds(file, games[0], rounds, settings=settings)

        self.solve(games, progress, lambda: save(checkpoint))
        save(path)
        checkpoint.unlink(missing_ok=True)

    def solve(
        self, games: Iterable[AnyGame], progress: Progress, save: Callable[[], None] = lambda: None
    ) -> None:
        """Solve some games and all that they lead on to. `save` is called after each round."""
        for game in games:
            self._plan(game)
        self._stop.clear()
        order = TopologicalSorter(self.needed)
        order.prepare()
        done = {
            game: float(game in self.summaries)
            for game in self.needed
            if not (self._solves_later and single_rounds(game))
        }
        running: dict[Future[Round], AnyGame] = {}
        # A round keeps two cores busy, but for the wait of one side for the other.
        with ThreadPoolExecutor((os.cpu_count() or 1) // 2 + 1) as pool:
            try:
                while order.is_active():
                    for game in order.get_ready():
                        if game in self.summaries:
                            order.done(game)
                        else:
                            running[pool.submit(self._solve_round, game, done)] = game
                    for future in wait(running, 0.2, FIRST_COMPLETED).done:
                        game, solved = running.pop(future), future.result()
                        self.summaries[game], self._sources[game] = solved.summary, solved
                        done[game] = 1.0
                        order.done(game)
                        save()
                    sizes = [math.prod(game.dice) ** 2 for game in done]
                    progress(float(np.dot(sizes, list(done.values()))), sum(sizes))
            finally:
                self._stop.set()
                pool.shutdown(cancel_futures=True)

    def _plan(self, game: AnyGame) -> None:
        if game in self.needed:
            return
        if game in self.summaries:
            self.needed[game] = list(self.summaries[game].later)
        elif self._solves_later and (singles := single_rounds(game)):
            self.needed[game] = list(singles)
        else:
            later = dict.fromkeys(outcome.game for outcome in graph_of(game)[1] if outcome.game)
            self.needed[game] = [own for own in later if own.is_small and self._solves_later]
            for own in later:
                if own not in self.needed[game] and own not in self._given:
                    self._given[own] = chance = self._worth(own)
                    if not 0 <= chance <= 1:
                        raise InputError(
                            f"The worth of a game is a chance from 0 to 1, not {chance}: {own}."
                        )
        for own in self.needed[game]:
            self._plan(own)

    def _solve_round(self, game: AnyGame, done: dict[AnyGame, float]) -> Round:
        # Only now, so that reading a strategy never waits for Numba.
        from dicewise.equilibrium._proof import summed_up
        from dicewise.equilibrium._solver import Solver

        def check() -> None:
            if self._stop.is_set():
                raise CancelledError

        outcomes = graph_of(game)[1]
        later = {own: self.summaries[own] for own in self.needed[game]}
        worth = chances_after(outcomes, self._given | {g: s.value for g, s in later.items()})
        effort = self._effort(game)
        solved = Solver(game, worth, effort, check).solve(lambda share: done.update({game: share}))
        if solved.exploitability > effort.target and not effort.plain:
            _log.warning(
                "The iterations ran out before the exploitability fell to %g: %s.",
                effort.target, printable(str(game)),
            )  # fmt: skip
        return summed_up(game, solved, worth, later)


def chances_after(outcomes: Iterable[Outcome], values: Mapping[Endgame, float]) -> Floats:
    """Side 0's chance after each outcome, from the opener's in each game that follows."""
    chances = [(side, values[game] if game else 1.0) for game, side in outcomes]
    return np.array([1 - chance if side else chance for side, chance in chances])
