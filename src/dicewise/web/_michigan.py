"""Liar's dice at the web table. Whatever a seat is sent is built from its `View` alone."""

import logging
from collections.abc import Sequence
from copy import copy
from dataclasses import asdict, dataclass, replace
from typing import ClassVar, Self

from dicewise._support.errors import InputError
from dicewise._support.seeds import draw_seed
from dicewise._support.text import printable
from dicewise.agents import Agent, Seating, forfeiting, load_agent, start_game, watches
from dicewise.games import referee
from dicewise.michigan import (
    FORMAT,
    Action,
    Bid,
    Commentary,
    Forfeit,
    Game,
    Move,
    Record,
    Rules,
    View,
    counts_towards,
    explain,
    move_from_json,
    move_to_json,
    record_from_json,
)
from dicewise.web._seats import Setup
from dicewise.web._store import Json

_log = logging.getLogger("dicewise")

_SHOWDOWN_BEATS = 3.0
# The real reason may quote the agent's cup, or a path on the server.
_FORFEIT = Forfeit("no legal move in time")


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

    def is_out(self, seat: int) -> bool:
        return seat not in self.game.state.seats_in

    def read(self, data: Json) -> Move:
        assert self.turn is not None
        move = move_from_json(data)
        self.game.view(self.turn).check(move)
        return move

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

    def view(self, seat: int, names: Sequence[str], *, started: bool) -> Json:
        shown = _view(self.game.view(seat), names)
        return shown if started else shown | {"cup": [], "turn": None, "legal": None}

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
        return any(agent is not None and watches(agent) for agent in agents)

    def consult(self, agents: Seating) -> Move | None:
        turn = next(referee(copy(self.game), forfeiting(agents)), None)
        if turn and isinstance(turn.move, Forfeit):
            _log.warning(
                "The agent in seat %d forfeits: %s", turn.seat, printable(turn.move.reason)
            )
            return _FORFEIT
        return turn.move if turn else None


def _view(view: View, names: Sequence[str]) -> Json:
    narrator, legal = Commentary(names, view.seat, view.rules), view.legal
    return {
        "cup": list(view.cup),
        "dice": list(view.dice),
        "pushed": [list(dice) for dice in view.pushed],
        "turn": view.turn,
        "winner": view.winner,
        "legal": legal.to_json() if legal else None,
        "round": len(view.showdowns) + (view.winner is None),
        "special": narrator.special_round(view) if view.special else None,
        "rules": view.rules.options,
        "words": _words(view.rules),
        "wild": view.wild,
        "order": view.order,
        "exact_used": sorted(view.exact_used),
        "moves": _actions(view.history, narrator),
        "showdown": _showdown(view, narrator) if view.showdowns else None,
    }


def _words(rules: Rules) -> Json:
    return asdict(rules.words) | {"exact": rules.exact_word}


def rules_page(rules: Rules) -> Json:
    sections = [
        {"title": title, "text": text, "bids": [[bid.count, bid.face] for bid in bids]}
        for title, text, bids in explain(rules)
    ]
    return {"title": rules.title, "sections": sections}


def _actions(history: Sequence[Action], narrator: Commentary) -> list[Json]:
    return [
        {
            "seat": action.seat,
            "move": move_to_json(action.move),
            "text": narrator.move(action, history[:number]),
        }
        for number, action in enumerate(history)
    ]


def _showdown(view: View, narrator: Commentary) -> Json:
    """How the last round ended."""
    showdown, seats = view.showdowns[-1], range(view.players)
    claim = showdown.claim

    def counts(seat: int, die: int) -> bool:
        if claim is None:
            return False
        if isinstance(claim.move, Bid):
            return counts_towards(die, claim.move.face, showdown.wild)
        return seat == claim.seat and showdown.was_true(claim)

    return {
        "round": len(view.showdowns),
        "dice": list(showdown.dice),
        "pushed": [list(dice) for dice in showdown.pushed],
        "shown": [list(showdown.shown(seat)) for seat in seats],
        "counting": [[counts(seat, die) for die in showdown.shown(seat)] for seat in seats],
        "moves": _actions(showdown.history, narrator),
        "claim": claim and {"seat": claim.seat, "move": move_to_json(claim.move)},
        "loser": showdown.loser,
        "dice_after": list(showdown.dice_after),
        "finding": narrator.finding(showdown),
        "outcome": narrator.outcome(showdown),
    }
