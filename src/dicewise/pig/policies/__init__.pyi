from ._built_in import Optimal as Optimal
from ._function import TIME_LIMIT as TIME_LIMIT, SubprocessPolicy as SubprocessPolicy
from ._load import PolicySpec as PolicySpec, load_policy as load_policy, table_goal as table_goal
from ._policy import Policy as Policy
