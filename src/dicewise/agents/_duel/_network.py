"""The duel network, for NumPy and JAX, and the mix of moves that it gives one cup."""

from typing import Any, NamedTuple

import numpy as np

from dicewise.agents._duel._features import (
    FACE_FEATURES,
    TABLE_FEATURES,
    Scene,
    blank_scene,
    set_scene,
)
from dicewise.agents._duel._sheet import (
    ENTRIES,
    FIRST_CALL,
    HELD_TO_PASS,
    NO_ENTRY,
    PER_FACE,
    call_entries,
    held_by,
    plans_of,
    run_counts,
    run_entry,
    still_needed,
)
from dicewise.agents._neural._menu import on_show
from dicewise.agents._neural._network import Array, Layers, read, reader_shapes
from dicewise.michigan import Bid, Challenge, Exact, Move, Pass
from dicewise.michigan.batch._position import Position, faces_of, seat_after

_CALLS = ENTRIES - FIRST_CALL
BOLDNESS, TRUST = 3.0, 4.0
"""A logit is the network's own leaning and its estimate of the move's worth, times these."""
RARE = 0.01
"""In play, a move is dropped if it is this much rarer than the likeliest."""


def duelist_shapes(width: int, blocks: int) -> dict[str, tuple[int, ...]]:
    outputs = 2 * PER_FACE, 2 * _CALLS
    return reader_shapes(width, blocks, (FACE_FEATURES, TABLE_FEATURES), outputs)


def fill_sheets(layers: Layers, scene: Scene, xp: Any = np) -> tuple[Array, Array]:
    """Two sheets for each row: of leanings, and of what each move is worth, in stakes."""
    bids, calls = read(layers, scene.faces, scene.table, xp)

    def sheet(part: int) -> Array:
        of_bids = bids[:, :, part * PER_FACE : (part + 1) * PER_FACE].reshape(len(bids), -1)
        return xp.concatenate([of_bids, calls[:, part * _CALLS : (part + 1) * _CALLS]], axis=1)

    return sheet(0), sheet(1)


def logits_of(leanings: Array, worths: Array) -> Array:
    return BOLDNESS * leanings + TRUST * worths


def entries_by_move(game: Position) -> dict[Move, list[int]]:
    """The moves that a sheet has for the cup on turn, with the entries that each adds up."""
    cup, shown = game.cups[game.turn], on_show(game)
    held = held_by(cup)
    calls: list[Move] = [Challenge(seat_after(game, game.turn)), Exact(), Pass()]
    rests = [[], [], [entry + HELD_TO_PASS for entry in held]]
    entries = call_entries(game, still_needed(game), cup)
    moves: dict[Move, list[int]] = {
        call: [entry, *rest]
        for call, entry, rest in zip(calls, entries, rests, strict=True)
        if entry != NO_ENTRY
    }
    for face, push, run, ones in plans_of(cup):
        first, low, high = run_counts(game, shown, face, run)
        rest, dice = [ones] if push else [ones, *held], faces_of(push)
        for n in range(low, high):
            moves[Bid(first + n, face, dice)] = [run_entry(face, run) + n, *rest]
    return moves


class Weighing(NamedTuple):
    """What a network makes of each move on its sheet, for the cup on turn."""

    moves: list[Move]
    shares: Array
    """How often it makes each in training."""
    worths: Array

    def mix(self) -> dict[Move, float]:
        """The same in play, where those that training left very rare are dropped."""
        shares = self.shares * (self.shares >= RARE * self.shares.max())
        pairs = zip(self.moves, (shares / shares.sum()).tolist(), strict=True)
        return {move: share for move, share in pairs if share}


def weigh(layers: Layers, game: Position) -> Weighing:
    scene = blank_scene(1)
    set_scene(game, scene, 0)
    leanings, worths = fill_sheets(layers, scene)
    entries = entries_by_move(game)
    logits, worths = (
        np.array([sum(sheet[entry] for entry in terms) for terms in entries.values()])
        for sheet in (logits_of(leanings, worths)[0].tolist(), worths[0].tolist())
    )
    weights = np.exp(logits - logits.max())
    return Weighing(list(entries), weights / weights.sum(), worths)
