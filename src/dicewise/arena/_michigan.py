"""Liar's dice in the arena."""

import copy
import json
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from dicewise._support.errors import InputError
from dicewise._support.text import listing, plural, quoted
from dicewise._support.usercode import describe_error
from dicewise.agents import (
    Agent,
    call_hook,
    check_rules,
    dismiss,
    forfeiting,
    load_agent,
    parse_agent,
)
from dicewise.arena._adapter import Conduct, Deal, Habit, Played
from dicewise.arena._editions import editions
from dicewise.games import referee
from dicewise.michigan import (
    Bid,
    Challenge,
    Exact,
    Forfeit,
    Game,
    Move,
    Pass,
    Rules,
    SeededDice,
    Showdown,
    View,
    dice_by_seat,
    record_to_json,
)

_HABITS = {
    "bluffs": Habit("bluffs", "claims"),
    "challenges": Habit("challenges", "moves"),
    "challenges_won": Habit("challenges_won", "challenges"),
    "passes": Habit("passes", "moves"),
    "pushes": Habit("pushes", "moves"),
    "exacts": Habit("exacts", "moves"),
    "exacts_won": Habit("exacts_won", "exacts"),
}


@dataclass(frozen=True, slots=True)
class Michigan:
    rules: Rules
    dice: int | tuple[int, ...]
    """After an uneven start, each number stays with its seat while the players rotate."""
    move_seconds: float
    seats: int

    @property
    def title(self) -> str:
        name = self.rules.name
        lives = plural(self.rules.lives, "life", "lives") if self.rules.lives else ""
        if isinstance(self.dice, tuple):
            each = f", with {lives} each" if lives else ""
            return f"{name}, from {listing(self.dice, 'and')} dice{each}"
        return f"{name}, {plural(self.dice, 'die', 'dice')}{f' and {lives}' if lives else ''} each"

    @property
    def habits(self) -> Mapping[str, Habit]:
        rules = self.rules
        has_exact = rules.exact != "never" and (rules.exact != "calza" or self.seats > 2)
        in_game = {"passes": rules.passing != "never", "pushes": rules.push, "exacts": has_exact}
        return {
            name: replace(habit, is_possible=in_game.get(name.removesuffix("_won"), True))
            for name, habit in _HABITS.items()
        }

    def settings(self) -> dict[str, Any]:
        house = {} if self.rules.is_named_set else {"options": self.rules.options}
        dice = list(self.dice) if isinstance(self.dice, tuple) else self.dice
        return {"rules": self.rules.name, **house, "dice": dice}

    def fingerprint(self) -> str:
        return json.dumps(self.rules.options)

    def editions(self, sources: Sequence[object]) -> dict[str, str]:
        return editions(sources)

    def check_seats(self, seats: int) -> None:
        dice_by_seat(seats, self.dice)

    def files(self, spec: str) -> list[Path]:
        return parse_agent(spec).files()

    def relocate(self, spec: str, move: Callable[[Path], Path]) -> str:
        return parse_agent(spec).relocated(move)

    def build(self, source: Any) -> Agent:
        agent = self._build(source)
        try:
            check_rules([agent], self.rules, dice_by_seat(self.seats, self.dice))
        except InputError:
            dismiss([agent])
            raise
        call_hook(agent, "no_person_plays")
        return agent

    def _build(self, source: Any) -> Agent:
        if isinstance(source, str):
            if re.fullmatch(r"optimal|keep-pace|hold-at-\d+", source):
                raise InputError(f"{source} plays the Pig games. Name one, as in --rules pig.")
            return load_agent(source, move_seconds=self.move_seconds)
        is_agent = hasattr(source, "act") and not isinstance(source, type)
        try:
            agent: Agent = source() if callable(source) and not is_agent else copy.deepcopy(source)
        except Exception as error:
            raise InputError(
                f"{quoted(source)} cannot be built: {describe_error(error)}"
            ) from error
        if not callable(getattr(agent, "act", None)):
            raise InputError(f"{quoted(agent)} is not an agent: it has no method act(view).")
        return agent

    def play(
        self, players: Sequence[Agent], names: Sequence[str], deal: Deal, keep: bool
    ) -> Played:
        source = SeededDice(deal.seed, deal.number)
        game = Game(names, dice=self.dice, rules=self.rules, source=source)
        conduct = [Conduct() for _ in players]
        for turn in referee(game, forfeiting(players)):
            conduct[turn.seat].seconds += turn.seconds
            _note(conduct[turn.seat], turn.view, turn.move, turn.result)
        assert game.winner is not None
        line = json.dumps(record_to_json(game.record, game.winner)) + "\n" if keep else ""
        return Played(game.winner, conduct, line.encode())


def _note(conduct: Conduct, view: View, move: Move, showdown: Showdown | None) -> None:
    """Count a move."""
    counts = conduct.counts
    counts["moves"] += 1
    counts["bluffs"] += view.is_bluff(move)
    was_right = showdown is not None and showdown.caller_was_right
    match move:
        case Bid():
            counts["claims"] += 1
            counts["pushes"] += bool(move.push)
        case Pass():
            counts["claims"] += 1
            counts["passes"] += 1
        case Challenge():
            counts["challenges"] += 1
            counts["challenges_won"] += was_right
        case Exact():
            counts["exacts"] += 1
            counts["exacts_won"] += was_right
        case Forfeit(reason):
            conduct.forfeits[reason] += 1
            place = f"round {len(view.showdowns) + 1}, move {len(view.history) + 1}"
            conduct.places.setdefault(reason, place)
