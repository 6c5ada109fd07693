"""The Pig family in the arena. A policy that fails to choose forfeits the game."""

import copy
import hashlib
import json
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain, islice
from pathlib import Path
from random import Random
from time import perf_counter
from typing import Any

from dicewise import pig
from dicewise._support.errors import InputError
from dicewise._support.files import user_path
from dicewise._support.seeds import derive_seed
from dicewise._support.text import listing
from dicewise._support.usercode import code_files, names_code, relocate_code
from dicewise.agents import repeatable
from dicewise.arena._adapter import Conduct, Deal, Habit, Played
from dicewise.games import referee
from dicewise.pig import Record, Rules
from dicewise.pig.policies import Optimal, Policy, SubprocessPolicy, load_policy

# Some policies never finish in practice, such as rolling on for 100 heads in a row.
MAX_MOVES = 1_000_000
_KEPT_TURNS, _KEPT_DRAWS = 10_000, 12

_HABITS = {
    "busts": Habit("busts", "turns"),
    "rolls_a_turn": Habit("rolls", "turns", ".2f"),
    "points_a_hold": Habit("points", "holds", ".1f"),
}


class _Player:
    """A policy as the arena's player."""

    learns = False

    def __init__(self, policy: Policy) -> None:
        self.policy = policy

    def new_game(self, seed: int) -> None:
        if isinstance(self.policy, Optimal):
            _ = self.policy.solution  # Solving the game is no part of its time a move.
        with suppress(InputError):  # If it fails to choose as well, that is a forfeit.
            self.policy.new_game(seed)

    def close(self) -> None:
        self.policy.close()

    def forget(self) -> None:
        if isinstance(self.policy, SubprocessPolicy):  # Only a user's file can remember anything.
            self.policy.forget()


class _Dice:
    """Each turn's are keyed by the deal, the seat and the turn, so no choice shifts any others."""

    def __init__(self, deal: Deal) -> None:
        self._deal, self._turns = deal, [0, 0]
        self._draws: Iterator[float] = iter(())

    def __call__(self, game: pig.Game) -> "_Dice":
        seat = game.state.turn
        if not game.state.turn_total:
            # Seeding a generator is slow, and every game of a deal has the same turns.
            key = self._deal.seed, "dice", self._deal.number, self._turns[seat], seat
            self._draws = chain(_first_draws(key), islice(_draws(key), _KEPT_DRAWS, None))
            self._turns[seat] += 1
        return self

    def random(self) -> float:
        return next(self._draws)


def _draws(key: tuple[int | str, ...]) -> Iterator[float]:
    yield from iter(Random(derive_seed(*key)).random, None)


@lru_cache(maxsize=_KEPT_TURNS)
def _first_draws(key: tuple[int | str, ...]) -> tuple[float, ...]:
    return tuple(islice(_draws(key), _KEPT_DRAWS))


@dataclass(frozen=True, slots=True)
class Pig:
    rules: Rules
    move_seconds: float

    @property
    def title(self) -> str:
        return str(self.rules)

    @property
    def habits(self) -> Mapping[str, Habit]:
        return _HABITS

    def settings(self) -> dict[str, Any]:
        return {"rules": self.rules.name, "goal": self.rules.goal}

    def fingerprint(self) -> str:
        return hashlib.sha256(repr(self.rules).encode()).hexdigest()

    def editions(self, sources: Sequence[object]) -> dict[str, str]:
        return {}  # A built-in policy's name defines it.

    def check_seats(self, seats: int) -> None:
        if seats != 2:
            raise InputError(
                f"A Pig game takes 2 players, not {seats}. A tournament compares more policies."
            )

    def files(self, spec: str) -> list[Path]:
        if names_code(spec):
            return code_files(spec)
        path = user_path(spec)
        return [path.resolve()] if path.is_file() else []

    def relocate(self, spec: str, move: Callable[[Path], Path]) -> str:
        if names_code(spec):
            return relocate_code(spec, move)
        return next((str(move(file)) for file in self.files(spec)), spec)

    def build(self, source: Any) -> _Player:
        own = copy.deepcopy(source) if callable(source) else source
        return _Player(load_policy(own, self.rules, time_limit=self.move_seconds))

    def play(
        self, players: Sequence[_Player], names: Sequence[str], deal: Deal, keep: bool
    ) -> Played:
        game, conduct = (
            pig.Game(Record(self.rules, tuple(names)), _Dice(deal)),
            [Conduct(), Conduct()],
        )
        policies, asked = [player.policy for player in players], perf_counter()
        ending: dict[str, Any] = {}
        try:
            for turn in islice(referee(game, policies), MAX_MOVES):
                conduct[turn.seat].seconds += turn.seconds
                _note(conduct[turn.seat], turn.view, turn.result)
                asked = perf_counter()
            winner = game.winner
        except InputError as error:
            seat = game.state.turn
            reason = (
                repeatable(str(error)).removeprefix(f"{policies[seat].name} ").removesuffix(".")
            )
            conduct[seat].forfeits[reason] += 1
            conduct[seat].places[reason] = f"move {len(game.moves) + 1}"
            conduct[seat].counts["moves"] += 1
            conduct[seat].seconds += perf_counter() - asked
            winner, ending = 1 - seat, {"forfeit": {"seat": seat, "reason": reason}}
        if winner is None:
            raise InputError(
                f"A game of {self.rules} between {listing(names, 'and')} has not ended after "
                f"{MAX_MOVES:,} moves. Lower the goal, or choose policies that hold sooner."
            )
        line = json.dumps(game.record.to_json() | ending) + "\n" if keep else ""
        return Played(winner, conduct, line.encode())


def _note(conduct: Conduct, before: pig.State, outcome: pig.Outcome | None) -> None:
    counts = conduct.counts
    counts["moves"] += 1
    if outcome is None:
        counts["holds"] += 1
        counts["points"] += before.turn_total
        return
    counts["rolls"] += 1
    if not before.turn_total:
        counts["turns"] += 1
    if not outcome.points:
        counts["busts"] += 1
