"""Dice, and the sizes of table that every rule set allows."""

from collections.abc import Iterable, Sequence
from operator import index

from dicewise._support.errors import InputError
from dicewise._support.text import plural, quoted

FACES = (1, 2, 3, 4, 5, 6)
MIN_PLAYERS, MAX_PLAYERS = 2, 10
USUAL_DICE, MAX_DICE = 5, 6

Dice = tuple[int, ...]
Start = int | Sequence[int]
"""How many dice each player starts with: one number for all, or one for each seat."""


def dice_by_seat(players: int, dice: Start) -> tuple[int, ...]:
    """Each seat's dice at the start. Raises `InputError` unless the rules allow such a table."""
    if not MIN_PLAYERS <= players <= MAX_PLAYERS:
        raise InputError(f"The game takes {MIN_PLAYERS} to {MAX_PLAYERS} players, not {players}.")
    try:
        counts = tuple(map(index, dice if isinstance(dice, Iterable) else [dice] * players))
    except TypeError:
        raise InputError(f"The number of dice is a whole number, not {quoted(dice)}.") from None
    if len(counts) != players:
        raise InputError(
            f"An uneven start has a number of dice for each of the {players} players, "
            f"and this has {plural(len(counts), 'number')}."
        )
    for count in counts:
        if not 1 <= count <= MAX_DICE:
            raise InputError(f"Each player starts with 1 to {MAX_DICE} dice, not {quoted(count)}.")
    return counts


def counts_towards(die: int, face: int, wild: bool = True) -> bool:
    """Whether a die counts towards a bid on `face`."""
    return die == face or (wild and die == 1)


def count_matching(dice: Dice, face: int, wild: bool = True) -> int:
    """How many of these dice count towards a bid on `face`."""
    return sum(counts_towards(die, face, wild) for die in dice)
