"""How moves are numbered. The numbers are the same at every size of table."""

FORFEIT = -1
CHALLENGE = 0
"""Challenge the last move."""
CHALLENGE_EARLIER = 1
"""Challenge the move before the last, which was a pass."""
PASS = 2
EXACT = 3
FIRST_BID = 4
"""A bid's number is FIRST_BID + 6 * (count - 1) + (face - 1)."""
