from ._built_in import Optimal as Optimal
from ._decision import Decision as Decision, Option as Option, decide as decide
from ._function import TIME_LIMIT as TIME_LIMIT, SubprocessPolicy as SubprocessPolicy
from ._load import (
    PolicySpec as PolicySpec,
    load_policies as load_policies,
    load_policy as load_policy,
    table_goal as table_goal,
)
from ._policy import MAX_TABLE_GOAL as MAX_TABLE_GOAL, Policy as Policy
from ._program import Program as Program, Running as Running, find_python as find_python
