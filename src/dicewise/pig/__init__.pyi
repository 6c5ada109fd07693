from ._answers._files import read_file as read_file
from ._answers._reading import Reading as Reading, Standing as Standing
from ._answers._titles import standing_of as standing_of
from ._choices import Advice as Advice, Choices as Choices
from ._equations import (
    equation_lines as equation_lines,
    fraction_text as fraction_text,
    value_lines as value_lines,
)
from ._game import Game as Game
from ._games import GAMES as GAMES, load_rules as load_rules
from ._record import Record as Record
from ._record_json import (
    is_pig_record as is_pig_record,
    record_from_json as record_from_json,
)
from ._rules import Outcome as Outcome, Rules as Rules
from ._rules_file import rules_in as rules_in
from ._solution import Solution as Solution, check_values_goal as check_values_goal
from ._solve import solve as solve
from ._state import State as State
from ._table_file import (
    check_table_path as check_table_path,
    sampled_text as sampled_text,
    table_text as table_text,
)
