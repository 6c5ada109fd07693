from ._keys import (
    ANGLES as ANGLES,
    GROUPS as GROUPS,
    KEY_FUNCTIONS as KEY_FUNCTIONS,
    Keys as Keys,
    blend as blend,
    clip as clip,
    find_keys as find_keys,
)
from ._scout import (
    SCOUT_FUNCTIONS as SCOUT_FUNCTIONS,
    plainness as plainness,
    scout_round as scout_round,
)
from ._tables import (
    MOST_ROWS as MOST_ROWS,
    STEP as STEP,
    Tables as Tables,
    guarded_mix as guarded_mix,
)
