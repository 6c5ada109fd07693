"""One move at every table. No dice are dealt: each seat has a belief over its cups instead."""

from typing import NamedTuple

from dicewise.agents._duel._features import Scene, set_scene
from dicewise.agents._neural._features import Floats
from dicewise.agents._neural._menu import on_show
from dicewise.michigan.batch._compiled import Games, compiled, draw, kernel, roll
from dicewise.michigan.batch._kernels import Flags, random_push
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

_EXPLORING = 0.5
"""The share of the moves followed that are the curious player's."""
_TREMBLE = 0.02
"""Its weight in beliefs, so that a move never made is put down to the cups that it tempts."""
_WILD = 0.03


class Sheets(NamedTuple):
    """What the network makes of each table."""

    logits: Floats
    worths: Floats
    weights: Floats
    curious: Floats
    """The weights of a second player, who tries whatever is thought to be worth nearly most."""
    learns: Flags
    """Whether the player on turn is the network. If not, `weights` are a rival's."""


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
    roll(game, game.turn)
    return count, face, random_push(game) if draw(game, 3) else 0


@compiled
def _infer(
    game: Position, mix: Mix, curious: Mix, tremble: float, turn: Turn, after: Turn
) -> tuple[float, float]:
    """Apply Bayes' rule to the move. Return its chance from the player and the curious one."""
    me, (first, last) = game.turn, cups_of(game, game.turn)
    made = tried = 0.0
    for cup in range(first, last):
        belief = turn.beliefs[me, cup - first]
        making = belief * share_of(mix, cup, turn.needed, turn.face, turn.push)
        trying = belief * share_of(curious, cup, turn.needed, turn.face, turn.push)
        after.beliefs[me, cup - first] = making + tremble * trying + 1e-12 * PRIOR[cup]
        made, tried = made + making, tried + trying
    for n in range(last - first):
        after.beliefs[me, n] /= made + tremble * tried + 1e-12
    return made, tried


@compiled
def _follow(game: Position, mixes: Mixes, learns: bool, turn: Turn, after: Turn) -> bool:
    """Make a bid or a pass, or else return False: the likelier a call is, the more often."""
    me, exploring, wild = game.turn, _EXPLORING * learns, _WILD * learns
    going, going_curious = _going_on(game, mixes[0], turn), _going_on(game, mixes[1], turn)
    followed = min(2.5 * (going + exploring * (going_curious - going)), 1)
    turn.drawn, turn.onward, turn.weight = 0, 0, 1
    if uniform(game) >= followed or going < 1e-9 or going_curious < 1e-9 * learns:
        return False
    turn.onward, turn.weight = going / followed, 0
    first, last = cups_of(game, 1 - me)
    for n in range(last - first):
        after.beliefs[1 - me, n] = turn.beliefs[1 - me, n]
    is_wild = uniform(game) < wild
    if is_wild:
        count, face, push = _wild_move(game)
    else:
        count, face, push = _draw_move(game, mixes[int(uniform(game) < exploring)], turn)
        turn.needed = count - matching(game, on_show(game), face) if face else 0
        turn.face, turn.push = face, push
        made, tried = _infer(game, mixes[0], mixes[1], _TREMBLE * learns, turn, after)
        drawn = (1 - wild) * ((1 - exploring) * made / going + exploring * tried / going_curious)
        turn.drawn, turn.weight = followed * drawn, made / going / (drawn + 1e-30)
    if count > game.dice_in_play:
        return False
    if face:
        make_bid(game, count, face, push)
    else:
        make_pass(game)
    if push or is_wild:
        _forget(game, me, after)
    return True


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
        ended[row] = not _follow(game, mixes, sheets.learns[row], turn, after[row])
