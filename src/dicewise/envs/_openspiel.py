"""The Michigan game for OpenSpiel, with a chance node for the first player and for each roll."""

from dataclasses import replace
from typing import Any

import numpy as np
import pyspiel

from dicewise._support.errors import IllegalMoveError, InputError
from dicewise.envs._actions import action_count, decode, encode, in_space
from dicewise.envs._encoded import describe_view, payoff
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
from dicewise.michigan.batch import Encoding

_DEFAULTS = {"players": 2, "dice": 5, "rules": "michigan"}

# Calza can win back dice for ever, and OpenSpiel needs a limit. A game that reaches it is a draw.
_CALZA_ROUNDS_A_DIE = 10

GAME_TYPE = pyspiel.GameType(
    short_name="dicewise_michigan_v0",
    long_name="The Michigan dice game",
    dynamics=pyspiel.GameType.Dynamics.SEQUENTIAL,
    chance_mode=pyspiel.GameType.ChanceMode.EXPLICIT_STOCHASTIC,
    information=pyspiel.GameType.Information.IMPERFECT_INFORMATION,
    utility=pyspiel.GameType.Utility.ZERO_SUM,
    reward_model=pyspiel.GameType.RewardModel.TERMINAL,
    max_num_players=MAX_PLAYERS,
    min_num_players=MIN_PLAYERS,
    provides_information_state_string=True,
    provides_information_state_tensor=False,
    provides_observation_string=True,
    provides_observation_tensor=True,
    parameter_specification=_DEFAULTS,
)


class MichiganGame(pyspiel.Game):  # type: ignore[misc]
    def __init__(self, params: dict[str, Any] | None = None) -> None:
        settings: dict[str, Any] = _DEFAULTS | (params or {})
        players, dice = settings["players"], settings["dice"]
        self.start = State.new(players, dice=dice, rules=settings["rules"])
        self.encoding = Encoding(players=players, dice=dice)
        # A correct exact is a round that costs nothing, and the die that it wins is one more.
        self.most_rounds = players * dice + 2 * players
        if self.start.rules.exact == "calza" and players > 2:
            self.most_rounds = _CALZA_ROUNDS_A_DIE * players * dice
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
        super().__init__(GAME_TYPE, info, settings)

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


class MichiganState(pyspiel.State):  # type: ignore[misc]
    def __init__(self, game: MichiganGame) -> None:
        super().__init__(game)
        self.table = game.start
        self._most_rounds = game.most_rounds
        self.log: list[tuple[int | None, str]] = []
        """Each event, with the only seat that saw it, or None if all did."""
        self._dealt: list[Dice] = []
        self._pushing: Bid | None = None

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
        if isinstance(move, Bid) and move.push:
            self._pushing = move
            return
        self.table = self.table.play(move)
        if self.table.turn is None:
            cups = " | ".join(map(faces_phrase, self.table.showdowns[-1].cups))
            self.log.append((None, f"shown {cups}"))


class _Observer:
    """With perfect recall, the events that were seen. Without, the batch engine's observation.

    Its private part is the observer's cup, or nobody's, or everyone's.
    """

    def __init__(self, encoding: Encoding, kind: Any) -> None:
        self._recall, self._public, self._private = (
            kind.perfect_recall,
            kind.public_info,
            kind.private_info,
        )
        cups = len(self._cups_seen(0, encoding.players))
        size = len(FACES) * cups + self._public * (encoding.observation_size - len(FACES))
        self.tensor = np.zeros(0 if self._recall else size, np.float32)
        self.dict = {} if self._recall else {"observation": self.tensor}

    def set_from(self, state: MichiganState, player: int) -> None:
        if not self._recall:
            table = state.table
            cups = (table.cups[seat] for seat in self._cups_seen(player, table.players))
            public = encode(table.view(player))[0][len(FACES) :] if self._public else ()
            self.tensor[:] = [*(cup.count(face) for cup in cups for face in FACES), *public]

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
