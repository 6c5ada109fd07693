"""Training a heads-up policy towards an equilibrium: two runs of self-play, and their mean."""

from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

import numpy as np

from dicewise._support.archive import Arrays
from dicewise._support.lanes import LANES
from dicewise.champion.network import Floats, Games, NotedPosition, exploring_move, noted_games
from dicewise.champion.tabular._hashing import MOST_ROWS
from dicewise.champion.tabular._keys import GROUPS, Keys, find_keys
from dicewise.champion.tabular._learning import (
    OTHER_CORRECTION,
    OWN_CORRECTION,
    Trajectory,
    blank_trajectory,
    choose,
    estimate,
    learn,
    look_back,
    weigh,
)
from dicewise.champion.tabular._learning_table import (
    LearningTable,
    admission_for,
    blank_table,
    fetch_squares,
    restore,
)
from dicewise.champion.tabular._policy import TabularPolicy
from dicewise.champion.tabular._values import (
    CRITIC_ROWS,
    Values,
    WinRates,
    chance_for,
    entry_of,
    first_win_rates,
    revise,
    scale_of,
)
from dicewise.michigan import Rules
from dicewise.michigan.batch.compiled import compiled, deal, draw, kernel, play, start_game
from dicewise.michigan.batch.position import NO_PASS, NOBODY, ONCE, PASS_AGAIN

_RATE = 0.35
_SETTLING = 0.4
"""The entropy bonus falls over this share of the run. The table is averaged over the rest."""
_MOST_STEPS_AT_ONCE = 2_000_000
_RANDOM_MOVES, _RANDOM_WEIGHT = 300, 0.1
"""One move in so many is a random one, on the menu or off it."""
_BONUSES = (0.05, 0.015, True), (0.06, 0.03, False)
"""For each run: its first and last entropy bonus, and whether its bonus for rare moves is steep.

Bonuses keep self-play from circling, but an opponent gains about as much on each turn. The two
runs err in different places, so their mean is harder to exploit.
"""


class _Run(NamedTuple):
    """All that changes as one table learns."""

    games: Games
    table: LearningTable
    critic: Floats
    win_rates: WinRates
    average: Floats
    """Self-play circles an equilibrium, so the mean of its tables lies nearer than the last."""
    averaged: Keys
    steps: Keys


class SelfPlay:
    """`total` is the number of steps that the two runs will take together."""

    def __init__(self, rules: Rules, total: int, seed: int) -> None:
        self._share = -(-total // len(_BONUSES))
        self._runs = [
            _Run(
                noted_games(1, 2, 5, rules, seed),
                blank_table(),
                np.zeros((CRITIC_ROWS, LANES), np.float32),
                first_win_rates(rules.lives),
                np.zeros((MOST_ROWS, LANES), np.float32),
                np.array(0),
                np.array(0),
            )
            for _ in _BONUSES
        ]

    @property
    def steps(self) -> int:
        """It is as far on as its slower run."""
        return len(self._runs) * min(int(run.steps) for run in self._runs)

    def advance(self) -> None:
        """Take each run a little further, on a core of its own."""
        with ThreadPoolExecutor(len(self._runs)) as cores:
            list(cores.map(self._advance, self._runs, _BONUSES))

    def policy(self) -> TabularPolicy | None:
        begun = [policy for run in self._runs if (policy := run.table.finished(run.average))]
        return TabularPolicy.mean(begun) if begun else None

    def arrays(self) -> Arrays:
        return {
            f"heads_up/{number}/{name}": array
            for number, run in enumerate(self._runs)
            for field, part in run._asdict().items()
            for name, array in (part._asdict() if field == "table" else {field: part}).items()
        }

    def restore(self, stored: Arrays) -> None:
        restore(self.arrays(), stored, *(run.table for run in self._runs))

    def _advance(self, run: _Run, bonuses: tuple[float, float, bool]) -> None:
        (first, last, steep), total = bonuses, self._share
        if run.steps >= total:
            return
        settled = min(int(run.steps) / total / _SETTLING, 1)
        entropy = first * (last / first) ** settled
        steps = min(total // 20 + 1, _MOST_STEPS_AT_ONCE)
        values = Values(run.win_rates[np.newaxis], np.zeros(0), run.games.copy())
        run.steps[...] += _practise(
            run, values, blank_trajectory(), steps, entropy, steep, admission_for(total)
        )
        run.averaged[...], used = run.averaged + 1 if settled == 1 else 1, run.table.used[0]
        run.average[:used] += (run.table.rows[:used, 0] - run.average[:used]) / int(run.averaged)


@compiled
def _next_round(game: NotedPosition) -> None:
    """Deal. Some games have other rules or dice, and some start part of the way through."""
    if game.players_in == 1:
        game.starting_dice = 5 if draw(game, 10) else (6, 6, 6, 4, 3, 3, 2, 1)[draw(game, 8)]
        if game.passing != NO_PASS:
            game.passing = PASS_AGAIN * (draw(game, 8) == 0)
        start_game(game)
        if draw(game, 3) == 0 and not game.lives:
            for seat in range(2):
                game.dice[seat] = 1 + draw(game, game.starting_dice)
            game.dice_in_play = game.dice[0] + game.dice[1]
            game.exact_used = draw(game, 4) * (game.exact == ONCE)
    deal(game)


@kernel
def _practise(
    run: _Run,
    values: Values,
    trajectory: Trajectory,
    steps: int,
    entropy: float,
    steep: bool,
    admission: int,
) -> int:
    """Play and learn from rounds until so many steps are done, and return how many were."""
    game, table, critic = run.games[0], run.table, run.critic
    done, blank = 0, np.zeros((GROUPS, LANES), np.float32)
    while done < steps:
        # New keys get rows in one round of so many, so the common ones get theirs first.
        admit = draw(game, admission) == 0
        opener, scale = game.turn, scale_of(values, game)
        entry = entry_of(values, game, opener, NOBODY)
        turns, weight, other_weight, ended = 0, 1.0, 1.0, False
        while not ended:
            find_keys(game, trajectory.keys)
            weigh(game, table, trajectory, turns, admit, blank)
            fetch_squares(table, trajectory.rows[turns])
            estimate(game, critic, values, scale, trajectory, turns)
            move, push = choose(game, trajectory, turns)
            trajectory.weight[turns] = weight
            if draw(game, _RANDOM_MOVES):
                ratio = trajectory.ratio[turns]
                own, other = ratio**OWN_CORRECTION, ratio**OTHER_CORRECTION
            else:
                move, push = exploring_move(game, move)
                trajectory.ratio[turns], own, other = 0, _RANDOM_WEIGHT, _RANDOM_WEIGHT
            weight, other_weight = other_weight * other, weight * own
            ended, turns = play(game, move, push), turns + 1
        worth = 0.0
        for turn in range(turns - 1, -1, -1):
            worth = look_back(trajectory, turn, critic, -worth)
            learn(table, trajectory, turn, _RATE, entropy, steep)
        revise(entry, 1 - chance_for(scale, -worth) if opener else chance_for(scale, worth))
        _next_round(game)
        done += turns
    return done
