"""The whole game, hidden dice included, and how a move changes it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, fields, replace
from operator import attrgetter, index
from typing import TypeVar

from dicewise._support.errors import InputError
from dicewise._support.text import plural, quoted
from dicewise.michigan._faces import FACES, USUAL_DICE, Dice, Start, dice_by_seat
from dicewise.michigan._house_rules import AnyRules, load_rules
from dicewise.michigan._moves import Action, Bid, Challenge, Exact, Forfeit, Move, Pass
from dicewise.michigan._refusals import check_move
from dicewise.michigan._rules import Rules
from dicewise.michigan._showdown import Showdown
from dicewise.michigan._table import Table
from dicewise.michigan._view import View

_T = TypeVar("_T")

_public_fields = attrgetter(*(field.name for field in fields(Table) if not field.kw_only))


@dataclass(frozen=True, slots=True)
class State(Table):
    """A game at one moment. It never changes and never rolls: the caller supplies the dice."""

    cups: tuple[Dice, ...]

    @classmethod
    def new(
        cls,
        players: int = 2,
        *,
        dice: Start = USUAL_DICE,
        rules: AnyRules = "michigan",
        first: int = 0,
        most: int | None = None,
        lives: Sequence[int] | None = None,
    ) -> "State":
        """A game that is ready for its first `deal`.

        An exact wins back dice up to `most`: by default, the most that anyone starts with.
        `lives` has each seat's, if some are already lost.
        """
        start = dice_by_seat(players, dice)
        most = max(start) if most is None else dice_by_seat(players, most)[0]
        if most < max(start):
            raise InputError(f"Nobody has more than {most} dice here, so not {max(start)}.")
        if not 0 <= first < players:
            raise InputError(f"The first player is a seat from 0 to {players - 1}, not {first}.")
        rules = load_rules(rules)
        return cls(
            rules=rules,
            lives=lives_by_seat(players, rules, lives),
            starting_dice=most,
            dice=start,
            pushed=((),) * players,
            opener=first,
            turn=None,
            special=False,
            history=(),
            passed=frozenset(),
            exact_used=frozenset(),
            had_one_die=frozenset(),
            showdowns=(),
            cups=((),) * players,
        )

    def view(self, seat: int) -> View:
        """What the player in `seat` sees."""
        if not 0 <= seat < self.players:
            raise InputError(f"The seats run from 0 to {self.players - 1}, not {seat}.")
        own = {"lives": self.lives, "seat": seat, "cup": self.cups[seat]}
        return View(*_public_fields(self), **own)  # type: ignore[arg-type]

    def deal(self, cups: Sequence[Iterable[int]]) -> "State":
        """Start a round with these faces under the cups."""
        if self.winner is not None:
            raise InputError("The game is over, so no further round is dealt.")
        if self.turn is not None:
            raise InputError("A round is dealt only after a challenge, exact or forfeit.")
        if len(cups) != self.players:
            raise InputError(f"A deal has one cup a seat: {self.players}, not {len(cups)}.")
        one_die = {seat for seat, count in enumerate(self.dice) if count == 1}
        is_due = bool(one_die - self.had_one_die) and len(self.seats_in) > 2 and not self.lives
        has_kind = {"plain": False, "special": True, "palifico": bool(self.showdowns)}
        return replace(
            self,
            cups=tuple(
                _rolled(c, self.dice[s], f"The cup of seat {s}") for s, c in enumerate(cups)
            ),
            turn=self.opener,
            special=is_due and has_kind[self.rules.last_die],
            had_one_die=self.had_one_die | one_die,
        )

    def play(self, move: Move, reroll: Iterable[int] = ()) -> "State":
        """The state after a move. A push needs `reroll`: the pusher's new cup.

        The move is that of the player on turn, unless it is an `Exact` that names another seat.
        """
        if self.turn is None or not isinstance(move, Forfeit):
            check_move(self, () if self.turn is None else self.cups[self.turn], move)
        seat = self.mover(move)
        assert seat is not None
        if isinstance(move, Exact) and seat == self.turn:
            move = Exact()
        history = (*self.history, Action(seat, move))
        if isinstance(move, Bid) and move.push:
            return self._push(seat, move.push, reroll, history)
        if tuple(reroll):
            raise InputError("Dice are re-rolled only with a push.")
        if isinstance(move, Bid | Pass):
            passed = self.passed | {seat} if isinstance(move, Pass) else self.passed
            return replace(self, turn=self.seat_after(seat), history=history, passed=passed)
        return self._settle(self._showdown(history))

    def _push(
        self, seat: int, push: Dice, reroll: Iterable[int], history: tuple[Action, ...]
    ) -> "State":
        kept = len(self.cups[seat]) - len(push)
        return replace(
            self,
            turn=self.seat_after(seat),
            history=history,
            cups=_put(self.cups, seat, _rolled(reroll, kept, "The re-roll")),
            pushed=_put(self.pushed, seat, tuple(sorted(self.pushed[seat] + push))),
            passed=self.passed - {seat} if self.rules.passing == "again" else self.passed,
        )

    def _showdown(self, history: tuple[Action, ...]) -> Showdown:
        claim: Action | None
        match history[-1].move:
            case Challenge(target):
                claim = next(action for action in self.challengeable if action.seat == target)
            case Exact():
                claim = next(a for a in reversed(history) if isinstance(a.move, Bid))
            case _:
                claim = None
        cups = self.cups if claim else ((),) * self.players
        return Showdown(
            self.rules,
            self.starting_dice,
            self.dice,
            cups,
            self.pushed,
            self.special,
            history,
            claim,
            self.lives,
        )

    def _settle(self, showdown: Showdown) -> "State":
        caller, dice = showdown.call.seat, showdown.dice_after
        heirs = showdown.first_to_open, *range(caller, self.players), *range(caller)
        is_spent = isinstance(showdown.call.move, Exact) and self.rules.exact == "once"
        spent = {caller} if is_spent else set()
        return replace(
            self,
            dice=dice,
            lives=showdown.lives_after,
            opener=next(seat for seat in heirs if dice[seat]),
            turn=None,
            special=False,
            history=(),
            passed=frozenset(),
            exact_used=self.exact_used | spent,
            showdowns=(*self.showdowns, showdown),
            cups=((),) * self.players,
            pushed=((),) * self.players,
        )


def lives_by_seat(players: int, rules: Rules, lives: Sequence[int] | None) -> tuple[int, ...]:
    """By default, all that the rules give. Raises `InputError` unless the rules allow these."""
    if lives is None or not (rules.lives or len(lives)):
        return (rules.lives,) * players if rules.lives else ()
    if not rules.lives:
        raise InputError(f"{rules.name} has no lives: its players lose dice.")
    if len(lives) != players:
        raise InputError(f"Give the lives of each of the {players} players, not of {len(lives)}.")
    for count in lives:
        if count not in range(1, rules.lives + 1):
            most = plural(rules.lives, *rules.stake)
            raise InputError(
                f"{rules.name} starts with {most}, so a player who is in cannot have "
                f"{quoted(count)}."
            )
    return tuple(map(int, lives))


def _put(values: tuple[_T, ...], seat: int, value: _T) -> tuple[_T, ...]:
    return (*values[:seat], value, *values[seat + 1 :])


def _rolled(faces: Iterable[int], count: int, what: str) -> Dice:
    dice = tuple(sorted(map(index, faces)))
    if len(dice) != count:
        raise InputError(f"{what} should have {plural(count, 'die', 'dice')}, not {len(dice)}.")
    for face in dice:
        if face not in FACES:
            raise InputError(f"{what} has a {face}, and a die has faces 1 to 6.")
    return dice
