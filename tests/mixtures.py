"""Any mixture of the options in the rules, for Hypothesis to draw."""

from hypothesis import strategies as st

from dicewise.michigan import RULE_SETS, house_rules

CHOICES = {
    "wild_ones": [True, False, "until-bid"],
    "ones_rank": ["after-double", "before-double", "lowest", "highest"],
    "open_on_ones": [True, False],
    "push": [True, False],
    "pass": ["once", "again", "never"],
    "exact": ["once", "calza", "spot-on", "never"],
    "last_die": ["plain", "special", "palifico"],
    "penalty": ["one", "difference"],
    "opener": ["loser", "winner"],
    "least_opening": ["any", "players"],
    "lives": [0, 0, 0, 1, 2, 3, 9],
    "out_of_turn": [False, True],
}


def mixtures():
    options = st.fixed_dictionaries({name: st.sampled_from(own) for name, own in CHOICES.items()})
    named = st.sampled_from(list(RULE_SETS.values()))
    return st.builds(house_rules, st.just("drawn"), options, named) | named


@st.composite
def starts(draw, most_players=10):
    """Each seat's dice: often even, and often few, so that players go out."""
    players, counts = draw(st.integers(2, most_players)), st.integers(1, draw(st.integers(1, 6)))
    if draw(st.booleans()):
        return (draw(counts),) * players
    return tuple(draw(counts) for _ in range(players))
