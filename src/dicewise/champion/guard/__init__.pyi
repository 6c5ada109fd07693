from ._keys import (
    ANGLES as ANGLES,
    GROUPS as GROUPS,
    KEY_FUNCTIONS as KEY_FUNCTIONS,
    Keys as Keys,
    add_reputation as add_reputation,
    blend as blend,
    clip as clip,
    find_keys as find_keys,
)
from ._scout import (
    REPUTATIONS as REPUTATIONS,
    SCOUT_FUNCTIONS as SCOUT_FUNCTIONS,
    plainness as plainness,
    reputation as reputation,
    scout_round as scout_round,
)
from ._tables import (
    MOST_ROWS as MOST_ROWS,
    STEP as STEP,
    Tables as Tables,
    by_choice as by_choice,
    chances_of as chances_of,
    guarded_logits as guarded_logits,
    within_reach as within_reach,
)
