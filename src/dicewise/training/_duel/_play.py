"""One move at every table. Each seat has a belief over its cups, and all of them learn.

The dice that are rolled serve only to choose which moves to follow.
"""

import math
from typing import NamedTuple

from dicewise.agents._duel._features import Scene, set_scene
from dicewise.agents._neural._features import Floats
from dicewise.agents._neural._menu import on_show
from dicewise.michigan.batch._compiled import Games, compiled, draw, kernel, roll
from dicewise.michigan.batch._kernels import Flags, Numbers, random_push
from dicewise.michigan.batch._numbering import EXACT, FIRST_BID, PASS
from dicewise.michigan.batch._position import (
    Position,
    count_to_beat,
    make_bid,
    make_pass,
    matching,
)
from dicewise.training._duel._calls import settle_calls
from dicewise.training._duel._cups import PRIOR, cups_of, matches_in
from dicewise.training._duel._mix import (
    PASSING,
    Doubles,
    Mix,
    Mixes,
    average,
    goes_on,
    pick,
    share_of,
    spread,
)
from dicewise.training._duel._standings import begin_round, uniform
from dicewise.training._duel._turn import Turn, Turns

_EXPLORING = 0.4
"""The share of the moves followed that are the curious player's."""
_TREMBLE = 0.02
"""Its weight in beliefs, so that a move never made is put down to the cups that it tempts."""
_DOUBT = 0.002
"""In beliefs, every cup makes every move at least this often, so no rare move is taken on trust."""
_WILD = 0.03
_LED = 0.7
"""How often a challenger's move is followed, where it offers one."""


class Sheets(NamedTuple):
    """What the network makes of each table."""

    logits: Floats
    worths: Floats
    weights: Floats
    curious: Floats
    """The weights of a second player, who tries whatever is thought to be worth nearly most."""
    learns: Flags
    """Whether the player on turn is the network. If not, `weights` are a rival's."""
    leads: Numbers
    """The move and push that a challenger would make. A call is no lead."""


@kernel
def set_scenes(games: Games, scene: Scene) -> None:
    for row in range(len(games)):
        set_scene(games[row], scene, row)


@compiled
def _forget(game: Position, seat: int, turn: Turn) -> None:
    first, last = cups_of(game, seat)
    for cup in range(first, last):
        turn.beliefs[seat, cup - first] = PRIOR[cup]


@kernel
def begin_rounds(games: Games, turns: Turns, ended: Flags, shares: Doubles) -> None:
    for row in range(len(games)):
        if ended[row]:
            begin_round(games[row], shares)
            for seat in range(2):
                _forget(games[row], seat, turns[row])
                roll(games[row], seat)


@compiled
def _value_cups(game: Position, mix: Mix, turn: Turn) -> None:
    first, last = cups_of(game, game.turn)
    for cup in range(first, last):
        worth = mix.bid_means[cup] + mix.calls[cup, PASSING] * mix.passed[cup]
        for call in range(2):
            worth += mix.calls[cup, call] * turn.call_worths[call, matches_in(game, cup)]
        turn.mover_worth[cup - first] = worth


@compiled
def _going_on(game: Position, mix: Mix, turn: Turn) -> float:
    first, last = cups_of(game, game.turn)
    total = 1e-30
    for cup in range(first, last):
        total += turn.beliefs[game.turn, cup - first] * goes_on(mix, cup)
    return total


@compiled
def _draw_move(game: Position, mix: Mix, turn: Turn) -> tuple[int, int, int]:
    """A bid or a pass, as an onlooker would expect one."""
    first, last = cups_of(game, game.turn)
    left, drawn = _going_on(game, mix, turn) * uniform(game), first
    for cup in range(first, last):
        share = turn.beliefs[game.turn, cup - first] * goes_on(mix, cup)
        if left > 0 and share > 0:
            drawn, left = cup, left - share
    return pick(game, mix, drawn, uniform(game) * goes_on(mix, drawn))


@compiled
def _wild_move(game: Position) -> tuple[int, int, int]:
    """A bid that may be on no sheet, so that the network learns to answer those too."""
    face = 1 + draw(game, 6)
    count = count_to_beat(game.count, game.face, face) + draw(game, 1 + draw(game, 7))
    return count, face, random_push(game) if draw(game, 3) else 0


@compiled
def _infer(
    game: Position, mixes: Mixes, move: tuple[int, int, int], learns: bool, turn: Turn, after: Turn
) -> tuple[float, float]:
    """Apply Bayes' rule to a move. Return its chance from the player and the curious one."""
    me, (first, last), (count, face, push) = game.turn, cups_of(game, game.turn), move
    mix, curious, tremble, doubt = mixes[0], mixes[1], _TREMBLE * learns, _DOUBT * learns
    turn.needed = count - matching(game, on_show(game), face) if face else 0
    turn.face, turn.push = face, push
    made = tried = 0.0
    for cup in range(first, last):
        belief = turn.beliefs[me, cup - first]
        making = belief * share_of(mix, cup, turn.needed, turn.face, turn.push)
        trying = belief * share_of(curious, cup, turn.needed, turn.face, turn.push)
        after.beliefs[me, cup - first] = making + tremble * trying + doubt * belief
        after.beliefs[me, cup - first] += 1e-12 * PRIOR[cup]
        made, tried = made + making, tried + trying
    for n in range(last - first):
        after.beliefs[me, n] /= made + tremble * tried + doubt + 1e-12
    return made, tried


@compiled
def _make_move(game: Position, move: tuple[int, int, int], turn: Turn, after: Turn) -> None:
    me, (count, face, push) = game.turn, move
    first, last = cups_of(game, 1 - me)
    for n in range(last - first):
        after.beliefs[1 - me, n] = turn.beliefs[1 - me, n]
    if face:
        make_bid(game, count, face, push)
    else:
        make_pass(game)
    if push:
        _forget(game, me, after)
        roll(game, me)


@compiled
def _follow(game: Position, mixes: Mixes, learns: bool, turn: Turn, after: Turn) -> bool:
    """Make a bid or a pass, or else return False: the likelier a call is, the more often."""
    exploring, wild = _EXPLORING * learns, _WILD * learns
    going, going_curious = _going_on(game, mixes[0], turn), _going_on(game, mixes[1], turn)
    followed = min(2.5 * (going + exploring * (going_curious - going)), 1)
    turn.drawn, turn.onward, turn.weight = 0, 0, 1
    if uniform(game) >= followed or going < 1e-9 or going_curious < 1e-9 * learns:
        return False
    turn.onward, turn.weight = going / followed, 0
    is_wild = uniform(game) < wild
    if is_wild:
        move = _wild_move(game)
    else:
        move = _draw_move(game, mixes[int(uniform(game) < exploring)], turn)
        made, tried = _infer(game, mixes, move, learns, turn, after)
        drawn = (1 - wild) * ((1 - exploring) * made / going + exploring * tried / going_curious)
        turn.drawn, turn.weight = followed * drawn, made / going / (drawn + 1e-30)
    if move[0] > game.dice_in_play:
        return False
    _make_move(game, move, turn, after)
    if is_wild:
        _forget(game, 1 - game.turn, after)
    return True


@compiled
def _follow_lead(
    game: Position, mixes: Mixes, number: int, push: int, turn: Turn, after: Turn
) -> None:
    """Make a challenger's move. Its chance is not known, so it teaches only its own worth."""
    count, face = divmod(number - FIRST_BID, 6)
    move = (0, 0, 0) if number == PASS else (count + 1, face + 1, push)
    turn.drawn, turn.onward, turn.weight = math.inf, 0, 0
    _infer(game, mixes, move, True, turn, after)
    _make_move(game, move, turn, after)


@kernel
def play_turns(
    games: Games,
    sheets: Sheets,
    chances: Doubles,
    mixes: Mixes,
    turns: Turns,
    after: Turns,
    ended: Flags,
) -> None:
    """Value the position at each table, and move on from it."""
    for row in range(len(games)):
        game, turn = games[row], turns[row]
        for n in range(2):
            spread(game, (sheets.curious if n else sheets.weights)[row], mixes[n])
        settle_calls(game, mixes[0], chances, turn)
        average(game, sheets.worths[row], mixes[0])
        _value_cups(game, mixes[0], turn)
        move, push = sheets.leads[row, 0], sheets.leads[row, 1]
        led = _LED * (move >= PASS and move != EXACT)
        if uniform(game) < led:
            _follow_lead(game, mixes, move, push, turn, after[row])
            ended[row] = False
        else:
            ended[row] = not _follow(game, mixes, sheets.learns[row], turn, after[row])
            turn.drawn, turn.weight = turn.drawn * (1 - led), turn.weight / (1 - led)
