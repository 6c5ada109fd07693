from ._compiled import (
    choose as choose,
    deal_all as deal_all,
    exploring_move as exploring_move,
    in_parts as in_parts,
    move_for as move_for,
    moves_for as moves_for,
    noted_games as noted_games,
    play_calls as play_calls,
    play_noted as play_noted,
)
from ._critic import critic as critic, critic_shapes as critic_shapes
from ._features import (
    IS_STANDING as IS_STANDING,
    Features as Features,
    claims_by_others as claims_by_others,
    features_of as features_of,
    seat_features as seat_features,
)
from ._habits import (
    CAUTION_LEVELS as CAUTION_LEVELS,
    bid_before as bid_before,
    caution_level as caution_level,
    note_caution as note_caution,
    opponent_caution as opponent_caution,
    position_with_notes as position_with_notes,
)
from ._menu import (
    AT_LEAST as AT_LEAST,
    CHOICES as CHOICES,
    COUNTS as COUNTS,
    FULL_PUSH as FULL_PUSH,
    MENU_FUNCTIONS as MENU_FUNCTIONS,
    PER_FACE as PER_FACE,
    PUSHES as PUSHES,
    SMALL_PUSH as SMALL_PUSH,
    at_least as at_least,
    bid_for as bid_for,
    choice_for as choice_for,
    has_lost as has_lost,
    lowest_count as lowest_count,
    move_of_choice as move_of_choice,
    on_show as on_show,
    push_for as push_for,
    run_start as run_start,
)
from ._network import (
    Array as Array,
    Layers as Layers,
    Shapes as Shapes,
    forward as forward,
    network_shapes as network_shapes,
    softmax as softmax,
)
from ._options import (
    heads_up_kind as heads_up_kind,
    trained_choices as trained_choices,
    with_option_inputs as with_option_inputs,
)
from ._position import (
    NOTED as NOTED,
    Floats as Floats,
    Games as Games,
    NotedPosition as NotedPosition,
    over_games as over_games,
)
