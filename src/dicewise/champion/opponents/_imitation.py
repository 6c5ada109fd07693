"""A small network that imitates the champion, and is quick enough for play-outs.

One layer reads the table. Another reads each face, with a word from the first, and gives the logits
of that face's bids. The calls' logits come from the table and the face of the standing bid.
`training.opponents` has the same network in JAX.
"""

from typing import Any

import numpy as np

from dicewise.champion.network import (
    COUNTS,
    FULL_PUSH,
    PER_FACE,
    PUSHES,
    SMALL_PUSH,
    Floats,
    NotedPosition,
    at_least,
    has_lost,
    lowest_count,
)
from dicewise.champion.opponents._turn import Turn, kernel, odds_of
from dicewise.michigan.batch import EXACT, FIRST_BID, PASS
from dicewise.michigan.batch.compiled import compiled
from dicewise.michigan.batch.position import (
    CALZA,
    DIFFERENCE,
    NO_PASS,
    SPOT_ON,
    has,
    logged,
    seat_after,
    showing,
)

TABLE_INPUTS, FACE_INPUTS, WIDTH, OUTPUTS = 40, 24, 32, 16

Network = Any
"""A row of `NETWORK`."""
NETWORK = np.dtype(
    [
        ("table", np.float32, (TABLE_INPUTS, 2 * WIDTH)),
        ("face", np.float32, (FACE_INPUTS, WIDTH)),
        ("bids", np.float32, (WIDTH, OUTPUTS)),
        ("standing", np.float32, (WIDTH, WIDTH)),
        ("calls", np.float32, (WIDTH, OUTPUTS)),
    ]
)

Units = Any
"""A row of `UNITS`."""
UNITS = np.dtype(
    [
        ("table_inputs", np.float32, TABLE_INPUTS),
        ("face_inputs", np.float32, (6, FACE_INPUTS)),
        ("table", np.float32, 2 * WIDTH),
        ("faces", np.float32, (6, WIDTH)),
        ("calls", np.float32, WIDTH),
        ("logits", np.float32, 7 * OUTPUTS),  # Each face's, and then the calls'.
    ]
)

_ZERO, _ONE, _NEVER = np.float32(0), np.float32(1), np.float32(-1e4)
_SQUARINGS = 10


@kernel
def weigh_as_champion(
    game: NotedPosition, turn: Turn, network: Network, units: Units, sharpness: float
) -> None:
    """Set the turn's `weights`. The logits are multiplied by `sharpness`."""
    describe_turn(game, turn, units)
    _forward(game, turn, network, units)
    logits, top = units.logits, _NEVER
    for f in range(6):
        for step in range(COUNTS):
            for kind in range(PUSHES):
                at = f * OUTPUTS + step * PUSHES + kind
                if not is_open(game, turn, f, step, kind):
                    logits[at] = _NEVER
                top = max(top, logits[at])
    for call in range(FIRST_BID):
        if not turn.legal[call]:
            logits[6 * OUTPUTS + call] = _NEVER
        top = max(top, logits[6 * OUTPUTS + call])
    # exp(x) is near (1 + x / n)^n, which the processor does eight at a time.
    scale = np.float32(sharpness / 2**_SQUARINGS)
    for at in range(7 * OUTPUTS):
        weight = _ONE + scale * min(logits[at] - top, _ZERO)
        weight = weight if weight > np.float32(0.97) else _ZERO
        for _ in range(_SQUARINGS):
            weight *= weight
        logits[at] = weight
    for call in range(FIRST_BID):
        turn.weights[call] = logits[6 * OUTPUTS + call]
    for f in range(6):
        for at in range(PER_FACE):
            turn.weights[FIRST_BID + f * PER_FACE + at] = logits[f * OUTPUTS + at]


@compiled
def is_open(game: NotedPosition, turn: Turn, f: int, step: int, kind: int) -> bool:
    can_push: bool = (game.push != 0) & (turn.pushes[f, kind] != 0)
    return bool((step < turn.steps[f]) & ((kind == 0) | can_push))


@compiled
def _forward(game: NotedPosition, turn: Turn, network: Network, units: Units) -> None:
    for n in range(2 * WIDTH):
        units.table[n] = 0
    for n in range(7 * OUTPUTS):
        units.logits[n] = 0
    _add_product(units.table, 0, units.table_inputs, network.table)
    for n in range(WIDTH):
        units.calls[n] = units.table[WIDTH + n]
    for f in range(6):
        if turn.steps[f] or f + 1 == game.face:
            face = units.faces[f]
            for n in range(WIDTH):
                face[n] = units.table[n]
            _add_product(face, 0, units.face_inputs[f], network.face)
            _rectify(face)
            _add_product(units.logits, f * OUTPUTS, face, network.bids)
    if game.face:
        _add_product(units.calls, 0, units.faces[game.face - 1], network.standing)
    _rectify(units.calls)
    _add_product(units.logits, 6 * OUTPUTS, units.calls, network.calls)


@compiled
def _add_product(out: Floats, start: int, inputs: Floats, weights: Floats) -> None:
    """Eight inputs at a time, so that each sum is loaded and stored less often."""
    for i in range(0, weights.shape[0], 8):
        a, b, c, d = inputs[i], inputs[i + 1], inputs[i + 2], inputs[i + 3]
        e, f, g, h = inputs[i + 4], inputs[i + 5], inputs[i + 6], inputs[i + 7]
        for j in range(weights.shape[1]):
            first = a * weights[i, j] + b * weights[i + 1, j]
            second = c * weights[i + 2, j] + d * weights[i + 3, j]
            third = e * weights[i + 4, j] + f * weights[i + 5, j]
            fourth = g * weights[i + 6, j] + h * weights[i + 7, j]
            out[np.uint64(start + j)] += (first + second) + (third + fourth)


@compiled
def _rectify(units: Floats) -> None:
    for n in range(len(units)):
        units[n] = max(units[n], _ZERO)


@kernel
def describe_turn(game: NotedPosition, turn: Turn, units: Units) -> None:
    """Set the inputs."""
    for f in range(6):
        _describe_face(game, turn, f, units.face_inputs[f])
    out, me, last = units.table_inputs, game.turn, logged(game, 0)
    before, after = game.log_seat[last] if game.moves else me, seat_after(game, me)
    out[0], out[1], out[2] = 1, game.count == 0, min(game.moves, 12) / 6
    out[3], out[4], out[5] = game.players_in == 2, game.players_in > 3, game.dice_in_play / 20
    out[6], out[7], out[8] = 2 / turn.unseen[0, 0], game.wild, game.special
    out[9], out[10], out[11] = game.push, game.passing != NO_PASS, game.penalty == DIFFERENCE
    out[12], out[13], out[14] = game.exact == SPOT_ON, game.exact == CALZA, turn.legal[EXACT]
    out[15], out[16] = game.dice[me] / 3, game.dice[me] == 1
    out[17], out[18] = game.hidden[me] / 3, has_lost(game, me)
    out[19], out[20] = game.hidden[before] / 3, game.hidden[after] / 3
    out[21], out[22] = 2 * game.dice[me] / game.dice_in_play, has(game.passed, after)
    out[23] = game.moves > 0 and game.log_face[last] == 0
    out[24], out[25] = game.moves > 0 and game.log_push[last] > 0, turn.legal[PASS]
    out[26], out[27] = turn.legal[0] * turn.right[0], turn.legal[1] * turn.right[1]
    out[28], out[29], out[30] = turn.right[PASS], 2 * turn.right[EXACT], turn.safest
    out[31], out[32], out[33] = turn.true, turn.true >= 1, turn.true <= 0
    out[34] = out[35] = out[36] = out[37] = out[38] = 0
    out[39] = (
        max(max(turn.held[1], turn.held[2]), max(turn.held[3], turn.held[4]), turn.held[5]) / 3
    )
    if game.count:
        f, earlier = game.face - 1, logged(game, 1)
        public = game.count - turn.sure[f, 0] + turn.held[f]
        out[34] = at_least(game, game.face, public, turn.unseen[f, 0] + game.hidden[me])
        out[35], out[36] = min(max(game.count - turn.sure[f, 0], -1), 4) / 2, game.moves == 1
        out[37] = odds_of(game, turn, f, 0, game.count - 1)
        if game.moves > 1 and game.log_face[last] and game.log_face[earlier]:
            least = lowest_count(game, game.log_count[earlier], game.log_face[earlier], game.face)
            out[38] = min(game.count - least, 2) / 2


@compiled
def _describe_face(game: NotedPosition, turn: Turn, f: int, out: Floats) -> None:
    held, least, second = turn.held[f], turn.counts[f, 0], turn.counts[f, 1]
    public, hidden = turn.sure[f, 0] - held, turn.unseen[f, 0] + game.hidden[game.turn]
    out[0], out[1], out[2] = f + 1 == game.face, f == 0, (f - 2.5) / 2.5
    out[3], out[4], out[5] = held / 3, held > 0, held > 1
    out[6], out[7] = showing(game.cups[game.turn], f + 1) / 3, min(public, 6) / 3
    out[8], out[9] = min(max(least - public - held, -2), 6) / 3, least <= public + held
    out[10], out[11] = min(max(second - least - 1, 0), 3) / 3, f + 1 > game.face
    for step in range(4):
        out[12 + step] = odds_of(game, turn, f, 0, turn.counts[f, step])
    out[16] = at_least(game, f + 1, least - public, hidden)
    out[17] = at_least(game, f + 1, second + 1 - public, hidden)
    out[18] = odds_of(game, turn, f, FULL_PUSH, least) if game.push else 0
    out[19] = odds_of(game, turn, f, SMALL_PUSH, least) if game.push else 0
    for role in range(4):
        out[20 + role] = min(turn.claims[f, role], 3)
