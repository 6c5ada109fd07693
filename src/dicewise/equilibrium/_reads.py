"""What a player's moves have given away, to someone who knows the strategy but not the cup."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from dicewise.equilibrium._graph import Integers
from dicewise.michigan import Bid, Dice, Floats, Move, Rules

SIDES = ("opener", "responder")


def counting(cups: tuple[Dice, ...], face: int, wild: int | None) -> Integers:
    """How many of each cup's dice count towards a face. `wild` is the wild face, if any."""
    return np.asarray(np.isin(cups, (face, wild or face)).sum(axis=1))


def counted_faces(face: int, wild: int | None, rules: Rules) -> str:
    """Such as "sixes or pacos"."""
    return " or ".join(rules.words.faces(f) for f in dict.fromkeys((face, wild or face)))


@dataclass(frozen=True, eq=False)
class Read:
    """One side's hidden dice, given its moves so far."""

    side: int
    moves: tuple[Move, ...]
    cups: tuple[Dice, ...]
    held: Floats
    fair: Floats
    wild: int | None
    rules: Rules

    @property
    def expected(self) -> list[float]:
        """How many dice of each face are under the cup, on average."""
        faces = range(1, self.cups[-1][0] + 1)
        return [float(counting(self.cups, face, None) @ self.held) for face in faces]

    @property
    def fresh(self) -> float:
        """The same for any face, in a cup about which nothing is known."""
        return float(counting(self.cups, 1, None) @ self.fair)

    def to_json(self) -> dict[str, Any]:
        return {"expected": self.expected, "fresh": self.fresh, "text": str(self)}

    def __str__(self) -> str:
        player = f"The {SIDES[self.side]}"
        if not self.moves:
            return f"{player} has not moved yet."
        if np.allclose(self.held, self.fair, rtol=1e-3, atol=0):
            if any(isinstance(move, Bid) and move.push for move in self.moves):
                return f"{player} has pushed, and has given nothing away about the new cup."
            return f"{player} has given nothing away."
        bids = [move for move in self.moves if isinstance(move, Bid)]
        if not bids:
            alike = np.array([len(set(cup)) == 1 for cup in self.cups])
            return (
                f"{player}'s pass is true {alike @ self.held:.0%} of the time, against "
                f"{alike @ self.fair:.0%} for a fresh cup."
            )
        counts = counting(self.cups, bids[-1].face, self.wild)
        return (
            f"{player} last bid {bids[-1].said(self.rules.words)}, and on average holds "
            f"{counts @ self.held:.1f} {counted_faces(bids[-1].face, self.wild, self.rules)}, "
            f"against {counts @ self.fair:.1f} in a fresh cup. The chance of none is "
            f"{(counts == 0) @ self.held:.0%}, against {(counts == 0) @ self.fair:.0%}."
        )
