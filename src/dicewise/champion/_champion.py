"""`champion`: a network and lookup tables, trained by self-play, with solved endgames."""

from collections.abc import Sequence
from copy import deepcopy
from dataclasses import dataclass, replace
from textwrap import indent

import numpy as np

from dicewise._support.errors import InputError
from dicewise._support.files import StrPath
from dicewise._support.tables import text_table
from dicewise.agents import BaseAgent
from dicewise.champion._notes import position_with_notes
from dicewise.champion._weights import load_weights
from dicewise.champion.guard._keys import ANGLES, GROUPS, add_reputation, find_keys
from dicewise.champion.guard._scout import plainness
from dicewise.champion.guard._tables import by_choice, chances_of, guarded_logits, within_reach
from dicewise.champion.network._features import SEAT_FEATURES, Sight, blank_sight, look, size_up
from dicewise.champion.network._menu import bid_for
from dicewise.champion.network._network import Array, forecast, mix, think
from dicewise.champion.network._notes import NotedPosition
from dicewise.equilibrium import Advice, endgame_advice, endgame_chance
from dicewise.michigan import Bid, Challenge, Exact, Forfeit, Move, Rules, View
from dicewise.michigan.batch import EXACT, FIRST_BID, move_of, position as rules
from dicewise.michigan.batch.position import faces_of, tally_of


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

    With `endgames`, the smallest rounds are played from their equilibria, and not by the network.
    `daring`, from 0 to 1, is how far its heads-up play leans from an equilibrium towards
    punishing simple players. More of it beats them more often, and is easier to exploit.
    By default it dares little, unless the opponent is seldom seen to bluff.
    Its chances of winning are estimates, which suppose that everyone plays on as it would.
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
        self._daring = daring
        self._weights = load_weights(weights)
        self._endgames = endgames and not self._weights.exploiter

    def act(self, view: View) -> Move:
        moves = self._mix(view, self._advice(view))
        return self.rng.choices(list(moves), list(moves.values()))[0]

    def assess(self, view: View) -> Assessment:
        """Weigh any view: on turn or off, between rounds, or at the end. It draws no dice."""
        if view.turn != view.seat:
            return Assessment(self._waiting(view))
        advice = self._advice(view)
        options = [
            Option(move, probability, advice.chances[move], solved=True)
            if advice
            else Option(move, probability, self.win_after(view, move))
            for move, probability in self._mix(view, advice).items()
        ]
        options.sort(key=lambda option: -option.probability)
        return Assessment(sum(o.probability * o.win for o in options), tuple(options))

    def win_after(self, view: View, move: Move) -> float:
        """The estimated chance of winning after any legal move, before any dice are shown."""
        if not isinstance(move, Forfeit) or view.turn != view.seat:
            view.check(move)
            if advice := self._advice(view):
                return advice.chances[move]
        game = position_with_notes(view)
        if isinstance(move, Challenge | Exact):
            return self._after_call(view, game, move)
        if isinstance(move, Forfeit):
            rules.lose_die(game, view.seat)
            return self._between_rounds(game, view.seat)[0]
        if isinstance(move, Bid):
            rules.make_bid(game, move.count, move.face, tally_of(move.push))
        else:
            rules.make_pass(game)
        return self._off_turn(view, game)

    def _advice(self, view: View) -> Advice | None:
        return endgame_advice(view) if self._endgames else None

    def _waiting(self, view: View) -> float:
        if self._endgames and (solved := endgame_chance(view)) is not None:
            return solved
        game = position_with_notes(view)
        if view.turn is None or not view.dice[view.seat]:
            return self._between_rounds(game, view.seat)[0]
        return self._off_turn(view, game)

    def _mix(self, view: View, advice: Advice | None) -> dict[Move, float]:
        if view.turn != view.seat:
            raise InputError("The champion was asked to move out of turn.")
        if advice:
            return {move: share for move, share in advice.probabilities.items() if share}
        game = position_with_notes(view)
        chances = self._chances(game, view.rules)[0].astype(float)
        chances /= chances.sum()
        choices: Sequence[int] = np.flatnonzero(chances).tolist()
        return {_move(view, game, choice): float(chances[choice]) for choice in choices}

    def _chances(self, game: NotedPosition, game_rules: Rules) -> Array:
        player, guard = self._weights.player, self._weights.guard_for(game_rules)
        sight = _sight(game, game.turn)
        if guard is None or game.players_in > 2:
            return mix(player, sight)
        keys = np.empty((1, GROUPS, ANGLES), np.int64)
        find_keys(game, keys[0])
        daring = guard.daring_for(plainness(game)) if self._daring is None else self._daring
        logits = guarded_logits(guard.logits(keys), player, sight, daring)
        if exploiter := self._weights.exploiter:
            add_reputation(game, keys[0])
            logits = within_reach(logits, sight.legal) + by_choice(exploiter.logits(keys))
        return chances_of(logits, sight.legal)

    def _after_call(self, view: View, game: NotedPosition, call: Challenge | Exact) -> float:
        right, wrong = deepcopy(game), deepcopy(game)
        if isinstance(call, Exact):
            choice = EXACT
            rules.settle_exact(right, True)
            rules.settle_exact(wrong, False)
        else:
            choice = [claim.seat for claim in view.challengeable].index(call.seat)
            rules.settle_challenge(right, choice, -1)
            rules.settle_challenge(wrong, choice, 1)
        # Only the judge has watched the guard play.
        reader = (self._weights.guards and self._weights.judge) or self._weights.player
        belief = float(think(reader, _sight(game, view.seat)).belief[0, choice])
        if_right, if_wrong = (self._between_rounds(g, view.seat)[0] for g in (right, wrong))
        return belief * if_right + (1 - belief) * if_wrong

    def _off_turn(self, view: View, game: NotedPosition) -> float:
        if not self._weights.judge:
            raise InputError("These weights have no judge. Train them with some judge steps.")
        win, stake = self._between_rounds(replace(game, turn=view.opener), view.seat)
        change = stake * float(think(self._weights.judge, _sight(game, view.seat)).value[0])
        return min(max(win + change, 0.0), 1.0)

    def _between_rounds(self, game: NotedPosition, seat: int) -> tuple[float, float]:
        """A seat's chance of winning, and its stake."""
        seats = np.zeros((game.players, SEAT_FEATURES), np.float32)
        size_up(game, seats)
        chances, stakes = forecast(self._weights.forecaster, seats)
        return float(chances[seat]), float(stakes[seat])


def _sight(game: NotedPosition, seat: int) -> Sight:
    sight = blank_sight(1)
    look(game, seat, sight, 0)
    return sight


def _move(view: View, game: NotedPosition, choice: int) -> Move:
    if choice >= FIRST_BID:
        count, face, push = bid_for(game, choice)
        return Bid(count, face, faces_of(push))
    return move_of(choice, view)
