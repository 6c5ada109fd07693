"""`champion`: a network and lookup tables, trained by self-play, with solved endgames."""

from dataclasses import dataclass
from textwrap import indent
from typing import TYPE_CHECKING

from dicewise._support.errors import InputError
from dicewise._support.files import StrPath
from dicewise._support.tables import text_table
from dicewise.agents import BaseAgent
from dicewise.champion._equity import match_equity
from dicewise.champion._kinds import Opponents
from dicewise.champion._policy import menu_chances
from dicewise.champion._solved import solved_draw
from dicewise.champion._weights import load_weights
from dicewise.champion.network import features_of, move_of_choice, position_with_notes
from dicewise.equilibrium import policy_at, solved_game
from dicewise.michigan import Exact, Move, View

if TYPE_CHECKING:
    from dicewise.champion._evaluation import Evaluation

_FAR_BEHIND = 0.25
"""A call out of turn that costs so many stakes, from the round's start, is not worth play-outs."""


@dataclass(frozen=True, slots=True)
class Option:
    """A move, how often the champion makes it, and the estimated chance of winning after it."""

    move: Move
    probability: float
    win: float
    solved: bool = False
    """Whether the probability comes from an endgame solved to equilibrium."""


@dataclass(frozen=True, slots=True)
class Assessment:
    """A seat's estimated chance of winning the game and, on its turn, the champion's options."""

    win: float
    options: tuple[Option, ...] = ()
    """Likeliest first."""

    def __str__(self) -> str:
        rows = (
            (o.move, "played", f"{o.probability:.1%}", "wins", f"{o.win:.1%}") for o in self.options
        )
        options = indent(text_table(rows), "  ")
        return f"Estimated chance of winning: {self.win:.1%}\n{options}".rstrip()


class ChampionAgent(BaseAgent):
    """The strongest built-in player. `weights` may name a file from `train` or `exploit`.

    With `endgames`, a round between the last two players is played from its solution, if any.
    `daring`, from 0 to 1, is how far its heads-up play leans from an equilibrium towards
    punishing simple players. More of it beats them more often, and is easier to exploit.
    By default it plays a solved game as at 0.6. In the Michigan game it dares little, unless the
    opponent has been seen to take few risks.
    Its chances of winning are the coach's estimates, and take `opponents` as its hints do.
    """

    def __init__(
        self,
        seed: int | None = None,
        *,
        weights: StrPath | None = None,
        endgames: bool = True,
        daring: float | None = None,
    ) -> None:
        super().__init__(seed)
        if daring is not None and not 0 <= daring <= 1:
            raise InputError(f"The champion's daring is 0 to 1, not {daring}.")
        self.daring = daring
        self.weights = load_weights(weights)
        self.endgames = endgames and not self.weights.exploiter

    def act(self, view: View) -> Move:
        moves = self.policy(view)
        return self.rng.choices(list(moves), list(moves.values()))[0]

    def interrupt(self, view: View) -> bool:
        """Whether the exact call, out of turn, leaves it a better chance than keeping quiet."""
        if not (view.may_interrupt and view.exact_pays(view.seat)):
            return False
        evaluation = self._evaluation(view, "unknown")
        call = evaluation.win_after(Exact(view.seat))
        usual = match_equity(view, self.weights, self.endgames).before
        return call > usual - _FAR_BEHIND * evaluation.stake and call > evaluation.waiting()

    def assess(self, view: View, *, opponents: Opponents = "unknown") -> Assessment:
        """Weigh any view: on turn or off, between rounds, or at the end. It draws no dice."""
        evaluation = self._evaluation(view, opponents)
        if view.turn != view.seat:
            return Assessment(evaluation.waiting())
        solved = self.endgames and bool(solved_draw(solved_game(view), self.weights, self.daring))
        options = [
            Option(move, probability, evaluation.win_after(move), solved)
            for move, probability in self.policy(view).items()
        ]
        options.sort(key=lambda option: -option.probability)
        return Assessment(sum(o.probability * o.win for o in options), tuple(options))

    def win_after(self, view: View, move: Move, *, opponents: Opponents = "unknown") -> float:
        """The estimated chance of winning after any legal move, before any dice are shown."""
        return self._evaluation(view, opponents).win_after(move)

    def _evaluation(self, view: View, opponents: Opponents) -> "Evaluation":
        from dicewise.champion._evaluation import Evaluation  # It loads Numba, and `act` does not.

        return Evaluation(view, self.weights, endgames=self.endgames, opponents=opponents)

    def policy(self, view: View) -> dict[Move, float]:
        """How often it makes each move that it might make."""
        if view.turn != view.seat:
            raise InputError("The champion was asked to move out of turn.")
        if self.endgames and (draw := solved_draw(solved_game(view), self.weights, self.daring)):
            return {move: share for move, share in policy_at(view, draw).items() if share}
        games = (game := position_with_notes(view)).as_batch()
        chances = menu_chances(self.weights, self.daring, features_of(games), games)[0]
        shares = enumerate((chances / chances.sum(dtype=float)).tolist())
        return {move_of_choice(view, game, choice): share for choice, share in shares if share}
