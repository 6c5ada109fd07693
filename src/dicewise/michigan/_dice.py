"""Where a game's dice come from."""

import secrets
from dataclasses import dataclass
from typing import Protocol

from dicewise._support.seeds import derive_seed
from dicewise.michigan._faces import FACES, Dice


class DiceSource(Protocol):
    def first(self, players: int) -> int:
        """The seat that opens the game."""

    def roll(self, count: int, round: int, seat: int, throw: int) -> Dice:
        """A seat's dice: `throw` is 0 for the deal, then 1, 2, ... after each of its pushes."""


@dataclass(frozen=True, slots=True)
class SeededDice:
    """Dice keyed by seed, deal, round, seat and throw: no choice shifts anyone else's dice."""

    seed: int
    deal: int = 0

    def first(self, players: int) -> int:
        return derive_seed(self.seed, "first", self.deal) % players

    def roll(self, count: int, round: int, seat: int, throw: int) -> Dice:
        # Base-6 digits of a 63-bit hash: uniform to about one part in 10^14.
        digits = derive_seed(self.seed, "dice", self.deal, round, seat, throw)
        return tuple(sorted(digits // 6**place % 6 + 1 for place in range(count)))


@dataclass(frozen=True, slots=True)
class SecureDice:
    """Dice from the system's secure generator. There is no seed to learn."""

    def first(self, players: int) -> int:
        return secrets.randbelow(players)

    def roll(self, count: int, round: int, seat: int, throw: int) -> Dice:
        return tuple(sorted(secrets.choice(FACES) for _ in range(count)))
