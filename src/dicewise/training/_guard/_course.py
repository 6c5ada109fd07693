"""The guard's whole training: its schedule, and the mean of its tables that is kept."""

from typing import NamedTuple

import numpy as np

from dicewise._seeds import derive_seed
from dicewise.agents._guard._tables import MOST_ROWS, Tables
from dicewise.agents._neural._features import Floats
from dicewise.michigan import MICHIGAN
from dicewise.michigan.batch._compiled import Games, new_games
from dicewise.training._guard._book import Book, admission_for, blank_book, tables_of
from dicewise.training._guard._lanes import LANES
from dicewise.training._guard._turns import blank_trail, practise
from dicewise.training._guard._worth import CRITIC_ROWS, Standings, first_standings

_RATE = 0.35
_ENTROPY = (0.05, 0.015)
"""The bonus keeps self-play from circling, but an opponent gains about this much on each turn."""
_SETTLING = 0.4
"""The entropy bonus falls over this share of the run. The tables are averaged over the rest."""
_LONGEST_SPELL = 2_000_000


class Course(NamedTuple):
    """All that changes as the guard learns."""

    games: Games
    book: Book
    critic: Floats
    standings: Standings
    average: Floats
    """Self-play circles an equilibrium, so the mean of its tables lies nearer than the last."""
    averaged: int = 0
    steps: int = 0

    def tables(self) -> Tables | None:
        return tables_of(self.book, self.average) if self.book.used[0] > 1 else None


def new_course(seed: int) -> Course:
    games = new_games(1, 2, 5, MICHIGAN, derive_seed(seed, "guard"))
    critic, average = (np.zeros((rows, LANES), np.float32) for rows in (CRITIC_ROWS, MOST_ROWS))
    return Course(games, blank_book(), critic, first_standings(), average)


def study(course: Course, total: int) -> Course:
    """One spell of a run of `total` steps. The arrays change in place."""
    games, book, critic, standings, average, averaged, steps = course
    settled = min(steps / total / _SETTLING, 1)
    entropy = _ENTROPY[0] * (_ENTROPY[1] / _ENTROPY[0]) ** settled
    spell, admission = min(total // 20 + 1, _LONGEST_SPELL), admission_for(total)
    steps += practise(
        games, book, critic, standings, blank_trail(), spell, _RATE, entropy, admission
    )
    averaged, used = averaged + 1 if settled == 1 else 1, book.used[0]
    average[:used] += (book.rows[:used, 0] - average[:used]) / averaged
    return course._replace(averaged=averaged, steps=steps)
