"""Naming the kind of player that each opponent is."""

import re
from collections.abc import Mapping, Sequence

from dicewise._support.errors import InputError
from dicewise._support.text import listing, plural, quoted, suggestion
from dicewise.michigan import View

OPPONENTS = ("unknown", "honest", "bluffer", "champion", "perfect")

Opponents = str | Sequence[str] | Mapping[int, str]
"""One name for all; one for each other seat, in order of play; or names by seat."""


def kinds_by_seat(opponents: Opponents, view: View) -> tuple[str, ...]:
    """A name from `OPPONENTS` for every seat. The viewer's own is unknown."""
    others = [(view.seat + step) % view.players for step in range(1, view.players)]
    if not isinstance(opponents, Mapping):
        text = opponents if isinstance(opponents, str) else " ".join(map(str, opponents))
        names = re.findall(r"[^,;\s]+", text)
        if len(names) not in (1, len(others)):
            each = f", or one for each of the {len(others)}" * (len(others) > 1)
            raise InputError(
                f"Name one kind for all opponents{each}, not {plural(len(names), 'kind')}."
            )
        opponents = dict(zip(others, names * len(others), strict=False))
    for seat in set(opponents) - set(range(view.players)):
        raise InputError(f"The seats run from 0 to {view.players - 1}, not {quoted(seat)}.")
    named = {seat: _checked(name) for seat, name in opponents.items() if seat != view.seat}
    return tuple(named.get(seat, "unknown") for seat in range(view.players))


def _checked(name: str) -> str:
    if (kind := str(name).strip().lower()) not in OPPONENTS:
        raise InputError(
            f"There is no kind of opponent called {quoted(name)}.{suggestion(kind, OPPONENTS)} "
            f"Choose {listing(OPPONENTS)}."
        )
    return kind
