"""`dicewise hint`: the coach's advice on any position."""

import re
from typing import Annotated

import typer

from dicewise import games, michigan
from dicewise._support.errors import InputError
from dicewise._support.text import quoted
from dicewise.cli._options import Json, Move, Opponents
from dicewise.cli._terminal.advice import counts_in, show_advice


def command(
    cup: Annotated[
        str, typer.Option(metavar="FACES", help="The dice under your cup, such as 44166.")
    ],
    dice: Annotated[
        list[str],
        typer.Option(metavar="N N ...", help="Each player's dice, in order of play, yours first."),
    ],
    game: Annotated[
        str,
        typer.Argument(metavar="GAME", help=f"{', '.join(michigan.RULE_SETS)} or a rules file."),
    ] = "michigan",
    moves: Annotated[
        list[str] | None,
        typer.Option(
            "--moves",
            metavar="MOVES",
            help='This round\'s so far, up to the player before you: "2x3, 3x4 push 4, pass".',
        ),
    ] = None,
    lives: Annotated[
        list[str] | None,
        typer.Option(metavar="N N ...", help="In a game with lives: each player's, yours first."),
    ] = None,
    turn: Annotated[
        int,
        typer.Option(
            metavar="PLAYER",
            help="Who is on turn, if not you, who are 1: then it says whether to call out of turn.",
            show_default=False,
        ),
    ] = 1,
    move: Move = None,
    opponents: Opponents = None,
    exacts_spent: Annotated[
        str | None,
        typer.Option(metavar="PLAYERS", help="Who has used their exact: 1 is you, as in 1,3."),
    ] = None,
    special: Annotated[
        bool, typer.Option("--special", "--palifico", help="The round of a player's last die.")
    ] = False,
    starting_dice: Annotated[
        int | None,
        typer.Option(metavar="N", help="The most that an exact can win back to. 5 by default."),
    ] = None,
    json: Json = False,
) -> None:
    """Advise on any position of liar's dice. No other cup is needed."""
    from dicewise.coach import read_position

    if not isinstance(rules := games.load_game(game), michigan.Rules):
        raise InputError(f"This is for liar's dice. For {rules.name}, use dicewise advise.")
    position = read_position(
        rules,
        cup=cup,
        dice=counts_in("--dice", dice) or (),
        lives=counts_in("--lives", lives),
        turn=turn,
        moves=",".join(moves or ()),
        exacts_spent=None if exacts_spent is None else _players(exacts_spent),
        special=special or None,
        starting_dice=starting_dice,
    )
    show_advice(position, position.names, move, opponents, json)


def _players(text: str) -> list[int]:
    words = re.findall(r"[^,;\s]+", text.lower())
    numbers = ["1" if word in ("you", "me") else word for word in words if word != "none"]
    if not all(re.fullmatch("[0-9]{1,9}", number) for number in numbers):
        raise InputError(f"--exacts-spent takes players' numbers, as in 1,3; not {quoted(text)}.")
    return [*map(int, numbers)]
