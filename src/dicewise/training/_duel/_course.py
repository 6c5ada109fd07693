"""The loop of duel training: one move at every table, then a lesson from two moves before."""

from collections import deque
from collections.abc import Sequence
from typing import Any, NamedTuple

import jax
import jax.numpy as jnp
import numpy as np

from dicewise._seeds import derive_seed
from dicewise.agents._duel._features import Scene, blank_scene
from dicewise.agents._duel._network import BOLDNESS, duelist_shapes, fill_sheets, logits_of
from dicewise.agents._duel._sheet import ENTRIES
from dicewise.agents._neural._network import Array, Layers
from dicewise.michigan import MICHIGAN
from dicewise.michigan.batch._compiled import Games, new_games
from dicewise.michigan.batch._kernels import Flags, Numbers
from dicewise.training._duel import _standings
from dicewise.training._duel._mix import MIX, Doubles, weights_of
from dicewise.training._duel._play import Sheets, begin_rounds, play_turns, set_scenes
from dicewise.training._duel._slopes import Slopes, find_slopes
from dicewise.training._duel._sparring import spar
from dicewise.training._duel._turn import TURN, Turns
from dicewise.training._learning import Learner, fresh_layers, new_learner, nudge
from dicewise.training._selfplay import Mover, moves_where, take
from dicewise.training._sparring import Styles, random_styles

_CURIOSITY = 7.0
"""The curious player's logits are the worths times this."""
_POLICY_WEIGHT = 2.0
_WARM_UP = 30
_CHALLENGED = 0.6
"""The share of the self-play tables at which a challenger leads seat 0."""
_MOVES_EACH = 8
"""The challengers take turns to lead, for this many moves."""
_AVERAGED = 0.1
"""The running mean looks back over this share of the lessons so far."""
_LESSONS = 96
"""Lessons in one stint. The last two moves of a stint teach nothing, so a run can pause there."""


class Course(NamedTuple):
    """What one network is to learn. Each pair is a setting's first value and its last."""

    steps: int
    learning_rate: tuple[float, float]
    entropy: tuple[float, float]
    sparring: float = 0.0
    rival: Layers | Styles | None = None
    """A fixed network or style to beat, in seat 1."""


class Duels(NamedTuple):
    """All that changes in a course. It is a tree of arrays, so it is its own checkpoint."""

    games: Games
    turns: Turns
    ended: Flags
    learner: Learner
    chances: Doubles
    """Seat 0's chance of winning from each standing."""
    visits: Doubles
    lessons: int = 0

    @property
    def steps(self) -> int:
        return self.lessons * len(self.games)


def new_duels(layers: Layers, tables: int, seed: int) -> Duels:
    return Duels(
        new_games(tables, 2, 5, MICHIGAN, seed),
        np.zeros(tables, TURN),
        np.ones(tables, np.bool_),
        new_learner(layers),
        _standings.first_guesses(),
        np.zeros(_standings.SHAPE),
    )


def fresh_duelist(width: int, blocks: int, seed: int) -> Layers:
    return fresh_layers(duelist_shapes(width, blocks), np.random.default_rng(seed))


@jax.jit
def _think(layers: Layers, scene: Scene) -> tuple[tuple[Array, ...], Any]:
    """The sheets, and a function that turns their slopes into those of the layers."""
    (leanings, worths), pull_back = jax.vjp(lambda own: fill_sheets(own, scene, jnp), layers)
    logits = logits_of(leanings, worths)
    weights, curious = weights_of(logits, jnp), weights_of(_CURIOSITY * worths, jnp)
    return (logits, worths, weights, curious), pull_back


@jax.jit
def _study(
    learner: Learner, pull_back: Any, logits: Array, worths: Array, rate: Array, blend: Array
) -> Learner:
    # The worths are part of the logits too, but they answer only to the truth.
    (slopes,) = pull_back(
        (-_POLICY_WEIGHT * BOLDNESS * logits / len(logits), -worths / len(logits))
    )
    return nudge(learner, slopes, rate, blend)


def _sheets(
    games: Games, layers: Layers, course: Course, styles: Styles, equals: Flags, leads: Numbers
) -> tuple[Sheets, Any]:
    scene = blank_scene(len(games))
    set_scenes(games, scene)
    thought, pull_back = _think(layers, scene)
    logits, worths, weights, curious = map(np.asarray, thought)
    weights, learns = weights.copy(), equals | (games["turn"] == 0)
    rows = np.flatnonzero(~learns)
    if isinstance(course.rival, dict):
        weights[rows] = np.asarray(_think(course.rival, scene)[0][2])[rows]
    elif len(rows):
        styled = np.empty((len(rows), ENTRIES), np.float32)
        spar(games, scene, rows, styles, styled)
        weights[rows] = weights_of(styled)
    return Sheets(logits, worths, weights, curious, learns, leads), pull_back


def stint(
    now: Duels, course: Course, seed: int, challengers: Sequence[Mover] = ()
) -> tuple[Duels, float]:
    """Learn for a while. Also return the mean squared error of the worths."""
    count = len(now.games)
    rows, shares, mixes = np.arange(count), _standings.practice_shares(), np.zeros(2, MIX)
    games, ended, learner, lessons = (
        take(now.games, rows),
        now.ended.copy(),
        now.learner,
        now.lessons,
    )
    chances, visits, turns = now.chances.copy(), now.visits.copy(), np.zeros((4, count), TURN)
    turns[0] = now.turns
    styles = random_styles(count, np.random.default_rng(derive_seed(seed, "styles", lessons)))
    if isinstance(course.rival, Styles):
        styles = Styles(*(np.repeat(part, count, axis=0) for part in course.rival))
    equals = rows >= count * (1 if course.rival else course.sparring)
    challenged = count - rows <= _CHALLENGED * equals.sum()
    waiting: deque[tuple[Games, Sheets, Any]] = deque()
    errors = []
    moves = min(_LESSONS, -(-course.steps // count) - lessons) + 2
    for move in range(moves):
        done = lessons * count / course.steps
        entropy = course.entropy[0] * (course.entropy[1] / course.entropy[0]) ** done
        begin_rounds(games, turns[move % 4], ended, shares)
        leads = np.zeros((count, 2), np.int64)
        if challengers:
            challenger = challengers[lessons // _MOVES_EACH % len(challengers)]
            moves_where(games, challenged & (games["turn"] == 0), challenger, leads)
        sheets, pull_back = _sheets(games, learner.layers, course, styles, equals, leads)
        waiting.append((take(games, rows), sheets, pull_back))
        play_turns(games, sheets, chances, mixes, turns[move % 4], turns[(move + 1) % 4], ended)
        if len(waiting) < 3:
            continue
        before, sheets, pull_back = waiting.popleft()
        slopes = Slopes(*np.zeros((2, count, ENTRIES), np.float32), *np.zeros((2, count)))
        ahead = turns[(move - 2) % 4], turns[(move - 1) % 4], turns[move % 4]
        find_slopes(before, sheets, ahead, entropy, entropy / 6, mixes, slopes)
        noted = equals | bool(course.rival)
        _standings.note_openings(before, slopes.found, noted, not course.rival, chances, visits)
        first, last = course.learning_rate
        rate = (first + done * (last - first)) * min(1.0, lessons / _WARM_UP)
        blend = 1 / (_AVERAGED * lessons + 1)
        learner = _study(learner, pull_back, slopes.logits, slopes.worths, rate, blend)
        errors.append(slopes.error.mean())
        lessons += 1
    after = Duels(games, turns[moves % 4].copy(), ended, learner, chances, visits, lessons)
    return after, float(np.mean(errors))
