"""A hunter: new tables that learn to beat one frozen player, and so show how far it can be beaten.

The hunter is seat 0. Its prey moves in every game at once. Each game has a stretch of the trail.
"""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from dicewise._support.seeds import derive_seed
from dicewise.champion.guard import GROUPS, Tables
from dicewise.champion.network import PER_FACE, Floats, NotedPosition
from dicewise.michigan import MICHIGAN
from dicewise.michigan.batch import EXACT, FIRST_BID, PASS
from dicewise.michigan.batch.compiled import Games, compiled, draw, kernel
from dicewise.training._guard._book import Book, admission_for, blank_book, tables_of
from dicewise.training._guard._lanes import LANES
from dicewise.training._guard._turns import (
    MOST_TURNS,
    OWN_FAITH,
    TREMBLES,
    Trail,
    blank_trail,
    choose,
    guess,
    learn,
    look_back,
    next_round,
    weigh,
)
from dicewise.training._guard._worth import (
    CRITIC_ROWS,
    Standings,
    first_standings,
    revise,
    scale_of,
    standing,
)
from dicewise.training._kernels import noted_games, play_noted
from dicewise.training._selfplay import Policy, sight_of

_GAMES = 384
_RATE = 0.7
_ENTROPY = (0.03, 0.003)


class _Hunter(NamedTuple):
    book: Book
    critics: Floats
    """One for each seat."""
    standings: Standings
    trail: Trail


def hunt(prey: Policy, steps: int, seed: int, marks: int = 10) -> Iterator[Tables]:
    """Learn from nothing for so many moves, and yield the tables at evenly spaced marks."""
    games = noted_games(_GAMES, 2, 5, MICHIGAN, derive_seed(seed, "hunt"))
    critics = np.zeros((2, CRITIC_ROWS, LANES), np.float32)
    hunter = _Hunter(blank_book(), critics, first_standings(), blank_trail(_GAMES))
    done = 0
    for mark in range(1, marks + 1):
        while done < steps * mark // marks:
            entropy = _ENTROPY[0] * (_ENTROPY[1] / _ENTROPY[0]) ** (done / steps)
            chances = prey(sight_of(games, games["turn"]), games)[0].astype(np.float32)
            done += _play_on(games, chances, hunter, entropy, admission_for(steps))
        yield replace(tables_of(hunter.book, hunter.book.rows[:, 0]), daring=(0, 0))


@kernel
def _play_on(games: Games, chances: Floats, hunter: _Hunter, entropy: float, admission: int) -> int:
    """Make the prey's move in each game, then play until it is on turn. Count the hunter's."""
    trail, done = hunter.trail, 0
    for number in range(len(games)):
        game, first, answered = games[number], number * MOST_TURNS, False
        while game.turn == 0 or not answered:
            turn = first + game.moves
            if game.turn == 0:
                weigh(game, hunter.book, trail, turn, draw(game, admission) == 0)
                done += 1
            else:
                _copy_chances(chances[number], trail.chances[turn])
            answered = True
            guess(game, hunter.critics[game.turn], hunter.standings, trail, turn)
            move, push = choose(game, trail, turn, 0.0 if game.turn else TREMBLES)
            trail.weight[turn] = 1
            if game.moves > 1:
                trail.weight[turn] = trail.weight[turn - 2] * trail.ratio[turn - 2] ** OWN_FAITH
            if move < PASS or move == EXACT:
                _learn_round(game, hunter, first, entropy)
            if play_noted(game, move, push):
                next_round(game)
    return done


@compiled
def _copy_chances(menu: Floats, groups: Floats) -> None:
    groups[:] = 0
    for call in range(FIRST_BID):
        groups[0, call] = menu[call]
    for face in range(1, GROUPS):
        for lane in range(PER_FACE):
            groups[face, lane] = menu[FIRST_BID + (face - 1) * PER_FACE + lane]


@compiled
def _learn_round(game: NotedPosition, hunter: _Hunter, first: int, entropy: float) -> None:
    """The caller is on turn, and the call is the last of the trail."""
    worth = 0.0
    for back in range(game.moves + 1):
        turn, seat = first + game.moves - back, (game.turn + back) % 2
        worth = look_back(hunter.trail, turn, hunter.critics[seat], -worth)
        if seat == 0:
            learn(hunter.book, hunter.trail, turn, _RATE, entropy, False)
    middle, stake = scale_of(hunter.standings, game)
    entry = hunter.standings[standing(game, seat)]
    revise(entry, (1 - middle if seat else middle) + worth * stake)
