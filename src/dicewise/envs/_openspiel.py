"""The Michigan game for OpenSpiel, with a chance node for the first player and for each roll."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
import pyspiel

from dicewise._support.errors import IllegalMoveError, InputError
from dicewise.envs._actions import action_count, decode, encode, encoding_of, in_space
from dicewise.envs._encoded import describe_view, payoff
from dicewise.envs._versions import playable
from dicewise.michigan import (
    FACES,
    MAX_PLAYERS,
    MIN_PLAYERS,
    Bid,
    Dice,
    Move,
    State,
    all_cups,
    faces_phrase,
)
from dicewise.michigan.batch import FIRST_BID, Encoding

_DEFAULTS = {"players": 2, "dice": 5, "rules": "michigan"}

# Calza can win back dice for ever, and OpenSpiel needs a limit. A game that reaches it is a draw.
_CALZA_ROUNDS_A_DIE = 10


def game_type(version: int) -> Any:
    return pyspiel.GameType(
        short_name=f"dicewise_michigan_v{version}",
        long_name="The Michigan dice game",
        dynamics=pyspiel.GameType.Dynamics.SEQUENTIAL,
        chance_mode=pyspiel.GameType.ChanceMode.EXPLICIT_STOCHASTIC,
        information=pyspiel.GameType.Information.IMPERFECT_INFORMATION,
        utility=pyspiel.GameType.Utility.ZERO_SUM,
        reward_model=pyspiel.GameType.RewardModel.TERMINAL,
        max_num_players=MAX_PLAYERS,
        min_num_players=MIN_PLAYERS,
        provides_information_state_string=True,
        provides_information_state_tensor=True,
        provides_observation_string=True,
        provides_observation_tensor=True,
        parameter_specification=_DEFAULTS,
    )


class MichiganGame(pyspiel.Game):  # type: ignore[misc]
    version = 0

    def __init__(self, params: dict[str, Any] | None = None) -> None:
        settings: dict[str, Any] = _DEFAULTS | (params or {})
        players, dice = settings["players"], settings["dice"]
        rules = playable(settings["rules"], self.version)
        self.start = State.new(players, dice=dice, rules=rules)
        self.encoding = Encoding(players=players, dice=dice, lives=rules.lives)
        at_stake = sum(self.start.remaining)
        # A correct exact is a round that costs nothing, and the die that it wins is one more.
        self.most_rounds = at_stake + 2 * players
        if rules.exact == "calza" and players > 2:
            self.most_rounds = _CALZA_ROUNDS_A_DIE * at_stake
        # Every bid, a pass for each die (a push may renew it), and the call.
        moves_a_round = 7 * players * dice + 1
        info = pyspiel.GameInfo(
            num_distinct_actions=action_count(self.encoding),
            max_chance_outcomes=max(players, len(all_cups(dice).dice)),
            num_players=players,
            min_utility=payoff(0, 1, players),
            max_utility=1.0,
            utility_sum=0.0,
            max_game_length=self.most_rounds * moves_a_round,
        )
        super().__init__(game_type(self.version), info, settings)

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.get_parameters(),)

    def new_initial_state(self) -> "MichiganState":
        return MichiganState(self)

    def make_py_observer(self, iig_obs_type: Any = None, params: Any = None) -> "_Observer":
        # OpenSpiel passes the parameters first when it asks for the default observer.
        if isinstance(iig_obs_type, dict):
            iig_obs_type, params = None, iig_obs_type
        if params:
            raise InputError("This game's observers take no parameters.")
        kind = iig_obs_type or pyspiel.IIGObservationType(perfect_recall=False)
        return _Observer(self.encoding, kind)


class MichiganGameV1(MichiganGame):
    version = 1


class _Roll(NamedTuple):
    seat: int
    cup: Dice
    shown: Dice = ()


class MichiganState(pyspiel.State):  # type: ignore[misc]
    def __init__(self, game: MichiganGame) -> None:
        super().__init__(game)
        self.table = game.start
        self._most_rounds = game.most_rounds
        self.log: list[tuple[int | None, str]] = []
        """Each event, with the only seat that saw it, or None if all did."""
        self.held: list[Dice] = []
        """For each move of this round, the cup that made it."""
        self._dealt: list[Dice] = []
        self._pushing: Bid | None = None
        self._steps: list[_Roll | Move] = []

    def current_player(self) -> int:
        if self.is_terminal():
            return int(pyspiel.PlayerId.TERMINAL)
        turn = self.table.turn
        return int(pyspiel.PlayerId.CHANCE) if turn is None or self._pushing else turn

    def is_terminal(self) -> bool:
        return self.table.winner is not None or len(self.table.showdowns) >= self._most_rounds

    def returns(self) -> list[float]:
        players = self.table.players
        return [payoff(seat, self.table.winner, players) for seat in range(players)]

    def chance_outcomes(self) -> list[tuple[int, float]]:
        if not self.log:
            return [(seat, 1 / self.table.players) for seat in range(self.table.players)]
        return list(enumerate(all_cups(self._roller()[1]).fair.tolist()))

    def resample_from_infostate(self, player: int, sampler: Callable[[], float]) -> Any:
        """A state that the player cannot tell from this one, with the unseen cups rolled again."""
        state = self.get_game().new_initial_state()
        for action in self.history()[:1]:
            state.apply_action(action)
        for step in self._steps:
            if not isinstance(step, _Roll):
                view = state.table.view(state.table.turn)
                move, push = (encoding := encoding_of(view)).number(view, step)
                state.apply_action(push * encoding.moves + move)
                continue
            cups = all_cups(len(step.cup))
            shown = step.cup if step.seat == player else step.shown
            totals = (cups.fair * cups.holding(shown)).cumsum()
            state.apply_action(int(np.searchsorted(totals, sampler() * totals[-1], side="right")))
        return state

    def _legal_actions(self, player: int) -> list[int]:
        return list(np.flatnonzero(encode(self.table.view(player))[1]).tolist())

    def _apply_action(self, action: int) -> None:
        table = self.table
        if self.is_terminal():
            raise IllegalMoveError("The game is over.")
        if not self.log:
            dice, rules = table.starting_dice, table.rules
            self.table = State.new(table.players, dice=dice, rules=rules, first=action)
            self.log.append((None, f"{action} opens"))
        elif table.turn is None or self._pushing:
            self._roll(action)
        else:
            self._move(decode(table.view(table.turn), action))

    def _action_to_string(self, player: int, action: int) -> str:
        if player == pyspiel.PlayerId.CHANCE and self.is_chance_node():
            return self._rolled(action) if self.log else f"{action} opens"
        try:
            return str(decode(self.table.view(player), action))
        except InputError:
            return f"action {action}"  # It means something only where it is legal.

    def __str__(self) -> str:
        return "\n".join(event for _, event in self.log)

    def _roller(self) -> tuple[int, int]:
        """The seat that rolls at this chance node, and how many dice."""
        table = self.table
        if table.turn is not None and self._pushing:
            return table.turn, table.hidden(table.turn) - len(self._pushing.push)
        seat = table.seats_in[len(self._dealt)]
        return seat, table.dice[seat]

    def _cup(self, outcome: int) -> Dice:
        cups = all_cups(self._roller()[1]).dice
        return cups[in_space(outcome, len(cups))]

    def _rolled(self, outcome: int) -> str:
        return f"{self._roller()[0]} rolls {faces_phrase(self._cup(outcome))}"

    def _roll(self, outcome: int) -> None:
        cup = self._cup(outcome)
        self.log.append((self._roller()[0], self._rolled(outcome)))
        self._steps.append(_Roll(self._roller()[0], cup))
        if self._pushing:
            self.table, self._pushing = self.table.play(self._pushing, cup), None
            return
        self._dealt.append(cup)
        if len(self._dealt) == len(self.table.seats_in):
            dealt = dict(zip(self.table.seats_in, self._dealt, strict=True))
            self.table = self.table.deal([dealt.get(s, ()) for s in range(self.table.players)])
            self._dealt = []

    def _move(self, move: Move) -> None:
        self.log.append((None, f"{self.table.turn}: {move}"))
        assert self.table.turn is not None
        self._steps.append(move)
        self.held.append(self.table.cups[self.table.turn])
        if isinstance(move, Bid) and move.push:
            self._show(self.table.turn, move.push)
            self._pushing = move
            return
        self.table = self.table.play(move)
        if self.table.turn is None:
            cups = " | ".join(map(faces_phrase, self.table.showdowns[-1].cups))
            self.log.append((None, f"shown {cups}"))
            self.held = []
            for seat, cup in enumerate(self.table.showdowns[-1].cups):
                if cup:
                    self._show(seat, cup)

    def _show(self, seat: int, dice: Dice) -> None:
        """Everyone sees these dice of the seat's latest roll."""
        for place, step in reversed([*enumerate(self._steps)]):
            if isinstance(step, _Roll) and step.seat == seat:
                self._steps[place] = step._replace(shown=dice)
                return


class _Observer:
    """The batch engine's observation. Its private part is the observer's cup, or nobody's, or all.

    With perfect recall, the string has every event that was seen, and the tensor adds this round's
    moves. Bids only rise, so a row for each bid tells their order too.
    """

    def __init__(self, encoding: Encoding, kind: Any) -> None:
        self._recall, self._public, self._private = (
            kind.perfect_recall,
            kind.public_info,
            kind.private_info,
        )
        cups = len(self._cups_seen(0, encoding.players))
        size = len(FACES) * cups + self._public * (encoding.observation_size - len(FACES))
        shape = (
            self._recall * (1 + encoding.moves - FIRST_BID),
            encoding.players + 1 + 2 * len(FACES),
        )
        self.tensor = np.zeros(size + shape[0] * shape[1], np.float32)
        self.dict = {"observation": self.tensor[:size]}
        if self._recall:
            self.dict["bids"] = self.tensor[size:].reshape(shape)

    def set_from(self, state: MichiganState, player: int) -> None:
        table = state.table
        seats = self._cups_seen(player, table.players)
        public = encode(table.view(player))[0][len(FACES) :] if self._public else ()
        cups = (count for seat in seats for count in _counts(table.cups[seat]))
        self.dict["observation"][:] = [*cups, *public]
        if self._recall:
            self._set_bids(state, player, seats)

    def _set_bids(self, state: MichiganState, player: int, seats: list[int]) -> None:
        """A row has the bidder, the passes that followed, the push, and the cup pushed from.

        Seats count from the observer's. Row 0 has the passes before any bid.
        """
        rows, players = self.dict["bids"], state.table.players
        rows[:] = 0
        row = rows[0]
        for action, cup in zip(state.table.history, state.held, strict=False):
            if not isinstance(bid := action.move, Bid):
                row[players] += self._public
                continue
            row = rows[len(FACES) * (bid.count - 1) + bid.face]
            if self._public:
                row[(action.seat - player) % players] = 1
                row[players + 1 : -len(FACES)] = _counts(bid.push)
            if bid.push and action.seat in seats:
                row[-len(FACES) :] = _counts(cup)

    def string_from(self, state: MichiganState, player: int) -> str:
        table = state.table
        seats = self._cups_seen(player, table.players)
        if self._recall:
            witnesses = [*seats, *[None] * self._public]
            seen = [event for witness, event in state.log if witness in witnesses]
            return "\n".join([f"seat {player}"] * bool(seats) + seen)
        cups = [f"player_{seat} holds {faces_phrase(table.cups[seat])}" for seat in seats]
        return "\n".join(cups + [describe_view(replace(table.view(player), cup=()))] * self._public)

    def _cups_seen(self, player: int, players: int) -> list[int]:
        if self._private == pyspiel.PrivateInfoType.ALL_PLAYERS:
            return list(range(players))
        return [player] * (self._private == pyspiel.PrivateInfoType.SINGLE_PLAYER)


def _counts(dice: Dice) -> list[int]:
    return [dice.count(face) for face in FACES]
