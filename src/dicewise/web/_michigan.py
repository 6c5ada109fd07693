"""Liar's dice at the web table. Whatever a seat is sent is built from its `View` alone."""

import logging
from collections.abc import Sequence
from copy import copy
from dataclasses import dataclass, replace
from typing import ClassVar, Self

from dicewise._support.errors import InputError
from dicewise._support.seeds import draw_seed
from dicewise._support.text import printable
from dicewise.agents import Agent, Seating, forfeiting, load_agent, start_game, watches
from dicewise.games import referee
from dicewise.michigan import (
    FORMAT,
    Exact,
    Forfeit,
    Game,
    Move,
    Record,
    Rules,
    View,
    move_from_json,
    move_to_json,
    record_from_json,
)
from dicewise.web._game import NO_MOVE, StandIns
from dicewise.web._michigan_json import view_to_json
from dicewise.web._seats import Setup
from dicewise.web._store import Json

_log = logging.getLogger("dicewise")

_SHOWDOWN_BEATS = 3.0


@dataclass(frozen=True, slots=True)
class MichiganWebGame:
    """The log holds moves as in a record. An entry that starts a round also has its `cups`."""

    family: ClassVar[str] = "michigan"

    game: Game

    @classmethod
    def opening(cls, setup: Setup, players: int) -> Json:
        rules = setup.load_rules()
        assert isinstance(rules, Rules)
        record = Game([""] * players, dice=setup.start or setup.dice, rules=rules).record
        return {"first": record.first, "cups": [list(cup) for cup in record.rounds[0].cups]}

    @classmethod
    def restore(cls, setup: Setup, log: Sequence[Json]) -> Self:
        rounds: list[Json] = []
        for entry in log:
            if "move" in entry:
                rounds[-1]["moves"].append(entry["move"])
            if "cups" in entry:
                rounds.append({"cups": entry["cups"], "moves": []})
        record = {
            "format": FORMAT,
            "game": setup.game,
            "rules": setup.rules,
            "dice": setup.dice,
            "start": setup.start,
            "players": [""] * len(log[0]["cups"]),
            "first": log[0]["first"],
            "rounds": rounds,
        }
        return cls(Game.resume(record_from_json(record)))

    @property
    def turn(self) -> int | None:
        return self.game.turn

    @property
    def winner(self) -> int | None:
        return self.game.winner

    @property
    def beats(self) -> float:
        state = self.game.state
        return _SHOWDOWN_BEATS if state.showdowns and not state.history else 1.0

    @property
    def showdowns(self) -> int:
        return len(self.game.state.showdowns)

    @property
    def interrupters(self) -> Sequence[int]:
        return self.game.state.interrupters

    def is_out(self, seat: int) -> bool:
        return seat not in self.game.state.seats_in

    def read(self, data: Json) -> Move:
        assert self.turn is not None
        move = move_from_json(data)
        self.game.view(self.turn).check(move)
        return move

    def read_interruption(self, seat: int, data: Json) -> Move | None:
        return Exact(seat) if move_from_json(data) in (Exact(), Exact(seat)) else None

    def mover(self, move: Move) -> int:
        seat = self.game.state.mover(move)
        assert seat is not None
        return seat

    def forfeit(self, reason: str) -> Move:
        return Forfeit(reason)

    def after(self, move: Move) -> tuple[Self, Json]:
        game = copy(self.game)  # Shallow is enough: its state and its record are frozen.
        game.play(move)
        rounds, played = game.record.rounds, len(self.game.record.rounds)
        entry: Json = {"move": move_to_json(move)}
        if reroll := rounds[played - 1].steps[-1].reroll:
            entry["move"]["reroll"] = list(reroll)
        if len(rounds) > played:
            entry["cups"] = [list(cup) for cup in rounds[-1].cups]
        return type(self)(game), entry

    def view(
        self, seat: int, names: Sequence[str], stand_ins: StandIns, *, started: bool, since: int = 0
    ) -> Json:
        shown = view_to_json(self.game.view(seat), names, stand_ins, since)
        return shown if started else shown | {"cup": [], "turn": None, "legal": None}

    def moves(self, seat: int, names: Sequence[str], stand_ins: StandIns) -> list[Json]:
        shown = view_to_json(self.game.view(seat), names, stand_ins)
        return [move for round in (*shown["showdowns"], shown) for move in round["moves"]]

    def position(self, seat: int) -> View:
        return self.game.view(seat)

    def record(self, names: Sequence[str]) -> Record:
        return replace(self.game.record, players=tuple(names))

    def before(self, round: int, move: int) -> Self:
        record = self.game.record
        earlier = record.until(round, move)
        if move > len(record.rounds[round - 1].steps):
            raise InputError(f"Round {round} ended before move {move}.")
        return type(self)(Game.resume(earlier))

    def load_agent(self, spec: str) -> Agent:
        # A view holds the whole game so far, so an agent can take a seat at any moment.
        agent = load_agent(spec)
        start_game([agent], draw_seed())
        return agent

    def watched(self, agents: Seating) -> bool:
        return any(
            agent is not None and (watches(agent) or seat in self.interrupters)
            for seat, agent in enumerate(agents)
        )

    def consult(self, agents: Seating) -> Move | None:
        turn = next(referee(copy(self.game), forfeiting(agents)), None)
        if turn and isinstance(turn.move, Forfeit):
            _log.warning(
                "The agent in seat %d forfeits: %s", turn.seat, printable(turn.move.reason)
            )
            return Forfeit(NO_MOVE)
        return turn.move if turn else None
