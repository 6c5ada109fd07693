"""What the terminal prints can be typed back, and fits the screen."""

import random
import re

import pytest
import typer
from hypothesis import given, settings, strategies as st

from dicewise.cli._main import _app
from dicewise.cli._terminal.michigan_board import Board
from dicewise.cli._terminal.michigan_game import _help, _rules_page
from dicewise.cli._terminal.screen import Screen
from dicewise.coach import hint
from dicewise.michigan import RULE_SETS, Challenge, Exact, Game, Pass, SeededDice, parse_move
from tests.mixtures import mixtures, starts

NAMES = ["reader", "odds 1", "odds 2", "champion:daring=-1", "Zoë's bot.py:On", "pass", "5 twos"]
NAMES += ["soar:a very long name for an agent.soar"]


def positions(start, rules, seed):
    """Each turn of a game that is rich in passes, with the board of the player on turn."""
    rng = random.Random(seed)
    game = Game(rng.sample(NAMES, len(start)), dice=start, rules=rules, source=SeededDice(seed))
    while game.turn is not None:
        view = game.view(game.turn)
        yield Board(Screen(), rules, game.record.players, view.seat), view
        passes = [Pass()] * 6 * view.legal.can_pass
        game.play(
            rng.choice([*view.legal.bids[:4], *map(Challenge, view.legal.challenge), *passes])
        )


@given(starts(5), mixtures(), st.integers(0, 2**32))
def test_every_choice_at_a_prompt_is_accepted_and_means_what_it_says(start, rules, seed):
    for board, view in positions(start, rules, seed):
        moves, legal = [], view.legal
        for choice in board.choices(view):
            example = re.search(r" '(\d.*?)'", choice)
            moves.append(parse_move(example[1] if example else choice, view, board.narrator.names))
            view.check(moves[-1])
        calls = [*map(Challenge, legal.challenge), *[Pass()] * legal.can_pass]
        calls += [Exact()] * legal.can_exact
        assert moves[bool(legal.bids) + legal.can_push :] == calls
        assert not (view.bid and legal.bids) or moves[0] == legal.bids[0]


@settings(max_examples=15)
@given(starts(4), mixtures(), st.integers(0, 2**32))
def test_every_move_of_a_hint_is_accepted(start, rules, seed):
    for _, (board, view) in zip(range(6), positions(start, rules, seed), strict=False):
        for option in hint(view, board.narrator.names).options:
            assert parse_move(option.text, view, board.narrator.names) == option.move


@pytest.mark.parametrize("rules", RULE_SETS.values(), ids=RULE_SETS)
def test_help_and_the_rules_fit_80_columns(rules):
    assert max(map(len, f"{_help(rules)}\n{_rules_page(rules)}".splitlines())) < 80


def commands(group, path=()):
    yield path
    for name, command in getattr(group, "commands", {}).items():
        yield from commands(command, (*path, name))


def test_no_commands_help_shows_a_python_type_or_is_cut_short(cli, monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")
    for path in commands(typer.main.get_command(_app("--help"))):
        text = cli(*path, "--help").stdout
        assert "Usage" in text
        assert re.findall(r"<[\w\[\] |]+>|…", text) == [], path
        assert max(map(len, text.splitlines())) <= 80
