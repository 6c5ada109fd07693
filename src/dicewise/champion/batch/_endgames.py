"""The solved rounds, for the batch engine's games."""

from collections.abc import Iterator
from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np

from dicewise.champion._solved import solved_draw
from dicewise.champion._weights import Weights
from dicewise.champion.network import Floats
from dicewise.equilibrium import Draw, Endgame, mix_after
from dicewise.michigan import Bid, Challenge, Exact, Move, Pass, Rules, all_cups
from dicewise.michigan.batch import CHALLENGE, EXACT, FIRST_BID, PASS
from dicewise.michigan.batch.compiled import Games, Numbers
from dicewise.michigan.batch.position import LOG, faces_of, take, tally_of


class Solved(NamedTuple):
    moves: Numbers
    """A row for each that some cup makes: its number, and the tally that it pushes."""
    chances: Floats
    """[cup, move]"""


class SolvedTurns:
    """The champion's play in the solved rounds of one rule set."""

    def __init__(self, rules: Rules, weights: Weights, daring: float | None) -> None:
        self._rules, self._weights, self._daring = rules, weights, daring
        self._draw, self._turn = cache(self._find_draw), lru_cache(5_000)(self._find_turn)

    def find(self, games: Games) -> Iterator[tuple[int, Numbers, Floats]]:
        """Each game that is in a solved round: its row, the mover's moves, and their chances."""
        # No solution lets a round run as long as the log.
        rows = np.flatnonzero((games["players_in"] == 2) & (games["moves"] <= LOG))
        if self._rules.push:
            rows = rows[games["dice_in_play"][rows] <= 3]
        if not len(rows):
            return
        small, own = take(games, rows), np.arange(len(rows))
        mover, left = small["turn"], np.nonzero(small["dice"])[1].reshape(-1, 2)
        opener = np.where(small["moves"] > 0, small["log_seat"][:, 0], mover)
        seats = opener, left.sum(1) - opener
        columns = [small["dice"][own, seat] for seat in seats]
        columns += [*(small["exact_used"] >> seat & 1 for seat in seats), small["starting_dice"]]
        columns += [small["pushed"][own, seat] for seat in seats]
        logs = np.stack([small[f"log_{name}"] for name in ("count", "face", "push")], axis=2)
        tables, cups = np.column_stack(columns).tolist(), small["cups"][own, mover].tolist()
        for n, moves in enumerate(small["moves"].tolist()):
            if solved := self._turn(tuple(tables[n]), logs[n, :moves].tobytes()):
                yield rows[n], solved.moves, solved.chances[_place_of(cups[n])]

    def _find_draw(self, table: tuple[int, ...]) -> Draw:
        first, second, *spent, most = table
        exact = not spent[0], not spent[1]
        game = Endgame(dice=(first, second), exact=exact, starting_dice=most, rules=self._rules)
        return solved_draw(game, self._weights, self._daring)

    def _find_turn(self, table: tuple[int, ...], log: bytes) -> Solved | None:
        if not (draw := self._draw(table[:-2])):
            return None
        # With so few dice, a seat pushes only once.
        entries = enumerate(zip(log[::3], log[1::3], log[2::3], strict=True))
        history = [
            Bid(count, face, faces_of(table[n % 2 - 2]) if push else ()) if face else Pass()
            for n, (count, face, push) in entries
        ]
        moves, mix = mix_after(draw, history)
        made = np.flatnonzero(mix.any(axis=1)).tolist()
        return Solved(np.array([_numbers(moves[n]) for n in made]), mix[made].T.astype(np.float32))


@cache
def _place_of(tally: int) -> int:
    cup = faces_of(tally)
    return all_cups(len(cup)).column[cup]


@cache
def _numbers(move: Move) -> tuple[int, int]:
    if isinstance(move, Bid):
        return FIRST_BID + 6 * (move.count - 1) + move.face - 1, tally_of(move.push)
    return {Challenge: CHALLENGE, Exact: EXACT, Pass: PASS}[type(move)], 0
