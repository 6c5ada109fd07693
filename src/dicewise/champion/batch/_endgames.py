"""The solved rounds, for the batch engine's games."""

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from dicewise.champion.network import Floats
from dicewise.equilibrium import MOST_DICE, Endgame, shipped_decision
from dicewise.michigan import Bid, Challenge, Exact, Move, Pass, Rules
from dicewise.michigan.batch import CHALLENGE, EXACT, FIRST_BID, PASS
from dicewise.michigan.batch.compiled import Games, Numbers
from dicewise.michigan.batch.position import faces_of, take, tally_of


class Solved(NamedTuple):
    moves: Numbers
    """A row for each: its number, and the tally that it pushes."""
    chances: dict[int, Floats]
    """By the tally of the mover's cup."""


def solved_turns(games: Games, rules: Rules) -> Iterator[tuple[int, Numbers, Floats]]:
    """Each game that is in a solved round: its row, the mover's moves, and their chances."""
    rows = np.flatnonzero((games["players_in"] == 2) & (games["dice_in_play"] <= MOST_DICE))
    if not len(rows):
        return
    small, own = take(games, rows), np.arange(len(rows))
    mover, left = small["turn"], np.nonzero(small["dice"])[1].reshape(-1, 2)
    opener = np.where(small["moves"] > 0, small["log_seat"][:, 0], mover)
    seats = opener, left.sum(1) - opener
    columns = [small[name][own, seat] for name in ("dice", "pushed") for seat in seats]
    columns += [*(small["exact_used"] >> seat & 1 for seat in seats), small["starting_dice"]]
    logs = np.stack([small[f"log_{name}"] for name in ("count", "face", "push")], axis=2)
    tables, cups = np.column_stack(columns).tolist(), small["cups"][own, mover].tolist()
    for n, moves in enumerate(small["moves"].tolist()):
        if solved := _solved(rules, tuple(tables[n]), logs[n, :moves].tobytes()):
            yield rows[n], solved.moves, solved.chances[cups[n]]


@lru_cache(maxsize=20_000)
def _solved(rules: Rules, table: tuple[int, ...], log: bytes) -> Solved | None:
    dice, pushed, spent, most = table[0:2], table[2:4], table[4:6], table[6]
    game = Endgame(
        dice=(dice[0], dice[1]), exact=(not spent[0], not spent[1]), starting_dice=most, rules=rules
    )
    # With so few dice, a seat pushes only once.
    history = [
        Bid(count, face, faces_of(pushed[n % 2]) if push else ()) if face else Pass()
        for n, (count, face, push) in enumerate(zip(log[::3], log[1::3], log[2::3], strict=True))
    ]
    if (decision := shipped_decision(game, history)) is None:
        return None
    chances = zip(map(tally_of, decision.cups), decision.probabilities().T, strict=True)
    return Solved(np.array([*map(_numbers, decision.moves)]), dict(chances))


def _numbers(move: Move) -> tuple[int, int]:
    if isinstance(move, Bid):
        return FIRST_BID + 6 * (move.count - 1) + move.face - 1, tally_of(move.push)
    return {Challenge: CHALLENGE, Exact: EXACT, Pass: PASS}[type(move)], 0
