"""`dicewise practice`: positions to try, from one's own mistakes or fresh."""

from pathlib import Path
from typing import Annotated

import typer

from dicewise._support.errors import InputError
from dicewise.cli._options import Seat, Seed
from dicewise.cli._records import graded_games
from dicewise.michigan import RULE_SETS

_GAMES = 20


def command(
    file: Annotated[
        Path | None,
        typer.Argument(metavar="FILE", help="A record, to retry the mistakes of its last games."),
    ] = None,
    seat: Seat = None,
    rules: Annotated[
        str | None,
        typer.Option(metavar="NAME", help=f"For fresh ones: {', '.join(RULE_SETS)} or a file."),
    ] = None,
    players: Annotated[
        int | None, typer.Option(min=2, max=10, metavar="N", help="For fresh ones, if not two.")
    ] = None,
    seed: Seed = None,
) -> None:
    """Practise on your own mistakes, or on fresh positions where one move is clearly best."""
    from dicewise import coach
    from dicewise.cli._terminal.advice import practise
    from dicewise.cli._terminal.screen import Screen
    from dicewise.michigan import load_rules

    if (file and (rules or players or seed is not None)) or (seat and not file):
        raise InputError("--seat goes with a record; --rules, --players and --seed go without.")
    if file is None:
        fresh = coach.practice(load_rules(rules or "michigan"), players=players or 2, seed=seed)
        practise(Screen(), ((f"Position {n}", p, p.names) for n, p in enumerate(fresh, 1)))
        return
    slips = [
        (number, record, move)
        for number, record, moves in graded_games(file, seat, _GAMES)
        for move in moves
        if move.judgement.played.is_slip
    ]
    if not slips:
        print("No move in those games is marked down. For fresh positions, leave out the file.")
        return
    slips.sort(key=lambda slip: -slip[2].judgement.loss)
    turns = ((f"Game {n}, move {m.place}", m.position, record.players) for n, record, m in slips)
    practise(Screen(), turns)
