"""A rule set is a name, its words, and a choice for each option. The named sets are listed here.

Code asks about an option, and never about a name.
"""

from dataclasses import KW_ONLY, dataclass, field, replace
from types import MappingProxyType
from typing import Any, Literal

from dicewise._support.errors import InputError
from dicewise._support.text import quoted
from dicewise.michigan._options import OPTIONS
from dicewise.michigan._words import PLAIN_WORDS, Words

OnesRank = Literal["after-double", "before-double", "lowest", "highest"]

ONES_RANKS: dict[OnesRank, tuple[int, int]] = {
    "after-double": (20, 7),
    "before-double": (20, 0),
    "lowest": (10, 1),
    "highest": (10, 7),
}
"""The order of bids. A bid on ones ranks a·count + b, and any other 10·count + face."""


@dataclass(frozen=True, slots=True, repr=False)
class Rules:
    """A game of liar's dice. Each option is as in the Michigan game, unless it is given."""

    name: str
    _: KW_ONLY
    title: str = field(default="", compare=False)
    blurb: str = field(default="", compare=False)
    words: Words = field(default=PLAIN_WORDS, compare=False)
    wild_ones: bool | Literal["until-bid"] = True
    ones_rank: OnesRank = "after-double"
    open_on_ones: bool = True
    push: bool = True
    passing: Literal["once", "again", "never"] = "once"
    exact: Literal["once", "calza", "spot-on", "never"] = "once"
    last_die: Literal["plain", "special", "palifico"] = "plain"
    penalty: Literal["one", "difference"] = "one"
    opener: Literal["loser", "winner"] = "loser"
    least_opening: Literal["any", "players"] = "any"
    lives: int = 0
    out_of_turn: bool = False

    def __post_init__(self) -> None:
        if not isinstance(self.name, str) or not self.name.strip():
            raise InputError(f"A rule set needs a name, not {quoted(self.name)}.")
        for option in OPTIONS:
            option.check(getattr(self, option.field))
        object.__setattr__(self, "title", self.title or self.name)

    @property
    def options(self) -> dict[str, Any]:
        """As a file or a record names them."""
        return {option.name: getattr(self, option.field) for option in OPTIONS}

    @property
    def is_named_set(self) -> bool:
        """Whether the name alone tells all the rules."""
        return RULE_SETS.get(self.name) == self

    @property
    def exact_word(self) -> str:
        return "exact" if self.exact in ("once", "never") else self.exact.replace("-", " ")

    @property
    def stake(self) -> tuple[str, str]:
        """What a round is played for: the word for one, and for several."""
        return ("life", "lives") if self.lives else ("die", "dice")

    def wild(self, special: bool) -> bool:
        """Whether ones are wild as a round starts. A `special` one is that of a last die."""
        return bool(self.wild_ones) and not special

    def order(self, special: bool) -> OnesRank:
        return "lowest" if special and self.last_die == "palifico" else self.ones_rank

    def dice_lost(self, out_by: int) -> int:
        """What a challenged bid costs the loser, when the true count is this far from it."""
        return max(1, abs(out_by)) if self.penalty == "difference" else 1

    def __repr__(self) -> str:
        own = {o.field: getattr(self, o.field) for o in OPTIONS}
        changed = (f"{k}={v!r}" for k, v in own.items() if v != getattr(MICHIGAN, k))
        return f"Rules({', '.join([repr(self.name), *changed])})"


_DUDO_WORDS = Words(challenge="dudo", to_challenge="call dudo on", shout="Dudo!")

MICHIGAN = Rules(
    "michigan", title="Michigan dice", blurb="Liar's dice with wild ones, push, pass and exact."
)
MICHIGAN_FULL = replace(
    MICHIGAN, name="michigan-full", title="Michigan dice, full rules",
    blurb="Adds special rounds, and a push gives you back your pass.",
    passing="again", last_die="special",
)  # fmt: skip
PERUDO = replace(
    MICHIGAN, name="perudo", title="Perudo",
    blurb="Wild pacos, dudo, palifico, and calza on your own turn.",
    words=replace(_DUDO_WORDS, one="paco", ones="pacos"),
    open_on_ones=False, push=False, passing="never", exact="calza", last_die="palifico",
)  # fmt: skip
LIARS_DICE = replace(
    MICHIGAN, name="liars-dice", title="Liar's dice",
    blurb="The plain pub game: nothing is wild, and you may call spot on.",
    wild_ones=False, ones_rank="lowest", push=False, passing="never", exact="spot-on",
)  # fmt: skip
DUDO = replace(
    MICHIGAN, name="dudo", title="Dudo",
    blurb="You lose as many dice as the bid was out by. The game that Neller and Hnath solved.",
    words=_DUDO_WORDS,
    ones_rank="before-double", push=False, passing="never", exact="never",
    penalty="difference", opener="winner",
)  # fmt: skip
CHUI_NIU = replace(
    MICHIGAN, name="chui-niu", title="Chui niu",
    blurb="The Chinese bar game: ones are wild until they are bid, and you play for three lives.",
    words=Words(challenge="kai", to_challenge="call kai on", shout="Kai!"),
    wild_ones="until-bid", ones_rank="highest", least_opening="players", lives=3,
    push=False, passing="never", exact="never",
)  # fmt: skip

RULE_SETS = MappingProxyType(
    {rules.name: rules for rules in (MICHIGAN, MICHIGAN_FULL, PERUDO, LIARS_DICE, DUDO, CHUI_NIU)}
)
