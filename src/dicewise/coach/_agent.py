"""`coach`: the coach's first choice, every time."""

from dicewise.agents import BaseAgent
from dicewise.champion import Evaluation
from dicewise.michigan import Exact, Move, View


class CoachAgent(BaseAgent):
    """It is told nothing of its opponents, and learns their kinds from the game's showdowns."""

    learns = False

    def act(self, view: View) -> Move:
        return Evaluation(view).ranked[0]

    def interrupt(self, view: View) -> bool:
        figures = Evaluation(view)
        return figures.outcome(Exact(view.seat)).win > figures.outcome(None).win
