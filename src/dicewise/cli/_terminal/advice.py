"""The coach on one position: its advice, its word on a move, and practice."""

import re
import sys
from collections.abc import Iterable, Sequence
from contextlib import AbstractContextManager, nullcontext, suppress

from dicewise import coach, michigan, pig
from dicewise._support.errors import InputError
from dicewise._support.text import quoted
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


def counts_in(option: str, words: Sequence[str] | None) -> list[int] | None:
    """A number for each player, as in `--dice 5 4 3` or `--dice 5,4,3`."""
    if words is None:
        return None
    counts = re.findall(r"[^,;\s]+", text := " ".join(words))
    if not all(re.fullmatch("[0-9]{1,9}", count) for count in counts):
        raise InputError(f"{option} takes a number for each player, as in 3 2; not {quoted(text)}.")
    return [*map(int, counts)]


def practise(screen: Screen, turns: Iterable[tuple[str, Turn, Sequence[str]]]) -> None:
    """Each has a title, and the players' names. It goes on until they run out, or `quit`."""
    found = asked = 0
    screen.line("Type your move. Or: hint, which scores no point; or quit.", style="dim")
    with suppress(Quit, KeyboardInterrupt), telling_of_compiles():
        for title, turn, names in turns:
            if asked:
                screen.wait(f"Score: {found} of {asked}. Press Enter for the next. ")
            screen.heading(title)
            found += _ask(screen, turn, names)
            asked += 1
    screen.line(f"You found a good move in {found} of {asked}.", style="bold")


def _ask(screen: Screen, turn: Turn, names: Sequence[str]) -> bool:
    """Whether the player finds a move that is not marked down, with no hint."""
    view = turn.view if isinstance(turn, coach.Position) else turn
    if isinstance(view, michigan.View):
        board = Board(screen, view.rules, names, view.seat)
        if view.special:
            screen.line(board.narrator.special_round(view), style="magenta")
        board.table(view)
        if not view.legal:
            screen.line(f"It is not your turn. Type '{view.rules.exact_word}' or 'wait'.")
    else:
        score, opponent, total = view.position
        screen.line(f"You have {score}, they have {opponent}, and your turn total is {total}.")
        screen.line(f"You may {view.rules.verb} or hold.", style="dim")
    was_helped = False

    def show_hint(_: str) -> None:
        nonlocal was_helped
        was_helped = True
        screen.paragraphs(str(coach.hint(turn, names)))

    judged = screen.ask(lambda typed: _judge(turn, typed, names), {"hint": show_hint})
    screen.paragraphs(str(judged))
    return not (was_helped or judged.played.is_marked_down)


def _judge(
    turn: Turn, typed: str, names: Sequence[str], opponents: Sequence[str] | None = None
) -> coach.Judgement:
    move = read_choice(typed, turn) if isinstance(turn, pig.State) else typed
    return coach.judge(turn, move, names, opponents=opponents)
