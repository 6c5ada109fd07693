from ._critic import (
    equity as equity,
    equity_shapes as equity_shapes,
    inherited as inherited,
    round_value as round_value,
    round_value_shapes as round_value_shapes,
)
from ._features import (
    FEATURE_FUNCTIONS as FEATURE_FUNCTIONS,
    IS_STANDING as IS_STANDING,
    SEAT_FEATURES as SEAT_FEATURES,
    Floats as Floats,
    Sight as Sight,
    blank_sight as blank_sight,
    claims_by_others as claims_by_others,
    look as look,
    size_up as size_up,
)
from ._habits import HABIT_FUNCTIONS as HABIT_FUNCTIONS, note_round as note_round
from ._menu import (
    AT_LEAST as AT_LEAST,
    CHOICES as CHOICES,
    COUNTS as COUNTS,
    FULL_PUSH as FULL_PUSH,
    MENU_FUNCTIONS as MENU_FUNCTIONS,
    NO_PUSH as NO_PUSH,
    PER_FACE as PER_FACE,
    PUSHES as PUSHES,
    SMALL_PUSH as SMALL_PUSH,
    at_least as at_least,
    bid_for as bid_for,
    choice_for as choice_for,
    on_show as on_show,
    push_for as push_for,
    run_start as run_start,
)
from ._network import (
    Array as Array,
    Layers as Layers,
    Shapes as Shapes,
    mix as mix,
    softmax as softmax,
    think as think,
    thinker_shapes as thinker_shapes,
)
from ._notes import NOTED as NOTED, NotedPosition as NotedPosition
from ._reveal import Revealed as Revealed, reveal as reveal
