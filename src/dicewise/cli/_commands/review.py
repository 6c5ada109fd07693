"""dicewise review: the coach's view of a recorded game."""

from pathlib import Path
from typing import Annotated

import typer

from dicewise import games
from dicewise._support.errors import InputError
from dicewise._support.text import listing, quoted
from dicewise.cli._options import Json
from dicewise.cli._output import print_json
from dicewise.cli._records import own_seat, pick_game


def command(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A record: one game a line.")],
    seat: Annotated[
        str | None,
        typer.Option(metavar="SEAT", help="A name, or a number from 0. Yours, or else the first."),
    ] = None,
    game: Annotated[
        int | None,
        typer.Option(min=1, metavar="N", help="Which game, from 1. The last if not given."),
    ] = None,
    as_json: Json = False,
) -> None:
    """Grade one player's moves in a recorded game, and tell luck from error."""
    from dicewise.cli._terminal.review import show_review
    from dicewise.coach import review

    number, record = pick_game(file, game, games.record_from_json)
    result = review(record, own_seat(record) if seat is None else _seat(record, seat))
    if as_json:
        print_json(result.to_json())
    else:
        show_review(result, record, number)


def _seat(record: games.Record, wanted: str) -> int:
    named = [
        seat for seat, name in enumerate(record.players) if name.casefold() == wanted.casefold()
    ]
    numbered = [seat for seat in range(len(record.players)) if str(seat) == wanted]
    if len(found := numbered or named) != 1:
        seats = listing(f"{seat} ({name})" for seat, name in enumerate(record.players))
        raise InputError(f"{quoted(wanted)} does not pick out one seat. Choose {seats}.")
    return found[0]
