"""How moves are numbered. The numbers are the same at every size of table."""

from dicewise.michigan import Bid, Challenge, Dice, Exact, Forfeit, Move, Pass, Table

FORFEIT = -1
CHALLENGE = 0
"""Challenge the last move."""
CHALLENGE_EARLIER = 1
"""Challenge the move before the last, which was a pass."""
PASS = 2
EXACT = 3
FIRST_BID = 4
"""A bid's number is FIRST_BID + 6 * (count - 1) + (face - 1)."""


def number_of(move: Move, table: Table) -> int:
    """The number of a legal move. A push is numbered apart."""
    if isinstance(move, Bid):
        return FIRST_BID + 6 * (move.count - 1) + move.face - 1
    if isinstance(move, Challenge):
        return CHALLENGE if move.seat == table.history[-1].seat else CHALLENGE_EARLIER
    if isinstance(move, Forfeit):
        return FORFEIT
    return PASS if isinstance(move, Pass) else EXACT


def move_of(number: int, table: Table, push: Dice = ()) -> Move:
    """The move that has this number. Nothing checks that it is legal."""
    if number >= FIRST_BID:
        count, face = divmod(number - FIRST_BID, 6)
        return Bid(count + 1, face + 1, push)
    if number in (PASS, EXACT):
        return Pass() if number == PASS else Exact()
    if number == FORFEIT:
        return Forfeit("gave up a die")
    return Challenge(table.challengeable[number].seat)
