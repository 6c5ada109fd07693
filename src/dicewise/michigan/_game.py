"""A game in progress: a state, the dice that feed it, and its record."""

from collections.abc import Sequence
from dataclasses import replace

from dicewise.michigan._dice import DiceSource, SecureDice
from dicewise.michigan._faces import USUAL_DICE, Dice, Start, dice_by_seat
from dicewise.michigan._house_rules import AnyRules
from dicewise.michigan._moves import Bid, Exact, Move
from dicewise.michigan._record import Record, Round, Step
from dicewise.michigan._showdown import Showdown
from dicewise.michigan._state import State
from dicewise.michigan._view import View


class Game:
    """Rolls the dice, deals each round by itself, and keeps the record.

    Dice come from `source`: `SeededDice(seed)` for a game that repeats, or by default the
    system's secure generator. Unless `first` is given, the source draws the first player too.
    `dice` is one number for all, or one for each seat.
    """

    def __init__(
        self,
        players: Sequence[str] = ("A", "B"),
        *,
        dice: Start = USUAL_DICE,
        rules: AnyRules = "michigan",
        first: int | None = None,
        source: DiceSource | None = None,
    ) -> None:
        start = dice_by_seat(len(players), dice)
        self._source = source or SecureDice()
        first = self._source.first(len(players)) if first is None else first
        self._state = State.new(len(players), dice=start, rules=rules, first=first)
        self._record = Record(self._state.rules, max(start), tuple(players), first, start=start)
        self._deal()

    @classmethod
    def resume(cls, record: Record, source: DiceSource | None = None) -> "Game":
        """Carry on from where a record stops."""
        return cls._at(record.replay(), record, source)

    @classmethod
    def from_state(cls, state: State, source: DiceSource | None = None) -> "Game":
        """Play on from between two rounds. The record knows the dice, and nothing earlier."""
        names = ("",) * state.players
        record = Record(state.rules, state.starting_dice, names, state.opener, start=state.dice)
        return cls._at(state, record, source)

    @classmethod
    def _at(cls, state: State, record: Record, source: DiceSource | None) -> "Game":
        game = cls.__new__(cls)
        game._source, game._state, game._record = source or SecureDice(), state, record
        game._deal()
        return game

    @property
    def state(self) -> State:
        return self._state

    @property
    def record(self) -> Record:
        return self._record

    @property
    def turn(self) -> int | None:
        """The seat to move. None only when the game is over."""
        return self._state.turn

    @property
    def winner(self) -> int | None:
        return self._state.winner

    @property
    def interruptions(self) -> dict[int, Move]:
        """The call that each seat may now make out of turn, in the order that they are asked."""
        return {seat: Exact(seat) for seat in self._state.interrupters}

    def view(self, seat: int) -> View:
        return self._state.view(seat)

    def play(self, move: Move) -> Showdown | None:
        """Make a move, as `State.play` does. If it ends the round, return the showdown."""
        step = Step(move, self._reroll(move))
        state = self._state.play(move, step.reroll)
        *earlier, round = self._record.rounds
        rounds = (*earlier, Round(round.cups, (*round.steps, step)))
        self._state, self._record = state, replace(self._record, rounds=rounds)
        self._deal()
        return state.showdowns[-1] if state.turn is None else None

    def _reroll(self, move: Move) -> Dice:
        state, seat = self._state, self._state.turn
        if seat is None or not isinstance(move, Bid) or not move.push:
            return ()
        own_moves = (action.move for action in state.history if action.seat == seat)
        throw = 1 + sum(isinstance(own, Bid) and bool(own.push) for own in own_moves)
        count = max(0, state.hidden(seat) - len(move.push))
        return self._source.roll(count, len(state.showdowns), seat, throw)

    def _deal(self) -> None:
        state = self._state
        if state.turn is None and state.winner is None:
            round = len(state.showdowns)
            cups = [self._source.roll(n, round, seat, 0) for seat, n in enumerate(state.dice)]
            self._state = state.deal(cups)
            rounds = (*self._record.rounds, Round(self._state.cups))
            self._record = replace(self._record, rounds=rounds)
