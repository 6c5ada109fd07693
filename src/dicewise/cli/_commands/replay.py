"""dicewise replay: check a record, and tell its games."""

from pathlib import Path
from typing import Annotated, Any

import typer

from dicewise import michigan
from dicewise._errors import InputError
from dicewise._json_lines import read_games
from dicewise._text import listing, plural
from dicewise.cli._options import Json
from dicewise.cli._output import print_json
from dicewise.cli._records import AnyRecord, any_record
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
    screen, endings, number = Screen(), [], 0
    for number, record in enumerate(read_games(file, any_record), 1):
        if game not in (None, number):
            continue
        if as_json:
            endings.append(_ending(record))
        else:
            _tell(screen, number, record)
        if game:
            break
    if game and number < game:
        raise InputError(f"{file} holds {plural(number, 'game')}, so there is no game {game}.")
    if as_json:
        print_json(endings)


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
