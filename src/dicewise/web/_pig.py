"""Piglet and Pig at the web table, and the explorer of their optimal policy."""

import secrets
import threading
from collections import deque
from collections.abc import Iterable, Sequence
from copy import copy
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import ClassVar, Self

from dicewise import pig
from dicewise._common.narrator import Narrator
from dicewise._support.errors import InputError, UnreadableMoveError
from dicewise.games import referee
from dicewise.pig.policies import Policy, load_policy
from dicewise.web._game import StandIns, crediting
from dicewise.web._seats import Setup
from dicewise.web._store import Json

_RECENT_MOVES = 40
_SOLVING = threading.Lock()

_Step = tuple[pig.State, pig.Outcome | None]


def solution(game: str, goal: int) -> "pig.Solution":
    """Optimal play, solved once for all the tables that want it. May be slow."""
    with _SOLVING:
        return _solve(game, goal)


@lru_cache(maxsize=16)
def _solve(game: str, goal: int) -> "pig.Solution":
    return pig.solve(game, goal)


@dataclass(frozen=True, slots=True)
class PigWebGame:
    """A move is true to roll, and false to hold. The log knows a roll by its label."""

    family: ClassVar[str] = "pig"

    game: pig.Game
    recent: tuple[_Step, ...] = ()
    """The last moves, each with the state before it."""

    @classmethod
    def of(cls, record: pig.Record) -> Self:
        steps = deque(zip(record.states(), record.moves, strict=False), maxlen=_RECENT_MOVES)
        return cls(pig.Game(record), tuple(steps))

    @classmethod
    def opening(cls, setup: Setup, players: int) -> Json:
        return {"first": secrets.randbelow(players)}

    @classmethod
    def restore(cls, setup: Setup, log: Sequence[Json]) -> Self:
        rules = pig.load_rules(setup.game, setup.goal)
        outcomes = {outcome.label: outcome for outcome in rules.outcomes}
        moves = tuple(outcomes[entry["roll"]] if "roll" in entry else None for entry in log[1:])
        return cls.of(pig.Record(rules, ("", ""), log[0]["first"], moves))

    @property
    def turn(self) -> int | None:
        return self.game.turn

    @property
    def winner(self) -> int | None:
        return self.game.winner

    @property
    def beats(self) -> float:
        return 0.7 if self.game.state.turn_total else 1.2

    @property
    def showdowns(self) -> int:
        return 0

    @property
    def interrupters(self) -> Sequence[int]:
        return ()

    def is_out(self, seat: int) -> bool:
        return False

    def read(self, data: Json) -> bool:
        rolls, holds = data.get("roll") is True, data.get("hold") is True
        if rolls == holds or data.keys() - {"roll", "hold"}:
            raise UnreadableMoveError('A move is {"roll": true} or {"hold": true}.')
        return rolls

    def read_interruption(self, seat: int, data: Json) -> None:
        return None

    def mover(self, move: bool) -> int:
        return self.game.state.turn

    def forfeit(self, reason: str) -> bool:
        raise InputError("A Pig game has no forfeit. Roll, hold or resign.")

    def after(self, move: bool) -> tuple[Self, Json]:
        outcome = (game := copy(self.game)).play(move)
        play = type(self)(game, (*self.recent, (self.game.state, outcome))[-_RECENT_MOVES:])
        return play, {"roll": outcome.label} if outcome else {"hold": True}

    def view(
        self, seat: int, names: Sequence[str], stand_ins: StandIns, *, started: bool, since: int = 0
    ) -> Json:
        state, turn = self.game.state, self.turn if started else None
        first = len(self.game.moves) - len(self.recent) + 1
        return {
            "goal": state.rules.goal,
            "verb": state.rules.verb,
            "scores": list(state.scores),
            "turn_total": state.turn_total,
            "turn": turn,
            "winner": self.winner,
            "legal": {"roll": state.can_roll, "hold": state.can_hold} if turn == seat else None,
            "moves": _told(self.recent, first, Narrator(names, seat), stand_ins),
        }

    def moves(self, seat: int, names: Sequence[str], stand_ins: StandIns) -> list[Json]:
        record = self.game.record
        steps = zip(record.states(), record.moves, strict=False)
        return _told(steps, 1, Narrator(names, seat), stand_ins)

    def position(self, seat: int) -> pig.State:
        return self.game.state

    def record(self, names: Sequence[str]) -> pig.Record:
        return replace(self.game.record, players=tuple(names))

    def before(self, round: int, move: int) -> Self:
        record = self.game.record
        if round != 1 or not 1 <= move <= len(record.moves):
            raise InputError(f"The game has one round, with moves 1 to {len(record.moves)}.")
        return self.of(replace(record, moves=record.moves[: move - 1]))

    def load_agent(self, spec: str) -> Policy:
        rules = self.game.state.rules
        is_optimal = spec == "optimal"
        return load_policy(
            solution(rules.name, rules.goal).should_roll if is_optimal else spec, rules
        )

    def watched(self, agents: Sequence[Policy | None]) -> bool:
        return False

    def consult(self, agents: Sequence[Policy | None]) -> bool | None:
        return next((turn.move for turn in referee(copy(self.game), agents)), None)


def _told(steps: Iterable[_Step], first: int, narrator: Narrator, by: StandIns) -> list[Json]:
    moves = []
    for number, (before, outcome) in enumerate(steps, first):
        agent = by.get((1, number))
        move = _step(before, outcome, crediting(narrator, before.turn, agent))
        moves.append(move | {"number": number, "by": agent})
    return moves


def _step(before: pig.State, outcome: pig.Outcome | None, narrator: Narrator) -> Json:
    seat, total = before.turn, before.turn_total
    if outcome is None:
        text = f"{narrator.does(seat, 'hold')} on {total}, making {before.scores[seat] + total}."
        return {"seat": seat, "effect": "hold", "text": text}
    result = {
        "points": f"{total + outcome.points} this turn",
        "bust": f"bust, losing {total}" if total else "bust",
        "wipe": "wiped out, back to 0",
    }[outcome.effect]
    return {
        "seat": seat,
        "effect": outcome.effect,
        "label": outcome.label,
        "dice": list(outcome.dice),
        "text": f"{narrator.does(seat, before.rules.verb)} {outcome}: {result}.",
    }


def policy_map(game: str, goal: int) -> Json:
    """For each pair of scores, where optimal play holds, and its chance as the turn starts."""
    solved = solution(game, goal)
    return {
        "game": game,
        "goal": goal,
        "hold": solved.hold.tolist(),
        "win": solved.wins.round(4).tolist(),
    }


def turn_advice(game: str, goal: int, score: int, opponent: int) -> list[Json]:
    """The best choice, and the chance after each choice, at every turn total of one turn."""
    solved = solution(game, goal)
    solved.rules.check_position(score, opponent, 0)
    turn = solved.choices(score, opponent)
    return [
        {
            "action": "roll" if turn.rolls[total] else "hold",
            "roll": float(turn.roll[total]),
            "hold": float(turn.hold[total]) if solved.rules.can_hold(total) else None,
        }
        for total in range(goal - score)
    ]
