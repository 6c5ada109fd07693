"""The layout of a sheet, and which of its entries a cup adds up for each move.

A *plan* is a face and the dice to push, if any. It has a *run* of entries, one for each number of
matches that the bid would still need. The run is chosen by how many matches the bidder is sure of,
since that is nearly all that a bid's worth depends on. Smaller terms allow for the rest of the cup.
"""

from collections.abc import Iterator
from typing import NamedTuple

from dicewise.agents._neural._menu import on_show
from dicewise.michigan.batch._position import (
    Position,
    all_alike,
    can_challenge,
    can_exact,
    can_pass,
    count_to_beat,
    logged,
    matching,
    showing,
    single,
    size,
)

NEEDS, SPARE = 7, 2
"""A run goes from a bid with two matches to spare, to one that needs four more."""
STAYS, PUSHES = 6, 5
"""A face's runs: no push, with 0 to 5 matches in the cup; then a push of 0 to 4 matches."""
RUNS = STAYS + PUSHES

_ONES_HELD = RUNS * NEEDS
_ONES_PUSHED = _ONES_HELD + 4
_HELD = _ONES_PUSHED + PUSHES
HELD_TO_PASS = 5
"""How far on from a cup's `held` entries are those that it adds up for a pass."""
PER_FACE = _HELD + 2 * HELD_TO_PASS

FIRST_CALL = 6 * PER_FACE
_CHALLENGE, _EXACT, _DOUBT_PASS, _PASS, ENTRIES = (FIRST_CALL + n for n in (0, 8, 17, 18, 20))
NO_ENTRY = -1


class Plan(NamedTuple):
    face: int
    push: int
    """A tally of dice."""
    run: int
    ones: int
    """The entry for how many of the matches are wild."""


def plans_of(cup: int) -> Iterator[Plan]:
    """First the six plans with no push, by face, and then those with one."""
    for face in range(1, 7):
        matches, wilds = _matches(cup, face), min(showing(cup, 1), 3)
        yield Plan(face, 0, min(matches, STAYS - 1), (face - 1) * PER_FACE + _ONES_HELD + wilds)
    for face in range(1, 7):
        ones, matches = (face - 1) * PER_FACE + _ONES_PUSHED, _matches(cup, face)
        if not matches and size(cup) > 1:
            # Give up the least useful die for a fresh throw of the rest.
            spare = next((other for other in range(2, 7) if showing(cup, other)), 1)
            yield Plan(face, single(spare), STAYS, ones)
        for pushed in range(1, min(matches + 1, size(cup), PUSHES)):
            # Ones go last, since they would serve the opponent's bids too.
            wilds = max(pushed - showing(cup, face), 0)
            push = (pushed - wilds) * single(face) + wilds * single(1)
            yield Plan(face, push, STAYS + pushed, ones + wilds)


def held_by(cup: int) -> list[int]:
    """The entries that every bid with no push adds, for the cup that it keeps."""
    return [(face - 1) * PER_FACE + _HELD + min(_matches(cup, face), 4) for face in range(1, 7)]


def _matches(cup: int, face: int) -> int:
    return showing(cup, face) + showing(cup, 1) * (face != 1)


def run_entry(face: int, run: int) -> int:
    return (face - 1) * PER_FACE + run * NEEDS


def run_counts(game: Position, shown: int, face: int, run: int) -> tuple[int, int, int]:
    """The count that a run's first entry stands for, and the range of its places that are open."""
    public = matching(game, shown, face)
    sure = run if run < STAYS else run - STAYS
    first = public + sure - SPARE
    lowest = max(count_to_beat(game.count, game.face, face), public + sure * (run >= STAYS))
    highest = public + game.dice_in_play - size(shown)
    return first, max(lowest - first, 0), min(highest - first + 1, NEEDS)


def still_needed(game: Position) -> int:
    """How many matches the standing bid needs from under the cups."""
    return game.count - matching(game, on_show(game), game.face) if game.count else 0


def call_entries(game: Position, needed: int, cup: int) -> tuple[int, int, int]:
    """A cup's entries for a challenge, an exact and a pass. `needed` is `still_needed`."""
    challenge = exact = passing = NO_ENTRY
    if game.count:
        needed -= matching(game, cup, game.face)
    if can_challenge(game, 0):
        of_bid = game.log_face[logged(game, 0)] > 0
        challenge = _CHALLENGE + min(max(needed, 0), 7) if of_bid else _DOUBT_PASS
    if can_exact(game) and needed >= 0:
        exact = _EXACT + min(needed, 8)
    if can_pass(game):
        passing = _PASS + all_alike(cup + game.pushed[game.turn])
    return challenge, exact, passing


SHEET_FUNCTIONS = run_entry, run_counts, still_needed, call_entries
