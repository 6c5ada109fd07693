"""dicewise replay: check a record, and tell its games."""

from collections.abc import Iterable
from pathlib import Path
from typing import Annotated, Any

import typer

from dicewise import michigan
from dicewise._json_lines import read_games
from dicewise._text import listing
from dicewise.cli._options import Json
from dicewise.cli._output import print_json
from dicewise.cli._records import AnyRecord, any_record, pick_game
from dicewise.cli._terminal.michigan_board import Board
from dicewise.cli._terminal.pig_game import retell_pig
from dicewise.cli._terminal.screen import Screen


def command(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A record: one game a line.")],
    game: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="Only this game, counting from 1.")
    ] = None,
    as_json: Json = False,
) -> None:
    """Tell the games in a record, checking every move against the rules."""
    if game:
        games: Iterable[tuple[int, AnyRecord]] = [pick_game(file, game, any_record)]
    else:
        games = enumerate(read_games(file, any_record), 1)
    if as_json:
        print_json([_ending(record) for _, record in games])
        return
    screen = Screen()
    for number, record in games:
        _tell(screen, number, record)


def _tell(screen: Screen, number: int, record: AnyRecord) -> None:
    players = listing(record.players, "and")
    screen.line(f"Game {number}: {players} play {record.rules.name}.", style="bold")
    if isinstance(record, michigan.Record):
        Board(screen, record.players).retell(record)
    else:
        retell_pig(screen, record)
    screen.line()


def _ending(record: AnyRecord) -> dict[str, Any]:
    state = record.replay()
    if isinstance(state, michigan.State):
        legal = state.legal.to_json() if state.legal else None
        return {"dice": state.dice, "turn": state.turn, "winner": state.winner, "legal": legal}
    going = state.winner is None
    return {
        "scores": state.scores,
        "turn_total": state.turn_total,
        "turn": state.turn if going else None,
        "winner": state.winner,
        "legal": {"roll": state.can_roll, "hold": state.can_hold} if going else None,
    }
