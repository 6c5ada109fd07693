"""The guard's whole training: two courses of self-play, and the mean of them that is kept."""

from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

import numpy as np

from dicewise._support.lanes import LANES
from dicewise._support.seeds import derive_seed
from dicewise.champion.batch import noted_games
from dicewise.champion.guard import MOST_ROWS, Tables
from dicewise.champion.network import Floats
from dicewise.michigan import Rules
from dicewise.michigan.batch.compiled import Games
from dicewise.training._guard._book import Book, admission_for, blank_book, tables_of
from dicewise.training._guard._turns import blank_trail, practise
from dicewise.training._guard._worth import CRITIC_ROWS, Equity, Standings, first_standings

_RATE = 0.35
_SETTLING = 0.4
"""The entropy bonus falls over this share of the run. The tables are averaged over the rest."""
_LONGEST_SPELL = 2_000_000


class _Bonuses(NamedTuple):
    """They keep self-play from circling, but an opponent gains about as much on each turn."""

    first_entropy: float
    last_entropy: float
    steep: bool


_BONUSES = _Bonuses(0.05, 0.015, steep=True), _Bonuses(0.06, 0.03, steep=False)
"""One for each course. They err in different places, so their mean is harder to exploit."""


class Course(NamedTuple):
    """All that changes as one set of tables learns."""

    games: Games
    book: Book
    critic: Floats
    standings: Standings
    average: Floats
    """Self-play circles an equilibrium, so the mean of its tables lies nearer than the last."""
    averaged: int = 0
    steps: int = 0


Courses = tuple[Course, ...]


def new_courses(rules: Rules, seed: int) -> Courses:
    return tuple(_new_course(rules, seed) for _ in _BONUSES)


def steps_done(courses: Courses) -> int:
    """A run is as far on as its slowest course."""
    return len(courses) * min((course.steps for course in courses), default=0)


def guard_of(courses: Courses) -> Tables | None:
    begun = [tables_of(c.book, c.average) for c in courses if c.book.used[0] > 1]
    return Tables.mean(begun) if begun else None


def study(courses: Courses, total: int) -> Courses:
    """One spell for each course, on a core of its own, in a run of `total` steps in all.

    The arrays change in place.
    """
    share = -(-total // len(courses))

    def spell(course: Course, bonuses: _Bonuses) -> Course:
        return _spell(course, bonuses, share) if course.steps < share else course

    with ThreadPoolExecutor(len(courses)) as cores:
        return tuple(cores.map(spell, courses, _BONUSES))


def _new_course(rules: Rules, seed: int) -> Course:
    games = noted_games(1, 2, 5, rules, derive_seed(seed, "guard"))
    critic, average = (np.zeros((rows, LANES), np.float32) for rows in (CRITIC_ROWS, MOST_ROWS))
    return Course(games, blank_book(), critic, first_standings(), average)


def _spell(course: Course, bonuses: _Bonuses, total: int) -> Course:
    games, book, critic, standings, average, averaged, steps = course
    settled = min(steps / total / _SETTLING, 1)
    entropy = bonuses.first_entropy * (bonuses.last_entropy / bonuses.first_entropy) ** settled
    spell, admission = min(total // 20 + 1, _LONGEST_SPELL), admission_for(total)
    steps += practise(
        games,
        book,
        critic,
        Equity(standings[np.newaxis], np.zeros(0), games.copy()),
        blank_trail(),
        spell,
        _RATE,
        entropy,
        bonuses.steep,
        admission,
    )
    averaged, used = averaged + 1 if settled == 1 else 1, book.used[0]
    average[:used] += (book.rows[:used, 0] - average[:used]) / averaged
    return course._replace(averaged=averaged, steps=steps)
