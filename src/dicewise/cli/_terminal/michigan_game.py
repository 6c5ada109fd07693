"""A person plays liar's dice against agents."""

import textwrap
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from typing import TypeVar

from dicewise._support.errors import InputError
from dicewise._support.tables import text_table
from dicewise.agents import Seating, forfeiting, start_game
from dicewise.cli._terminal.michigan_board import Board
from dicewise.cli._terminal.screen import Screen, word_in
from dicewise.games import referee
from dicewise.michigan import (
    Exact,
    Game,
    Move,
    Record,
    Rules,
    SeededDice,
    View,
    explain,
    parse_move,
)

_T = TypeVar("_T")

_WIDTH = 79


def play_michigan(
    screen: Screen, agents: Seating, record: Record, seed: int, save: Callable[[Record], None]
) -> Record:
    """Play until the game is over, or `Quit` is raised. The seat with no agent is the person's.

    A round is saved when it ends, or as the person leaves. Until then the file would show its cups.
    """
    game, you = Game.resume(record, SeededDice(seed)), agents.index(None)
    board = Board(screen, record.rules, record.players, you)
    players = forfeiting(agents)
    players[you] = _Person(board)
    try:
        start_game(agents, seed)
        board.open_round(game.state)
        save(record)
        for turn in referee(game, players):
            if turn.result:
                ended = game.record.rounds[: len(game.state.showdowns)]
                save(replace(game.record, rounds=ended))
            pace = 1.0 if turn.view.dice[you] else 0.0
            if turn.seat != you:
                screen.pause(0.4 * pace)
            board.turn(turn.seat, turn.move, turn.view, game.state, 1.2 * pace)
    finally:
        save(game.record)
    return game.record


class _Person:
    def __init__(self, board: Board) -> None:
        self._board = board

    def act(self, view: View) -> Move:
        def read(typed: str) -> Move:
            move = parse_move(typed, view, self._board.narrator.names)
            view.check(move)
            return move

        return self._ask(view, read)

    def interrupt(self, view: View) -> bool:
        """To be asked after every bid is tiresome, so only when a right call would help."""

        def read(typed: str) -> bool:
            answer = word_in(typed).removesuffix(" out of turn")
            if answer in ("", "no", "n"):
                return False
            with suppress(InputError):
                if answer in ("yes", "y") or parse_move(answer, view) == Exact():
                    return True
            word = view.rules.exact_word
            raise InputError(f"It is not your turn. Type {word}, or press Enter to let it go.")

        return view.exact_pays(view.seat) and self._ask(view, read)

    def _ask(self, view: View, read: Callable[[str], _T]) -> _T:
        board, screen = self._board, self._board.screen
        board.table(view)
        topics = {
            "help": lambda _: screen.paragraphs(_help(view.rules)),
            "rules": lambda _: screen.paragraphs(_rules_page(view.rules)),
            "hint": lambda move: _show_hint(board, view, move),
            "table": lambda _: board.table(view),
        }
        return screen.ask(read, topics, empty=view.turn != view.seat)


def _help(rules: Rules) -> str:
    challenge, has_pass = rules.words.challenge, rules.passing != "never"
    moves = [
        (True, "3 6, 3x6, three sixes", "bid that at least three of all dice are sixes"),
        (rules.words.ones != "ones", f"2 1, 2 {rules.words.ones}", "bid two ones"),
        (rules.push, "4 2 push 2 1", "bid four twos, show a 2 and a 1, re-roll the rest"),
        (
            True,
            f"{challenge}, liar, c",
            f"say that the last {'move' if has_pass else 'bid'} was false",
        ),
        (has_pass, f"{challenge} bid", "after a pass, go for the bid before it"),
        (has_pass, "pass, p", "claim that all your dice show one face"),
        (
            rules.exact != "never",
            f"{rules.exact_word}, e",
            "say that the standing bid is exactly right",
        ),
    ]
    rows = textwrap.indent(text_table((move for is_in, *move in moves if is_in), left={0, 1}), "  ")
    return (
        f"Type a move, in any letter case:\n{rows}\n"
        "Or: hint, hint 4 5 (judge that move), rules, table (show it again), help, quit.\n"
        "A typing mistake costs nothing."
    )


def _rules_page(rules: Rules) -> str:
    lines = [f"Everyone rolls their dice under a cup. The last player with {rules.stake[1]} wins."]
    for title, text, bids in explain(rules):
        example = f" For example: {', then '.join(bid.said(rules.words) for bid in bids)}." * bool(
            bids
        )
        lines.append(textwrap.fill(f"{title}: {text}{example}", _WIDTH, subsequent_indent="    "))
    return "\n".join(lines)


def _show_hint(board: Board, view: View, move: str) -> None:
    from dicewise.cli._terminal.advice import telling_of_compiles
    from dicewise.coach import hint, judge

    names = board.narrator.names
    with telling_of_compiles():
        board.screen.paragraphs(str(judge(view, move, names) if move else hint(view, names)))
