"""dicewise replay: check a record, and tell its games."""

from collections.abc import Iterable
from pathlib import Path
from typing import Annotated, Any

import typer

from dicewise import games, michigan
from dicewise._common.json_lines import read_games
from dicewise._support.text import listing
from dicewise.cli._options import Json
from dicewise.cli._output import print_json
from dicewise.cli._records import pick_game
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
        found: Iterable[tuple[int, games.Record]] = [pick_game(file, game, games.record_from_json)]
    else:
        found = enumerate(read_games(file, games.record_from_json), 1)
    if as_json:
        print_json([_ending(record) for _, record in found])
        return
    screen = Screen()
    for number, record in found:
        _tell(screen, number, record)


def _tell(screen: Screen, number: int, record: games.Record) -> None:
    players = listing(record.players, "and")
    screen.line(f"Game {number}: {players} play {record.rules.name}.", style="bold")
    if isinstance(record, michigan.Record):
        Board(screen, record.rules, record.players).retell(record)
    else:
        retell_pig(screen, record)
    screen.line()


def _ending(record: games.Record) -> dict[str, Any]:
    state = record.replay()
    if isinstance(state, michigan.State):
        legal = state.legal.to_json() if state.legal else None
        left = {"dice": state.dice} | ({"lives": state.lives} if state.lives else {})
        return left | {"turn": state.turn, "winner": state.winner, "legal": legal}
    going = state.winner is None
    return {
        "scores": state.scores,
        "turn_total": state.turn_total,
        "turn": state.turn if going else None,
        "winner": state.winner,
        "legal": {"roll": state.can_roll, "hold": state.can_hold} if going else None,
    }
