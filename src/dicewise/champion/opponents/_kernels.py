"""The model's compiled work: the chances of a turn's choices, and rounds played to their end.

A move is made in one of several *ways*: in each plain manner, straight or as a bluff, or as the
champion would. The last way is the champion's.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from dicewise.champion.network import CHOICES, PER_FACE, PUSHES, NotedPosition, bid_for, choice_for
from dicewise.champion.opponents._imitation import (
    UNITS,
    describe_turn,
    weigh_as_champion,
)
from dicewise.champion.opponents._plain import weigh_plainly
from dicewise.champion.opponents._turn import TURN, Turn, kernel, survey
from dicewise.michigan import MAX_DICE, MAX_LIVES, Floats
from dicewise.michigan.batch import CHALLENGE, EXACT, FIRST_BID, PASS
from dicewise.michigan.batch.compiled import Games, Numbers, compiled, draw, roll
from dicewise.michigan.batch.position import (
    all_dice,
    make_bid,
    make_pass,
    matching,
    surplus,
)

WIN, LOSE, WIN_IF_LOST, DICE, CHALLENGED = range(5)
"""What is kept of each play-out. The first four are what a round's end is worth to the viewer:
their match equity; whether they lose a die or a life; the product of those; and how many they gain.
"""
FIGURES = 5
NO_MOVE = -2
MOST_LOST = max(MAX_DICE, MAX_LIVES)

_OWN_SHARPNESS = 2.0
"""The viewer plays on as the champion would, but keeps more to its favourite moves."""
_FAINT = 0.1
_STRIDE = np.uint64(0xD1B54A32D192ED03)


def scratch() -> tuple[NDArray[Any], NDArray[Any]]:
    return np.zeros(1, TURN), np.zeros(1, UNITS)


@kernel
def replay(games: Games, moves: Numbers, choices: Numbers) -> None:
    """From the first game, fill in the one before each later move, and the choice nearest to each.

    A row of `moves` has a move's number, and the tally that it pushes.
    """
    for n in range(len(moves)):
        choices[n] = choice_for(games[n], moves[n, 0], 0)
        if n + 1 < len(moves):
            games[n + 1] = games[n]
            _make(games[n + 1], moves[n, 0], moves[n, 1])


@kernel
def chances_of(
    games: Games,
    cups: Numbers,
    choices: Numbers,
    counts: Numbers,
    manners: NDArray[Any],
    network: NDArray[Any],
    turns: NDArray[Any],
    units: NDArray[Any],
    out: Floats,
) -> None:
    """At [way, n], the chance that the mover makes a choice when holding cup n.

    There is one game and choice for all, or one for each. A count above 0 is the one that was
    really bid, which may be off the menu. With no network, its way is left out.
    """
    turn = turns[0]
    for n in range(len(cups)):
        game, choice, count = games[n % len(games)], choices[n % len(games)], counts[n % len(games)]
        game.cups[game.turn] = cups[n]
        survey(game, turn)
        f, step = (choice - FIRST_BID) // PER_FACE, (choice - FIRST_BID) % PER_FACE // PUSHES
        is_off_menu = count > 0 and turn.counts[f, step] != count
        if len(network):
            weigh_as_champion(game, turn, network[0], units[0], 1.0)
            chance = turn.weights[choice] / (_bids(turn) + _calls(turn))
            out[len(manners), n] = 0.0 if is_off_menu else chance
        if is_off_menu:
            turn.counts[f, step] = count
        for way in range(len(manners)):
            weigh_plainly(game, turn, manners[way])
            out[way, n] = turn.weights[choice] / (_bids(turn) + _calls(turn))


@kernel
def inputs_of(games: Games, turns: NDArray[Any], units: NDArray[Any]) -> None:
    """The imitation's, in a row of `units` for each game."""
    for n in range(len(games)):
        survey(games[n], turns[0])
        describe_turn(games[n], turns[0], units[n])


@compiled
def _calls(turn: Turn) -> float:
    total = 0.0
    for call in range(FIRST_BID):
        total += turn.weights[call]
    return total


@compiled
def _bids(turn: Turn) -> float:
    """In three sums, which the processor keeps going at once."""
    first = second = third = 0.0
    for choice in range(FIRST_BID, CHOICES, 3):
        first += turn.weights[choice]
        second += turn.weights[choice + 1]
        third += turn.weights[choice + 2]
    return first + second + third


@compiled
def _uniform(game: NotedPosition) -> float:
    return (draw(game, 1 << 16) + 0.5) / (1 << 16)


@kernel
def _make(game: NotedPosition, move: int, push: int) -> None:
    if move == PASS:
        make_pass(game)
        return
    seat = game.turn
    make_bid(game, (move - FIRST_BID) // 6 + 1, (move - FIRST_BID) % 6 + 1, push)
    if push:
        roll(game, seat)


@kernel
def play_out(
    games: Games,
    me: int,
    moves: Numbers,
    cups: Numbers,
    kinds: Numbers,
    streams: NDArray[np.uint64],
    ways: Floats,
    manners: NDArray[Any],
    network: NDArray[Any],
    ends: Floats,
    turns: NDArray[Any],
    units: NDArray[Any],
    out: Floats,
) -> None:
    """Try each bid or pass in `games[0]` on each deal, and add the figures at [move, deal].

    A deal has a cup and a kind for each seat. `ways` has each kind's running total of chances, and
    `ends` the worth of each end, at [caller, call, MOST_LOST + dice to spare].

    No call is left to luck: each counts by its chance, and play goes on with the chance that
    remains. Once that is faint, a fair lot rounds it down to nothing or up to `_FAINT`.
    """
    turn, game = turns[0], games[1]
    for run in range(len(moves) * len(cups)):
        tried, deal = divmod(run, len(cups))
        games[1] = games[0]
        for seat in range(game.players):
            game.cups[seat] = cups[deal, seat]
        game.stream = stream = streams[deal]
        if moves[tried, 0] != NO_MOVE:
            _make(game, moves[tried, 0], moves[tried, 1])
        left, is_first = 1.0, True
        while left > 0:
            # The same luck at each turn, whatever move is being tried.
            game.stream = stream = stream + _STRIDE
            way, lot, seat = 0, _uniform(game), game.turn
            while way < len(manners) and (seat == me or lot > ways[kinds[deal, seat], way]):
                way += 1
            survey(game, turn)
            if way < len(manners):
                weigh_plainly(game, turn, manners[way])
            else:
                sharpness = _OWN_SHARPNESS if seat == me else 1.0
                weigh_as_champion(game, turn, network[0], units[0], sharpness)
            going_on = _bids(turn) + turn.weights[PASS]
            ending = _calls(turn) - turn.weights[PASS]
            if is_first:
                out[tried, deal, CHALLENGED] = turn.weights[CHALLENGE] / (going_on + ending)
            remains, least = left * going_on / (going_on + ending), min(left, _FAINT)
            if remains < least:
                remains = least if _uniform(game) * least < remains else 0.0
            for call in range(FIRST_BID):
                if call != PASS and turn.weights[call] > 0 and ending > 0:
                    chance, end = (left - remains) * turn.weights[call] / ending, _end(game, call)
                    for figure in range(CHALLENGED):
                        out[tried, deal, figure] += chance * ends[seat, call, end, figure]
            left, is_first = remains, False
            if left > 0:
                move, push = _pick(turn, _uniform(game) * going_on), 0
                if move != PASS:
                    count, face, push = bid_for(game, move)
                    move = FIRST_BID + 6 * (count - 1) + face - 1
                _make(game, move, push)


@compiled
def _end(game: NotedPosition, call: int) -> int:
    """An exact call counts as having one die to spare if it is right, and none if it is wrong."""
    if call == EXACT:
        return MOST_LOST + int(matching(game, all_dice(game), game.face) == game.count)
    return MOST_LOST + min(max(surplus(game, call), -MOST_LOST), MOST_LOST)


@compiled
def _pick(turn: Turn, lot: float) -> int:
    """The pass or the bid on which a lot falls."""
    picked, lot = PASS, lot - turn.weights[PASS]
    for choice in range(FIRST_BID, CHOICES):
        if lot <= 0:
            break
        if turn.weights[choice] > 0:
            picked, lot = choice, lot - turn.weights[choice]
    return picked
