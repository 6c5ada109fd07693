"""The two rule sets, and the sizes of table that they allow."""

from dataclasses import dataclass

from dicewise._errors import InputError
from dicewise._text import listing, quoted, suggestion

FACES = (1, 2, 3, 4, 5, 6)
MIN_PLAYERS, MAX_PLAYERS = 2, 10
MAX_DICE = 6

Dice = tuple[int, ...]


@dataclass(frozen=True, slots=True)
class Rules:
    """A rule set: `pass_again` lets a push renew the pass; `special_rounds` is what it says."""

    name: str
    pass_again: bool
    special_rounds: bool


MICHIGAN = Rules("michigan", pass_again=False, special_rounds=False)
MICHIGAN_FULL = Rules("michigan-full", pass_again=True, special_rounds=True)
RULE_SETS = {rules.name: rules for rules in (MICHIGAN, MICHIGAN_FULL)}


def rule_set(rules: str | Rules) -> Rules:
    """The rule set with this name."""
    if isinstance(rules, Rules):
        return rules
    found = RULE_SETS.get(rules.strip().lower())
    if found is None:
        raise InputError(
            f"There is no rule set called {quoted(rules)}.{suggestion(rules, RULE_SETS)} "
            f"Choose {listing(RULE_SETS)}."
        )
    return found


def check_table_size(players: int, dice: int) -> None:
    if not MIN_PLAYERS <= players <= MAX_PLAYERS:
        raise InputError(f"The game takes {MIN_PLAYERS} to {MAX_PLAYERS} players, not {players}.")
    if not 1 <= dice <= MAX_DICE:
        raise InputError(f"Each player starts with 1 to {MAX_DICE} dice, not {dice}.")


def counts_towards(die: int, face: int, wild: bool = True) -> bool:
    """Whether a die counts towards a bid on `face`."""
    return die == face or (wild and die == 1)


def count_matching(dice: Dice, face: int, wild: bool = True) -> int:
    """How many of these dice count towards a bid on `face`."""
    return sum(counts_towards(die, face, wild) for die in dice)
