from ._cups import (
    Cups as Cups,
    Floats as Floats,
    all_cups as all_cups,
    at_least as at_least,
    fair_counts as fair_counts,
    fair_tail as fair_tail,
)
from ._dice import DiceSource as DiceSource, SecureDice as SecureDice, SeededDice as SeededDice
from ._explain import explain as explain
from ._faces import (
    FACES as FACES,
    MAX_DICE as MAX_DICE,
    MAX_PLAYERS as MAX_PLAYERS,
    MIN_PLAYERS as MIN_PLAYERS,
    USUAL_DICE as USUAL_DICE,
    Dice as Dice,
    Start as Start,
    count_matching as count_matching,
    counts_towards as counts_towards,
    dice_by_seat as dice_by_seat,
)
from ._game import Game as Game
from ._house_rules import (
    AnyRules as AnyRules,
    house_rules as house_rules,
    load_rules as load_rules,
    named_set as named_set,
    rules_in as rules_in,
    rules_to_json as rules_to_json,
)
from ._moves import (
    Action as Action,
    Bid as Bid,
    Challenge as Challenge,
    Exact as Exact,
    Forfeit as Forfeit,
    Move as Move,
    Pass as Pass,
    ones_are_wild as ones_are_wild,
)
from ._notation import (
    parse_bid as parse_bid,
    parse_faces as parse_faces,
    parse_move as parse_move,
    split_moves as split_moves,
)
from ._odds import Odds as Odds, bid_odds as bid_odds
from ._options import MAX_LIVES as MAX_LIVES, OPTIONS as OPTIONS
from ._record import (
    FORMAT as FORMAT,
    Record as Record,
    Round as Round,
    Step as Step,
    move_to_json as move_to_json,
    record_to_json as record_to_json,
)
from ._record_files import read_records as read_records, write_records as write_records
from ._record_json import (
    move_from_json as move_from_json,
    record_from_json as record_from_json,
    rules_from_json as rules_from_json,
)
from ._refusals import why_not_push as why_not_push
from ._rules import (
    CHUI_NIU as CHUI_NIU,
    DUDO as DUDO,
    LIARS_DICE as LIARS_DICE,
    MICHIGAN as MICHIGAN,
    MICHIGAN_FULL as MICHIGAN_FULL,
    PERUDO as PERUDO,
    RULE_SETS as RULE_SETS,
    OnesRank as OnesRank,
    Rules as Rules,
)
from ._showdown import Showdown as Showdown
from ._state import State as State, lives_by_seat as lives_by_seat
from ._story import Commentary as Commentary
from ._table import Legal as Legal, Table as Table
from ._view import View as View
from ._words import faces_phrase as faces_phrase
