"""What the duel network is shown: only what both players know, as the one on turn has it."""

from typing import NamedTuple

import numpy as np

from dicewise.agents._duel._sheet import still_needed
from dicewise.agents._neural._features import Floats
from dicewise.agents._neural._habits import bid_before
from dicewise.agents._neural._menu import at_least, on_show
from dicewise.michigan.batch._position import (
    LOG,
    Position,
    all_alike,
    can_exact,
    can_pass,
    count_to_beat,
    has,
    logged,
    matching,
    seat_after,
    showing,
    size,
)

FACE_FEATURES, TABLE_FEATURES = 48, 64
LED, FOLLOWED = 21, 22
"""The face features that count the other player's bids from the cup that they now hold."""
_RECALLED = 4
"""The latest moves are shown one by one. Earlier ones are only counted."""


class Scene(NamedTuple):
    """The network's input, with a row a position."""

    faces: Floats
    table: Floats


def blank_scene(rows: int) -> Scene:
    return Scene(
        np.zeros((rows, 6, FACE_FEATURES), np.float32), np.zeros((rows, TABLE_FEATURES), np.float32)
    )


def set_scene(game: Position, scene: Scene, row: int) -> None:
    """Fill a blank row. No cup is read."""
    _describe_faces(game, scene.faces[row])
    _describe_moves(game, scene.faces[row], scene.table[row])
    _describe_table(game, scene.table[row])


def _describe_faces(game: Position, faces: Floats) -> None:
    shown, me, other = on_show(game), game.turn, seat_after(game, game.turn)
    hidden = game.dice_in_play - size(shown)
    for face in range(1, 7):
        out, public = faces[face - 1], matching(game, shown, face)
        needed = count_to_beat(game.count, game.face, face) - public
        out[0], out[1], out[2] = face == game.face, face == 1, (face - 3.5) / 2.5
        out[3], out[4] = face > game.face, public / 3
        out[5], out[6] = showing(game.pushed[me], face) / 2, showing(game.pushed[other], face) / 2
        out[7] = at_least(game, face, needed, hidden)
        out[8] = at_least(game, face, needed + 1, hidden)
        for n in range(8):
            out[9 + n] = needed <= n


def _describe_moves(game: Position, faces: Floats, table: Floats) -> None:
    """Who bid each face, how boldly, and whether they still hold the cup that they bid from."""
    shown = on_show(game)
    rolled_since = 0
    for back in range(min(game.moves, LOG)):
        place = logged(game, back)
        count, face, pushed = game.log_count[place], game.log_face[place], game.log_push[place]
        if back < _RECALLED:
            at = 3 * back
            table[at], table[at + 1], table[at + 2] = face == 0, pushed > 0, pushed / 3
        if face == 0:
            continue
        out, side = faces[face - 1], back & 1
        old_count, old_face = bid_before(game, back)
        rolled_since |= (pushed > 0) << side
        live = 1 - has(rolled_since, side)
        at = 17 + 3 * side + live * (1 + (face == old_face))
        out[at] = min(out[at] + 0.7, 2.8)
        out[23] += live * (old_face == 0)
        if back < _RECALLED:
            at, jump = 24 + 6 * back, count - count_to_beat(old_count, old_face, face)
            needed = count - matching(game, shown, face)
            out[at], out[at + 1], out[at + 2], out[at + 3] = 1, live, jump > 0, min(jump, 6) / 2
            out[at + 4] = 2 - 2 * at_least(game, face, needed, game.dice_in_play - size(shown))
            out[at + 5] = 2 * count / game.dice_in_play


def _describe_table(game: Position, out: Floats) -> None:
    needed, hidden = still_needed(game), game.dice_in_play - size(on_show(game))
    out[12], out[13], out[14] = game.pass_again, can_exact(game), can_pass(game)
    for n in range(4):
        out[15 + n] = game.moves <= n
    if game.count:
        out[19], out[20] = game.face == 1, game.bidder == game.turn
        out[21] = at_least(game, game.face, needed, hidden)
        out[22] = out[21] - at_least(game, game.face, needed + 1, hidden)
        out[23] = 2 * max(needed, 0) / hidden
        for n in range(8):
            out[24 + n] = needed > n
    for side in range(2):
        at, seat = 32 + 16 * side, seat_after(game, game.turn) if side else game.turn
        for n in range(5):
            out[at + n], out[at + 5 + n] = game.dice[seat] > n + 1, game.hidden[seat] > n + 1
        out[at + 10], out[at + 11] = game.pushed[seat] != 0, all_alike(game.pushed[seat])
        out[at + 12], out[at + 13] = has(game.exact_used, seat), has(game.passed, seat)
        out[at + 14] = game.dice[seat] < game.starting_dice
        out[at + 15] = needed > game.hidden[seat]


SCENE_FUNCTIONS = set_scene, _describe_faces, _describe_moves, _describe_table
