"""Which rules each version of the liar's dice environments can express."""

from dicewise._support.errors import InputError
from dicewise._support.text import listing, quoted
from dicewise.michigan import AnyRules, Rules, load_rules

VERSIONS = (0, 1)
"""In version 1, an observation shows lives if there are any."""
LATEST = VERSIONS[-1]


def playable(rules: AnyRules, version: int) -> Rules:
    """The rules, unless this version's spaces cannot express them."""
    rules = load_rules(rules)
    if version not in VERSIONS:
        raise InputError(f"The version is {listing(VERSIONS)}, not {quoted(version)}.")
    if rules.out_of_turn and rules.exact != "never":
        raise InputError(
            f"{rules.name} has out_of_turn = true, and an environment asks for an action only on "
            "a player's own turn. Turn that off, or step a Batch, which takes such calls."
        )
    if rules.lives and version < 1:
        raise InputError(
            f"{rules.name} has lives, and version 0's observation has no place for them. "
            "Use the same name with v1 in place of v0."
        )
    return rules
