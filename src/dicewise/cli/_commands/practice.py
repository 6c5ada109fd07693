"""`dicewise practice`: positions to try, from one's own mistakes or fresh."""

from pathlib import Path
from typing import Annotated

import typer

from dicewise._support.errors import InputError
from dicewise.cli._options import Goal, Seat, Seed
from dicewise.cli._records import graded_games

_GAMES = 20


def command(
    file: Annotated[
        Path | None,
        typer.Argument(metavar="FILE", help="A record, to retry the mistakes of its last games."),
    ] = None,
    only: Annotated[
        str,
        typer.Option(
            metavar="KIND",
            help="openings, challenge-or-raise, palifico, last-die, or a leak that review --all "
            "names, such as challenging-too-soon.",
            show_default=False,
        ),
    ] = "any",
    seat: Seat = None,
    rules: Annotated[
        str | None,
        typer.Option(metavar="GAME", help="For fresh ones: any game's name, or a rules file."),
    ] = None,
    players: Annotated[
        int | None, typer.Option(min=2, max=10, metavar="N", help="For fresh ones, if not two.")
    ] = None,
    dice: Annotated[
        list[str] | None,
        typer.Option(metavar="N N ...", help="For fresh ones: each player's dice, yours first."),
    ] = None,
    goal: Goal = None,
    seed: Seed = None,
) -> None:
    """Practise on your own mistakes, or on fresh positions of one kind, and keep a score."""
    from dicewise import coach, games
    from dicewise.cli._terminal.advice import counts_in, practise
    from dicewise.cli._terminal.screen import Screen

    drill, for_fresh = coach.drill_named(only), (rules, players, dice, goal, seed)
    if (file and any(given is not None for given in for_fresh)) or (seat and not file):
        raise InputError(
            "--seat goes with a record; --rules, --players, --dice, --goal and --seed go without."
        )
    if file is None:
        game, counts = games.load_game(rules or drill.usual_game, goal), counts_in("--dice", dice)
        fresh = coach.practice(game, only=only, players=players, dice=counts, seed=seed)
        turns = (
            (
                f"{game.title}, position {n}",
                turn,
                turn.names if isinstance(turn, coach.Position) else (),
            )
            for n, turn in enumerate(fresh, 1)
        )
        practise(Screen(), turns)
        return
    mistakes = [
        (number, record, move)
        for number, record, moves in graded_games(file, seat, _GAMES)
        for move in moves
        if move.judgement.played.is_marked_down and drill.covers(move)
    ]
    if not mistakes:
        which = "No move" if drill.name == "any" else "No move of that kind"
        print(f"{which} in those games is marked down. For fresh positions, leave out the file.")
        return
    mistakes.sort(key=lambda mistake: -mistake[2].judgement.loss)
    practise(
        Screen(),
        ((f"Game {n}, move {m.place}", m.position, record.players) for n, record, m in mistakes),
    )
