"""A person plays the Michigan game against agents."""

from collections.abc import Callable

from dicewise.agents._referee import Seating, ask, show_table, start_game
from dicewise.cli._terminal.michigan_board import Board
from dicewise.cli._terminal.screen import Screen
from dicewise.michigan import Action, Game, Move, Rules, View, parse_move

_HELP = """
Type a move, in any letter case:
  3 6, 3x6, three sixes   bid that at least three of all the dice show a six
  4 2 push 2 1            bid four twos, show a 2 and a 1, re-roll your other dice
  challenge, liar, c      say that the last move was false
  challenge bid           after a pass, go for the bid before it (or: challenge pass)
  pass, p                 claim that all your dice show one face
  exact, e                say that the standing bid is exactly right
Or: hint, rules, table (show it again), help, quit. A slip costs nothing.
"""

_RULES = """
Everyone rolls their dice under a cup. The last player with dice wins.
Bid:       "three sixes" claims at least three sixes among ALL the dice.
           Ones are wild. Each bid needs a higher count, or the same count
           and a higher face. To bid ones, halve the count and round up.
           To leave ones, double the count and add one.
Push:      with a bid, show some of your dice and re-roll the rest.
           At least one die stays hidden.
Pass:      once a round, with two or more dice, claim that they all show
           one face (ones are not wild for this). You may be bluffing.
Challenge: the last move or, if that was a pass, the move before it.
           The cups are lifted, and whoever was wrong loses a die.
Exact:     once a game, call another player's bid exactly right. If it is,
           you win back a lost die. If not, you lose one.
"""

_PASS_AGAIN = "Pass again: a push gives you your pass back."

_SPECIAL_ROUNDS = """
Special round: when a player is first down to one die, and more than two are
           still in, ones are not wild for a round, and only a player with
           one die may change the face.
"""


def play_michigan(
    screen: Screen, game: Game, agents: Seating, seed: int, save: Callable[[], None]
) -> None:
    """Play until the game is over, or `Quit` is raised. The seat with no agent is the person's."""
    you = agents.index(None)
    board = Board(screen, game.record.players, you)
    start_game(agents, seed)
    board.open_round(game.state)
    while (seat := game.turn) is not None:
        save()
        show_table(agents, game)
        view, agent = game.view(seat), agents[seat]
        pace = 1.0 if view.dice[you] else 0.0
        if agent is None:
            move = _your_move(board, view)
        else:
            move = ask(agent, view)
            screen.pause(0.4 * pace)
        showdown = game.play(move)
        board.move(Action(seat, move), view.history)
        if showdown:
            board.showdown(showdown, view.starting_dice)
            if game.winner is None:
                screen.pause(1.2 * pace)
                board.open_round(game.state)
    show_table(agents, game)
    assert game.winner is not None
    screen.line()
    screen.line(board.narrator.victory(game.winner), style="bold green")


def _your_move(board: Board, view: View) -> Move:
    def read(typed: str) -> Move:
        move = parse_move(typed, view, board.narrator.names)
        view.check(move)
        return move

    screen = board.screen
    board.table(view)
    topics = {
        "help": lambda: screen.paragraphs(_HELP),
        "rules": lambda: _show_rules(screen, view.rules),
        "hint": lambda: _show_hint(board, view),
        "table": lambda: board.table(view),
    }
    return screen.ask(read, topics)


def _show_rules(screen: Screen, rules: Rules) -> None:
    screen.paragraphs(_RULES)
    if rules.pass_again:
        screen.paragraphs(_PASS_AGAIN)
    if rules.special_rounds:
        screen.paragraphs(_SPECIAL_ROUNDS)


def _show_hint(board: Board, view: View) -> None:
    from dicewise.coach import hint

    board.screen.paragraphs(str(hint(view, board.narrator.names)))
