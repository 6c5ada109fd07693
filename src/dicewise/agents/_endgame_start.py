"""The start of a round between the last two players, whatever their seats."""

from dataclasses import asdict, dataclass, replace
from typing import Any

from dicewise._errors import InputError
from dicewise._text import plural
from dicewise.michigan import MICHIGAN, State, Table
from dicewise.michigan._rules import check_table_size, rule_set

_USUAL_DICE = 5


@dataclass(frozen=True, slots=True, kw_only=True)
class Endgame:
    """Two players, about to roll. Each pair is the opener's, then the responder's.

    Details that can no longer matter are set to their defaults, so equal games compare equal.
    """

    dice: tuple[int, int] = (1, 1)
    exact: tuple[bool, bool] = (True, True)
    """Whether each player still has their exact call."""
    starting_dice: int = _USUAL_DICE
    rules: str = MICHIGAN.name

    def __post_init__(self) -> None:
        check_table_size(2, self.starting_dice)
        if len(self.dice) != 2 or len(self.exact) != 2:
            raise InputError("An endgame has two players, so `dice` and `exact` are pairs.")
        for count in self.dice:
            if not 1 <= count <= self.starting_dice:
                raise InputError(
                    f"In a game that starts with {plural(self.starting_dice, 'die', 'dice')}, "
                    f"a player cannot have {count}."
                )
        object.__setattr__(self, "dice", tuple(map(int, self.dice)))
        object.__setattr__(self, "exact", tuple(map(bool, self.exact)))
        object.__setattr__(self, "rules", rule_set(self.rules).name)
        most = max(dice + exact for dice, exact in zip(self.dice, self.exact, strict=True))
        if min(most, self.starting_dice) == 1:  # Nobody will ever pass or push.
            object.__setattr__(self, "rules", MICHIGAN.name)
        if most <= self.starting_dice:
            object.__setattr__(self, "starting_dice", max(most, _USUAL_DICE))

    def __str__(self) -> str:
        opener, responder = self.dice
        exacts = {
            (True, True): "both have their exact",
            (True, False): "only the opener has an exact",
            (False, True): "only the responder has an exact",
            (False, False): "no exacts left",
        }
        parts = [f"{plural(opener, 'die', 'dice')} against {responder}", exacts[self.exact]]
        if self.starting_dice != _USUAL_DICE:
            parts.append(f"{plural(self.starting_dice, 'die', 'dice')} at the start")
        return ", ".join([*parts, self.rules])

    def to_json(self) -> dict[str, Any]:
        return asdict(self) | {"dice": list(self.dice), "exact": list(self.exact)}


def endgame_at(table: Table) -> Endgame:
    """The round being played, or about to be, at a table with two players left."""
    opener, responder = table.opener, table.seat_after(table.opener)
    return Endgame(
        dice=(table.dice[opener], table.dice[responder]),
        exact=(opener not in table.exact_used, responder not in table.exact_used),
        starting_dice=table.starting_dice,
        rules=table.rules.name,
    )


def opening_side(game: Endgame) -> int:
    """The opener's side in a `Graph`, where side 0 has the more dice, or else opens."""
    return int(game.dice[0] < game.dice[1])


def before_the_deal(game: Endgame) -> State:
    """The game at a table for two, with each side in the seat of its number."""
    opener = opening_side(game)
    return replace(
        State.new(2, dice=game.starting_dice, rules=game.rules, first=opener),
        dice=(game.dice[opener], game.dice[1 - opener]),
        exact_used=frozenset(seat for seat in (0, 1) if not game.exact[seat ^ opener]),
    )
