"""A Soar agent plays a live game, under a prompt."""

from collections.abc import Sequence

from dicewise.agents import Agent, forfeiting, start_game
from dicewise.cli._terminal.michigan_board import Board
from dicewise.cli._terminal.screen import Quit, Screen
from dicewise.games import referee
from dicewise.michigan import Game, Move, View
from dicewise.soar import Debugger, RecordedTurn, SoarAgent

_LEAVE = ("quit", "exit", "q")


class _AtThePrompt(Debugger):
    """It shows the table as each of the agent's turns begins."""

    def __init__(self, agent: SoarAgent, board: Board) -> None:
        super().__init__(agent, self._line, board.screen.paragraphs)
        self._board = board

    def act(self, view: View) -> Move:
        self._board.table(view)
        return super().act(view)

    def _line(self, prompt: str) -> str:
        if (typed := self._board.screen.input(prompt)).strip().lower() in _LEAVE:
            raise Quit
        return typed


def debug_game(
    agent: SoarAgent, others: Sequence[Agent], game: Game, start: RecordedTurn, seed: int
) -> None:
    """The agent is first taken through the game up to `start`."""
    screen, seat = Screen(), start.views[-1].seat
    names = [f"seat-{n}" for n in range(game.state.players)]
    board, players = Board(screen, game.state.rules, names, seat), forfeiting(others)
    start_game(others, seed)
    start.lead_up(agent, seed)
    players.insert(seat, _AtThePrompt(agent, board))
    screen.line(
        f"You are {agent.name}, in seat {seat}. Seed {seed}. Type help, or quit.", style="bold"
    )
    board.open_round(game.state)
    try:
        for turn in referee(game, players):
            board.turn(turn.seat, turn.move, turn.view, game.state)
    except Quit:
        screen.line("You leave the table.")
