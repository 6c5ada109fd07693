"""The coach on one position: its advice, its word on a move, and practice."""

import sys
from collections.abc import Iterable, Sequence
from contextlib import AbstractContextManager, nullcontext

from dicewise import coach, michigan, pig
from dicewise.cli._output import print_json, say
from dicewise.cli._terminal.michigan_board import Board
from dicewise.cli._terminal.pig_game import read_choice
from dicewise.cli._terminal.screen import Quit, Screen

Turn = michigan.View | coach.Position | pig.State


def telling_of_compiles() -> AbstractContextManager[None]:
    return coach.when_compiling(say) if sys.stderr.isatty() else nullcontext()


def show_advice(
    turn: Turn,
    names: Sequence[str],
    typed: str | None,
    opponents: Sequence[str] | None,
    as_json: bool,
) -> None:
    with telling_of_compiles():
        judged = None if typed is None else _judge(turn, typed, names, opponents)
        hint = coach.hint(turn, names, opponents=opponents)
    if as_json:
        print_json(hint.to_json() | ({"judged": judged.to_json()} if judged else {}))
    else:
        Screen().paragraphs(f"{judged}\n\n{hint}" if judged else str(hint))


def practise(screen: Screen, turns: Iterable[tuple[str, Turn, Sequence[str]]]) -> None:
    """Each has a title, and the players' names. It goes on until they run out, or `quit`."""
    right = asked = 0
    screen.line("Type your move. Or: hint, quit.", style="dim")
    try:
        with telling_of_compiles():
            for title, turn, names in turns:
                screen.heading(title)
                right += _ask(screen, turn, names)
                asked += 1
    except (Quit, KeyboardInterrupt):
        pass
    screen.line(f"You found a good move in {right} of {asked}.", style="bold")


def _ask(screen: Screen, turn: Turn, names: Sequence[str]) -> bool:
    view = turn.view if isinstance(turn, coach.Position) else turn
    if isinstance(view, michigan.View):
        board = Board(screen, view.rules, names, view.seat)
        if view.special:
            screen.line(board.narrator.special_round(view), style="magenta")
        board.table(view)
    else:
        score, opponent, total = view.position
        screen.line(f"You have {score}, they have {opponent}, and your turn total is {total}.")
        screen.line(f"You may {view.rules.verb} or hold.", style="dim")
    topics = {"hint": lambda _: screen.paragraphs(str(coach.hint(turn, names)))}
    judged = screen.ask(lambda typed: _judge(turn, typed, names), topics)
    screen.paragraphs(str(judged))
    return not judged.played.is_slip


def _judge(
    turn: Turn, typed: str, names: Sequence[str], opponents: Sequence[str] | None = None
) -> coach.Judgement:
    move = read_choice(typed, turn) if isinstance(turn, pig.State) else typed
    return coach.judge(turn, move, names, opponents=opponents)
