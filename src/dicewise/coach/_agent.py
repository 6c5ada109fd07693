"""`coach`: the coach's first choice, every time."""

from dicewise.agents import BaseAgent
from dicewise.champion import Evaluation
from dicewise.michigan import Move, View


class CoachAgent(BaseAgent):
    """It is told nothing of its opponents, and learns their kinds from the game's showdowns."""

    learns = False

    def act(self, view: View) -> Move:
        return Evaluation(view).ranked[0]
