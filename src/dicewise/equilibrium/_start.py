"""The start of a round between the last two players, whatever their seats."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from dicewise._support.errors import InputError
from dicewise._support.text import plural
from dicewise.michigan import (
    FACES,
    USUAL_DICE,
    AnyRules,
    Rules,
    State,
    Table,
    dice_by_seat,
    lives_by_seat,
    load_rules,
    rules_from_json,
    rules_to_json,
)

OPENSPIEL = "openspiel"

MOST_WITH_PUSHES = 4
"""The most dice in a round with pushes or passes that can be solved."""


@dataclass(frozen=True, slots=True, init=False)
class Endgame:
    """Two players, about to roll. Each pair is the opener's, then the responder's.

    Endgames compare equal when they differ only in what can no longer matter.
    """

    dice: tuple[int, int]
    exact: tuple[bool, bool]
    """Whether each player still has an exact that is allowed once a game."""
    starting_dice: int
    lives: tuple[int, ...]
    """Empty in a game without lives. By default, each player has all of theirs."""
    rules: Rules = field(compare=False)
    _in_force: Hashable = field(repr=False)

    def __init__(
        self,
        *,
        dice: tuple[int, int] = (1, 1),
        exact: tuple[bool, bool] = (True, True),
        starting_dice: int = USUAL_DICE,
        rules: AnyRules = "michigan",
        lives: Sequence[int] | None = None,
    ) -> None:
        dice_by_seat(2, starting_dice)
        if len(dice) != 2 or len(exact) != 2:
            raise InputError("An endgame has two players, so `dice` and `exact` are pairs.")
        for count in dice:
            if not 1 <= count <= starting_dice:
                raise InputError(
                    f"In a game that starts with {plural(starting_dice, 'die', 'dice')}, "
                    f"a player cannot have {count}."
                )
        rules = load_rules(rules)
        left = tuple(bool(own) and rules.exact == "once" for own in exact)
        lives = lives_by_seat(2, rules, lives)
        most = max(int(count) + own for count, own in zip(lives or dice, left, strict=True))
        most_dice = max(map(int, dice)) if lives else most
        settings = {
            "dice": tuple(map(int, dice)),
            "exact": left,
            "starting_dice": (
                max(most_dice, USUAL_DICE) if most_dice <= starting_dice else starting_dice
            ),
            "lives": lives,
            "rules": rules,
            "_in_force": _in_force(rules, min(most_dice, starting_dice), min(most, rules.lives)),
        }
        for name, value in settings.items():
            object.__setattr__(self, name, value)

    @property
    def is_plain(self) -> bool:
        """Whether it has no pushes or passes, and so can be solved at any size."""
        return not self.rules.push and self.rules.passing == "never"

    @property
    def is_small(self) -> bool:
        """Whether it is quick enough to solve whenever another round leads on to it."""
        return self.is_plain or sum(self.dice) < MOST_WITH_PUSHES

    @property
    def swapped(self) -> "Endgame":
        """The same table, with the other player to open."""
        return Endgame(
            dice=self.dice[::-1],
            exact=self.exact[::-1],
            starting_dice=self.starting_dice,
            rules=self.rules,
            lives=self.lives[::-1],
        )

    @property
    def single_round(self) -> "Endgame | None":
        """The same dice with one life each, if this is that round played over and over.

        It is when every round costs one player one life. Best play then ignores the score.
        """
        has_exact = any(self.exact) or self.rules.exact == "spot-on"
        if max(self.lives, default=0) < 2 or has_exact or self.rules.penalty != "one":
            return None
        return Endgame(
            dice=self.dice,
            exact=self.exact,
            starting_dice=self.starting_dice,
            rules=self.rules,
            lives=(1, 1),
        )

    def __str__(self) -> str:
        opener, responder = self.dice
        exacts = {
            (True, True): "both have their exact",
            (True, False): "only the opener has an exact",
            (False, True): "only the responder has an exact",
            (False, False): "no exacts left",
        }
        parts = [f"{plural(opener, 'die', 'dice')} against {responder}"]
        if self.lives:
            parts.append(f"{plural(self.lives[0], 'life', 'lives')} against {self.lives[1]}")
        parts += [exacts[self.exact]] * (self.rules.exact == "once")
        if self.starting_dice != USUAL_DICE and not self.lives:
            parts.append(f"{plural(self.starting_dice, 'die', 'dice')} at the start")
        return ", ".join([*parts, self.rules.name])

    def to_json(self) -> dict[str, Any]:
        game = rules_to_json(self.rules)
        return {
            "dice": list(self.dice),
            "exact": list(self.exact),
            "starting_dice": self.starting_dice,
            **({"lives": list(self.lives)} if self.lives else {}),
            "rules": self.rules.name,
        } | ({} if self.rules.is_named_set else {"house_rules": game})

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> "Endgame":
        rules = rules_from_json(data.get("house_rules", {"game": data["rules"]}))
        sizes = {name: data[name] for name in ("dice", "exact", "starting_dice")}
        return cls(**sizes, rules=rules, lives=data.get("lives"))


def _in_force(rules: Rules, most_dice: int, most_lives: int) -> Hashable:
    """The options that can yet matter to two players, of whom neither will have more than this."""
    # Heads-up, whoever may call out of turn has just passed, and could have called then.
    options = rules.options | {"last_die": None, "out_of_turn": None, "lives": most_lives}
    if rules.exact != "spot-on":
        options["exact"] = None  # Calza takes three players, and `Endgame.exact` has the rest.
    if most_dice == 1:
        options |= dict.fromkeys(("push", "pass"))
    if (most_lives or most_dice) == 1:
        options |= dict.fromkeys(("penalty", "opener"))
    return tuple(options.values())


def endgame_at(table: Table) -> Endgame:
    """The round being played, or about to be, at a table with two players left."""
    opener, responder = table.opener, table.seat_after(table.opener)
    return Endgame(
        dice=(table.dice[opener], table.dice[responder]),
        exact=(opener not in table.exact_used, responder not in table.exact_used),
        starting_dice=table.starting_dice,
        rules=table.rules,
        lives=table.lives and (table.lives[opener], table.lives[responder]),
    )


def before_the_deal(game: Endgame) -> State:
    """The game at a table for two, with the opener in seat 0."""
    spent = (seat for seat in (0, 1) if game.rules.exact == "once" and not game.exact[seat])
    return replace(
        State.new(2, dice=game.dice, rules=game.rules, most=game.starting_dice, lives=game.lives),
        exact_used=frozenset(spent),
    )


@dataclass(frozen=True, slots=True)
class OpenSpielGame:
    """OpenSpiel's `liars_dice`: one round, in which the highest face is wild."""

    dice: tuple[int, int] = (1, 1)
    faces: int = len(FACES)

    def __post_init__(self) -> None:
        if len(self.dice) != 2:
            raise InputError("The game has two players, so `dice` is a pair.")
        object.__setattr__(self, "dice", dice_by_seat(2, self.dice))
        if self.faces not in FACES[1:]:
            raise InputError(f"A die has 2 to {len(FACES)} faces here, not {self.faces}.")

    @property
    def rules(self) -> Rules:
        """Only for naming its moves."""
        return Rules(OPENSPIEL, push=False, passing="never", exact="never")

    def __str__(self) -> str:
        dice = f"{plural(self.dice[0], 'die', 'dice')} against {self.dice[1]}"
        return f"OpenSpiel's liars_dice: {dice}, with {self.faces} faces, the highest wild"

    def to_json(self) -> dict[str, Any]:
        sizes = {"dice": list(self.dice), "faces": self.faces}
        return {"rules": OPENSPIEL} | (sizes if self != OpenSpielGame() else {})


AnyGame = Endgame | OpenSpielGame


def game_from_json(data: dict[str, Any]) -> AnyGame:
    if "exact" in data:
        return Endgame.from_json(data)
    return OpenSpielGame(**{name: data[name] for name in ("dice", "faces") if name in data})
